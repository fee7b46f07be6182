import math

import numpy as np
import pandas as pd
import pytest

import absa_cli
from absa_cli import registry
from absa_cli.config.dataset import Dataset
from absa_cli.config.schema import TextSettings
from absa_cli.datasets.loading import load_corpus
from absa_cli.datasets.opinions import gold_opinions
from absa_cli.datasets.rows import GoldRequest
from absa_cli.models.extractors.crf import Crf
from absa_cli.models.extractors.frequency import Frequency
from absa_cli.models.extractors.kbae import Kbae
from absa_cli.models.extractors.propagation import DoublePropagation
from absa_cli.models.extractors.rsg import RuleSelection
from absa_cli.models.opinion_words.co_occurrence import cac, relevant_aspects
from absa_cli.runs.loading import load_model

lexicons = pytest.mark.public_data
NAMES = [
    "frequency",
    "crf",
    *(pytest.param(name, marks=lexicons) for name in ("kbae", "cac", "double_propagation", "rsg")),
]
AWKWARD = [
    "   The  screen   is great.",
    "I don’t think the screen’s bad, and the battery isn’t poor.",
    "😀😀 The screen 👍🏽 is great 😀 and the battery is awful",
    "The screen is good but the screen is dim.",
    "Great screen, battery",
    " ".join(f"On day {n} the screen was good." for n in range(50)),
    "",
]


def gold_for(texts, words):
    aspects = [
        [
            dict(term=w, start=t.index(w), end=t.index(w) + len(w), sentiment="positive")
            for w in words
            if w in t
        ]
        for t in texts
    ]
    return gold_opinions(pd.DataFrame({"aspects": aspects}))


@pytest.fixture(scope="module")
def training(annotated):
    frames = ["The {} is great.", "I hate the poor {}.", "Great {}, sadly", "We like the {} a lot."]
    texts = [frame.format(word) for word in ("screen", "battery") for frame in frames] * 4
    texts += ["The screen and the battery are good."] * 8
    return annotated(texts), gold_for(texts, ["screen", "battery"])


@pytest.mark.parametrize("name", NAMES)
def test_offsets_hold_the_term_whatever_the_batch(name, training, annotated):
    model = registry.load("extraction", name)(**{"threshold": 9} if name == "cac" else {})
    model.fit(training[0], training[1] if model.reads_labels else None)
    found = model.extract(annotated(AWKWARD))
    for row, term, start, end in found[["row", "term", "start", "end"]].itertuples(index=False):
        assert AWKWARD[row][start:end] == term
    screens = found[found["term"] == "screen"].groupby("row")["start"].nunique()
    assert screens.to_dict() == {0: 1, 1: 1, 2: 1, 3: 2, 4: 1, 5: 50}
    assert found[found["row"] == 4]["term"].tolist() == ["screen", "battery"]
    alone = model.extract(annotated(AWKWARD[3:4])).assign(row=3)
    pd.testing.assert_frame_equal(alone, found[found["row"] == 3].reset_index(drop=True))
    assert model.extract(annotated([""])).dtypes.equals(found.dtypes)


def test_crf_keeps_touching_terms_apart_without_a_tagger(annotated):
    texts = [f"{n} bun ecran baterie aici" for n in range(12)]
    X = annotated(texts, TextSettings(language="xx"))
    found = Crf().fit(X, gold_for(texts, ["ecran", "baterie"])).extract(X[np.arange(1)])
    assert found["term"].tolist() == ["ecran", "baterie"]


def test_frequency_prunes_a_word_that_never_stands_alone(annotated):
    X = annotated(["The battery life is long."] * 4 + ["The battery is big."] * 3 + ["See a dog."])
    assert set(Frequency().fit(X, None).terms_[""]) == {"battery", "battery life"}


def test_each_product_gets_its_own_terms(annotated):
    train = annotated(["We saw the lens."] * 3, group="camera")
    scored = annotated(["We saw the antenna."] * 3 + ["We saw the lens."], group="router")
    model = Frequency().fit(train, None, scored=scored)
    assert set(model.extract(scored)["term"]) == {"antenna"}
    assert model.extract(annotated(["We saw the lens."], group="new"))["term"].tolist() == ["lens"]


