"""English opinion words, and how strongly they lean."""

from __future__ import annotations

from typing import NamedTuple

from absa_cli.config.schema import TextSettings
from absa_cli.models.opinions.negation import Negation
from absa_cli.support.errors import AbsaError
from absa_cli.support.resources import Resource
from absa_cli.text.annotations import Sentence
from absa_cli.text.lexicons import OPINION_LEXICON, SENTIWORDNET, opinion_lexicon, sentiwordnet

WORDNET_PARTS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
WEAKEST = 0.25  # what a listed word scores where SentiWordNet is silent or disagrees
# Listed as opinions, but in these roles they are grammar: "looks like", "pretty bad", "as well".
_ONLY_AS = {"like": "VERB", "pretty": "ADJ", "enough": "", "right": "ADJ", "work": "VERB"}


class Opinion(NamedTuple):
    token: int
    score: float  # from -1 to 1, negation included
    negated: bool


def opinion_resources(settings: TextSettings, scores: bool = True) -> list[Resource]:
    if settings.language != "en":
        raise AbsaError(
            f"this model reads English opinion words, but the data is in '{settings.language}'",
            "`crf` and `finetune` find terms in any language, and `pmi` scores polarity.",
        )
    return [OPINION_LEXICON, SENTIWORDNET] if scores else [OPINION_LEXICON]


def listed_sign(sentence: Sentence, token: int) -> int:
    """1 or -1 for a word on Hu and Liu's lists, else 0."""
    lemma, part = sentence.lemma[token], sentence.upos[token]
    if part and _ONLY_AS.get(lemma, part) != part:
        return 0
    if lemma == "well" and token and sentence.lemma[token - 1] == "as":
        return 0
    lexicon = opinion_lexicon()
    return lexicon.get(sentence.word[token].lower()) or lexicon.get(lemma, 0)


def sentiwordnet_sides(lemma: str, upos: str, language: str = "en") -> tuple[float, float]:
    """Its positive and negative score in that part of speech."""
    return sentiwordnet(language).get((lemma, WORDNET_PARTS.get(upos, "")), (0.0, 0.0))


def opinions_in(sentence: Sentence, negation: Negation) -> list[Opinion]:
    """The lists decide which words count and on which side; SentiWordNet says how much."""
    signs = [listed_sign(sentence, token) for token in range(len(sentence))]
    for token, lemma in enumerate(sentence.lemma[1:], start=1):
        if sentence.lemma[token - 1] == "too" and sentence.upos[token] == "ADJ" and lemma != "much":
            # "Too sweet" is a fault, but "too good" is praise.
            signs[token] = signs[token] if lemma in _NEVER_EXCESSIVE else -1
    if not any(signs):
        return []
    turned, found = negation.scope(sentence), []
    for token, sign in enumerate(signs):
        if sign and not negation.negates(sentence, token):
            strength = max(sign * _leaning(sentence.lemma[token], sentence.upos[token]), WEAKEST)
            found.append(
                Opinion(token, strength * (-sign if turned[token] else sign), turned[token])
            )
    return found


_NEVER_EXCESSIVE = frozenset(
    {"good", "great", "nice", "tasty", "delicious", "yummy", "awesome", "happy", "impressed"}
)


def _leaning(lemma: str, upos: str) -> float:
    """Positive minus negative; failing that, the paper's Equation 2 over its other entries."""
    positive, negative = sentiwordnet_sides(lemma, upos)
    others = (sentiwordnet_sides(lemma, part) for part in WORDNET_PARTS)
    return positive - negative or max((p - n for p, n in others), key=abs)
