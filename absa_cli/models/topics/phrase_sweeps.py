"""SAM's Gibbs moves. docs/sam.md gives the joint distribution that they sample."""

from __future__ import annotations

from typing import Any

import numpy as np

from absa_cli.models.topics import lanes
from absa_cli.models.topics.lanes import WIDTH, alternating, inlined, kernel, load, store
from absa_cli.models.topics.phrase_state import ASPECT, HEAD, NOTHING, OPENING, TAIL, TOPIC, Phrases
from absa_cli.models.topics.state import Priors, State
from absa_cli.models.topics.sweeps import (
    count_unit,
    count_word,
    draw_from_product,
    fill_uniform,
    multiply,
    multiply_by_word,
    start_product,
)

LOOK_AHEAD = 8  # tokens: enough for a word's counts to arrive from memory
ANY_SIDE = -1


@inlined
def _slot_of(f: Phrases, pair: int, topic: int) -> int:
    """The pair's slot for the topic; if it has none, its first free one."""
    slot = np.int64(f.first_slot[pair])
    end = slot + f.slots_used[pair]
    while slot < end and f.slots[slot, 0] != topic:
        slot += 1
    return int(slot)


@inlined
def pair_count(f: Phrases, pair: int, topic: int) -> int:
    slot = _slot_of(f, pair, topic)
    return f.slots[slot, 1] if slot < f.first_slot[pair] + f.slots_used[pair] else 0


@inlined
def count_pair(f: Phrases, pair: int, topic: int, change: int) -> None:
    slot, end = _slot_of(f, pair, topic), np.int64(f.first_slot[pair]) + f.slots_used[pair]
    if slot == end:
        f.slots[slot, 0], f.slots[slot, 1] = topic, change
        f.slots_used[pair] += 1
        return
    f.slots[slot, 1] += change
    if f.slots[slot, 1] == 0:
        f.slots[slot, 0], f.slots[slot, 1] = f.slots[end - 1, 0], f.slots[end - 1, 1]
        f.slots_used[pair] -= 1


@inlined
def count_token(s: State, f: Phrases, token: int, topic: int, change: int) -> None:
    """Add `change` to the counts of the token's word and of the next token's status."""
    word, following = s.words[token], f.status[token + 1]
    if f.status[token] == TAIL:
        count_pair(f, f.pairs[token], topic, change)
    else:
        count_word(s, word, topic, change)
    if following != OPENING:
        f.status_counts[word, following, topic] += change


@inlined
def _psi(f: Phrases, word: int, status: int, start: int) -> Any:
    """P(the next token's status | word, topic) for the sixteen topics from `start`."""
    counts, earlier = f.status_counts[word], f.earlier_status[word]
    own = load(counts[status], start) + f.tau[status] + earlier[status]
    other = load(counts[1 - status], start) + f.tau[1 - status] + earlier[1 - status]
    return own / (own + other)


@inlined
def _multiply_by_tail(s: State, f: Phrases, tail: int) -> None:
    """Multiply in the probability of a tail's status and word, given the word before it."""
    before, pair = s.words[tail - 1], f.pairs[tail]
    first = np.int64(f.first_slot[pair])
    for slot in range(first, first + f.slots_used[pair]):
        f.pair_row[f.slots[slot, 0]] = f.slots[slot, 1]
    own = alternating(f.delta[s.words[tail]]) + f.earlier_pairs[pair]
    every = alternating(f.delta_sum) + f.earlier_status[before, TAIL]
    for start in range(0, len(s.sums), WIDTH):
        tails = load(f.status_counts[before, TAIL], start)
        sigma = (load(f.pair_row, start) + own) / (tails + every)
        multiply(s, start, sigma * _psi(f, before, TAIL, start))
        store(f.pair_row, start, lanes.spread(0.0))
    f.earlier_pairs[pair] += 1


@inlined
def prefetch_statuses(s: State, f: Phrases, word: int) -> None:
    for start in range(0, 2 * len(s.sums), WIDTH):
        lanes.prefetch(f.status_counts[word], start)


@inlined
def prefetch_counts(s: State, f: Phrases, token: int) -> None:
    word = s.words[min(token + LOOK_AHEAD, len(s.words) - 1)]
    prefetch_statuses(s, f, word)
    for start in range(0, len(s.sums), WIDTH):
        lanes.prefetch(s.word_counts[word], start)


