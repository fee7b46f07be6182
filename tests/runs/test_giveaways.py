import numpy as np
import pandas as pd
import pytest

import absa_cli
from absa_cli.report.document import Paragraph

ROWS = 400
RANDOM = np.random.default_rng(0)
LABELS = RANDOM.choice(["bad", "good"], ROWS)
PRESETS = pd.Series(LABELS).map({"bad": "Poor", "good": "Excellent"})
UNIQUE = pd.Series([f"title {n}" for n in range(ROWS)])


def config(titles, labels=LABELS, protocol="cv", **keys):
    rows = pd.DataFrame({"title": titles, "body": UNIQUE + " more", "label": labels})
    rows.assign(pair=np.arange(ROWS) // 2, shop=np.arange(ROWS) % 3).to_csv("rows.csv")
    dataset = {"path": "rows.csv", "text": ["title", "body"], "group": "shop", **keys}
    return {
        "dataset": dataset,
        "model": "svm",
        "evaluation": {"protocol": protocol},
        "save": "none",
    }


def warnings(config):
    blocks = absa_cli.check(config).blocks
    return [b.text for b in blocks if isinstance(b, Paragraph) and "gives the label" in b.text]


@pytest.mark.parametrize("protocol", ["cv", "holdout", "leave_group_out"])
def test_preset_titles_are_found_under_any_protocol(protocol):
    (text,) = warnings(config(PRESETS, protocol=protocol))
    assert "'title'" in text and "100% of the test rows" in text and "1.000" in text


def test_they_are_found_where_nothing_is_held_out():
    given = config(PRESETS.where(np.arange(ROWS) % 2 == 0, UNIQUE), protocol="all")
    pd.DataFrame({"predicted": LABELS}).to_csv("theirs.csv")
    model = {"name": "predictions", "file": "theirs.csv", "match": "order"}
    (text,) = warnings({**given, "model": model})
    assert "50% of the test rows" in text


def test_ordinary_titles_raise_no_alarm():
    unrelated = RANDOM.choice(["My review", "Phone", "Update"], ROWS)
    assert not warnings(config(unrelated))
    assert not warnings(config(unrelated, np.where(np.arange(ROWS) % 50, "good", "bad")))
    assert not warnings(config(PRESETS.where(np.arange(ROWS) < 60, UNIQUE)))
    assert not warnings(config(pd.Series(LABELS).map({"bad": "", "good": " "})))


def test_a_title_that_only_one_reviews_rows_share_gives_nothing_away():
    titles, labels = np.repeat(UNIQUE[: ROWS // 2].to_numpy(), 2), np.repeat(LABELS[:200], 2)
    assert not warnings(config(titles, labels, review="pair"))
    assert warnings(config(titles, labels))


@pytest.mark.usefixtures("no_figures")
def test_the_report_names_the_variants_that_read_the_column():
    variants = {"without": {"dataset.text": "body"}, "with": {}}
    run = absa_cli.run({**config(PRESETS), "variants": variants}, out="run", jobs=1)
    report = absa_cli.write_report(run)
    assert report.count("gives the label away") == 1 and "This concerns with." in report
    assert "Each text joins the columns title, body." in report
    assert "gives the label away" in absa_cli.write_report(run, table="accuracy")
