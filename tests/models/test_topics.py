"""The topic models from text to findings, on corpora with planted structure."""

import subprocess
import sys
from functools import cache

import numpy as np
import pandas as pd
import pytest

import absa_cli
from absa_cli.config.schema import TextSettings
from absa_cli.models.self_training import SelfTraining
from absa_cli.models.topics.asum import Asum
from absa_cli.models.topics.burstiness import burstiness
from absa_cli.models.topics.jst import Jst
from absa_cli.models.topics.sam import Sam
from absa_cli.models.topics.seeds import polarities
from absa_cli.representations.counts import count_ngrams
from absa_cli.representations.sentences import Sentences
from absa_cli.runs.loading import load_model
from absa_cli.support.errors import AbsaError
from absa_cli.text.tokens import Tokens

TOPICS = {
    ("positive", "food"): "great tasty fresh juicy crisp savory",
    ("positive", "staff"): "nice polite prompt cheerful helpful warm",
    ("negative", "food"): "awful stale bland soggy greasy burnt",
    ("negative", "staff"): "horrible rude slow careless grumpy curt",
}
PHRASES = {"food": "spring roll", "staff": "head waiter"}
MODELS = {
    "jst": (Jst, {}),
    "asum": (Asum, {}),
    "sam": (Sam, {"status": "sampled"}),
    "sam by sentence": (Sam, {"status": "sampled", "aspect_per": "sentence"}),
    "sam, one aspect": (
        Sam,
        {"status": "sampled", "aspect_per": "sentence", "sentiment_per": "phrase"},
    ),
    "jst from the chain": (Jst, {"labels": "chain"}),
}


def reviews(count, seed, phrases=False):
    random, rows = np.random.default_rng(seed), []
    for number in range(count):
        sentiment, aspect = list(TOPICS)[number % 4]
        words = TOPICS[sentiment, aspect].split() + [PHRASES[aspect]] * phrases
        text = " ".join(" ".join(random.choice(words, 4)) + "." for _ in range(3))
        rows.append({"id": str(number), "text": text, "label": sentiment})
    return pd.DataFrame(rows)


def prepared(texts, language="en", **options):
    rows = texts if isinstance(texts, pd.DataFrame) else pd.DataFrame({"text": texts})
    return Sentences(**options).prepare(rows, TextSettings(language=language))


@cache
def fitted(name, phrases=False):
    model, options = MODELS[name]
    return model(aspects=2, sweeps=300, alpha=0.1, **options).fit(
        prepared(reviews(200, 0, phrases))
    )


@pytest.mark.parametrize("name", MODELS)
def test_planted_topics_are_recovered_under_their_sentiment(name):
    topics = fitted(name).artifacts(None)["topics"]
    found = {
        (sentiment, frozenset(lines["words"][~lines["words"].str.contains(" ")][:6]))
        for (sentiment, _), lines in topics.groupby(["sentiment", "aspect"])
    }
    assert found == {(side, frozenset(words.split())) for (side, _), words in TOPICS.items()}


@pytest.mark.parametrize("name", ["sam", "sam by sentence"])
def test_sampled_status_recovers_planted_phrases(name):
    topics = fitted(name, phrases=True).artifacts(None)["topics"]
    phrases = topics[topics["words"].str.contains(" ")].groupby(["sentiment", "aspect"]).head(1)
    assert sorted(phrases["words"]) == sorted([*PHRASES.values()] * 2)


@pytest.mark.parametrize("name", MODELS)
def test_unseen_texts_without_a_seed_are_classified_whatever_their_batch(name):
    unseen = reviews(40, 1, phrases=True)
    unseen["text"] = unseen["text"].str.replace("great|nice|awful|horrible", "novel", regex=True)
    model = fitted(name, phrases=True)
    predicted, scores = model.decide(prepared(unseen))
    assert predicted.tolist() == unseen["label"].tolist()
    for row in (0, 17):
        assert np.array_equal(model.class_scores(prepared(unseen[row : row + 1]))[0], scores[row])


@pytest.mark.parametrize("name", MODELS)
def test_a_text_without_known_words_is_a_tie(name):
    assert fitted(name).class_scores(prepared(["", "Zzz!"])).tolist() == [[0.5, 0.5]] * 2


def test_sam_votes_by_sentence_and_a_tied_review_is_negative():
    long, short = "great tasty fresh juicy crisp savory tasty fresh.", "rude slow curt."
    model, texts = fitted("sam"), prepared([f"{long} {short}", f"{long} {short} {long}"])
    predicted, scores = model.decide(texts)
    assert predicted.tolist() == ["negative", "positive"]
    assert scores[:, 1] == pytest.approx([1 / 2, 2 / 3])
    reasons = model.reasons(texts)
    assert reasons["positive_sentences"].tolist() == [1, 2]
    assert set(reasons["negative_aspect"][0].split(", ")) < set(TOPICS["negative", "staff"].split())


