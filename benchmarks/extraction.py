"""A grid over extractors tags its corpus once, and their time grows in step with the text."""

import tempfile
import time
from collections.abc import Iterator
from typing import Any
from unittest import mock

from benchmarks.harness import Comparison, Measure, measure

LABEL_FREE = ["kbae", "frequency", "double_propagation", "cac"]
SENTENCES = 500


def comparisons() -> Iterator[Comparison]:
    together = measure(_grid, LABEL_FREE, 4 * SENTENCES)
    apart = [measure(_grid, [model], 4 * SENTENCES) for model in LABEL_FREE]
    passes = sum(int(each.quality.split()[1]) for each in apart)
    summed = Measure(
        sum(each.seconds for each in apart),
        max(each.peak_mb for each in apart),
        quality=f"tagged {passes} ×",
    )
    yield Comparison("a grid of four extractors", "each with its own tagging", together, summed)
    small, large = (measure(_all_six, size) for size in (SENTENCES, 10 * SENTENCES))
    work = "tagging and six extractors, per word, on ten times the text"
    yield Comparison(work, f"{SENTENCES} sentences", large, small)


def _grid(models: list[str], sentences: int) -> dict[str, Any]:
    import absa_cli
    from absa_cli.text.spacy_tagging import SpacyPipeline

    config = {
        "task": "extraction",
        "dataset": {"name": "liu_products", "limit": sentences},
        "grid": {"model": models},
        "save": "none",
    }
    tag = SpacyPipeline.sentences
    with (
        mock.patch.object(SpacyPipeline, "sentences", autospec=True, side_effect=tag) as tagger,
        tempfile.TemporaryDirectory() as folder,
    ):
        absa_cli.run(config, out=f"{folder}/run", jobs=1)
    return {"quality": f"tagged {tagger.call_count} ×"}


def _all_six(sentences: int) -> dict[str, Any]:
    """Loading the tagger and the lexicons is left out, since it would flatter the larger text."""
    from absa_cli import registry
    from absa_cli.config.dataset import Dataset
    from absa_cli.config.schema import TextSettings
    from absa_cli.datasets.corpus import inputs_of
    from absa_cli.datasets.loading import load_corpus
    from absa_cli.datasets.rows import GoldRequest
    from absa_cli.representations.annotated import AnnotatedText

    for name, limit in (("sample_en", 20), ("liu_products", sentences)):
        rows = load_corpus(Dataset(name=name, limit=limit), GoldRequest("ignored", terms=True)).rows
        started = time.perf_counter()
        X = AnnotatedText().prepare(inputs_of(rows), TextSettings())
        for model in (*LABEL_FREE, "rsg", "crf"):
            extractor = registry.load("extraction", model)()
            extractor.fit(X, extractor.gold(rows) if extractor.reads_labels else None)
            extractor.extract(X)
    words = len(X.annotations.word)
    return {"seconds": time.perf_counter() - started, "work": words, "quality": f"{words:,} tokens"}
