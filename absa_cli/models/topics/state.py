"""The priors, counts and assignments that all three samplers share.

A *unit* is what draws one topic: a token, a phrase or a sentence. A *topic* is a sentiment with an
aspect, numbered `2 * aspect + sentiment`. Rows over topics are padded to a multiple of sixteen
(see lanes.py); the padding's alpha is 0, so it is never drawn. The comments give each array's axes.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from absa_cli.models.topics.lanes import WIDTH, aligned_zeros
from absa_cli.support.arrays import Array
from absa_cli.support.ragged import owners

SENTIMENTS = ("negative", "positive")


class Priors(NamedTuple):
    alpha: Array  # topics, padded
    alpha_sum: Array  # sentiments
    gamma: Array  # sentiments
    beta: Array  # words x sentiments, with lambda applied
    beta_sum: Array  # sentiments


class State(NamedTuple):
    words: Array  # tokens
    sentences: Array  # offsets into tokens
    documents: Array  # offsets into sentences
    topics: Array  # tokens
    word_counts: Array  # words x topics: tokens drawn from phi
    topic_sizes: Array  # topics: its column sums
    document_counts: Array  # documents x topics: units
    sentiment_counts: Array  # documents x sentiments: units
    topic_count: int
    random: Array  # the generator's state
    uniforms: Array  # scratch: two random numbers
    sums: Array  # scratch over topics: running sums of weights
    mantissas: Array  # scratch over topics: with `exponents`, a product over several tokens
    exponents: Array
    earlier: Array  # scratch over words: how often the unit has drawn each from phi so far


def padded(topic_count: int) -> int:
    return -(-topic_count // WIDTH) * WIDTH


def by_topic(by_sentiment: Array, topic_count: int) -> Array:
    """Turn a last axis over sentiments into one over topics, by repeating it for each aspect."""
    return np.tile(by_sentiment, topic_count // 2)


def make_priors(alpha: Array, gamma: ArrayLike, beta: Array) -> Priors:
    """`alpha` is aspects x sentiments, and `beta` words x sentiments."""
    row = aligned_zeros((padded(alpha.size),), np.float32)
    row[: alpha.size] = alpha.ravel()
    rest = (alpha.sum(axis=0), gamma, beta, beta.sum(axis=0))
    return Priors(row, *(np.ascontiguousarray(each, np.float32) for each in rest))


def tally(rows: Array, columns: Array, shape: tuple[int, int]) -> Array:
    """How often each (row, column) occurs."""
    table = aligned_zeros(shape, np.int32)
    np.add.at(table.reshape(-1), rows.astype(np.int64) * shape[1] + columns, np.int32(1))
    return table


def make_state(
    words: Array,
    sentences: Array,
    documents: Array,
    priors: Priors,
    topics: Array,
    *,
    opens_unit: Array,
    from_phi: Array,
    seed: int,
) -> State:
    """`topics`, `opens_unit` and `from_phi` have a value for each token."""
    width, size = len(priors.alpha), len(documents) - 1
    document_of = owners(sentences[documents])[opens_unit]
    word_counts = tally(words[from_phi], topics[from_phi], (len(priors.beta), width))
    sums, mantissas, exponents = aligned_zeros((3, width), np.float32)
    return State(
        # Unsigned indices spare numba its test for negative ones.
        words.astype(np.uint32),
        sentences,
        documents,
        topics.astype(np.uint16),
        word_counts,
        tally(np.zeros(from_phi.sum(), int), topics[from_phi], (1, width))[0],
        tally(document_of, topics[opens_unit], (size, width)),
        tally(document_of, topics[opens_unit] % 2, (size, 2)),
        int(np.count_nonzero(priors.alpha)),
        np.random.SeedSequence(seed).generate_state(1, np.uint64),
        np.zeros(2, np.float32),
        sums,
        mantissas,
        exponents,
        np.zeros(len(priors.beta), np.int32),
    )


def log_rising(counts: Array, prior: ArrayLike) -> float:
    """The sum of log Γ(count + prior) - log Γ(prior): each collapsed Dirichlet is two of these."""
    used = counts > 0
    base = np.broadcast_to(prior, counts.shape)[used].astype(float)
    return float((gammaln(counts[used] + base) - gammaln(base)).sum())


def log_joint(state: State, priors: Priors, from_pi: Array) -> float:
    """log P(words drawn from phi, topics), with pi, theta and phi integrated out.

    `from_pi` is documents x sentiments: how many sentiments were drawn.
    """
    word_counts = state.word_counts.reshape(len(priors.beta), -1, 2)
    return (
        log_rising(from_pi, priors.gamma)
        - log_rising(from_pi.sum(axis=1), priors.gamma.sum())
        + log_rising(state.document_counts, priors.alpha)
        - log_rising(state.sentiment_counts, priors.alpha_sum)
        + log_rising(word_counts, priors.beta[:, None])
        - log_rising(state.topic_sizes.reshape(-1, 2), priors.beta_sum)
    )
