import itertools
import math

import numpy as np
import pandas as pd
import pytest

import absa_cli
from absa_cli.config.experiment import load_experiment
from absa_cli.config.schema import TextSettings
from absa_cli.models.opinion_words import pcoccr
from absa_cli.models.opinion_words.absa_per import AbsaPer
from absa_cli.models.opinion_words.negation import Negation
from absa_cli.models.opinion_words.plain_scoring import PlainPmi, PlainSentiWordNet
from absa_cli.models.opinion_words.scoring import best_thresholds
from absa_cli.summary.mentions import with_lexicon_polarity

lexicons = pytest.mark.public_data
PRAISE = ["The plot is wonderful.", "The ending is wonderful.", "A wonderful plot and ending."]
BLAME = [text.replace("wonderful", "dreadful") for text in PRAISE]
LABELS = ["positive"] * 3 + ["negative"] * 3


@pytest.mark.parametrize(
    ("text", "turned"),
    [
        ("It isn’t very good", True),
        ("It is not cheap but good", False),
        ("Not bad, good", False),
        ("It is not only good", False),
        ("It could be better", True),
        ("It couldn't be better", False),
    ],
)
def test_negation_reaches_the_last_word(text, turned, annotated):
    (sentence,) = annotated([text]).annotations.sentences(0)
    assert Negation(TextSettings()).scope(sentence)[-1] is turned


@lexicons
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The food was great but the service was slow.", dict(food=1, service=-1)),
        ("We had good food and slow service.", dict(food=1, service=-1)),
        ("The food and service were not good.", dict(food=-1, service=-1)),
        ("I loved the pizza and paid the bill.", dict(pizza=1, bill=0)),
        ("We ordered fried rice.", dict(rice=0)),
        ("The price is high.", dict(price=-1)),
        ("The quality is high.", dict(quality=1)),
        ("The soup was too sweet and had no taste.", dict(soup=-1, taste=-1)),
        ("I expected good food.", dict(food=0)),
    ],
)
def test_syntax_ties_opinions_to_their_terms(text, expected):
    places = [(0, text.index(term), text.index(term) + len(term)) for term in expected]
    found = with_lexicon_polarity(
        pd.Series([text]), pd.DataFrame(places, columns=["row", "start", "end"])
    )
    names = {1: "positive", 0: "neutral", -1: "negative"}
    assert found["sentiment"].tolist() == [names[side] for side in expected.values()]


def test_pcoccr_by_hand():
    lines = [(0, "good", 1), (0, "good", 1), (1, "good", -1), (1, "bad", 1), (2, "plain", 1)]
    uses = pd.DataFrame(lines, columns=["row", "phrase", "sign"])
    weights, held_out = pcoccr.learn_weights(uses, np.array([1, -1, 0]), smoothing=1)
    # "Not good" in a negative row is a second vote for "good". The totals are 2 + 3 and 1 + 3.
    assert weights == pytest.approx({"good": math.log(3 / 5 * 4), "bad": math.log(1 / 5 * 4 / 2)})
    # Without row 0 the totals are 4 and 4; without row 1, 4 and 3.
    assert held_out == pytest.approx([math.log(2), math.log(2), -math.log(2 / 4 * 3), 0, 0])


def test_thresholds_are_as_good_as_an_exhaustive_search():
    random = np.random.default_rng(0)
    labels = random.choice([-1, 0, 1], 60, p=[0.2, 0.5, 0.3])
    polarity = labels + random.normal(size=60)

    def recall(low, high):
        given = (polarity > high).astype(int) - (polarity < low)
        return np.mean([np.mean(given[labels == side] == side) for side in (-1, 0, 1)])

    cuts = [-9, *np.sort(polarity) + 1e-9]
    best = max(recall(*pair) for pair in itertools.combinations_with_replacement(cuts, 2))
    assert recall(*best_thresholds(polarity, np.zeros(60), labels)[1:]) == pytest.approx(best)


def test_the_gate_turns_away_objective_rows():
    labels, polarity = np.array([0, 0, 1, 1, -1, -1]), np.array([5.0, -5, 1, 2, -1, -2])
    gate, low, high = best_thresholds(polarity, np.array([0.1, 0.1, 0.5, 0.6, 0.5, 0.6]), labels)
    assert 0.1 < gate <= 0.5 and -1 < low <= high < 1


