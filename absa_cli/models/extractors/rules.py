"""Dependency rules that lead from opinion words to terms and back."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import NamedTuple

from absa_cli.config.schema import TextSettings
from absa_cli.models.extractors.per_product import PerProduct, Terms
from absa_cli.models.opinion_words.nouns import Span, is_noun, noun_phrases, parts_of
from absa_cli.models.opinion_words.words import OpinionWordOptions, listed_sign, opinion_resources
from absa_cli.support.components import option
from absa_cli.support.resources import Resource
from absa_cli.text.annotations import Sentence

OPINION, TERM = "opinion", "term"
Word = tuple[str, str]  # OPINION or TERM, and the lemma


class RuleExtractor(OpinionWordOptions, PerProduct):
    """Lists the terms that dependency rules reach from the lexicon's opinion words."""

    tagging = "dependencies"

    min_count: int = option(2, "How often a term must occur in the product's text.", ge=1)

    def resources(self, settings: TextSettings) -> list[Resource]:
        return [*opinion_resources(settings, scores=False), *super().resources(settings)]


class Rule(NamedTuple):
    """Leads from a known word (`source`) to a new one (`target`), each an OPINION or a TERM.

    The two words share a head. Each has its dependency relation to it, or "" if it is the head.
    """

    source: str
    source_relation: str
    target_relation: str
    target: str


class Link(NamedTuple):
    """One place in the text where a rule applies."""

    source: Word
    target: Word
    name: str  # of the noun phrase that a TERM target lies in
    place: tuple[int, int]  # the target's sentence and token


class RuleGraph:
    """Every place in a product's text where a rule could apply."""

    def __init__(
        self, sentences: list[Sentence], min_count: int, adjectives_only: bool, review_words: bool
    ) -> None:
        phrases = [noun_phrases(sentence) for sentence in sentences]
        self.counts = Counter(
            part.name(sentence)
            for sentence, spans in zip(sentences, phrases, strict=True)
            for span in spans
            for part in parts_of(span)
        )
        self.seeds: set[Word] = set()
        self.links: dict[Rule, list[Link]] = defaultdict(list)
        for number, sentence in enumerate(sentences):
            names = self._names(sentence, phrases[number], min_count)
            words = self._words(sentence, adjectives_only, review_words)
            for source, relations, target in _related(sentence, words):
                rule = Rule(words[source][0], *relations, words[target][0])
                link = Link(words[source], words[target], names.get(target, ""), (number, target))
                self.links[rule].append(link)

    def _names(self, sentence: Sentence, phrases: list[Span], min_count: int) -> dict[int, str]:
        """Each noun's phrase, or the noun itself if the phrase is too rare."""
        names = {}
        for phrase in phrases:
            for token in range(*phrase):
                choices = phrase.name(sentence), sentence.lemma[token]
                names[token] = next((n for n in choices if self.counts[n] >= min_count), "")
        return names

    def _words(
        self, sentence: Sentence, adjectives_only: bool, review_words: bool
    ) -> dict[int, Word]:
        words = {}
        for token, (lemma, part) in enumerate(zip(sentence.lemma, sentence.upos, strict=True)):
            if is_noun(sentence, token):
                words[token] = TERM, lemma
            elif part == "ADJ" or (not adjectives_only and part in ("VERB", "ADV")):
                listed = listed_sign(sentence, token, review_words)
                if listed or part == "ADJ":
                    words[token] = OPINION, lemma
                if listed:
                    self.seeds.add(words[token])
        return words

    def propagate(self, rules: Iterable[Rule]) -> list[Link]:
        """Follow `rules` from the seeds until nothing new is found. Returns the links to terms."""
        leaving: dict[Word, list[Link]] = defaultdict(list)
        for rule in rules:
            for link in self.links.get(rule, ()):
                leaving[link.source].append(link)
        waiting, reached = list(self.seeds), []
        while waiting:
            links = leaving.pop(waiting.pop(), [])
            waiting += [link.target for link in links]
            reached += [link for link in links if link.name]
        return reached

    def terms(self, links: list[Link]) -> Terms:
        """The terms that these links reach, each with how often it occurs."""
        return {name: float(self.counts[name]) for name in sorted({link.name for link in links})}


def _related(
    sentence: Sentence, words: dict[int, Word]
) -> Iterator[tuple[int, tuple[str, str], int]]:
    """Pairs of tokens where one depends on the other or both on a third, with their relations."""
    dependants: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for token in words:
        head, relation = sentence.head[token], sentence.dep[token]
        if relation == "pobj" and head >= 0:  # a preposition only names the relation
            head, relation = sentence.head[head], f"prep_{sentence.lemma[head]}"
        if head >= 0:
            dependants[head].append((token, relation))
    for head, members in dependants.items():
        itself = [(head, "")] if head in words else []
        for (source, first), (target, second) in permutations([*members, *itself], 2):
            yield source, (first, second), target
