"""Every command and model family on an input, and on ten times as much.

The texts are the sample's sentences, recombined at random, with a word of their own so that the
vocabulary grows too. Times leave out the imports. A ratio of 1 is linear growth.
"""

import json
import random
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import Comparison, Measure, measure

ROWS = 500
ASPECTS = {"unit": "aspect", "label": "sentiment", "classes": None}
FAMILIES: dict[str, dict[str, Any]] = {
    "linear and Bayes": {"grid": {"model": ["svm", "logistic_regression", "naive_bayes", "nbsvm"]}},
    "forest, perceptron and MLP": {
        "representation": "lsi",
        "grid": {"model": ["random_forest", "voted_perceptron", "mlp"]},
    },
    "knn": {"model": "knn"},
    "fuzzy-rough": {"dataset": ASPECTS, "grid": {"model": ["frnn_owa", "frovoco"]}},
    "topic models": {"model": {"sweeps": 200}, "grid": {"model": ["jst", "asum", "sam"]}},
    "self_training": {"model": "self_training"},
    "absa_per": {"model": "absa_per"},
    "clustering": {"task": "clustering", "model": {"name": "som", "lch": False}, "evaluation": {}},
    "pipeline with a CRF": {
        "task": "pipeline",
        "annotate": "none",
        "stages": [
            {"name": "terms", "task": "extraction", "model": "crf"},
            {"name": "sentiment", "model": "svm"},
        ],
    },
}
COMMANDS = ("init", "check", "evaluate", "evaluate --data", "report", "predict")


def comparisons() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        timings = []
        for rows in (ROWS, 10 * ROWS):
            whole = measure(_time_everything, Path(folder, str(rows)), rows)
            seconds = json.loads(whole.quality)
            timings.append({name: Measure(s, whole.peak_mb, rows) for name, s in seconds.items()})
    small, large = timings
    for name in small:
        yield Comparison(
            f"{name}, per row of {10 * ROWS:,}", f"{ROWS} rows", large[name], small[name], 0.8
        )


def _write_reviews(path: Path, count: int) -> None:
    from absa_cli.support.files import shipped

    lines = (shipped("data") / "sample_en.jsonl").read_text(encoding="utf-8").splitlines()
    reviews, draw = [json.loads(line) for line in lines], random.Random(path.name)
    sentences = [s for review in reviews for s in re.split(r"(?<=[.!?]) ", review["text"])]
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            review = draw.choice(reviews)
            text = f"{review['text']} {draw.choice(sentences)} Ref x{number}."
            file.write(json.dumps({**review, "text": text}) + "\n")


def _time_everything(folder: Path, rows: int) -> dict[str, Any]:
    """Memory is that of all these steps together. A first, tiny round loads the libraries."""
    _round(folder / "warm", 100)
    return {"quality": json.dumps(_round(folder / "timed", rows))}


def _round(folder: Path, rows: int) -> dict[str, float]:
    import absa_cli

    folder.mkdir(parents=True)
    file, other, run = folder / f"{rows}.jsonl", folder / "other.jsonl", folder / "0"
    for path in (file, other):
        _write_reviews(path, rows)
    stars = {"path": file, "label": "stars", "classes": {"negative": [1, 2], "positive": [4, 5]}}
    configs = [
        {"evaluation": {"protocol": "holdout"}, **each, "dataset": stars | each.get("dataset", {})}
        for each in FAMILIES.values()
    ]

    def fit(number: int) -> None:
        failures = absa_cli.run(configs[number], out=folder / str(number), jobs=1).failures
        assert not failures, failures

    steps = [
        *((fit, number) for number in range(len(configs))),
        (absa_cli.init, file, folder / "starter.yaml"),
        (absa_cli.check, configs[0]),
        (absa_cli.evaluate, run),
        (absa_cli.evaluate, run, other),
        (lambda: absa_cli.write_report(run, out=folder / "report.html"),),
        (absa_cli.predict_file, run, other, folder / "predicted.xlsx"),
    ]
    seconds = {}
    for name, (step, *arguments) in zip([*FAMILIES, *COMMANDS], steps, strict=True):
        started = time.process_time()
        step(*arguments)
        seconds[name] = time.process_time() - started
    return seconds