@lexicons
def test_propagation_goes_from_opinion_to_term_and_back(annotated):
    texts = ["It has a great screen.", "It has a purple screen.", "It has a purple case."]
    X = annotated([*texts, "It has a wooden box."] * 2)
    assert set(DoublePropagation().fit(X, None).terms_[""]) == {"screen", "case"}


@lexicons
def test_rsg_keeps_only_the_rules_that_find_gold(annotated):
    texts = ["It has a great screen.", "I love my wife."] * 2
    scored = annotated(["It has a great antenna.", "I love my husband."] * 2, group="b")
    model = RuleSelection().fit(annotated(texts, group="a"), gold_for(texts, ["screen"]), scored)
    assert set(model.extract(scored)["term"]) == {"antenna"}


@lexicons
def test_kbae_reaches_keywords_through_wordnet(annotated):
    X = annotated(["It is expensive.", "The photograph is not good.", "The strap is good."])
    known = annotated(["We saw the price and the photo."])
    found = Kbae(implicit=True).fit(known, None).extract(X)
    assert found[["term", "aspect", "implicit", "sentiment", "opinion"]].to_numpy().tolist() == [
        ["expensive", "price", True, "negative", "expensive"],
        ["photograph", "photo", False, "negative", "not good"],
    ]
    assert Kbae(implicit=False).fit(known, None).extract(X).empty


@lexicons
@pytest.mark.parametrize(
    ("text", "checked", "every_link"),
    [
        ("The camera is so small.", ["size"], ["size"]),
        ("It is sturdy but expensive.", ["durability", "price"], ["price"]),
        ("The straps are expensive.", ["price"], ["price"]),
        ("The buttons are small.", [], ["size"]),
        ("It has small black buttons.", [], ["size"]),
        ("The size is small.", [], ["size"]),
        ("There is very little to say.", [], ["size"]),
        ("It is excellent.", [], ["feature"]),
        ("It feels cheap.", [], ["price"]),
    ],
)
def test_kbae_checks_its_implicit_aspects(text, checked, every_link, annotated):
    nouns = ["camera", "lens", "flash"] * 3 + ["size", "price", "feature", "durability"]
    known = annotated([f"We saw the {noun}." for noun in nouns])

    def implied(**options):
        found = Kbae(**options).fit(known, None).extract(annotated([text]))
        return found.loc[found["implicit"], "aspect"].tolist()

    assert (implied(), implied(implicit=True)) == (checked, every_link)


@lexicons
def test_without_review_words_no_adjective_is_kept_from_wordnet(annotated):
    known, X = annotated(["We saw the size."]), annotated(["It is great."])
    for review_words, aspects in ((True, []), (False, ["size"])):
        model = Kbae(implicit=True, review_words=review_words).fit(known, None)
        assert model.extract(X)["aspect"].tolist() == aspects


@lexicons
def test_a_keyword_list_filters_the_top_keywords(annotated):
    X = annotated(
        [f"We saw the {n}." for n in ["thing"] * 4 + ["box"] * 3 + ["lens"] * 2 + ["cap"]]
    )

    def fitted(**options):
        return Kbae(keywords=2, **options).fit(X, None)

    assert list(fitted().terms_[""]) == ["box", "lens"]
    assert list(fitted(vague_nouns="keep").terms_[""]) == ["thing", "box"]
    assert list(fitted(keyword_list=["things"]).terms_[""]) == ["thing"]
    filtered = fitted(keyword_list=["lens", "cap"])
    assert list(filtered.terms_[""]) == ["lens"]
    assert "has cap outside" in filtered.notes()["warning"]
    assert not fitted(keyword_list=["lens"]).notes()


