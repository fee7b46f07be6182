"""The base of all extractors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import pandas as pd

from absa_cli.models.base import Model

Gold = Sequence[Sequence[dict[str, Any]]]  # each row's aspects, as `Corpus` describes them
TYPES = {
    "row": "int64",
    "term": "str",
    "start": "int64",
    "end": "int64",
    "aspect": "str",
    "implicit": "bool",
    "sentiment": "str",
    "opinion": "str",
    "score": "float64",
}
REQUIRED = ("row", "term", "start", "end")


class Extractor(Model):
    """Subclasses supply `fit` and `extract`."""

    needs: ClassVar[tuple[str, ...]] = ("annotations",)
    default_representation: ClassVar[str | dict[str, Any]] = "annotations"

    def fit(self, X: Any, y: Gold | None) -> Self:
        """`y` is None unless it `reads_labels`. With `reads_scored_texts`, it takes `scored=`."""
        raise NotImplementedError

    def extract(self, X: Any) -> pd.DataFrame:
        """A line for each term: `row` (a position in `X`), `term`, `start` and `end`.

        `text[start:end]` is the term. Optional: `aspect` (its normalised name), `implicit` (the
        term only hints at the aspect, as "expensive" at price), `sentiment`, `opinion` (the
        words that gave the sentiment) and `score`.
        """
        raise NotImplementedError


def term_table(lines: Sequence[Sequence[Any]], columns: Sequence[str] = REQUIRED) -> pd.DataFrame:
    """What `extract` returns, with the right types even when nothing was found."""
    return pd.DataFrame(lines, columns=list(columns)).astype({c: TYPES[c] for c in columns})