def test_absa_per_flips_negations_and_judges_each_aspect(annotated):
    model = AbsaPer(threshold=9).fit(annotated(PRAISE + BLAME), LABELS)
    X = annotated(["The plot is not wonderful.", "The plot is not dreadful.", "", BLAME[0]])
    assert model.predict(X)[[0, 1, 3]].tolist() == ["negative", "positive", "negative"]
    assert model.class_scores(X).sum(axis=1) == pytest.approx(1)
    assert model.class_scores(X)[3] == pytest.approx(model.class_scores(X[np.array([3])])[0])
    both = model.aspect_polarities(annotated(["The plot is wonderful. The ending is dreadful."]))
    assert np.sign(both.set_index("aspect")["polarity"]).to_dict() == {"plot": 1, "ending": -1}
    assert both["share"].sum() == pytest.approx(1)


def test_the_papers_phrases_have_only_its_own_verbs_and_adverbs(annotated):
    X = annotated(["We sadly left.", "We love it.", "It is dull.", "It has a fine plot."])

    def phrases(name):
        return set(AbsaPer(phrases=name).fit(X, ["negative", "positive"] * 2).polarities_)

    assert phrases("paper") == {"love", "dull", "fine", "fine plot"}
    assert phrases("extended") >= phrases("paper") | {"sadly", "left", "sadly left"}


@pytest.mark.parametrize("model", [AbsaPer, PlainPmi])
def test_aspect_rows_of_one_sentence_differ(model, annotated):
    text = "A wonderful plot, as we all know by now, and then a dreadful ending."
    starts = [text.index("plot"), text.index("ending")]
    X = annotated([text] * 2, start=starts, end=[starts[0] + 4, starts[1] + 6])
    fitted = model().fit(annotated(PRAISE + BLAME), LABELS)
    assert fitted.predict(X).tolist() == ["positive", "negative"]


def test_a_term_that_never_met_the_category_is_given_no_relevance(annotated):
    model = AbsaPer(category=["plot"]).fit(annotated(PRAISE + BLAME), LABELS)
    X = annotated(["The plot is wonderful.", "The font is dreadful."], start=[4, 4], end=[8, 8])
    relevance = model.artifacts(X)["aspects"].set_index("aspect")["relevance"]
    assert relevance["plot"] == 1 and math.isnan(relevance["font"])


@pytest.mark.parametrize("config", ["reviews", "tweets", "annotated", "overall"])
def test_the_papers_variant_has_all_of_the_papers_cleaning(config):
    variants = load_experiment(f"absa_per_{config}").variants
    papers = [each for name, each in variants.items() if name.split("/")[0] == "absa_per"]
    assert papers
    for steps in (each.preprocess for each in papers):
        assert {steps.mentions, steps.digits, steps.punctuation, steps.stopwords} == {"remove"}
        assert steps.stem


@lexicons
@pytest.mark.parametrize("model", [AbsaPer, PlainPmi, PlainSentiWordNet])
def test_a_text_without_opinions_is_neutral(model, annotated):
    facts = ["The plot is in a drawer.", "The ending is on a Monday.", "We sat on a chair."]
    fitted = model().fit(annotated(PRAISE + BLAME + facts), LABELS + ["neutral"] * 3)
    X = annotated(["It is wonderful.", "It is dreadful.", "We sat in a drawer."])
    assert fitted.predict(X).tolist() == ["positive", "negative", "neutral"]


def test_cleaning_reaches_the_tagged_words(annotated):
    settings = TextSettings(preprocess={"mentions": "remove", "digits": "remove"})
    X = annotated([f"@sam 42 {text}" for text in PRAISE + BLAME], settings)
    known = PlainPmi().fit(X, LABELS).polarities_
    assert "wonderful" in known and not {"@sam", "sam", "42"} & set(known)


@lexicons
def test_a_run_ranks_aspects_and_explains_a_prediction():
    evaluation = {"protocol": "holdout", "resamples": 100}
    config = dict(
        dataset={"name": "sample_en", "limit": 80}, model="absa_per", evaluation=evaluation
    )
    run = absa_cli.run(config, out="run", jobs=1)
    assert run.artifact("absa_per", "aspects")["mentions"].is_monotonic_decreasing
    assert (run.folder / "figures" / "aspects.png").is_file()
    assert absa_cli.predict(run, ["It was great."], explain=True)["aspects"][0].startswith(
        "(overall)"
    )
