"""KBAE's keywords: the nouns of a product's text, ranked by TF-IDF."""

from __future__ import annotations

import math
from collections import Counter, defaultdict

from absa_cli.models.extractors.related_words import kind_of
from absa_cli.models.opinion_words.attachment import targets
from absa_cli.models.opinion_words.nouns import Span, noun_phrases
from absa_cli.models.opinion_words.words import listed_sign
from absa_cli.text.annotations import Sentence

NEAR = 4  # tokens
# A mention counts as _BARE, plus _NEAR near an opinion word, plus _DESCRIBED if one describes it.
_BARE, _NEAR, _DESCRIBED = 0.2, 0.5, 1.0
_AS_LAST_WORD = 0.5  # how much "battery life" also counts as a mention of "life"
_VAGUE_KINDS = ("noun.time", "noun.quantity")
_VAGUE = frozenset(
    {"thing", "stuff", "lot", "bit", "way", "kind", "sort", "type", "people", "person", "reason"}
    | {"problem", "issue", "complaint", "review", "star", "point", "time", "job", "idea", "fact"}
    | {"part", "word", "case", "rest", "try", "thank", "thanks", "friend", "family", "guy"}
)


def is_vague(name: str) -> bool:
    """Whether it is a noun like "thing" or "week", which names no part of any product."""
    return name in _VAGUE or (" " not in name and kind_of(name) in _VAGUE_KINDS)


def tf_idf(
    sentences: list[Sentence], by_opinions: bool, first_noun: bool, review_words: bool
) -> dict[str, float]:
    """Each noun phrase's weight, with sentences as the documents."""
    frequency: dict[str, float] = defaultdict(float)
    sentences_with: Counter[str] = Counter()
    for sentence in sentences:
        opinions = [t for t in range(len(sentence)) if listed_sign(sentence, t, review_words)]
        described = [noun for t in opinions if by_opinions for noun in targets(sentence, t)]
        names = set()
        for phrase in noun_phrases(sentence):
            # Taggers take a capitalised adjective for a noun, as in "Good Food".
            mistagged = sentence.upos[phrase.first] == "PROPN" and phrase.first in opinions
            if mistagged and phrase.stop - phrase.first > 1:
                phrase = Span(phrase.first + 1, phrase.stop)
            weight = _mention_weight(phrase, opinions, described) if by_opinions else 1.0
            shares = {Span(phrase.stop - 1, phrase.stop): _AS_LAST_WORD, phrase: 1.0}
            if first_noun:
                shares = {Span(phrase.first, phrase.first + 1): 1.0}
            for span, share in shares.items():
                frequency[span.name(sentence)] += weight * share
                names.add(span.name(sentence))
        sentences_with.update(names)
    size = len(sentences) + 1
    return {
        name: tf * (1 + math.log(size / (sentences_with[name] + 1)))
        for name, tf in frequency.items()
    }


def _mention_weight(phrase: Span, opinions: list[int], described: list[int]) -> float:
    near = any(0 < phrase.distance(token) <= NEAR for token in opinions)
    return _BARE + _NEAR * near + _DESCRIBED * (phrase.stop - 1 in described)