def test_inference_scores_a_phrase_as_the_generative_story_does():
    model = fitted("sam", phrases=True)
    text = prepared(["spring roll tasty"]).over(model.terms_)
    spring, roll, _ = text.sentences.ids
    heads, tails = (model.counts_[name].toarray() for name in ("heads_after", "tails_after"))
    pair = model.counts_["pairs"][model.pairs_ == (int(spring) << 32 | int(roll))].toarray()[0]
    delta = np.tile(model.word_prior(0.01).sum(axis=0), 2)
    expected = (
        model.phi()[spring]
        * ((tails + 0.1) / (heads + tails + 0.2))[spring]
        * ((pair + 0.01) / (tails[spring] + delta))
        * ((heads + 0.1) / (heads + tails + 0.2))[roll]
    )
    (units,) = model.units(iter([text]))
    assert units.opens.tolist() == [True, False, True]
    assert units.log_likelihoods[0] == pytest.approx(np.log(expected), abs=1e-4)


@pytest.mark.parametrize("name", ["jst", "sam", "sam, one aspect"])
def test_labels_from_the_chain_are_its_last_state(name):
    kind, options = MODELS[name]
    texts = prepared(reviews(40, 0))
    model = kind(aspects=2, sweeps=3, samples=1, start="random", labels="chain", **options)
    chain = model.first_chain(texts)
    for _ in range(3):
        chain.sweep()
    found = model.fit(texts).infer(texts)
    assert np.array_equal(found.text_topics.sum(axis=1), chain.pi_counts())
    mixed = pd.concat([reviews(2, 1), reviews(40, 0)[7:8]], ignore_index=True)
    assert np.array_equal(model.class_scores(prepared(mixed))[2], model.class_scores(texts)[7])


def test_one_aspect_leaves_each_phrase_its_own_sentiment():
    kind, options = MODELS["sam, one aspect"]
    model = kind(aspects=1, sweeps=100, **options).fit(prepared(reviews(200, 0)))
    mixed = prepared(["great tasty fresh stale bland."])
    assert model.infer(mixed).sentence_positive[0] == pytest.approx(0.6, abs=0.05)
    both_aspects = prepared(["great tasty fresh nice polite."])
    by_aspect = fitted("sam, one aspect").infer(both_aspects).text_topics[0].sum(axis=1)
    assert np.count_nonzero(by_aspect.round(3)) == 1


def test_the_seed_decides_the_chain():
    texts = prepared(reviews(40, 0))
    first, again, other = (Jst(sweeps=5, random_state=n).fit(texts).phi() for n in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_own_seeds_turn_the_sentiments_round():
    rows = reviews(80, 0)
    seeds = {"positive": ["stale", "rude", "absent"], "negative": ["tasty", "polite", "very nice"]}
    model = Asum(aspects=2, sweeps=20, seeds=seeds).fit(prepared(rows))
    assert (model.predict(prepared(rows)) != rows["label"]).all()
    assert "(absent, very nice)" in model.notes()["warning"]


def test_lambda_favours_a_seeds_own_sentiment():
    model = fitted("jst")
    prior = dict(zip(model.terms_, model.priors().beta.tolist(), strict=True))
    assert prior["great"] == pytest.approx([0.0005, 0.0095])
    assert prior["aw"] == pytest.approx([0.0095, 0.0005])
    assert prior["fresh"] == pytest.approx([0.01, 0.01])


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Amazingly good. It isn't very good; wasted, not bad", [1, 1, 0, -1, -1, 1]),
        ("ro", "Excelentă, dar nu e bună", [1, -1]),
        ("fa", "عالي است. خوب نیست", [1, -1]),
    ],
)
def test_seeds_are_read_like_the_corpus(language, text, expected):
    documents = prepared([text], language)
    assert polarities("paper", documents)[documents.sentences.ids].tolist() == expected


def test_texts_without_any_seed_are_refused():
    with pytest.raises(AbsaError, match="no seed word"):
        Jst().fit(prepared(["table chair"]))


def test_bursty_terms_are_dropped_but_never_seeds():
    texts = [["name"] * 6, ["even", "a"], ["even", "b"], ["even", "c"]]
    counts = count_ngrams(Tokens.from_words(texts))
    found = dict(zip(counts.terms, burstiness(counts), strict=True))
    assert found["name"] == pytest.approx(1 - 0.5**6 + 3 * (1 - (5 / 6) ** 6))
    assert found["even"] < 1 and found["a"] == pytest.approx(1)
    documents = prepared(["Rocky " * 6, "good " * 6, "bad plot", "dull plot"])
    assert list(Jst(sweeps=1, max_burstiness=1.1).fit(documents).terms_) == [
        *("bad", "dull", "good", "plot")
    ]


