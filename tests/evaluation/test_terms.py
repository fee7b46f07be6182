import json

import numpy as np
import pandas as pd
import pytest

import absa_cli
from absa_cli.datasets.opinions import gold_opinions, opinion_table
from absa_cli.evaluation.matching import Matches, side_by_side
from absa_cli.evaluation.scores import Key
from absa_cli.evaluation.terms import COLUMNS, term_scorer, with_names, with_nouns


def place(text, term):
    return dict(term=term, start=text.index(term), end=text.index(term) + len(term))


def judged(texts, gold, found, groups="", exact=True):
    aspects = [
        [{**place(text, term), "exact": exact, "sentiment": "positive"} for term in terms]
        for text, terms in zip(texts, gold, strict=True)
    ]
    rows = pd.DataFrame({"id": texts, "text": texts, "group": groups, "aspects": aspects})
    if isinstance(found, list):
        found = opinion_table(
            [(n, *place(texts[n], t).values()) for n, terms in enumerate(found) for t in terms]
        )
    table = side_by_side(gold_opinions(rows), found, len(rows), COLUMNS)
    return with_names(table, rows, "en").join(rows[["id", "group"]], on="row")


def scores_of(table, weights=None):
    return term_scorer(table)(np.ones(len(table)) if weights is None else weights)


TEXTS = ["The batteries and the lens", "One battery, one box", "A battery strap"]
GOLD = [["batteries", "lens"], [], ["strap"]]
FOUND = [["lens"], ["battery", "box"], []]


def test_span_mul_and_dist_by_hand():
    scores = scores_of(judged(TEXTS, GOLD, FOUND))
    # Found battery (3 in the text), lens and box; gold battery, lens and strap.
    expected = dict(span_f1=1 / 3, dist_precision=2 / 3, dist_recall=2 / 3, mul_precision=4 / 5)
    assert {name: scores[Key(name)] for name in expected} == pytest.approx(expected)


def test_groups_keep_their_own_terms_and_are_averaged():
    scores = scores_of(judged(TEXTS, GOLD, FOUND, groups=["a", "b", "b"]))
    assert scores[Key("dist_f1", group="a")] == pytest.approx(2 / 3)
    assert scores[Key("dist_f1", group="b")] == 0
    assert scores[Key("dist_f1")] == pytest.approx(1 / 3)
    assert scores[Key("span_precision")] == pytest.approx(1 / 3)  # pooled; the mean is 1/2


def test_weights_count_a_text_again():
    table = judged(TEXTS, GOLD, FOUND)
    scores = scores_of(table, np.array([3.0, 1.0, 0.0])[table["row"]])
    assert scores[Key("span_precision")] == pytest.approx(3 / 5)
    assert scores[Key("span_recall")] == pytest.approx(3 / 6)


def test_guessed_offsets_give_no_span_score():
    assert Key("span_f1") not in scores_of(judged(TEXTS, GOLD, FOUND, exact=False))


def test_finding_nothing_scores_zero():
    scores = scores_of(judged(TEXTS, GOLD, [[], [], []]))
    assert scores[Key("span_precision")] == scores[Key("mul_f1")] == 0


def test_head_words_match_a_longer_term():
    scores = scores_of(
        judged(["The battery life of this battery"], [["battery life"]], [["battery"]])
    )
    assert (scores[Key("dist_f1")], scores[Key("dist_head_f1")]) == (0, 1)


def test_an_implicit_term_counts_as_its_aspect_and_not_as_a_span():
    found = opinion_table([(0, "price", 2, 7), (0, "Expensive", 9, 18)])
    found = found.assign(aspect="price", implicit=[False, True], sentiment=["negative", "positive"])
    scores = scores_of(judged(["A price. Expensive"], [["price"]], found))
    assert scores[Key("span_precision")] == scores[Key("dist_precision")] == 1
    assert scores[Key("polarity_accuracy")] == 0  # the term in the gold's own place decides


def test_implicit_aspects_are_scored_in_their_own_text():
    texts = ["It is tiny", "A little slow", "It is heavy"]
    aspects = [[dict(term=term, start=-1, end=-1)] for term in ("size", "speed", "weight")]
    rows = pd.DataFrame({"id": texts, "text": texts, "group": "", "aspects": aspects})
    found = opinion_table([(0, "tiny", 6, 10), (1, "little", 2, 8)])
    found = found.assign(aspect="size", implicit=True)
    table = with_names(side_by_side(gold_opinions(rows), found, 3, COLUMNS), rows, "en")
    table = table.join(rows[["id", "group"]], on="row")
    scores = scores_of(table)
    assert scores[Key("implicit_precision")] == pytest.approx(1 / 2)
    assert scores[Key("implicit_recall")] == pytest.approx(1 / 3)
    assert Key("implicit_recall") not in scores_of(table.drop(columns="unwritten"))
    assert Key("implicit_recall") not in scores_of(judged(TEXTS, GOLD, FOUND))


def test_accuracy_over_nouns():
    nouns = [[(4, 13), (22, 26)], [(4, 11), (17, 20)], [(2, 9), (10, 15)]]
    scores = scores_of(with_nouns(judged(TEXTS, GOLD, FOUND), nouns))
    assert scores[Key("noun_accuracy")] == pytest.approx(2 / 6)


def test_data_without_offsets_is_ranked_by_mul(tmp_path):
    words = ["lens", "strap", "case", "flash"] * 5
    lines = [{"text": f"Number {n} has a {w}", "aspects": [w]} for n, w in enumerate(words)]
    (tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, lines)))
    config = dict(task="extraction", dataset={"path": "own.jsonl"}, model="crf", annotate="none")
    assert absa_cli.run(config, out="run", jobs=1).record["metric"] == "mul_f1"
    with pytest.raises(absa_cli.AbsaError, match="offsets"):
        absa_cli.run({**config, "evaluation": {"metric": "span_f1"}}, out="other")
    with pytest.raises(absa_cli.AbsaError, match="no gold term that its text lacks"):
        absa_cli.run({**config, "evaluation": {"metric": "implicit_recall"}}, out="other")


@pytest.mark.parametrize(("fields", "hits"), [(["term"], 2), (["term", "sentiment"], 1)])
def test_the_matcher_takes_each_texts_opinions_as_a_set_over_the_chosen_fields(fields, hits):
    columns = ["row", "term", "sentiment"]
    gold = opinion_table([(0, "soup", "good"), (0, "tea", "bad"), (1, "tea", "good")], columns)
    found = [(0, "soup", "good"), (0, "soup", "good"), (0, "tea", "good"), (2, "tea", "good")]
    table = side_by_side(gold, opinion_table(found, columns), 4, columns[1:])
    assert set(table["row"]) == {0, 1, 2, 3}
    totals = Matches(table, ["row", *fields]).totals(np.ones(len(table)))
    assert totals.ravel().tolist() == [hits, 3, 3]
