"""What WordNet says about a word: its senses, its kind and the nouns that it implies."""

from __future__ import annotations

from functools import cache
from typing import Any

from absa_cli.text.wordnets import english_wordnet

_SENSES = 2
_SHALLOWEST = 5  # depth in WordNet; a broader noun, such as "quality", fits every adjective


@cache
def _senses(lemma: str, part: str) -> list[Any]:
    entries = english_wordnet().lemmas(lemma.replace(" ", "_"), part)
    return entries[:_SENSES]


def noun_senses(noun: str) -> list[str]:
    """The names of the noun's two commonest senses, the commonest first."""
    return [entry.synset().name() for entry in _senses(noun, "n")]


@cache
def implied_senses(adjective: str) -> list[str]:
    """The noun senses that the adjective's first sense is about, the closest first.

    "Heavy" has the attribute weight; "expensive" leads to expensiveness, which is a kind of price.
    """
    nouns = []
    for entry in _senses(adjective, "a")[:1]:
        sense = entry.synset()
        derived = [form.synset() for form in entry.derivationally_related_forms()]
        nouns = [*sense.attributes(), *sorted(s for s in derived if s.pos() == "n")]
    parents = [parent for noun in nouns for parent in sorted(noun.hypernyms())]
    above = [grandparent for parent in parents for grandparent in sorted(parent.hypernyms())]
    return [noun.name() for noun in (*nouns, *parents, *above) if noun.min_depth() >= _SHALLOWEST]


@cache
def kind_of(noun: str) -> str:
    """WordNet's broad class for the noun's first sense, such as `noun.food`; empty if unknown."""
    return next((entry.synset().lexname() for entry in _senses(noun, "n")), "")


@cache
def ancestors(noun: str) -> list[str]:
    """The ever narrower senses that lead from WordNet's root to the noun's first sense."""
    paths = [path for entry in _senses(noun, "n")[:1] for path in entry.synset().hypernym_paths()]
    return min(([sense.name() for sense in path] for path in paths), default=[])
