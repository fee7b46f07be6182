"""`jst_plus` and `sam_plus`, on reviews whose subjects say nothing of their sentiment."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

import absa_cli
from absa_cli.config.schema import TextSettings
from absa_cli.models.topics.plus import JstPlus, SamPlus
from absa_cli.representations.sentences import Sentences
from absa_cli.support.errors import AbsaError

SUBJECTS = ["ship alien planet robot", "ghost blood knife grave"]
OPINIONS = {
    "negative": ["awful", "dull", "clumsy", "stale", "tedious", "bland"],
    "positive": ["great", "witty", "vivid", "superb", "gripping", "clever"],
}


def reviews(count, seed):
    """Each repeats the words of one subject, and has three opinion words."""
    random, rows = np.random.default_rng(seed), []
    for number in range(count):
        label, subject = list(OPINIONS)[number % 2], SUBJECTS[number // 2 % 2].split()
        opinions = random.choice(OPINIONS[label], 3, replace=False)
        text = " ".join(f"{' '.join(random.choice(subject, 4))} {word}." for word in opinions)
        rows.append({"id": str(number), "text": text, "label": label})
    return pd.DataFrame(rows)


def prepared(rows):
    """A tagger's patterns are stood in for: "robot" continues a phrase after "alien"."""
    rows = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame({"text": rows})
    documents = Sentences().prepare(rows, TextSettings())
    words = documents.sentences.vocabulary.to_numpy()[documents.sentences.ids]
    return replace(documents, joined=(words == "robot") & (np.roll(words, 1) == "alien"))


@cache
def fitted(model):
    return model(aspects=2).fit(prepared(reviews(200, 0)))


@pytest.mark.parametrize("model", [JstPlus, SamPlus])
def test_subjects_become_aspects_and_opinions_take_sides(model):
    topics = fitted(model).artifacts(None)["topics"]
    single = topics[~topics["words"].str.contains(" ")]
    aspects = single[single["sentiment"] == "neutral"].groupby("aspect")["words"]
    assert {frozenset(words[:4]) for _, words in aspects} == {
        frozenset(s.split()) for s in SUBJECTS
    }
    for side, words in OPINIONS.items():
        assert set(single["words"][single["sentiment"] == side][:6]) == set(words)
    assert ("alien robot" in set(topics["words"])) == (model is SamPlus)


@pytest.mark.parametrize("model", [JstPlus, SamPlus])
def test_unseen_texts_without_a_seed_are_classified_whatever_their_batch(model):
    unseen = reviews(40, 1)
    unseen["text"] = unseen["text"].str.replace("great|awful", "novel", regex=True)
    predicted, scores = fitted(model).decide(prepared(unseen))
    assert predicted.tolist() == unseen["label"].tolist()
    assert np.array_equal(fitted(model).class_scores(prepared(unseen[17:18]))[0], scores[17])
    assert fitted(model).class_scores(prepared(["", "Zzz!"])).tolist() == [[0.5, 0.5]] * 2


def test_reasons_give_each_aspect_the_sentiment_of_its_sentence():
    texts = prepared(["Ship alien planet witty vivid. Ghost blood knife dull stale.", "Great.", ""])
    reasons = fitted(JstPlus).reasons(texts)
    assert set(reasons["positive_aspect"][0].split(", ")) < set(SUBJECTS[0].split())
    assert set(reasons["negative_aspect"][0].split(", ")) < set(SUBJECTS[1].split())
    assert reasons["positive_sentences"].tolist() == [1, 1, 0]


def test_sam_plus_without_patterns_is_refused():
    with pytest.raises(AbsaError, match="jst_plus"):
        SamPlus().fit(replace(prepared(reviews(8, 0)), joined=None))


def test_the_report_shows_the_aspects_and_calls_out_a_variant_that_is_backwards(tmp_path):
    reviews(80, 0).to_csv(tmp_path / "reviews.csv", index=False)
    backwards = {"positive": ["awful"], "negative": ["great"]}
    config = {
        "dataset": {"path": str(tmp_path / "reviews.csv")},
        "model": {"name": "jst_plus", "aspects": 2},
        "variants": {"usual": {}, "backwards": {"model.seeds": backwards}},
    }
    absa_cli.run(config, out=tmp_path / "run")
    report = (tmp_path / "run" / "report.md").read_text(encoding="utf-8")
    assert "Aspects of usual" in report and "planet" in report
    for fault in ("under the majority", "leans towards the negative texts"):
        (warning,) = (line for line in report.splitlines() if fault in line)
        assert "backwards" in warning and "usual" not in warning


def test_a_grid_of_data_sets_names_the_topics_after_their_model(tmp_path):
    for seed in range(2):
        reviews(40, seed).to_csv(tmp_path / f"{seed}.csv", index=False)
    sets = {f"shop{seed}": {"path": str(tmp_path / f"{seed}.csv")} for seed in range(2)}
    config = {"model": {"name": "jst_plus", "sweeps": 3}, "grid": {"dataset": sets}}
    absa_cli.run(config, out=tmp_path / "run")
    report = (tmp_path / "run" / "report.md").read_text(encoding="utf-8")
    assert report.count("Aspects of jst_plus") == 2
    assert len({line for line in report.splitlines() if line.startswith("## Topics of")}) == 2
