"""Keyword-based aspect extraction (Ayub et al., 2023)."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice
from typing import Literal, Self

import numpy as np
import pandas as pd

from absa_cli.config.schema import KeepOrRemove, TextList, TextSettings
from absa_cli.datasets.opinions import by_row
from absa_cli.models.extractors.implicit import CheckedLinks, WordNetLinks
from absa_cli.models.extractors.keywords import is_vague, tf_idf
from absa_cli.models.extractors.per_product import (
    Finder,
    Found,
    PerProduct,
    Review,
    Terms,
    sentences_of,
)
from absa_cli.models.opinion_words import attachment
from absa_cli.models.opinion_words.attachment import Attachment, Verdict
from absa_cli.models.opinion_words.negation import Negation
from absa_cli.models.opinion_words.nouns import Span, is_noun, known_terms, tokens_at
from absa_cli.models.opinion_words.words import (
    WEAKEST,
    OpinionWordOptions,
    opinion_resources,
    opinions_in,
)
from absa_cli.representations.annotated import Annotated
from absa_cli.support.arrays import Array
from absa_cli.support.components import option
from absa_cli.support.errors import AbsaError, listed
from absa_cli.support.resources import Resource
from absa_cli.text.annotating import Need
from absa_cli.text.annotations import Sentence
from absa_cli.text.term_names import term_name
from absa_cli.text.wordnets import WORDNET

_SIDES = ("negative", "positive")
_PER_ROOT_SENTENCE = 3.5  # a vocabulary grows about as the square root of its text


class Kbae(OpinionWordOptions, PerProduct):
    """KBAE: TF-IDF keywords as aspects, implicit ones through WordNet, each with its polarity."""

    extra_columns = ("implicit", "sentiment", "opinion")

    keywords: int | None = option(None, "How many; 3.5 × √sentences by default.", ge=1)
    keyword_list: TextList | None = option(None, "Keep only those top keywords that you list.")
    vague_nouns: KeepOrRemove = option(
        "remove", "Nouns like `thing` and `week`. The paper has no such filter."
    )
    counting: Literal["opinions", "plain"] = option(
        "opinions", "Whether a mention counts for more beside an opinion word, or all count alike."
    )
    terms: Literal["phrase", "first_noun"] = option(
        "phrase", "`battery life`, or `battery` as in the paper."
    )
    implicit: bool | Literal["checked"] = option(
        "checked",
        "Reach keywords from synonyms and adjectives: by `checked` links, by every link in WordNet "
        "as in the paper (`true`), or not at all (`false`).",
    )
    attach: Attachment = option("nearest", attachment.ATTACHMENT_HELP)
    polarity: Literal["scores", "naive_bayes"] = option(
        "scores", "Positive minus negative scores, or naive Bayes on them, which reads labels."
    )

    @property
    def reads_labels(self) -> bool:  # type: ignore[override]
        return self.polarity == "naive_bayes"

    @property
    def tagging(self) -> Need:
        return "dependencies" if self.attach == "syntax" else "tags"

    def resources(self, settings: TextSettings) -> list[Resource]:
        return [*opinion_resources(settings), WORDNET, *super().resources(settings)]

    def fit(self, X: Annotated, y: pd.DataFrame | None, scored: Annotated | None = None) -> Self:
        if y is not None and self.reads_labels:
            self._learn_polarity(X, y)
        return super().fit(X, y, scored)

    def list_terms(self, reviews: list[Review]) -> Terms:
        sentences = sentences_of(reviews)
        weights = tf_idf(
            sentences, self.counting == "opinions", self.terms == "first_noun", self.review_words
        )
        ranked = sorted(weights, key=lambda name: (-weights[name], len(name), name))
        own = {name for word in self.keyword_list or () for name in _names_of(word)}
        allowed = (n for n in ranked if self.vague_nouns == "keep" or n in own or not is_vague(n))
        count = self.keywords or math.ceil(_PER_ROOT_SENTENCE * math.sqrt(len(sentences)))
        return {name: weights[name] for name in islice(allowed, count) if name in own or not own}

    def notes(self) -> dict[str, float | str]:
        chosen = {name for terms in self.terms_.values() for name in terms}
        if lost := [word for word in self.keyword_list or () if chosen.isdisjoint(_names_of(word))]:
            fix = "raise `keywords` if the texts have them as nouns"
            return {
                "warning": f"`keyword_list` has {listed(lost)} outside the top keywords ({fix})"
            }
        return {}

    def finder(self, terms: Terms, settings: TextSettings) -> Finder:
        negation = Negation(settings)
        kind = CheckedLinks if self.implicit == "checked" else WordNetLinks
        keep_vague = self.vague_nouns == "keep"
        links = kind(list(terms), keep_vague, self.review_words) if self.implicit else None

        def find(sentence: Sentence) -> Iterator[Found]:
            named = {span: span.name(sentence) for span in known_terms(sentence, terms)}
            implicit: dict[Span, str] = {}
            for token, keyword in links.reached(sentence, list(named)) if links else ():
                (named if is_noun(sentence, token) else implicit)[Span(token, token + 1)] = keyword
            if not named and not implicit:
                return
            opinions = opinions_in(sentence, negation, self.review_words)
            verdicts = attachment.verdicts(
                sentence, list(named), opinions, self.attach, self.review_words
            )
            for span in implicit:  # "expensive" is both the implicit term and the opinion word
                own = [each for each in opinions if each.token == span.first]
                verdicts.append(attachment.verdict_of(sentence, own))
            for (span, name), verdict in zip((named | implicit).items(), verdicts, strict=True):
                sentiment = self._sentiment(verdict)
                yield span, name, terms[name], span in implicit, sentiment, verdict.words

        return find

    def _learn_polarity(self, X: Annotated, y: pd.DataFrame) -> None:
        """Multinomial naive Bayes on the two scores, with add-one smoothing."""
        negation = Negation(X.settings)
        sums, examples = np.ones((2, 2)), np.zeros(2)
        for sentences, gold in zip(X.annotations, by_row(y, len(X)), strict=True):
            for term in (each for each in gold if each.get("sentiment") in _SIDES):
                for sentence in sentences:
                    if span := tokens_at(sentence, term["start"], term["end"]):
                        opinions = opinions_in(sentence, negation, self.review_words)
                        (verdict,) = attachment.verdicts(
                            sentence, [span], opinions, self.attach, self.review_words
                        )
                        sums[_SIDES.index(term["sentiment"])] += _as_counts(verdict)
                        examples[_SIDES.index(term["sentiment"])] += 1
        if not examples.all():
            raise AbsaError(
                "`polarity: naive_bayes` needs positive and negative terms to train on",
                "Give the terms a `sentiment`, or use `polarity: scores`.",
            )
        self.log_prior_ = np.log(examples / examples.sum())
        self.log_likelihood_ = np.log(sums / sums.sum(axis=1, keepdims=True))

    def _sentiment(self, verdict: Verdict) -> str:
        if self.polarity == "scores":
            return verdict.sentiment
        return _SIDES[int((self.log_prior_ + self.log_likelihood_ @ _as_counts(verdict)).argmax())]


def _names_of(keyword: str) -> set[str]:
    """Our lemmas and the tagger's may differ, so the word as given counts too."""
    return {keyword.lower(), term_name(keyword, "en")}


def _as_counts(verdict: Verdict) -> Array:
    """The scores in units of the weakest opinion word. Fractions could never outweigh the prior."""
    return np.array([verdict.positive, verdict.negative]) / WEAKEST
