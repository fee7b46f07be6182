"""Chooses the tagger, and tags each corpus once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from absa_cli.config.schema import TextSettings
from absa_cli.support.cache import cached
from absa_cli.support.errors import AbsaError
from absa_cli.support.resources import Resource
from absa_cli.text.annotations import Annotations, Sentence
from absa_cli.text.segmenting import plain_sentences
from absa_cli.text.spacy_tagging import SpacyPipeline

Need = Literal["tokens", "tags", "dependencies"]

ENGLISH_PIPELINE = "en_core_web_sm"
SMALLEST_CACHED = 5_000  # characters
CACHE_BYTES = 1_000_000_000  # about 30 million tokens
_KIND = "annotations"
_SOURCE = [
    str(Path(__file__).with_name(f"{name}.py"))
    for name in ("annotations", "segmenting", "spacy_tagging", "spelling")
]


def _tagger(settings: TextSettings) -> SpacyPipeline | None:
    chosen = settings.annotate
    if chosen.none:
        return None
    if chosen.spacy:
        return SpacyPipeline(chosen.spacy)
    return SpacyPipeline(ENGLISH_PIPELINE) if settings.language == "en" else None


def provides(settings: TextSettings, need: Need) -> bool:
    """Whether the chosen tagger gives it. A pipeline that is still to be installed counts."""
    tagger = _tagger(settings)
    if need == "tokens" or tagger is None:
        return need == "tokens"
    components = ("tagger", "morphologizer") if need == "tags" else ("parser",)
    return bool(tagger.missing()) or tagger.has(*components)


def tagger_resources(settings: TextSettings, need: Need = "tokens") -> list[Resource]:
    """What the tagger needs on this machine. Raises `AbsaError` if it can't give `need`."""
    if not provides(settings, need):
        raise AbsaError(
            f"this model needs {need}, and `annotate` gives none for '{settings.language}'",
            "Set `annotate: {spacy: NAME}` to a pipeline with "
            + ("a parser." if need == "dependencies" else "a tagger, or `{treebank: FILE}`."),
        )
    tagger = _tagger(settings)
    return [tagger] if tagger else []


def annotate(
    texts: Sequence[str] | pd.Series, settings: TextSettings, parse: bool = True
) -> Annotations:
    """A row for each text. With `parse`, dependencies too if the tagger has a parser."""
    rows, found = pd.factorize(np.array(list(texts), dtype=object), sort=True)
    distinct, tagger = found.tolist(), _tagger(settings)
    identity = tagger and tagger.fetch()
    tagged, parsed = provides(settings, "tags"), parse and provides(settings, "dependencies")

    def compute() -> dict[str, Any]:
        sentences: Iterable[list[Sentence]] = (
            tagger.sentences(distinct, parsed)
            if tagger
            else (plain_sentences(text, settings.language) for text in distinct)
        )
        return vars(Annotations.from_sentences(sentences, tagged, parsed))

    if sum(map(len, distinct)) < SMALLEST_CACHED:
        return Annotations(**compute())[rows]
    inputs = (distinct, settings.language, identity, parsed)
    return Annotations(**cached(_KIND, inputs, compute, source=_SOURCE, libraries=["spacy"]))[rows]
