"""What SAM counts beyond the other two models: word status, and pairs of words."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from absa_cli.models.topics.state import State, log_rising, tally
from absa_cli.support.arrays import Array
from absa_cli.support.ragged import offsets_of, owners

# A token's status: a HEAD starts a phrase, a TAIL continues one, an OPENING starts a sentence.
HEAD, TAIL, OPENING = 0, 1, 2
# What the phrases of a sentence share: nothing, their aspect, or their aspect and sentiment.
NOTHING, ASPECT, TOPIC = 0, 1, 2


class Phrases(NamedTuple):
    """SAM's counts. A word pair's are a short list of (topic, count) slots, since most are rare."""

    status: Array  # tokens, and a last OPENING
    status_counts: Array  # words x (HEAD, TAIL) x topics: the status of the token after the word
    pairs: Array  # tokens: the number of (the word before, this word), if it can be a tail
    first_slot: Array  # pairs
    slots_used: Array  # pairs
    slots: Array  # slots x (topic, count)
    head_sides: Array  # documents x sentiments: phrases. Kept up only if they share their ASPECT.
    tau: Array  # HEAD, TAIL
    delta: Array  # words x sentiments, with lambda applied
    delta_sum: Array  # sentiments
    pair_row: Array  # scratch over topics: one pair's counts, else zeros
    earlier_status: Array  # scratch: what the unit has drawn so far, words x (HEAD, TAIL)
    earlier_pairs: Array  # scratch: the same for pairs


def statuses(joined: Array, sentences: Array) -> Array:
    status = np.append(joined, False).astype(np.uint8)
    status[sentences] = OPENING
    return status


def pair_keys(words: Array, tails: Array) -> Array:
    """For each token in `tails`, one number that identifies its word and the word before it."""
    return words[tails - 1].astype(np.int64) << 32 | words[tails]


def make_phrases(
    state: State, status: Array, may_join: Array, tau: ArrayLike, delta: Array
) -> Phrases:
    """`may_join` marks the tokens that are tails or may become tails."""
    size, width = state.word_counts.shape
    tokens = np.flatnonzero(may_join)
    _, first, number, occurrences = np.unique(
        pair_keys(state.words, tokens), return_index=True, return_inverse=True, return_counts=True
    )
    # Most pairs occur once, so numbering them in text order lets a sweep read memory in order.
    order = np.argsort(first)
    pairs = np.zeros(len(state.words), np.uint32)
    pairs[tokens] = np.argsort(order)[number]
    first_slot = offsets_of(np.minimum(occurrences[order], state.topic_count))

    tails = np.flatnonzero(status == TAIL)
    entries = np.ones(len(tails), np.int32), (pairs[tails], state.topics[tails])
    counts = sparse.csr_matrix(entries, shape=(len(order), width))
    used = np.diff(counts.indptr)
    slots = np.zeros((first_slot[-1], 2), np.int32)
    places = np.repeat(first_slot[:-1] - counts.indptr[:-1], used) + np.arange(counts.nnz)
    slots[places] = np.column_stack([counts.indices, counts.data])

    before = np.flatnonzero(status[1:] != OPENING)
    rows = 2 * state.words[before] + status[before + 1]
    texts, heads = owners(state.sentences[state.documents]), status[:-1] != TAIL
    return Phrases(
        status,
        tally(rows, state.topics[before], (2 * size, width)).reshape(size, 2, width),
        pairs,
        first_slot.astype(np.uint32),
        used.astype(np.uint16),
        slots,
        tally(texts[heads], state.topics[heads] % 2, state.sentiment_counts.shape),
        np.array(tau, np.float32),
        np.ascontiguousarray(delta, np.float32),
        delta.sum(axis=0).astype(np.float32),
        np.zeros(width, np.float32),
        np.zeros((size, 2), np.int32),
        np.zeros(len(order), np.int32),
    )


def log_phrases(state: State, phrases: Phrases) -> float:
    """log P(statuses, words drawn from sigma), with psi and sigma integrated out."""
    counts, tails = phrases.status_counts, np.flatnonzero(phrases.status == TAIL)
    keys = phrases.pairs[tails].astype(np.int64) << 16 | state.topics[tails]
    _, first, pair_counts = np.unique(keys, return_index=True, return_counts=True)
    delta = phrases.delta[state.words[tails[first]], state.topics[tails[first]] % 2]
    return (
        log_rising(counts, phrases.tau[:, None])
        - log_rising(counts.sum(axis=1), phrases.tau.sum())
        + log_rising(pair_counts, delta)
        - log_rising(counts[:, TAIL].reshape(len(counts), -1, 2), phrases.delta_sum)
    )
