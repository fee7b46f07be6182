"""English opinion words, and how strongly they lean."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from absa_cli.config.schema import TextSettings
from absa_cli.models.opinion_words.negation import Negation
from absa_cli.support.components import Component, option
from absa_cli.support.errors import AbsaError
from absa_cli.support.resources import Resource
from absa_cli.text.annotations import Sentence
from absa_cli.text.lexicons import OPINION_LEXICON, SENTIWORDNET, opinion_lexicon, sentiwordnet

WORDNET_PARTS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
WEAKEST = 0.25  # what a listed word scores where SentiWordNet is silent or disagrees
# These are opinion words only with the given tag, and not in "looks like" or "pretty bad".
_ONLY_AS = {"like": "VERB", "pretty": "ADJ", "enough": "", "right": "ADJ", "work": "VERB"}
_NEVER_EXCESSIVE = frozenset(
    {"good", "great", "nice", "tasty", "delicious", "yummy", "awesome", "happy", "impressed"}
    | {"much"}
)
# Whether these are praise depends on the noun: "high quality", but "high price".
_AMOUNTS = dict.fromkeys(("high", "large", "huge", "big"), 1)
_AMOUNTS |= dict.fromkeys(("low", "less", "small", "tiny", "cheap"), -1)
_MORE_IS = {"quantity": 1, "portion": 1, "quality": 1, "price": -1, "pricing": -1, "cost": -1}


class OpinionWordOptions(Component):
    review_words: bool = option(
        True,
        "Use Hu and Liu's opinion words with our changes for reviews, such as `tasty` and "
        "`too sweet`. With `false` they are used as published.",
    )


class OpinionWord(NamedTuple):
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


@cache
def _signs() -> dict[str, int]:
    """Hu and Liu's lists, corrected for reviews: they call "fried" negative, and lack "tasty"."""
    changes = json.loads(Path(__file__).with_name("review_words.json").read_text(encoding="utf-8"))
    sides = {"positive": 1, "negative": -1, "neither": 0}
    return opinion_lexicon() | {
        w: sign for side, sign in sides.items() for w in changes[side].split()
    }


def listed_sign(sentence: Sentence, token: int, review_words: bool = True) -> int:
    """1 if the lexicon lists the token as positive, -1 if as negative, else 0.

    Without `review_words`, the lexicon is Hu and Liu's as published.
    """
    lemma, part = sentence.lemma[token], sentence.upos[token]
    if review_words and part and _ONLY_AS.get(lemma, part) != part:
        return 0
    if review_words and lemma == "well" and token and sentence.lemma[token - 1] == "as":
        return 0
    signs = _signs() if review_words else opinion_lexicon()
    return signs.get(sentence.word[token].lower(), signs.get(lemma, 0))


def sentiwordnet_sides(lemma: str, upos: str, language: str = "en") -> tuple[float, float]:
    """The lemma's positive and negative SentiWordNet score in that part of speech."""
    return sentiwordnet(language).get((lemma, WORDNET_PARTS.get(upos, "")), (0.0, 0.0))


def opinions_in(
    sentence: Sentence, negation: Negation, review_words: bool = True
) -> list[OpinionWord]:
    """The sentence's opinion words. The lexicon gives the sign, and SentiWordNet the strength."""
    signs = [
        _sign_in_context(sentence, token) if review_words else listed_sign(sentence, token, False)
        for token in range(len(sentence))
    ]
    if not any(signs):
        return []
    turned, found = negation.scope(sentence), []
    for token, sign in enumerate(signs):
        if sign and not negation.negates(sentence, token):
            strength = max(sign * _leaning(sentence.lemma[token], sentence.upos[token]), WEAKEST)
            found.append(
                OpinionWord(token, strength * (-sign if turned[token] else sign), turned[token])
            )
    return found


def _sign_in_context(sentence: Sentence, token: int) -> int:
    lemma = sentence.lemma[token]
    if lemma in _AMOUNTS:
        for shift in (1, -1, -2, -3, -4):  # "high prices", "the price was very high"
            near = sentence.lemma[token + shift] if 0 <= token + shift < len(sentence) else ""
            if near in _MORE_IS:
                return _AMOUNTS[lemma] * _MORE_IS[near]
            if shift < 0 and near in (",", "and", "but"):
                break
    # "Too sweet" is a fault, but "too good" is praise.
    excessive = token > 0 and sentence.lemma[token - 1] == "too" and sentence.upos[token] == "ADJ"
    return -1 if excessive and lemma not in _NEVER_EXCESSIVE else listed_sign(sentence, token)


def _leaning(lemma: str, upos: str) -> float:
    """Positive minus negative score; if 0, the strongest in any part of speech (KBAE's Eq. 2)."""
    positive, negative = sentiwordnet_sides(lemma, upos)
    others = (sentiwordnet_sides(lemma, part) for part in WORDNET_PARTS)
    return positive - negative or max((p - n for p, n in others), key=abs)
