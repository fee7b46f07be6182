"""Which opinion words describe which term."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from absa_cli.models.opinion_words.negation import CONTRASTS
from absa_cli.models.opinion_words.nouns import Span, is_noun
from absa_cli.models.opinion_words.words import WEAKEST, OpinionWord, listed_sign
from absa_cli.text.annotations import Sentence

Attachment = Literal["nearest", "syntax"]
ATTACHMENT_HELP = (
    "Which opinion words judge a term: the `nearest` in its sentence, or those that the `syntax` "
    "ties to it, which leaves more terms unjudged and misjudges fewer."
)
_SUBJECTS = ("nsubj", "nsubjpass")
_PREDICATES = ("acomp", "attr", "oprd", "advmod", "xcomp", "ccomp", "relcl", "conj")
_MODIFIERS = ("amod", "compound", "nmod", "acl", "appos")
_SUPPOSING = frozenset({"if", "unless", "wish", "hope", "expect", "suppose", "hear"})
_BARE_REACH = 3  # tokens


class Verdict(NamedTuple):
    """The summed positive and negative scores of the opinion words on a term, and those words."""

    positive: float
    negative: float
    words: str

    @property
    def sentiment(self) -> str:
        balance = self.positive - self.negative
        return "positive" if balance > 0 else "negative" if balance < 0 else "neutral"


def verdicts(
    sentence: Sentence,
    terms: Sequence[Span],
    opinions: Sequence[OpinionWord],
    how: Attachment,
    review_words: bool = True,
) -> list[Verdict]:
    """A verdict for each of `terms`, from those of `opinions` that `how` attaches to it."""
    if how == "nearest":
        attached = _nearest(sentence, terms, opinions)
    else:
        attached = _by_syntax(sentence, terms, opinions, review_words)
    return [verdict_of(sentence, each) for each in attached]


def verdict_of(sentence: Sentence, opinions: Sequence[OpinionWord]) -> Verdict:
    return Verdict(
        sum(max(each.score, 0.0) for each in opinions),
        sum(max(-each.score, 0.0) for each in opinions),
        ", ".join("not " * each.negated + sentence.word[each.token].lower() for each in opinions),
    )


def nearness(sentence: Sentence, term: Span, token: int) -> tuple[int, int, bool]:
    """A sort key: the fewest words like "but" in between, then the nearest, then the earlier."""
    between = sentence.lemma[min(token + 1, term.stop) : max(token, term.first)]
    return sum(word in CONTRASTS for word in between), term.distance(token), token >= term.stop


def _nearest(
    sentence: Sentence, terms: Sequence[Span], opinions: Sequence[OpinionWord]
) -> Iterator[list[OpinionWord]]:
    for term in terms:
        outside = [each for each in opinions if term.distance(each.token)]
        yield sorted(outside, key=lambda each: nearness(sentence, term, each.token))[:1]


def _by_syntax(
    sentence: Sentence, terms: Sequence[Span], opinions: Sequence[OpinionWord], review_words: bool
) -> Iterator[list[OpinionWord]]:
    aims = [(each, targets(sentence, each.token)) for each in opinions if _is_meant(sentence, each)]
    for term in terms:
        attached = [
            opinion
            for opinion, nouns in aims
            if term.distance(opinion.token) and any(not term.distance(noun) for noun in nouns)
        ]
        yield attached or _missing(sentence, term, review_words)


def _missing(sentence: Sentence, term: Span, review_words: bool) -> list[OpinionWord]:
    """ "No" as a complaint, as in "no taste", unless the term is unwanted, as in "no lag"."""
    if not term.first or sentence.lemma[term.first - 1] not in ("no", "zero"):
        return []
    sign = listed_sign(sentence, term.stop - 1, review_words)
    unwanted = sign < 0 or sentence.word[term.first][:4] == "wait"
    return [] if unwanted else [OpinionWord(term.first - 1, -WEAKEST, False)]


def _is_meant(sentence: Sentence, opinion: OpinionWord) -> bool:
    """Whether the opinion is asserted: not after "if" or "I expected" in the same clause."""
    for lemma in reversed(sentence.lemma[max(opinion.token - 6, 0) : opinion.token]):
        if lemma in CONTRASTS or lemma in (",", "and"):
            break
        if lemma in _SUPPOSING:
            return False
    return True


def targets(sentence: Sentence, token: int) -> list[int]:
    """The nouns that the opinion word at `token` describes, and any nouns listed with them."""
    nouns = _described(sentence, token)
    if not nouns and sentence.upos[token] == "ADJ":
        nouns = _beside(sentence, token)
    for noun in nouns:  # the list grows during the loop, so added nouns are visited too
        nouns += [
            child
            for child in sentence.children(noun)
            if _shares_opinion(sentence, child, token) and child not in nouns
        ]
        # "The quality of the food is poor" faults the food too.
        for of in _children(sentence, noun, "prep"):
            if sentence.lemma[of] == "of":
                nouns += [n for n in _children(sentence, of, "pobj") if n not in nouns]
    return nouns


def _shares_opinion(sentence: Sentence, noun: int, opinion: int) -> bool:
    """Whether a listed noun shares the opinion. In "good food and slow service" it does not."""
    if sentence.dep[noun] != "conj":
        return False
    between = sentence.lemma[sentence.head[noun] : noun]
    described = noun > opinion and _children(sentence, noun, "amod", "relcl", "acl")
    return not described and CONTRASTS.isdisjoint(between)


def _children(sentence: Sentence, token: int, *relations: str) -> list[int]:
    return [child for child in sentence.children(token) if sentence.dep[child] in relations]


def _described(sentence: Sentence, token: int) -> list[int]:
    head, relation = sentence.head[token], sentence.dep[token]
    if relation in _MODIFIERS and head >= 0 and is_noun(sentence, head):
        # "The pizza is a great starter" praises the pizza too.
        return [head, *(_subjects(sentence, head) if sentence.dep[head] == "attr" else [])]
    if sentence.upos[token] == "VERB":
        objects = _children(sentence, token, "dobj")
        if objects and sentence.lemma[token] not in ("lack", "need"):
            return objects
    subjects = _subjects(sentence, token)
    if subjects and not any(is_noun(sentence, each) for each in subjects):
        # "I was happy with the service."
        for preposition in _children(sentence, token, "prep"):
            if sentence.lemma[preposition] in ("with", "by", "about"):
                return _children(sentence, preposition, "pobj")
    if not subjects and relation in ("conj", "advmod", "amod") and head >= 0:
        return _described(sentence, head) if sentence.upos[head] != "NOUN" else []
    return subjects


def _subjects(sentence: Sentence, token: int) -> list[int]:
    """The subjects of the clause whose predicate includes `token`."""
    while not (subjects := _children(sentence, token, *_SUBJECTS)):
        if sentence.head[token] < 0 or sentence.dep[token] not in _PREDICATES:
            return []
        token = sentence.head[token]
    if sentence.dep[token] == "relcl" and not any(is_noun(sentence, s) for s in subjects):
        return [sentence.head[token]]
    return subjects


def _beside(sentence: Sentence, token: int) -> list[int]:
    """The noun next to an adjective, for verbless notes that parsers misread: "Food: good"."""
    if token + 1 < len(sentence) and is_noun(sentence, token + 1):
        return [token + 1]
    for other in range(token - 1, max(token - 1 - _BARE_REACH, -1), -1):
        if is_noun(sentence, other):
            return [other]
        if sentence.upos[other] not in ("ADV", "PART", "AUX") and sentence.word[other] not in ":-":
            break
    return []
