import pickle

import numpy as np
import pytest

from absa_cli import AbsaError
from absa_cli.config.schema import TextSettings
from absa_cli.support.cache import cache_folder
from absa_cli.text import annotating
from absa_cli.text.annotating import annotate, tagger_resources
from absa_cli.text.spelling import without_diacritics
from absa_cli.text.treebanks import read_treebank
from scripts.checks.taggers import held_out_accuracy

AWKWARD = [
    "  The  batteries aren’t great (really!) 😀 but\tthe battery works.\n\nScreen: fine",
    "",
    " \n ",
    "\ufeffsee http://example.com/a.b now",
    "Good. " * 50,
]
UNTAGGED = TextSettings(annotate="none")


def conllu(*rows):
    return "".join("\t".join([*row.split(), *"______"]) + "\n" if row else "\n" for row in rows)


@pytest.fixture(params=["spacy", "treebank", "none"])
def settings(request, planted):
    own = TextSettings(language="zz", annotate=planted["annotate"])
    return {"spacy": TextSettings(), "treebank": own, "none": UNTAGGED}[request.param]


def test_offsets_point_at_the_words_and_miss_none(settings):
    for text, sentences in zip(AWKWARD, annotate(AWKWARD, settings), strict=True):
        for each in sentences:
            assert [text[a:b] for a, b in zip(each.start, each.end, strict=True)] == each.word
        words = "".join(word for each in sentences for word in each.word)
        assert words == "".join(text.lstrip("\ufeff").split())


def test_every_tagger_finds_the_same_sentences(settings):
    found = annotate(AWKWARD, settings)
    assert np.diff(found.text_offsets).tolist() == [3, 0, 0, 1, 50]
    assert found.sentences(0)[0].word[-2:] == ["!", ")"]


def test_a_slice_equals_annotating_those_texts_alone(settings):
    part = pickle.loads(pickle.dumps(annotate(AWKWARD, settings)[np.array([3, 1, 0, 0])]))
    assert list(part) == list(annotate([AWKWARD[n] for n in (3, 1, 0, 0)], settings))


def test_english_has_lemmas_penn_tags_and_heads_within_the_sentence():
    texts = ["It came today.  The batteries were weak."]
    second = annotate(texts, TextSettings()).sentences(0)[1]
    assert (second.lemma[1], second.upos[1], second.tag[1]) == ("battery", "NOUN", "NNS")
    assert (second.dep[1], second.head[1], second.head[2]) == ("nsubj", 2, -1)
    assert second.children(1) == [0]
    unparsed = annotate(texts, TextSettings(), parse=False)
    assert not unparsed.parsed and set(unparsed.head) == {-1}
    assert unparsed.sentences(0)[1].tag == second.tag


def test_a_corpus_is_tagged_once_and_each_distinct_text_once(monkeypatch):
    seen, real = [], annotating.plain_sentences
    monkeypatch.setattr(annotating, "plain_sentences", lambda *a: seen.append(a) or real(*a))
    texts = [f"once {n} " * 100 for n in range(20)]
    first = list(annotate(texts * 2, UNTAGGED))
    assert list(annotate(texts[::-1], UNTAGGED)) == first[:20][::-1]
    assert len(seen) == 20


def test_new_text_does_not_fill_the_cache_without_bound(monkeypatch, tmp_path):
    monkeypatch.setenv("ABSA_CACHE", str(tmp_path))
    monkeypatch.setattr(annotating, "CACHE_BYTES", 200_000)
    for chunk in range(12):
        annotate([f"chunk {chunk} " * 1000], UNTAGGED)
    files = [file for file in cache_folder().rglob("*") if file.is_file()]
    assert 0 < sum(file.stat().st_size for file in files) <= 200_000


@pytest.mark.parametrize(
    ("given", "need", "message"),
    [
        ({"language": "es"}, "tags", "treebank: FILE"),
        ({"language": "ro"}, "dependencies", "with a parser"),
        ({"annotate": "none"}, "tags", "needs tags"),
        ({"language": "es", "annotate": {"spacy": "en_core_web_sm"}}, "tags", "reads 'en'"),
    ],
)
def test_a_tagger_that_cannot_serve_is_refused_early(given, need, message):
    with pytest.raises(AbsaError, match=message):
        tagger_resources(TextSettings(**given), need)


def test_a_missing_pipeline_says_how_to_get_it():
    with pytest.raises(AbsaError, match="spacy download en_absent"):
        annotate(["a"], TextSettings(annotate={"spacy": "en_absent"}))


def test_a_treebank_is_read_as_its_words_are_written(write):
    rows = ["1-2 del _ _", "1 d de ADP", "2 el el DET", "3 s- se PRON", "3.1 x x X", ""]
    first, second = read_treebank(write("a.conllu", "# a\n" + conllu(*rows, "1 Da da INTJ")))
    assert [(t.word, t.upos) for t in first] == [("del", "DET"), ("s", "PRON"), ("-", "PUNCT")]
    assert second[0].lemma == "da"


@pytest.mark.parametrize(
    ("content", "message"),
    [("a,b\n", "line 1: expected 10"), (conllu("1 a a NN"), "no universal"), ("", "no sentence")],
)
def test_a_file_that_is_no_treebank_is_refused(write, content, message):
    with pytest.raises(AbsaError, match=message):
        read_treebank(write("a.conllu", content))


def test_the_tagger_follows_a_changed_treebank(write):
    for tag in ("NOUN", "VERB"):
        bank = write("a.conllu", conllu(f"1 run run {tag}", "2 . . PUNCT", "") * 5)
        found = annotate(["run. " * 1200], TextSettings(annotate={"treebank": bank}))
        assert found.sentences(0)[0].upos[0] == tag


@pytest.mark.public_data
@pytest.mark.parametrize("language", ["ro", "fa"])
def test_held_out_accuracy_without_diacritics(language):
    assert held_out_accuracy(language)["accuracy"] > 0.92


@pytest.mark.public_data
def test_romanian_reads_the_same_with_and_without_diacritics():
    text = "Încărcătorul și căștile au un preț bun după 2 săptămâni 😀"
    (full,), (bare,) = annotate([text, without_diacritics(text)], TextSettings(language="ro"))
    assert (full.lemma, full.upos) == (bare.lemma, bare.upos)
    nouns = [lemma for lemma, tag in zip(bare.lemma, bare.upos, strict=True) if tag == "NOUN"]
    assert nouns == ["încărcător", "cască", "preț", "săptămână"]
    assert "2" in bare.lemma
