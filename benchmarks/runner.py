"""Whole runs of classical models, beside the same cross-validation in scikit-learn."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import Comparison, Measure, measure_command

PEER = "scikit-learn, features shared"
PLAIN = Path(__file__).with_name("plain_sklearn.py")
TFIDF = ["representation=tfidf", "model=logistic_regression"]
LSI_MODELS = ["svm", "random_forest", "logistic_regression", "voted_perceptron"]


def comparisons() -> Iterator[Comparison]:
    for dataset in ("laroseda", "movie_reviews"):
        with tempfile.TemporaryDirectory() as name:
            folder, data = Path(name), f"dataset={dataset}"
            table = _export(dataset, folder)
            # Compiled kernels are kept beside the code, as a library's are, so compile first.
            _run(folder / "warm", "dataset=sample_en", "evaluation.repeats=1")
            first = _run(folder / "tfidf", data, *TFIDF)
            plain = measure_command(PLAIN, table, "tfidf", "logistic_regression")
            work = f"TF-IDF with logistic regression, {dataset}"
            yield Comparison(work, PEER, first, plain)
            grid = _run(folder / "lsi", data)
            plain = measure_command(PLAIN, table, "lsi", *LSI_MODELS)
            yield Comparison(f"the dlsa_lsi grid, {dataset}", PEER, grid, plain)
            if dataset == "laroseda":
                again = _run(folder / "lsi", data)
                yield Comparison("that grid, started again", "its first run", again, grid)
    yield _help()


def _export(dataset: str, folder: Path) -> Path:
    from absa_cli.config.dataset import Dataset
    from absa_cli.datasets.loading import load_corpus

    load_corpus(Dataset(name=dataset)).rows[["text", "label"]].to_json(folder / "reviews.json")
    return folder / "reviews.json"


def _run(out: Path, *settings: str) -> Measure:
    from absa_cli import open_run

    overrides = [part for setting in settings for part in ("--set", setting)]
    timing = measure_command("-m", "absa_cli", "run", "dlsa_lsi", *overrides, "--out", out)
    accuracies = open_run(out).metrics.query("metric == 'accuracy'")["mean"]
    return replace(timing, quality=", ".join(f"{value:.3f}" for value in accuracies))


def _help() -> Comparison:
    empty = "import typer; app = typer.Typer(); app.command()(lambda: None); app()"

    def fastest(*arguments: str) -> Measure:
        timings = [measure_command(*arguments, "--help") for _ in range(5)]
        return replace(min(timings, key=lambda timing: timing.seconds), quality="")

    ours, theirs = fastest("-m", "absa_cli"), fastest("-c", empty)
    return Comparison("absa --help", "an empty Typer app", ours, theirs)
