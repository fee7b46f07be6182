"""A holdout with several seeds."""

import numpy as np
import pytest
from scipy import stats

import absa_cli
from absa_cli.evaluation.scores import Key
from absa_cli.evaluation.statistics import bootstrap_estimate, holdout_estimate
from absa_cli.protocols.base import Sample
from absa_cli.protocols.holdout import Holdout
from scripts.checks.seeds import LUCK, simulate

DRAWS = np.random.default_rng(0).normal(0, 0.01, 4000)


@pytest.mark.parametrize("seeds", [2, 3, 5])
@pytest.mark.parametrize("luck", ["small", "large"])
def test_the_interval_covers_and_equal_models_seldom_differ(seeds, luck):
    trials = 400
    found, slack = simulate(seeds, LUCK[luck], trials), 2 * (0.05 * 0.95 / trials) ** 0.5
    assert found["covers"] >= 0.95 - slack and found["differ"] <= 0.05 + slack
    assert luck == "small" or found["bootstrap_alone_covers"] < 0.85


def test_seeds_that_agree_give_the_bootstrap_and_reviews_that_agree_the_t_test():
    alone = bootstrap_estimate(0.25, 0.25 + DRAWS, 0.95, 50)
    assert holdout_estimate([np.full(4, 0.25)], 0.25 + DRAWS, 0.95, 50) == alone
    values = np.array([0.01, 0.03, 0.026])
    found = holdout_estimate([values], np.full(9999, values.mean()), 0.95, 50)
    expected = stats.ttest_1samp(values, 0)
    assert (found.low, found.high) == pytest.approx(tuple(expected.confidence_interval()))
    assert found.p_value == pytest.approx(expected.pvalue, abs=3e-4)


@pytest.mark.parametrize("shift", [-0.05, -0.03, 0.0, 0.02, 0.035, 0.06])
def test_the_test_agrees_with_the_interval(shift):
    found = holdout_estimate([shift + np.array([-0.006, 0.001, 0.005])], shift + DRAWS, 0.95, 50)
    assert (found.p_value < 0.05) == (found.low > 0 or found.high < 0) == (abs(shift) > 0.025)


def test_unequal_numbers_of_seeds_are_not_paired():
    def sample(*values):
        folds = [(seed, 0) for seed in range(len(values))]
        return Sample(folds, {key: np.array(values)}, {key: np.full(100, np.mean(values))}, 50)

    key = Key("accuracy")
    first, second = sample(0.7, 0.8, 0.9), sample(0.6, 0.62)
    arms = [(e := Holdout().estimate(each, key)).high - e.mean for each in (first, second)]
    found = Holdout().estimate(first, key, minus=second)
    assert (found.mean, found.high - found.mean) == pytest.approx((0.19, np.hypot(*arms)))


def test_a_run_gives_the_mean_and_deviation_and_starts_with_the_one_seed_fit(no_figures):
    config = {
        "dataset": {"name": "sample_en", "limit": 300},
        "grid": {"model": [{"name": "random_forest", "trees": 3}, "svm"]},
        "evaluation": {"protocol": "holdout", "resamples": 100},
        "save": "none",
    }
    one = absa_cli.run(config, out="one")
    three = absa_cli.run(config, {"evaluation.repeats": 3}, out="three")
    forest = one.cohorts[0][0]
    scores = three.folds.query("variant == @forest and metric == 'accuracy'")["value"]
    line = three.score(forest, "accuracy")
    assert scores.iloc[0] == one.score(forest, "accuracy")["mean"] and scores.nunique() > 1
    assert line["mean"] == pytest.approx(scores.mean()) and line["interval"] == "seeds+bootstrap"
    assert three.deviation(forest, "accuracy") == pytest.approx(scores.std())
    assert one.deviation(forest, "accuracy") is None
    assert list(three.metrics) == list(one.metrics)
    assert set(three.metrics["split"]) == set(one.metrics["split"])
    assert three.data_of(forest)["tested"] == one.data_of(forest)["tested"]
