import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression

from absa_cli.summary.contrasts import contrast, exact_p_value, wilson, with_verdicts
from absa_cli.summary.priorities import rating_differences
from absa_cli.summary.shares import ALL, aspect_counts, stances
from absa_cli.summary.trends import fitting_period, trends
from scripts.checks import verdicts as simulation


def test_wilson_agrees_with_scipy():
    for hits, trials in ((0, 5), (3, 7), (40, 40)):
        expected = stats.binomtest(hits, trials).proportion_ci(method="wilson")
        assert np.ravel(wilson(np.array([hits]), np.array([trials]))) == pytest.approx(expected)


def test_the_exact_test_agrees_with_counting_every_table():
    hits, totals, sizes, others = np.array([[5, 9, 0], [6, 14, 0], [8, 10, 4], [30, 7, 5]])
    laws = list(map(stats.hypergeom, sizes + others, totals, sizes))
    chances = [law.pmf(range(11)) for law in laws]
    tail = sum(
        np.prod([own[count] for own, count in zip(chances, table, strict=True)])
        for table in itertools.product(range(11), repeat=3)
        if sum(table) >= hits.sum()
    )
    assert exact_p_value(hits, totals, sizes, others) == pytest.approx(2 * tail)


def test_the_interval_is_that_of_newcombes_example():
    line = contrast(np.array([[70, 56]]), np.array([[80, 48]]), ["a"]).iloc[0]
    assert line[["low", "high"]].tolist() == pytest.approx([0.0524, 0.3339], abs=1e-4)


@pytest.mark.parametrize(
    ("own", "other", "verdict", "note"),
    [
        ([400, 120], [400, 40], "higher", ""),
        ([400, 40], [400, 44], "not shown", "no clear difference"),
        ([12, 5], [15, 3], "not shown", "too few reviews to tell"),
        ([4, 4], [900, 3], "not shown", "too few reviews to tell"),
    ],
)
def test_verdicts_need_evidence(own, other, verdict, note):
    table = with_verdicts(contrast(np.array([own]), np.array([other]), ["a"]), 1)
    assert table.loc[0, ["verdict", "note"]].tolist() == [verdict, note]


def test_a_review_counts_once_on_each_side():
    names = {"+": "positive", "-": "negative", "0": "neutral"}
    marks = ["+++", "+0", "--", "+-", "00", ""]
    lines = [("food", row, names[mark]) for row, review in enumerate(marks) for mark in review]
    opinions = pd.DataFrame(lines, columns=["aspect", "row", "sentiment"])
    line = aspect_counts(stances(opinions), pd.DataFrame(index=range(6)), []).iloc[0]
    expected = dict(reviews=6, mentions=5, complaints=2, praise=3, mixed=1, negative_share=0.4)
    assert line[list(expected)].to_dict() == expected


def service_trends(*cells):
    """Each cell is a period, a branch, its reviews and its complaints."""
    lines = [(p, branch, n < hits) for p, branch, size, hits in cells for n in range(size)]
    reviews = pd.DataFrame(lines, columns=["period", "group", "service"]).assign(subgroup=ALL)
    return with_verdicts(trends(reviews[["service"]], reviews, "year"), 1)


def test_a_good_branch_that_joins_is_no_improvement():
    table = service_trends(("1", "a", 300, 87), ("2", "a", 300, 93), ("2", "b", 600, 24))
    assert table["complaint_rate"].tolist() == pytest.approx([0.29, 0.13])
    assert table.loc[1, ["rate_other", "rate"]].tolist() == pytest.approx([0.29, 0.31])
    assert table["like_for_like"].diff()[1] == pytest.approx(0.02)
    assert set(table["verdict"]) == {"not shown"}


def test_periods_that_share_no_branch_are_not_compared():
    table = service_trends(("1", "a", 100, 80), ("2", "b", 300, 3))
    assert table["like_for_like"].isna().tolist() == [True, False]
    assert table.loc[1, "note"] == "too few reviews to tell"


def test_a_slow_drift_shows_between_the_halves():
    table = service_trends(*((str(2000 + n), "a", 300, 30 + 4 * n) for n in range(10)))
    found = table.loc[table["verdict"] == "higher", ["against", "period"]]
    assert found.to_numpy().tolist() == [["2000 to 2004", "2005 to 2009"]]


@pytest.mark.parametrize(
    ("days", "size", "period"), [(300, 900, "month"), (1000, 2000, "quarter"), (3000, 900, "year")]
)
def test_the_period_fits_the_dates(days, size, period):
    dates = pd.Timestamp("2015-01-01") + pd.to_timedelta(np.linspace(0, days, size), "D")
    assert fitting_period(pd.Series(dates)) == period


def test_stars_allow_for_the_other_aspects_and_the_group():
    random = np.random.default_rng(0)
    poor = random.random(4000) < 0.5
    food = random.random(4000) < 0.3
    complains = pd.DataFrame({"food": food, "music": random.random(4000) < 0.1 + 0.6 * food})
    complains["parking"] = random.random(4000) < 0.1 + 0.6 * poor
    rating = 4.5 - 1.5 * food - poor + random.normal(0, 0.5, 4000)
    reviews = pd.DataFrame({"rating": rating, "group": poor, "subgroup": ALL})
    table = rating_differences(complains, reviews)
    expected = LinearRegression().fit(complains.assign(poor=poor), rating).coef_[:3]
    assert table["stars"].tolist() == pytest.approx(expected)
    assert table["stars"].tolist() == pytest.approx([-1.5, 0, 0], abs=0.06)
    error = 0.5 / np.sqrt(4000 * 0.21)
    assert (table["stars_high"] - table["stars"])["parking"] == pytest.approx(2 * error, rel=0.2)
    twins = rating_differences(complains.assign(noise=complains["music"], rare=False), reviews)
    assert twins.index.tolist() == ["food", "parking"]


@pytest.mark.parametrize("name", list(simulation.NO_CHANGE)[::2] + list(simulation.NO_CHANGE)[-1:])
def test_few_files_without_a_change_get_a_verdict(name):
    assert simulation.share_with_a_verdict(20, simulation.NO_CHANGE[name]) <= 0.1


def test_a_planted_rise_is_found():
    design = simulation.RISE["2 periods of 1,000 reviews"]
    assert simulation.share_that_find_the_rise(20, design) == 1
