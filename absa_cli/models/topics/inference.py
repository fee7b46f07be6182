"""The topics of a text's units, given a fitted model's word distributions.

It uses mean-field updates (CVB0) instead of sampling, so a text's result is deterministic and
doesn't depend on other texts.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from absa_cli.models.topics import lanes
from absa_cli.models.topics.lanes import WIDTH, alternating, kernel, load, store
from absa_cli.models.topics.state import Priors, padded
from absa_cli.representations.sentences import Documents
from absa_cli.support.arrays import Array
from absa_cli.support.ragged import keep_items, offsets_of, owners, take_rows

MAX_PASSES = 60
TOLERANCE = 2e-4  # the mean change in a unit's distribution that ends a text's passes
BATCH_TOKENS = 20_000


@dataclass(frozen=True)
class Units:
    """Some texts' units (tokens, phrases or sentences), and how well each fits each topic."""

    documents: Documents
    opens: Array  # tokens: whether each is the first of a unit
    log_likelihoods: Array  # units x topics


@dataclass(frozen=True)
class Inferred:
    text_topics: Array  # texts x aspects x sentiments: the expected number of units
    sentence_counts: Array  # texts
    sentence_positive: Array  # sentences: the expected share of positive units
    sentence_aspects: Array  # sentences: the largest aspect under the sentence's sentiment

    @classmethod
    def joined(cls, parts: list[Inferred]) -> Inferred:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def __getitem__(self, rows: Array) -> Inferred:
        _, sentences = take_rows(offsets_of(self.sentence_counts), rows)
        return Inferred(
            self.text_topics[rows],
            self.sentence_counts[rows],
            self.sentence_positive[sentences],
            self.sentence_aspects[sentences],
        )

    def sentence_sentiments(self) -> Array:
        return (self.sentence_positive >= 0.5).astype(int)

    def positive_sentences(self) -> Array:
        """How many positive sentences each text has."""
        return np.diff(offsets_of(self.sentence_sentiments())[offsets_of(self.sentence_counts)])


def batches(token_offsets: Array) -> Iterator[Array]:
    """Split the texts into batches small enough for a matrix of units x topics."""
    rows = np.arange(len(token_offsets) - 1)
    cuts = np.flatnonzero(np.diff(token_offsets[:-1] // BATCH_TOKENS)) + 1
    return iter(np.split(rows, cuts))


def infer_topics(units: Units, priors: Priors) -> Inferred:
    documents = units.documents
    text_offsets = keep_items(documents.texts.offsets, units.opens)
    return summed(documents, units.opens, _posteriors(units.log_likelihoods, text_offsets, priors))


def with_one_aspect(units: Units) -> Units:
    """The same units, each held to the aspect that fits its whole sentence best."""
    offsets = keep_items(units.documents.sentences.offsets, units.opens)
    logs = units.log_likelihoods
    either = np.logaddexp(logs[:, ::2], logs[:, 1::2])
    best = row_sums(either, offsets).argmax(axis=1)[owners(offsets)]
    allowed = np.arange(logs.shape[1]) // 2 == best[:, None]
    return replace(units, log_likelihoods=np.where(allowed, logs, -np.inf))


def summed(documents: Documents, opens: Array, shares: Any) -> Inferred:
    """Add up `shares`, which is units x topics and may be sparse, over sentences and texts."""
    sentence_offsets = keep_items(documents.sentences.offsets, opens)
    text_offsets = sentence_offsets[documents.offsets]
    by_text, by_sentence = (
        row_sums(shares, each).reshape(-1, shares.shape[1] // 2, 2)
        for each in (text_offsets, sentence_offsets)
    )
    sentiments = by_sentence.sum(axis=1, dtype=float)
    positive = sentiments[:, 1] / sentiments.sum(axis=1)
    aspects = by_sentence[np.arange(len(positive)), :, (positive >= 0.5).astype(int)].argmax(axis=1)
    return Inferred(by_text, np.diff(documents.offsets), positive, aspects)


def row_sums(table: Any, offsets: Array) -> Array:
    """The sum of each stretch of rows. `table` may be sparse."""
    size = table.shape[0]
    parts = np.ones(size, np.float32), np.arange(size), offsets
    sums = sparse.csr_matrix(parts, shape=(len(offsets) - 1, size)) @ table
    return sums.toarray() if sparse.issparse(sums) else sums


def _posteriors(logs: Array, offsets: Array, priors: Priors) -> Array:
    """Units x topics: each unit's distribution over topics. `offsets` gives each text's units."""
    size, topic_count = logs.shape
    likelihoods, shares = lanes.aligned_zeros((2, size, padded(topic_count)), np.float32)
    # The floor keeps slow denormal numbers away.
    likelihoods[:, :topic_count] = np.exp((logs - logs.max(axis=1, keepdims=True)).clip(min=-40))
    counts, weights = lanes.aligned_zeros((2, padded(topic_count)), np.float32)
    _settle(likelihoods, offsets, priors, shares, counts, weights)
    return shares[:, :topic_count]


@kernel
def _settle(
    likelihoods: Array, offsets: Array, p: Priors, shares: Array, counts: Array, weights: Array
) -> None:
    zero = lanes.spread(0.0)
    for document in range(len(offsets) - 1):
        first, last = offsets[document], offsets[document + 1]
        for start in range(0, len(counts), WIDTH):
            store(counts, start, zero)
        for _ in range(MAX_PASSES):
            moved = zero
            for unit in range(first, last):
                others, whole = zero, zero
                for start in range(0, len(counts), WIDTH):
                    rest = lanes.larger(load(counts, start) - load(shares[unit], start), zero)
                    weight = load(likelihoods[unit], start) * (rest + load(p.alpha, start))
                    store(counts, start, rest)
                    store(weights, start, weight)
                    others, whole = others + rest, whole + weight
                others = lanes.alternating_totals(others)
                scale = (others + alternating(p.gamma)) / (others + alternating(p.alpha_sum))
                scale = scale / lanes.total(whole * scale)
                for start in range(0, len(counts), WIDTH):
                    share, old = load(weights, start) * scale, load(shares[unit], start)
                    moved = moved + lanes.larger(share - old, old - share)
                    store(shares[unit], start, share)
                    store(counts, start, load(counts, start) + share)
            if lanes.total(moved) <= TOLERANCE * (last - first):
                break
