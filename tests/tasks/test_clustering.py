import numpy as np
import pandas as pd
import pytest

import absa_cli
from absa_cli import AbsaError
from absa_cli.runs.loading import load_model
from absa_cli.text.coherence import npmi
from absa_cli.text.tokens import Tokens

OPTIONS = {"clusters": 4, "top": 1, "names": {"BATCON": "Battery"}}


def config(planted, **model):
    return {**planted, "task": "clustering", "model": {"name": "kmeans", **OPTIONS, **model}}


@pytest.fixture(scope="module")
def run(planted, tmp_path_factory):
    both = {"evaluation": {"repeats": 2}}
    both["grid"] = {"model": {name: {"name": name, **OPTIONS} for name in ("kmeans", "som")}}
    out = tmp_path_factory.mktemp("run") / "run"
    return absa_cli.run({**config(planted), **both, "save": "kmeans"}, out=out, jobs=1)


@pytest.mark.parametrize("variant", ["kmeans", "som"])
def test_planted_aspects_are_found_ranked_and_named(run, variant, aspect_nouns):
    table = run.artifact(variant, "categories").query("group == ''")
    assert [sorted(words.split(", ")) for words in table["words"]] == list(aspect_nouns.values())
    assert table["category"].tolist() == ["Battery", "pricaon", "servaon", "sunaon"]


def test_a_group_has_clusters_of_its_own_nouns(run):
    words = ", ".join(run.artifact("kmeans", "categories").query("group == 'cafes'")["words"])
    assert {word[:3] for word in words.split(", ")} == {"pri", "ser"}


@pytest.mark.parametrize("group", ["", "cafes"])
def test_npmi_comes_from_texts_that_the_fit_left_out(run, planted, group):
    table = pd.read_csv(planted["dataset"]["path"])
    lines = run.predictions_of("kmeans").query("kind == 'text'")
    first, second = (own["held_out"].to_numpy(dtype=bool) for _, own in lines.groupby("repeat"))
    assert (first == second).all() and 75 <= first.sum() <= 85
    assert not set(table["text"][first]) & set(table["text"][~first])
    clusters = run.artifact("kmeans", "categories").query("group == @group")
    own = (table["shop"] == group) | (group == "")
    unseen = Tokens.from_words(table["text"][first & own].str.split().tolist())
    expected = npmi(clusters["words"].str.split(", ").tolist(), unseen).mean()
    scores = run.folds.query("variant == 'kmeans' and metric == 'npmi' and group == @group")
    assert scores["value"].iloc[0] == pytest.approx(expected)
    counted = table["text"][~first & own].str.count("|".join(clusters["words"].iloc[0].split(", ")))
    assert clusters["score"].iloc[0] == counted.sum()


def test_stored_predictions_suffice_to_score_again(run):
    again = absa_cli.evaluate(run.folder).metrics
    assert again["mean"].tolist() == pytest.approx(run.metrics["mean"].tolist())
    assert "lch" not in set(again["metric"])
    assert "no wordnet for 'zz'" in (run.folder / "report.md").read_text()


def test_the_saved_model_gives_shares_that_ignore_the_batch(run):
    learner = load_model(run.folder).learner
    texts = ["la batbon e bataik", "la sundon la servaon la servbon", "qqq"]
    rows = pd.DataFrame({"text": texts, "group": ["gadgets", "elsewhere", "cafes"]})
    found = learner.apply(rows)
    assert found["predicted"].tolist() == ["Battery", "servaon", ""]
    assert found["group_category"].tolist() == ["Battery", "", ""]
    shares = found.filter(like="share:").to_numpy()
    assert shares[:2].sum(axis=1) == pytest.approx(1, abs=1e-5) and np.isnan(shares[2]).all()
    assert (learner.apply(rows[1:2]).filter(like="share:").to_numpy() == shares[1]).all()
    assert "share:Battery" in absa_cli.predict(run, texts)


def test_the_saved_clusters_are_scored_on_other_texts(run):
    texts = ["la bataon la batbon la batcon la batdon", "la servaon e", "e e la"]
    pd.DataFrame({"text": texts, "shop": "gadgets"}).to_csv("other.csv")
    scores = absa_cli.evaluate(run, "other.csv").metrics.set_index(["group", "metric"])["mean"]
    assert scores["", "npmi"] == pytest.approx((1 - 3) / 4)
    assert scores["gadgets", "coverage"] == pytest.approx(1 / 3)
    assert "cafes" not in scores.index


def test_coverage_counts_texts_and_top_keeps_the_first(planted):
    run = absa_cli.run(config(planted, rank_by="coverage", top=0.5, per_group=False), out="run")
    (variant,) = run.record["variants"]
    kept, lines = run.artifact(variant, "categories"), run.predictions.query("kind == 'text'")
    labels = pd.read_csv(planted["dataset"]["path"])["label"][~lines["held_out"].to_numpy(bool)]
    assert kept["score"].tolist() == labels.value_counts()[:2].tolist()


def test_sizes_that_no_cluster_has_fail_with_advice(planted):
    run = absa_cli.run(config(planted, min_words=9), out="run", jobs=1)
    assert "no cluster has 9 to 10 nouns" in next(iter(run.failures.values()))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"annotate": "none"}, "needs tags"),
        ({"model": {"name": "som", "min_words": 11}}, "above `max_words`"),
        ({"tune": {"model.clusters": [3, 4]}}, "Compare with `grid`"),
        ({"evaluation": {"protocol": "cv"}}, "takes only all"),
    ],
)
def test_impossible_configs_are_refused(planted, change, message):
    with pytest.raises(AbsaError, match=message):
        absa_cli.run({**config(planted), **change}, out="run", jobs=1)


def test_top_may_count_the_clusters_that_have_a_fitting_size(planted):
    wide = {"clusters": 400, "min_words": 2, "top": 0.01, "nouns": None, "names": None}
    grid = {"model.top_of": ["clusters", "candidates"]}
    run = absa_cli.run({**config(planted, **wide), "grid": grid}, out="run", jobs=1)
    kept = [run.artifact(name, "categories").query("group == ''") for name in run.cohorts[0]]
    assert list(map(len, kept)) == [4, 1]
