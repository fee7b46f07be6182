"""What every registered model must do. A new one is checked as soon as it has a registry line."""

import copy
import dataclasses
import itertools
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from absa_cli import registry
from absa_cli.config.experiment import load_experiment
from absa_cli.datasets.corpus import gold_of
from absa_cli.learners.base import Context
from absa_cli.models.base import Classifier
from absa_cli.runs.fitting import Job, run_job
from absa_cli.runs.loading import load_model
from absa_cli.runs.planning import make_plan
from absa_cli.runs.prepared import PreparedCorpus

MODELS = [(kind, name) for kind in registry.MODEL_KINDS for name in registry.BUILT_IN[kind]]
# Only what makes a model quick, or what it can't do without.
OPTIONS = {
    **{name: {"embedding": 8, "epochs": 1} for name in ("cnn", "gap", "gru", "lstm")},
    **{
        name: {"aspects": 2, "sweeps": 10}
        for name in ("jst", "asum", "sam", "jst_plus", "sam_plus")
    },
    **{name: {"lch": False, "min_texts": 2} for name in ("som", "kmeans")},
    "category_detection": {
        "categories": {"positive": "good great", "negative": "work staff order"}
    },
    "finetune": {"epochs": 4, "cores": 1, "learning_rate": 0.01, "precision": "float32"},
    "llm": {"model": "any", "shots": 2},
    "predictions": {"file": "theirs.json"},
}
IMPORTS = {
    "classification": {"import": "sklearn.linear_model:RidgeClassifier"},
    "clustering": {"name": "import", "target": "sklearn.cluster:KMeans", **OPTIONS["kmeans"]},
}
FIRST_WORD = """
class FirstWord:
    def fit(self, texts, opinions):
        self.first = next(own[0] for own in opinions if own)

    def predict(self, texts):
        return [[{**self.first, "term": text.split()[0], "start": 0}] for text in texts]
"""
pytestmark = [pytest.mark.public_data, pytest.mark.parametrize(("kind", "name"), MODELS)]


def simple_opinions():
    words = ["soup", "wine", "staff", "room"], ["is", "was", "was very"], ["good", "bad"], "abcd"
    lines = [(f"the {t} {v} {s} {end}", t, s, s) for t, v, s, end in itertools.product(*words)]
    return pd.DataFrame(lines, columns=["text", "term", "opinion", "sentiment"])


def plan_of(kind, model, dataset=None):
    dataset = dataset or {"name": "sample_en", "limit": 150}
    config = {"task": kind, "model": model, "dataset": dataset}
    protocol = "all" if kind == "clustering" else "holdout"
    return make_plan(load_experiment({**config, "evaluation": {"protocol": protocol}}))


def first_word(text):
    """An answer for any task, for the models that take theirs from another system."""
    side = "positive" if len(text) % 2 else "negative"
    opinion = {"term": text.split()[0], "opinion": "", "category": "food", "sentiment": side}
    return {"label": side, "opinions": [opinion]}


@pytest.fixture
def plan(kind, name, request, write):
    model = {"name": name, **OPTIONS.get(name, {})}
    if name == "finetune":
        model["encoder"] = str(request.getfixturevalue("tiny_encoder"))
        if kind == "opinions":  # so small an encoder finds no whole opinion in the sample
            return plan_of(kind, model | {"epochs": 8, "masking": 0}, {"path": simple_opinions()})
    elif name == "import":
        write("first_word.py", FIRST_WORD)
        model = IMPORTS.get(kind, {"import": "first_word:FirstWord"})
    elif name == "llm":  # test_llm.py has the real server, for which these are too many requests
        endpoint = request.getfixturevalue("faulty_endpoint")
        endpoint.respond = lambda text: {"content": json.dumps(first_word(text))}
    elif name == "predictions":
        (any_variant,) = plan_of(kind, {"name": "llm", "model": "any"}).variants.values()
        rows = any_variant.corpus.rows
        table = pd.DataFrame(map(first_word, rows["text"])).assign(id=rows["id"])
        if kind == "opinions":
            table["opinions"] = rows["aspects"]
        table.rename(columns={"label": "predicted"}).to_json(model["file"], orient="records")
    return plan_of(kind, model)


def assert_same(first, second):
    first, second = (each.reset_index(drop=True) for each in (first, second))
    pd.testing.assert_frame_equal(first, second, atol=1e-4, check_dtype=False)


def test_it_saves_loads_and_sees_neither_its_batch_nor_the_test_labels(plan, write):
    (variant,) = plan.variants.values()
    rows, fold = variant.corpus.rows.assign(family=variant.family), variant.folds[0]
    data, target = variant.learner.prepare(rows), plan.task.target(variant.corpus)
    test = rows.iloc[fold.test].reset_index(drop=True)
    context = Context(target, fold.seed(0), scored=data[fold.test].without_gold())
    fitted = copy.deepcopy(variant.learner).fit(data[fold.train], context)
    if not fitted.model.can_be_saved:  # it answers only for the rows of its run
        together = fitted.predict(data[fold.test].without_gold())
        row = together["row"].iloc[-1]
        alone = fitted.predict(data[fold.test[[row]]].without_gold()).assign(row=row)
        assert_same(alone, together[together["row"] == row])
        return
    expected = fitted.apply(test)
    assert len(expected)

    # The saved model comes from a run in which the test rows have each other's gold.
    swapped = rows.copy()
    for column in gold_of(rows):
        values = rows[column].to_numpy(copy=True)
        values[fold.test] = np.roll(values[fold.test], 1)
        swapped[column] = values
    corpus = dataclasses.replace(variant.corpus, rows=swapped)
    facts = {"task": plan.task.name, "variant": "v", "classes": [], "dataset": {}, "gold": {}}
    job = Job(plan.task, target, "", fold, 0, {"v": variant.learner}, to_save=facts)
    (outcome,) = run_job(job, PreparedCorpus.of(corpus, variant.family, variant.learner))
    assert not outcome.error, outcome.trace
    for path, content in outcome.model_files.items():
        folder = write(f"run/model/{path}", content).parents[path.count("/") + 1]
    loaded = load_model(folder, trust=True).learner
    found = loaded.apply(test)
    calibrated = ["score"] * isinstance(loaded.model, Classifier)
    assert_same(found.drop(columns=calibrated), expected.drop(columns=calibrated))

    for row in found["row"].unique()[:3]:
        alone = loaded.apply(test.iloc[[row]]).assign(row=row)
        assert_same(alone, found[found["row"] == row])

    if isinstance(model := loaded.model, Classifier):
        X = loaded.features(loaded.prepare(test))
        method = "predict_proba" if model.score_kind == "probability" else "decision_function"
        assert [m for m in ("predict_proba", "decision_function") if hasattr(model, m)] == [method]
        scores = getattr(model, method)(X)
        assert len(scores) == len(test) and model.predict(X).tolist() == found["predicted"].tolist()
        if method == "predict_proba":
            np.testing.assert_allclose(scores.sum(axis=1), 1, atol=1e-4)
        unfitted = clone(model)
        assert unfitted.get_params() == model.get_params()
        for call in (unfitted.predict, getattr(unfitted, method)):
            with pytest.raises(NotFittedError):
                call(X)
