"""Labelling a million short reviews with a linear model, from one CSV file to another."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

from benchmarks.harness import Comparison, measure_command

PLAIN = """
import sys, joblib, pandas as pd
pipeline, table = joblib.load(sys.argv[1]), pd.read_csv(sys.argv[2], keep_default_na=False)
scores = pipeline.predict_proba(table["text"])
table["predicted"], table["score"] = pipeline.classes_[scores.argmax(1)], scores.max(1).round(6)
table.to_csv(sys.argv[3], index=False)
"""


def comparisons() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        test = _train_both(folder)
        for size in (100_000, 1_000_000):
            source, out = folder / "reviews.csv", folder / "out.csv"
            _reviews(test, size).to_csv(source, index=False)
            ours = measure_command(
                "-m", "absa_cli", "predict", folder / "run", source, "--out", out
            )
            ours = replace(ours, quality=_accuracy(out))
            plain = measure_command("-c", PLAIN, folder / "pipeline", source, out)
            plain = replace(plain, quality=_accuracy(out))
            yield Comparison(f"predict {size:,} reviews", "a scikit-learn pipeline", ours, plain)


def _train_both(folder: Path) -> pd.DataFrame:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    from absa_cli import run
    from absa_cli.config.dataset import Dataset
    from absa_cli.datasets.loading import load_corpus

    settings = {"model": "logistic_regression", "evaluation": {"protocol": "holdout"}}
    run({"dataset": "laroseda", **settings}, out=folder / "run")
    rows = load_corpus(Dataset(name="laroseda")).rows
    train = rows[rows["part"] == "train"]
    pipeline = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression())
    joblib.dump(pipeline.fit(train["text"], train["label"]), folder / "pipeline")
    return rows.loc[(rows["part"] == "test") & (rows["text"].str.len() < 200), ["text", "label"]]


def _reviews(test: pd.DataFrame, size: int) -> pd.DataFrame:
    """Test reviews drawn again and again, each with a word of its own so that none repeats."""
    drawn = test.iloc[np.random.default_rng(0).integers(len(test), size=size)]
    return drawn.assign(text=drawn["text"] + [f" nr{number}" for number in range(size)])


def _accuracy(path: Path) -> str:
    table = pd.read_csv(path, usecols=["label", "predicted"])
    return f"{(table['label'] == table['predicted']).mean():.3f}"