@lexicons
@pytest.mark.parametrize("name", ["kbae", "cac"])
def test_the_review_words_can_be_turned_off(name, annotated):
    X = annotated(["The rice is tasty.", "The rice is fried.", "The rice is too sweet."])

    def sentiments(**options):
        model = registry.load("extraction", name)(**options)
        return model.fit(X, None).extract(X)["sentiment"].tolist()

    assert sentiments() == ["positive", "neutral", "negative"]
    assert sentiments(review_words=False) == ["neutral", "negative", "positive"]


@lexicons
def test_propagation_without_the_review_words_has_other_seeds(annotated):
    X = annotated(["It has a tasty crust."] * 2)
    assert list(DoublePropagation().fit(X, None).terms_[""]) == ["crust"]
    assert not DoublePropagation(review_words=False).fit(X, None).terms_[""]


@lexicons
def test_a_report_says_whether_a_lead_over_frequency_is_shown(no_figures):
    models = {"frequency": "frequency", "same": "frequency", "one": {"name": "kbae", "keywords": 1}}
    config = dict(task="extraction", dataset="sample_en", grid={"model": models}, save="none")
    evaluation = {"protocol": "holdout", "resamples": 200, "metric": "span_recall"}
    run = absa_cli.run({**config, "evaluation": evaluation}, out="run", jobs=1)
    report = (run.folder / "report.md").read_text(encoding="utf-8").replace("\\", "")
    assert "A lead over frequency in span_recall is not shown for same (" in report
    assert "frequency is ahead of one (-0." in report


@lexicons
def test_kbae_options_choose_other_keywords(annotated):
    X = annotated(["The battery life is great."] * 2 + ["We opened the box."] * 3)

    def top(**options):
        return list(Kbae(keywords=1, **options).fit(X, None).terms_[""])

    assert top() == ["battery life"]
    assert top(terms="first_noun") == ["battery"]
    assert top(counting="plain") == ["box"]


@lexicons
def test_kbae_reads_labels_only_for_naive_bayes(annotated):
    texts = ["The screen is great."] * 3 + ["The screen is awful."] * 3 + ["We saw the screen."]
    gold = gold_for(texts, ["screen"])
    gold.loc[3:, "sentiment"] = "negative"
    model = Kbae(polarity="naive_bayes")
    assert model.reads_labels and not Kbae().reads_labels
    found = model.fit(annotated(texts), gold).extract(annotated(texts))
    assert found["sentiment"].tolist() == gold["sentiment"].tolist()


def test_cac_is_the_normalised_google_distance(annotated):
    assert cac(100, 20, 10, 1000) == pytest.approx(math.log(10) / math.log(50))
    assert cac(5, 5, 0, 10) == math.inf
    texts = ["The camera has a lens."] * 3 + ["The camera has a box."] + ["We saw a box."] * 6
    reviews = list(annotated(texts).annotations)
    assert list(relevant_aspects(reviews, ["camera"], 1.0)) == ["camera", "lens"]
    with pytest.raises(absa_cli.AbsaError, match="no text holds"):
        relevant_aspects(reviews, ["phone"], 1.0)


@pytest.mark.parametrize("name", NAMES)
def test_a_saved_extractor_finds_what_the_run_scored(name):
    data = {"name": "sample_en", "limit": 60}
    evaluation = {"protocol": "holdout", "resamples": 100}
    config = dict(task="extraction", dataset=data, model=name, evaluation=evaluation)
    run = absa_cli.run(config, out="run", jobs=1)
    rows = load_corpus(Dataset(**data), GoldRequest("ignored", terms=True)).rows
    rows = rows[rows["id"].isin(run.predictions["id"])]
    found = load_model(run.folder).learner.apply(rows)
    scored = run.predictions.query("source == 'predicted'")
    assert len(found) and found["start"].tolist() == scored["start"].tolist()
    assert "Top aspects" in (run.folder / "report.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["kbae", "double_propagation"])
def test_english_only_extractors_say_so(name):
    config = dict(task="extraction", dataset="sample_ro", model=name)
    with pytest.raises(absa_cli.AbsaError, match="English opinion words"):
        absa_cli.run(config, out="run", jobs=1)
