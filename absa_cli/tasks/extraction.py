"""The aspect terms of each text."""

from __future__ import annotations

import copy

import pandas as pd

from absa_cli.config.experiment import Setup
from absa_cli.datasets.corpus import Corpus
from absa_cli.datasets.opinions import gold_opinions
from absa_cli.datasets.rows import GoldRequest
from absa_cli.evaluation import terms
from absa_cli.evaluation.matching import PREDICTED, side_by_side
from absa_cli.evaluation.scores import Scorer
from absa_cli.learners.base import Learner, Part
from absa_cli.models.opinion_words.nouns import is_noun
from absa_cli.models.target import Target
from absa_cli.representations.annotated import Annotated
from absa_cli.support.errors import AbsaError
from absa_cli.tasks.base import Task
from absa_cli.text.markup import moved, plain_texts


class Extraction(Task):
    name = model_kind = "extraction"
    metrics = terms.METRICS
    sections = ("extraction", "tuning", "aspects")

    def target(self, corpus: Corpus) -> Target:
        return Target(("term",))

    def gold(self, setup: Setup) -> GoldRequest:
        return GoldRequest(label="ignored", terms=True)

    def default_metric(self, corpus: Corpus) -> str:
        return "span_f1" if _has_exact_offsets(corpus) else "mul_f1"

    def check(self, setup: Setup, corpus: Corpus, learner: Learner) -> None:
        if not any(aspect["term"] for each in corpus.rows["aspects"] for aspect in each):
            raise AbsaError(
                f"{corpus.name}: no row has an aspect term to score against",
                "`absa summarize` finds aspects in unlabelled text.",
            )
        by_place = (setup.evaluation.metric or "").startswith(("span", "noun"))
        if by_place and not _has_exact_offsets(corpus):
            raise AbsaError(
                f"evaluation.metric: {corpus.name} doesn't give the offsets of all its terms",
                "Use `mul_f1` or `dist_f1`, or give each term its `start`.",
            )
        unwritten = (a["term"] and a["start"] < 0 for own in corpus.rows["aspects"] for a in own)
        if (setup.evaluation.metric or "").startswith("implicit") and not any(unwritten):
            raise AbsaError(
                f"evaluation.metric: {corpus.name} has no gold term that its text lacks",
                "Implicit aspects need such terms, as `liu_products` has. Use `mul_f1` instead.",
            )
        for model in learner.models():
            copy.copy(model).initialize(self.target(corpus))

    def predictions_with_gold(self, learner: Learner, test: Part) -> pd.DataFrame:
        found, written = learner.predict(test.without_gold()), test.rows["text"]
        table = side_by_side(gold_opinions(test.rows), found, len(test), terms.COLUMNS)
        # Terms are named and matched to nouns in the plain text, which the tagger read.
        table, rows = (
            moved(table, written, to_plain=True),
            test.rows.assign(text=plain_texts(written)),
        )
        table = terms.with_names(table, rows, learner.language)
        if (nouns := _candidate_nouns(test)) is not None:
            table = terms.with_nouns(table, nouns)
        return moved(table, written, to_plain=False)

    def scorer(self, predictions: pd.DataFrame) -> Scorer:
        return terms.term_scorer(predictions)

    def artifacts(
        self, learner: Learner, test: Part, predictions: pd.DataFrame
    ) -> dict[str, pd.DataFrame]:
        return {**learner.artifacts(test, predictions), "aspects": _ranked_aspects(predictions)}


def _has_exact_offsets(corpus: Corpus) -> bool:
    gold = gold_opinions(corpus.rows)
    return terms.has_exact_offsets(gold["start"].to_numpy(), gold["exact"].to_numpy())


def _candidate_nouns(test: Part) -> list[list[tuple[int, int]]] | None:
    """Where each row's nouns lie, if the learner had its text tagged."""
    for form in map(test.prepared, test.forms):
        if isinstance(form, Annotated) and form.annotations.tagged:
            return [
                [(s.start[t], s.end[t]) for s in sentences for t in range(len(s)) if is_noun(s, t)]
                for sentences in form.annotations
            ]
    return None


def _ranked_aspects(predictions: pd.DataFrame) -> pd.DataFrame:
    """What was found in each group, by mentions, with the opinions for and against it."""
    found = predictions[predictions["source"] == PREDICTED]
    counts = pd.DataFrame(
        {
            "group": found["group"],
            "aspect": found["aspect"].where(found["aspect"] != "", found["term"].str.lower()),
            "mentions": 1,
            "positive": found["sentiment"] == "positive",
            "negative": found["sentiment"] == "negative",
        }
    )
    table = counts.groupby(["group", "aspect"], as_index=False).sum()
    return table.sort_values(["group", "mentions"], ascending=[True, False], ignore_index=True)
