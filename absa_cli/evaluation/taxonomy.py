"""Leacock and Chodorow's similarity of nouns, by a wordnet's is-a links."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any

from absa_cli.support.cache import cached
from absa_cli.support.resources import Resource
from absa_cli.text.wordlists import word_key
from absa_cli.text.wordnets import WORDNET, romanian_wordnet

WORDNET_NAMES = {"en": "WordNet", "ro": "RoWordNet"}


@dataclass(frozen=True)
class Taxonomy:
    first_sense: dict[str, str]  # by a noun in lower case, and by its `word_key`
    parents: dict[str, list[str]]
    depth: int  # links on the shortest way from the deepest sense to a root

    def _ancestors(self, sense: str) -> dict[str, int]:
        """With the fewest links up to each. `""` stands above all roots, and joins them."""
        links, queue = {sense: 0}, [sense]
        for child in queue:
            for parent in self.parents.get(child) or [""]:
                if parent not in links:
                    links[parent] = links[child] + 1
                    queue.append(parent)
        return links

    def lch(self, words: Sequence[str]) -> tuple[float, int]:
        """The mean over pairs of -log2((path + 1) / (2 depth)), and how many words are known."""
        above = [self._ancestors(self.first_sense[w]) for w in words if w in self.first_sense]
        paths = [
            min(first[sense] + second[sense] for sense in first.keys() & second.keys())
            for first, second in combinations(above, 2)
        ]
        scores = [-math.log2((path + 1) / (2 * self.depth)) for path in paths]
        return sum(scores) / len(scores) if scores else math.nan, len(above)


def taxonomy_resources(language: str) -> list[Resource]:
    return [WORDNET] if language == "en" else []


@cache
def taxonomy(language: str) -> Taxonomy:
    def read() -> dict[str, Any]:
        senses, parents = _english() if language == "en" else _romanian()
        for word, sense in list(senses.items()):
            senses.setdefault(word_key(word, language), sense)
        return {"first_sense": senses, "parents": parents, "depth": _depth(parents)}

    for resource in taxonomy_resources(language):
        resource.fetch()
    return Taxonomy(
        **cached("taxonomy", language, read, source=[__file__], libraries=["rowordnet"])
    )


def _depth(parents: dict[str, list[str]]) -> int:
    @cache
    def links(sense: str) -> int:
        return min((1 + links(parent) for parent in parents.get(sense, [])), default=0)

    return max(map(links, parents))


def _english() -> tuple[dict[str, str], dict[str, list[str]]]:
    # Two columns of the database's files: NLTK would take ten times as long to build every synset.
    folder = WORDNET.fetch()
    index, data = (
        [
            line.partition("|")[0].split()
            for line in (folder / name).read_text(encoding="utf-8").splitlines()
            if not line.startswith(" ")
        ]
        for name in ("index.noun", "data.noun")
    )
    senses = {cells[0]: cells[-int(cells[2])] for cells in index}
    parents = {
        cells[0]: [cells[n + 1] for n, cell in enumerate(cells) if cell in ("@", "@i")]
        for cells in data
    }
    return senses, parents


def _romanian() -> tuple[dict[str, str], dict[str, list[str]]]:
    wordnet = romanian_wordnet()
    ranked, parents = [], {}
    for name in wordnet.synsets():
        synset = wordnet.synset(name)
        if str(synset.pos) == "n":
            links = wordnet.outbound_relations(name)
            parents[name] = [to for to, kind in links if kind in ("hypernym", "instance_hypernym")]
            # Past the numbered literals come the single words of phrases, which mean other things.
            for word, number in zip(synset.literals, synset.literals_senses, strict=False):
                if number:
                    rank = [int(p) if p.isdigit() else math.inf for p in number.split(".")]
                    ranked.append((not word.islower(), rank, name, word.lower()))
    return {word: name for *_, name, word in sorted(ranked, reverse=True)}, parents