@inlined
def weigh_tokens(s: State, p: Priors, f: Phrases, first: int, last: int, side: int) -> None:
    """Set the product to the probability, in each topic, of these uncounted tokens.

    Only those whose sentiment is now `side` are read, unless that is ANY_SIDE.
    """
    start_product(s)
    heads = 0
    for token in range(first, last):
        if side != ANY_SIDE and s.topics[token] & 1 != side:
            continue
        word, following = s.words[token], f.status[token + 1]
        if f.status[token] != TAIL:
            multiply_by_word(s, p, word, heads)
            heads += 1
        if following == TAIL:
            _multiply_by_tail(s, f, token + 1)
        elif following == HEAD:
            for start in range(0, len(s.sums), WIDTH):
                multiply(s, start, _psi(f, word, HEAD, start))
        if following != OPENING:
            f.earlier_status[word, following] += 1
    for token in range(first, last):
        word = s.words[token]
        s.earlier[word] = f.earlier_status[word, HEAD] = f.earlier_status[word, TAIL] = 0
        if f.status[token] == TAIL:
            f.earlier_pairs[f.pairs[token]] = 0


@inlined
def move_block(s: State, p: Priors, f: Phrases, document: int, first: int, last: int) -> None:
    """Draw one topic for a phrase, or for a whole sentence."""
    topic = s.topics[first]
    count_unit(s, document, topic, -1)
    for token in range(first, last):
        prefetch_counts(s, f, token)
        count_token(s, f, token, topic, -1)
    weigh_tokens(s, p, f, first, last, ANY_SIDE)
    topic = draw_from_product(s, p, document, topic)
    count_unit(s, document, topic, 1)
    for token in range(first, last):
        count_token(s, f, token, topic, 1)
        s.topics[token] = topic


@kernel
def sweep_whole_sentences(s: State, p: Priors, f: Phrases) -> None:
    """Each sentence draws one topic for all its phrases. Statuses stay as they are."""
    for document in range(len(s.documents) - 1):
        for sentence in range(s.documents[document], s.documents[document + 1]):
            move_block(s, p, f, document, s.sentences[sentence], s.sentences[sentence + 1])


@inlined
def _count_status(
    s: State, f: Phrases, document: int, token: int, change: int, sharing: int
) -> None:
    topic, status = s.topics[token], f.status[token]
    f.status_counts[s.words[token - 1], status, topic] += change
    if status == TAIL:
        count_pair(f, f.pairs[token], topic, change)
    else:
        count_word(s, s.words[token], topic, change)
        if sharing == NOTHING:
            count_unit(s, document, topic, change)
        elif sharing == ASPECT:
            f.head_sides[document, topic & 1] += change


@kernel
def sweep_statuses(s: State, p: Priors, f: Phrases, sharing: int) -> None:
    """Join and split phrases. Topics stay fixed, so only neighbours with one topic can join."""
    for document in range(len(s.documents) - 1):
        first, end = s.sentences[s.documents[document]], s.sentences[s.documents[document + 1]]
        for token in range(first, end):
            topic = s.topics[token]
            if f.status[token] == OPENING or s.topics[token - 1] != topic:
                continue
            _count_status(s, f, document, token, -1, sharing)
            word, pair, side = s.words[token], f.pairs[token], topic & 1
            heads = np.float64(f.status_counts[s.words[token - 1], HEAD, topic])
            tails = np.float64(f.status_counts[s.words[token - 1], TAIL, topic])

            apart = (heads + f.tau[HEAD]) * (s.word_counts[word, topic] + p.beta[word, side])
            apart /= s.topic_sizes[topic] + p.beta_sum[side]
            units = f.head_sides[document] if sharing == ASPECT else s.sentiment_counts[document]
            if sharing != TOPIC:
                apart *= (units[side] + p.gamma[side]) / (
                    units[0] + units[1] + p.gamma[0] + p.gamma[1]
                )
            if sharing == NOTHING:
                apart *= (s.document_counts[document, topic] + p.alpha[topic]) / (
                    units[side] + p.alpha_sum[side]
                )

            joined = (tails + f.tau[TAIL]) * (pair_count(f, pair, topic) + f.delta[word, side])
            joined /= tails + f.delta_sum[side]

            fill_uniform(s, s.uniforms)
            f.status[token] = TAIL if s.uniforms[0] * (apart + joined) < joined else HEAD
            _count_status(s, f, document, token, 1, sharing)
