"""Polarity estimation of reviews from their aspects (Banjar et al., 2021)."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, Literal

import pandas as pd

from absa_cli.config.schema import TextSettings
from absa_cli.models.opinion_words import pcoccr
from absa_cli.models.opinion_words.co_occurrence import CacOptions, relevant_aspects
from absa_cli.models.opinion_words.negation import Negation
from absa_cli.models.opinion_words.nouns import Span, known_terms, noun_phrases
from absa_cli.models.opinion_words.phrases import opinion_phrases
from absa_cli.models.opinion_words.plain_scoring import sentiwordnet_means
from absa_cli.models.opinion_words.scoring import (
    PolarityScorer,
    cleaner,
    relevant_sentences,
    two_sides,
)
from absa_cli.representations.annotated import Annotated
from absa_cli.support.arrays import Array
from absa_cli.support.components import option
from absa_cli.support.resources import Resource
from absa_cli.text.annotating import tagger_resources
from absa_cli.text.annotations import Sentence
from absa_cli.text.lexicons import sentiwordnet_resources
from absa_cli.text.wordlists import negations

WHOLE = "(overall)"  # the aspect of a phrase whose sentence names none
_SHOWN = 8  # aspects in a row's explanation


class AbsaPer(CacOptions, PolarityScorer):
    """ABSA-PER: opinion phrases give each aspect a polarity, and its relevance weights it."""

    smoothing: float = option(1.0, pcoccr.SMOOTHING_HELP, gt=0)
    phrases: Literal["extended", "paper"] = option(
        "extended", "The `paper`'s opinion phrases, or those `extended` by every verb and adverb."
    )

    def resources(self, settings: TextSettings) -> list[Resource]:
        negations(settings)
        return [*sentiwordnet_resources(settings.language), *tagger_resources(settings, "tags")]

    def text_keys(self, settings: TextSettings) -> set[str]:
        return super().text_keys(settings) | {"negations"}

    def subjectivity(self, X: Annotated) -> Array:
        return sentiwordnet_means(X).sum(axis=1)

    def learn_sides(self, X: Annotated, labels: Array) -> Array:
        reviews: dict[Any, list[Sentence]] = defaultdict(list)
        for review, sentences in zip(X.rows["review"].tolist(), X.annotations, strict=True):
            reviews[review] += sentences
        self.relevance_ = relevant_aspects(list(reviews.values()), self.category, self.threshold)
        uses = self._uses(X)
        self.polarities_, held_out = pcoccr.learn_weights(uses, labels, self.smoothing)
        return _weighted_sides(self._by_aspect(uses, held_out), len(X))

    def sides(self, X: Annotated) -> Array:
        return _weighted_sides(self.aspect_polarities(X), len(X))

    def aspect_polarities(self, X: Annotated) -> pd.DataFrame:
        """A line per `row` and `aspect`: `polarity`, `relevance` and its `share` of the row's."""
        uses = self._uses(X)
        return self._by_aspect(uses, pcoccr.polarities(uses, self.polarities_))

    def _by_aspect(self, uses: pd.DataFrame, polarity: Array) -> pd.DataFrame:
        valued = uses[["row", "aspect"]].assign(polarity=polarity)
        table = valued.groupby(["row", "aspect"], as_index=False).sum()
        table["relevance"] = [self.relevance_.get(name, 1.0) for name in table["aspect"].tolist()]
        return table.assign(
            share=table["relevance"] / table.groupby("row")["relevance"].transform("sum")
        )

    def _uses(self, X: Annotated) -> pd.DataFrame:
        """A line for each opinion phrase, with the nearest aspect of its sentence."""
        negation, clean = Negation(X.settings), cleaner(X.settings)
        lines = []
        for row, sentence, term in relevant_sentences(X):
            aspects, turned = known_terms(sentence, self.relevance_), negation.scope(sentence)
            if term:  # a phrase may be about any other noun, even one unrelated to the category
                others = [span for span in noun_phrases(sentence) if not span.overlaps(term)]
                aspects = [term, *others]
            words = [clean(word) for word in sentence.word]
            phrases = [
                (_nearest(aspects, token), " ".join(words[slice(*span)]), turned[token])
                for span, token in opinion_phrases(sentence, self.phrases == "extended")
                if all(words[slice(*span)]) and not negation.negates(sentence, token)
            ]
            if term:  # a term with no phrase of its own takes all the phrases of its sentence
                phrases = [each for each in phrases if each[0] == term] or phrases
            for aspect, phrase, negated in phrases:
                name = (term or aspect).name(sentence) if aspect else WHOLE
                lines.append((row, name, phrase, -1 if negated else 1))
        table = pd.DataFrame(lines, columns=["row", "aspect", "phrase", "sign"])
        return table.astype({"row": int, "sign": int}).drop_duplicates(["row", "phrase", "sign"])

    def artifacts(self, X: Annotated) -> dict[str, pd.DataFrame]:
        """Each aspect, with the number of rows that mention, praise and fault it.

        A row's own term has no relevance unless CAC kept it as an aspect of the category.
        """
        found = self.aspect_polarities(X)
        found = found[found["aspect"] != WHOLE]
        found = found.assign(relevance=found["aspect"].map(self.relevance_).astype(float))
        sides = found.assign(positive=found["polarity"] > 0, negative=found["polarity"] < 0)
        table = sides.groupby("aspect", as_index=False).agg(
            mentions=("row", "size"),
            positive=("positive", "sum"),
            negative=("negative", "sum"),
            relevance=("relevance", "first"),
            polarity=("polarity", "mean"),
        )
        ranked = table.sort_values("mentions", ascending=False, kind="stable", ignore_index=True)
        return {"aspects": ranked.assign(group="")}

    def reasons(self, X: Annotated, names: list[str] | None = None) -> pd.DataFrame:
        """The aspects that weigh most in each row, with their polarity."""
        found = self.aspect_polarities(X)
        weights = (found["polarity"] * found["share"]).abs()
        order = weights.sort_values(ascending=False, kind="stable")
        shown: list[list[str]] = [[] for _ in range(len(X))]
        for line in found.loc[order.index].to_dict("records"):
            shown[line["row"]].append(f"{line['aspect']} {line['polarity']:+.2f}")
        return pd.DataFrame({"aspects": [", ".join(each[:_SHOWN]) for each in shown]})


def _nearest(aspects: list[Span], token: int) -> Span | None:
    return min(aspects, key=lambda span: span.distance(token), default=None)


def _weighted_sides(aspects: pd.DataFrame, size: int) -> Array:
    weighted = (aspects["polarity"] * aspects["share"]).to_numpy(dtype=float)
    return two_sides(aspects["row"].to_numpy(), weighted, size)
