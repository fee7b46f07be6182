"""Greedy selection among dependency rules (Liu et al., 2015)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any, Self

import pandas as pd

from absa_cli.datasets.opinions import by_row
from absa_cli.models.extractors.per_product import Review, Terms, sentences_of
from absa_cli.models.extractors.rules import OPINION, TERM, Rule, RuleExtractor, RuleGraph
from absa_cli.representations.annotated import Annotated
from absa_cli.support.components import option
from absa_cli.text.term_names import term_name

# The paper's three subsets, in the order in which it selects from them.
_SUBSETS: tuple[Callable[[Rule], bool], ...] = (
    lambda rule: (rule.source, rule.target) == (OPINION, TERM),
    lambda rule: (rule.source, rule.target) == (TERM, TERM),
    lambda rule: rule.target == OPINION,
)


class RuleSelection(RuleExtractor):
    """Liu et al.'s RSG: the dependency rules that work best on the labelled products."""

    reads_labels = True

    candidates: int = option(40, "How many of each subset's commonest rules are tried.", ge=1)

    def fit(self, X: Annotated, y: pd.DataFrame | None, scored: Annotated | None = None) -> Self:
        assert y is not None
        gold: dict[str, set[str]] = defaultdict(set)
        for product, opinions in zip(self.products_of(X), by_row(y, len(X)), strict=True):
            gold[product] |= {term_name(each["term"], "en") for each in opinions if each["term"]}
        products = [
            _GoldProduct(self._graph(reviews), gold[product])
            for product, reviews in self.reviews_by_product([X]).items()
        ]
        chosen: list[Rule] = []
        best = 0.0
        for subset in _SUBSETS:
            for rule in self._ranked(products, subset, chosen):
                f1_sum = sum(each.f1_sum([*chosen, rule]) for each in products)
                if f1_sum > best:
                    best, chosen = f1_sum, [*chosen, rule]
        self.rules_ = [list(rule) for rule in chosen]
        return super().fit(X, y, scored)

    def _graph(self, reviews: list[Review]) -> RuleGraph:
        return RuleGraph(
            sentences_of(reviews),
            self.min_count,
            adjectives_only=False,
            review_words=self.review_words,
        )

    def _ranked(
        self, products: list[_GoldProduct], subset: Callable[[Rule], bool], chosen: list[Rule]
    ) -> list[Rule]:
        """The subset's commonest rules, by the precision, then recall, of the terms they add."""
        uses: Counter[Rule] = Counter()
        for each in products:
            uses.update({r: len(links) for r, links in each.graph.links.items() if subset(r)})
        known = [each.found(chosen) for each in products]

        def rank(rule: Rule) -> tuple[float, int]:
            hits = added = 0
            for each, earlier in zip(products, known, strict=True):
                new = each.found([*chosen, rule]) - earlier
                hits, added = hits + len(new & each.gold), added + len(new)
            return hits / max(added, 1), hits

        commonest = sorted(uses, key=lambda rule: (-uses[rule], rule))[: self.candidates]
        return sorted(commonest, key=rank, reverse=True)

    def list_terms(self, reviews: list[Review]) -> Terms:
        graph = self._graph(reviews)
        return graph.terms(graph.propagate(Rule(*rule) for rule in self.rules_))

    def artifacts(self, X: Any) -> dict[str, pd.DataFrame]:
        return {"rules": pd.DataFrame(self.rules_, columns=list(Rule._fields))}


class _GoldProduct:
    """A training product's rule graph and gold terms."""

    def __init__(self, graph: RuleGraph, gold: set[str]) -> None:
        self.graph, self.gold = graph, gold
        self.names = {name: term_name(name, "en") for name in graph.counts}
        self.counts: Counter[str] = Counter()
        for name, count in graph.counts.items():
            self.counts[self.names[name]] += count

    def found(self, rules: Iterable[Rule]) -> set[str]:
        return {self.names[link.name] for link in self.graph.propagate(rules)}

    def f1_sum(self, rules: Iterable[Rule]) -> float:
        """The rules' F1 over distinct terms (the paper's Dist) plus that over mentions (Mul)."""
        found = self.found(rules)
        sets = found & self.gold, found, self.gold
        plain = [len(names) for names in sets]
        weighted = [sum(self.counts[name] or 1 for name in names) for names in sets]
        return sum(2 * hits / max(given + gold, 1) for hits, given, gold in (plain, weighted))
