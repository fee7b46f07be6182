"""Networks as a user meets them: in a config, in workers, and saved."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import absa_cli
from absa_cli.config.dataset import Dataset
from absa_cli.config.schema import TextSettings
from absa_cli.datasets.loading import load_corpus
from absa_cli.representations.sequence import PADDING, UNKNOWN, TokenSequence
from absa_cli.runs.loading import load_model


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


def test_the_vocabulary_comes_from_the_training_texts_and_long_texts_are_cut():
    rows = pd.DataFrame({"text": ["good good bad", "good bad rare good late late", "new good", ""]})
    words = TokenSequence(vocabulary=2, max_length=4)
    tokens = words.prepare(rows, TextSettings())
    X = words.fit(tokens[np.arange(2)]).transform(tokens)
    good, bad = 2, 3
    assert X.vocabulary_size == 4
    assert X.padded(4).tolist() == [
        [good, good, bad, PADDING],
        [good, bad, UNKNOWN, good],
        [UNKNOWN, good, PADDING, PADDING],
        [PADDING] * 4,
    ]


def test_checking_a_config_does_not_import_tensorflow():
    code = """
import sys, absa_cli
absa_cli.check("dlsa_neural", ["dataset=sample_ro"])
print(sorted({"tensorflow", "keras"} & set(sys.modules)))
"""
    assert python(code).stdout.splitlines()[-1] == "[]"


def test_a_worker_is_quiet_and_its_saved_model_predicts_the_same_here(tmp_path, capfd, monkeypatch):
    monkeypatch.delenv("TF_CPP_MIN_LOG_LEVEL", raising=False)
    config = {
        "dataset": "sample_en",
        "model": {"name": "cnn", "embedding": 16, "filters": 8, "epochs": 2},
        "evaluation": {"protocol": "holdout"},
    }
    run = absa_cli.run(config, out=tmp_path / "run", jobs=1)
    assert capfd.readouterr() == ("", "")
    (fit,) = json.loads((tmp_path / "run/run.json").read_text())["variants"]["cnn"]["fits"]
    assert fit["epochs"] == 2

    stored = run.predictions
    rows = load_corpus(Dataset(name="sample_en")).rows.set_index("id").loc[stored["id"]]
    again = load_model(tmp_path / "run").learner.apply(rows.reset_index())
    scores = again.columns.drop(["row", "predicted", "score"])
    assert stored[scores[0]].std() > 1e-4
    np.testing.assert_allclose(again[scores], stored[scores], atol=1e-6)

    page = (Path(__file__).parents[2] / "docs/networks.md").read_text(encoding="utf-8")
    (example,), names = re.findall(r"```python\n(.*?)```", page, re.DOTALL), {}
    exec(example.replace("results/dlsa_cnn", str(tmp_path / "run")), names)
    assert names["model"].layers[0].input_dim == len(names["words"]) + 2


def test_a_network_is_refused_on_vectors():
    with pytest.raises(absa_cli.AbsaError, match="sequence"):
        absa_cli.run("dlsa_cnn", ["dataset=sample_en", "representation=tfidf"])