@pytest.mark.parametrize("start", ["lexicon", "sam"])
def test_self_training_labels_texts_that_have_no_seed(start):
    rows, unseen = reviews(200, 0), reviews(40, 1)
    unseen["text"] = unseen["text"].str.replace("great|nice|awful|horrible", "novel", regex=True)
    model = SelfTraining(start=start, seeds="paper", positive_share=0.5).fit(prepared(rows))
    predicted, scores = model.decide(prepared(unseen).over(terms_of(rows)))
    assert predicted.tolist() == unseen["label"].tolist()
    assert np.array_equal(model.class_scores(prepared(unseen[:1]).over(terms_of(rows))), scores[:1])


def terms_of(rows):
    return prepared(rows).sentences.vocabulary.to_numpy()


def test_self_training_in_groups_keeps_the_given_share(monkeypatch):
    monkeypatch.setattr("absa_cli.models.self_training.GROUP_TEXTS", 70)
    rows = reviews(400, 0)
    rows = rows[(rows["label"] == "positive") | (rows.index < 200)]
    model = SelfTraining(seeds="paper", positive_share=2 / 3).fit(prepared(rows))
    assert model.predict(prepared(rows)).tolist() == rows["label"].tolist()


def write_config(tmp_path, text):
    reviews(80, 0, phrases=True).to_csv(tmp_path / "reviews.csv", index=False)
    (tmp_path / "config.yaml").write_text(f"dataset: {{path: reviews.csv}}\n{text}")
    return tmp_path / "config.yaml"


def test_a_run_reports_topics_and_saves_a_model_that_predicts_the_same(tmp_path):
    config = write_config(
        tmp_path,
        """
evaluation: {repeats: 2}
save: sam/aspects=2
grid:
  model: {jst: {name: jst}, sam: {name: sam, status: sampled}}
  model.aspects: [1, 2]
""",
    )
    run = absa_cli.run(config, out=tmp_path / "run")
    report = (tmp_path / "run" / "report.md").read_text(encoding="utf-8")
    for expected in ("very labels that are scored", "spring roll", "Topic coherence"):
        assert expected in report
    assert (tmp_path / "run" / "figures" / "accuracy-by-aspects.png").is_file()
    sentences = run.artifact("sam/aspects=2", "sentences")
    rows = pd.read_csv(tmp_path / "reviews.csv")
    assert len(sentences) == 3 * len(rows)
    assert rows["text"][0][int(sentences["start"][1]) : int(sentences["end"][1])] == (
        rows["text"][0].split(". ")[1] + "."
    )
    stored = run.predictions_of("sam/aspects=2").query("repeat == 0")
    again = load_model(tmp_path / "run").learner.apply(rows)
    columns = [name for name in again if name not in ("row", "score")]
    assert again[columns].to_dict("list") == stored[columns].to_dict("list")


@pytest.mark.parametrize(
    "text",
    [
        "model: {name: self_training, start: sam, seeds: paper}\nrepresentation: {phrases: false}",
        "model: {name: jst, labels: chain, start: random, sweeps: 3, samples: 1}",
        "model: {name: jst_plus, sweeps: 3}",
    ],
    ids=["self_training from sam", "labels from the chain", "jst_plus"],
)
def test_a_model_is_saved_whole(tmp_path, text):
    run = absa_cli.run(write_config(tmp_path, text), out=tmp_path / "run")
    stored = run.predictions.query("repeat == 0")
    again = load_model(tmp_path / "run").learner.apply(pd.read_csv(tmp_path / "reviews.csv"))
    assert again["score:positive"].tolist() == stored["score:positive"].tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model: {name: jst, seeds: lexicon}", "opinion_lexicon"),
        ("model: {name: jst, seeds: {positive: [good]}}", "`positive` and `negative`"),
        ("model: {name: jst, alpha: [1, 2, 3]}", "3 values for 10 aspects"),
        ("model: {name: asum, beta: 0}", "model.beta"),
        ("model: {name: sam, sentiment_per: sentence}", "aspect_per: sentence"),
        ("model: sam\nannotate: none", "status: sampled"),
    ],
)
def test_wrong_options_are_refused_with_the_way_out(tmp_path, text, message):
    with pytest.raises(AbsaError, match=message):
        absa_cli.run(write_config(tmp_path, text), out=tmp_path / "run")


def test_compiled_code_is_cached_between_processes():
    fitted("jst")
    script = (
        "import numpy as np; from absa_cli.models.topics import batch_sweep, chains, state;"
        "one = np.array([0, 1]); ones = np.ones((1, 2));"
        "priors = state.make_priors(ones, [1, 1], ones);"
        "chains.TokenChain(chains.Numbered(one[:1], one, one), priors, one[:1], 0).sweep();"
        "stats = batch_sweep.sweep_units.stats; assert stats.cache_hits and not stats.cache_misses"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
