"""Every command and model family on a small input, and on ten times as much.

The texts are the sample's sentences, recombined at random, with a word of their own so that the
vocabulary grows too. Seconds are of processor time, without the imports. The ratio is of rows per
second, so one that falls under 1 shows a time that grows faster than the input.
"""

import json
import random
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from benchmarks.harness import Comparison, Measure, measure

ASPECTS = {"unit": "aspect", "label": "sentiment", "classes": None}
NO_STARS = {"label": None, "classes": None}
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CLASSICAL: dict[str, dict[str, Any]] = {
    "linear and Bayes": {"grid": {"model": ["svm", "logistic_regression", "naive_bayes", "nbsvm"]}},
    "forest, perceptron and MLP": {
        "representation": "lsi",
        "grid": {"model": ["random_forest", "voted_perceptron", "mlp"]},
    },
    "knn": {"model": "knn"},
    "fuzzy-rough": {"dataset": ASPECTS, "grid": {"model": ["frnn_owa", "frovoco"]}},
    "topic models": {
        "model": {"sweeps": 200},
        "grid": {"model": ["jst", "asum", "sam", "jst_plus", "sam_plus"]},
    },
    "self_training": {"model": "self_training"},
    "absa_per": {"model": "absa_per"},
    "clustering": {
        "task": "clustering",
        "dataset": NO_STARS,
        "model": {"name": "som", "lch": False},
        "evaluation": {},
    },
    "pipeline with a CRF": {
        "task": "pipeline",
        "dataset": NO_STARS,
        "annotate": "none",
        "stages": [
            {"name": "terms", "task": "extraction", "model": "crf"},
            {"name": "sentiment", "model": "svm"},
        ],
    },
    "several categories per text": {
        "task": "opinions",
        "dataset": NO_STARS,
        "fields": ["category"],
        "model": "nbsvm",
    },
    "networks, two epochs": {
        "model": {"epochs": 2},
        "grid": {"model": ["cnn", "lstm", "gru", "gap"]},
        "save": "none",
    },
}
ENCODERS: dict[str, dict[str, Any]] = {
    "transformer": {
        "representation": {"name": "transformer", "encoder": SMALL_ENCODER},
        "model": "logistic_regression",
    },
    "finetune, one epoch": {
        "task": "opinions",
        "dataset": NO_STARS,
        "model": {"name": "finetune", "encoder": SMALL_ENCODER, "epochs": 1, "cores": 1},
    },
    "pretrained": {
        "task": "opinions",
        "dataset": NO_STARS,
        "fields": ["term", "sentiment"],
        "model": "pretrained",
    },
}
Steps = dict[str, Callable[[], Any]]


def comparisons() -> Iterator[Comparison]:
    for steps_of, rows in ((_classical_steps, 500), (_encoder_steps, 100)):
        with tempfile.TemporaryDirectory() as folder:
            whole = measure(_time_both_sizes, steps_of, Path(folder), rows)
        small, large = json.loads(whole.quality)
        for name in small:
            sides = (Measure(s[name], whole.peak_mb, n) for s, n in ((large, 10), (small, 1)))
            yield Comparison(f"{name}, {10 * rows:,} rows", f"{rows} rows", *sides)


def _time_both_sizes(steps_of: Callable[..., Steps], folder: Path, rows: int) -> dict[str, Any]:
    """Memory is that of all these steps together. A first, tiny round loads the libraries."""
    rounds = []
    for size in (60, rows, 10 * rows):
        own = folder / str(size)
        own.mkdir()
        for name in ("reviews.jsonl", "other.jsonl"):
            _write_reviews(own / name, size)
        rounds.append({name: _seconds(step) for name, step in steps_of(own).items()})
    return {"quality": json.dumps(rounds[1:])}


def _seconds(step: Callable[[], Any]) -> float:
    """A worker's time counts too, and so do its imports."""

    def spent() -> float:
        times = psutil.Process().cpu_times()
        return time.process_time() + times.children_user + times.children_system

    started = spent()
    step()
    return spent() - started


def _write_reviews(path: Path, count: int) -> None:
    from absa_cli.support.files import shipped

    lines = (shipped("data") / "sample_en.jsonl").read_text(encoding="utf-8").splitlines()
    reviews, draw = [json.loads(line) for line in lines], random.Random(f"{path.name}{count}")
    sentences = [s for review in reviews for s in re.split(r"(?<=[.!?]) ", review["text"])]
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            review = draw.choice(reviews)
            added = f"{draw.choice(sentences)[:-1]} at x{draw.randrange(10**6)}."
            line = {**review, "id": number, "text": f"{review['text']} {added}"}
            file.write(json.dumps(line) + "\n")


def _config(folder: Path, family: dict[str, Any]) -> dict[str, Any]:
    stars = {"label": "stars", "classes": {"negative": [1, 2], "positive": [4, 5]}}
    dataset = {"path": folder / "reviews.jsonl", **stars, **family.get("dataset", {})}
    return {"evaluation": {"protocol": "holdout"}, **family, "dataset": dataset}


def _runs(folder: Path, families: dict[str, dict[str, Any]]) -> Steps:
    import absa_cli

    def run(name: str) -> None:
        failures = absa_cli.run(_config(folder, families[name]), out=folder / name, jobs=1).failures
        assert not failures, failures

    return {name: partial(run, name) for name in families}


def _classical_steps(folder: Path) -> Steps:
    import absa_cli

    name, family = next(iter(CLASSICAL.items()))
    run, other = folder / name, folder / "other.jsonl"
    return _runs(folder, CLASSICAL) | {
        "init": lambda: absa_cli.init(other, folder / "starter.yaml"),
        "check": lambda: absa_cli.check(_config(folder, family)),
        "evaluate": lambda: absa_cli.evaluate(run),
        "evaluate --data": lambda: absa_cli.evaluate(run, other),
        "report": lambda: absa_cli.write_report(run, out=folder / "report.html"),
        "predict": lambda: absa_cli.predict_file(run, other, folder / "predicted.xlsx"),
    }


def _encoder_steps(folder: Path) -> Steps:
    import absa_cli

    options = {"categories": "products", "rating": "stars", "by": "domain"}
    page = partial(absa_cli.summarize, folder / "other.jsonl", out=folder / "page.html", **options)
    return _runs(folder, ENCODERS) | {"summarize": page}
