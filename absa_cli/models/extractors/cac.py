"""ABSA-PER's aspect extraction (Banjar et al., 2021)."""

from __future__ import annotations

from collections.abc import Iterator

from absa_cli.config.schema import TextSettings
from absa_cli.models.extractors.per_product import Finder, Found, PerProduct, Review, Terms
from absa_cli.models.opinion_words.attachment import verdicts
from absa_cli.models.opinion_words.co_occurrence import CacOptions, relevant_aspects
from absa_cli.models.opinion_words.negation import Negation
from absa_cli.models.opinion_words.nouns import known_terms
from absa_cli.models.opinion_words.words import OpinionWordOptions, opinion_resources, opinions_in
from absa_cli.support.resources import Resource
from absa_cli.text.annotations import Sentence


class Cac(CacOptions, OpinionWordOptions, PerProduct):
    """ABSA-PER's noun phrases, ranked by their co-occurrence with the category word."""

    extra_columns = ("sentiment", "opinion")

    def resources(self, settings: TextSettings) -> list[Resource]:
        return [*opinion_resources(settings), *super().resources(settings)]

    def list_terms(self, reviews: list[Review]) -> Terms:
        relevance = relevant_aspects(reviews, self.category, self.threshold)
        total = sum(relevance.values())
        return {name: value / total for name, value in relevance.items()}

    def finder(self, terms: Terms, settings: TextSettings) -> Finder:
        negation = Negation(settings)

        def find(sentence: Sentence) -> Iterator[Found]:
            spans = known_terms(sentence, terms)
            opinions = opinions_in(sentence, negation, self.review_words)
            found = verdicts(sentence, spans, opinions, "nearest")
            for span, verdict in zip(spans, found, strict=True):
                name = span.name(sentence)
                yield span, name, terms[name], verdict.sentiment, verdict.words

        return find
