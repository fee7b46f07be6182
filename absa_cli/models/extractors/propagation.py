"""Double propagation (Qiu et al., 2011)."""

from __future__ import annotations

from collections import defaultdict

from absa_cli.models.extractors.per_product import Review, Terms, sentences_of
from absa_cli.models.extractors.rules import Link, Rule, RuleExtractor, RuleGraph
from absa_cli.support.components import option
from absa_cli.text.annotations import Sentence

# spaCy's names for the paper's relations: modifier, subject, object and description.
_ARGUMENTS = frozenset({"nsubj", "nsubjpass", "dobj", "attr"})
_DESCRIBING = _ARGUMENTS | {"amod", "acomp", "oprd", ""}


class DoublePropagation(RuleExtractor):
    """Qiu et al.'s rules: opinion words find terms, and terms find more of both."""

    clause_pruning: bool = option(True, "Keep a clause's commonest term, and those listed with it.")

    def list_terms(self, reviews: list[Review]) -> Terms:
        sentences = sentences_of(reviews)
        graph = RuleGraph(
            sentences, self.min_count, adjectives_only=True, review_words=self.review_words
        )
        found = graph.propagate(filter(is_qiu_rule, graph.links))
        if self.clause_pruning:
            found = _commonest_of_each_clause(found, sentences, graph)
        return graph.terms(found)


def is_qiu_rule(rule: Rule) -> bool:
    relations = {rule.source_relation, rule.target_relation}
    if rule.source != rule.target:  # R1 and R2
        return relations <= _DESCRIBING
    # R3 and R4: a conjunction, or like relations to one head.
    return relations == {"conj", ""} or len(relations) == 1 or relations <= _ARGUMENTS


def _commonest_of_each_clause(
    found: list[Link], sentences: list[Sentence], graph: RuleGraph
) -> list[Link]:
    clauses: dict[tuple[int, int], list[Link]] = defaultdict(list)
    kept = []
    for link in found:
        sentence, token = sentences[link.place[0]], link.place[1]
        if any(sentence.dep[each] == "conj" for each in (token, *sentence.children(token))):
            kept.append(link)
            continue
        while sentence.head[token] >= 0 and sentence.upos[token] not in ("VERB", "AUX"):
            token = sentence.head[token]
        clauses[link.place[0], token].append(link)
    return kept + [max(c, key=lambda k: (graph.counts[k.name], k.name)) for c in clauses.values()]
