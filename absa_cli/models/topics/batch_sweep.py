"""The sweep over words (JST) or phrases (SAM), which moves a batch of units at a time.

A move is a long chain of steps that wait for each other. Taking each step for a whole batch lets
the processor overlap them. The units of a batch share no text and no word, so they depend on each
other only through the topics' sizes. Each is drawn with a floor of those sizes, and then, in turn,
accepted with the ratio of its true weight to the one that was used; else it is drawn again with the
true sizes. That is rejection sampling, so every move is still a draw from the exact conditional.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from absa_cli.models.topics import lanes
from absa_cli.models.topics.lanes import WIDTH, alternating, inlined, kernel, load, store
from absa_cli.models.topics.phrase_state import HEAD, TAIL, Phrases
from absa_cli.models.topics.phrase_sweeps import count_pair, move_block, prefetch_statuses
from absa_cli.models.topics.state import Priors, State
from absa_cli.models.topics.sweeps import (
    aspect_weights,
    count_unit,
    draw,
    fill_uniform,
    sentiment_factor,
    topic_in_lane,
)
from absa_cli.support.arrays import Array

UNITS = WIDTH  # in a batch
TEXTS_AT_ONCE = 32
LOOK_AHEAD = 32  # units: enough for their tokens to arrive from memory
SHORT = 3  # tokens: the weight of a longer phrase could leave the range of single precision
TEXT, FIRST, LAST, WORD, OLD, NEW = range(6)


class Batch(NamedTuple):
    order: Array  # all units x (TEXT, FIRST token), in the order of their moves
    units: Array  # the batch's units x (TEXT, FIRST, LAST, the first WORD, OLD and NEW topic)
    sums: Array  # units x topics: running sums of weights
    across: Array  # lanes x units: each lane's total weight, to draw all units' lanes at once
    sides: Array  # sentiments x units: their texts' counts
    lanes: Array  # units: the lane drawn
    uniforms: Array  # three random numbers for each unit
    ceilings: Array  # topics: at least 1 / (size + the sum of beta), throughout the batch
    exact: Array  # topics: that factor itself, for a second draw
    text_marks: Array  # texts: the last batch that had each
    word_marks: Array  # words: the same


def make_batch(state: State, texts: Array, firsts: Array, kinds: Array) -> Batch:
    """`texts` (sorted), `firsts` and `kinds` have a value for each unit.

    Any fixed order of moves is valid. Here texts of like length take turns, and units of one kind
    come together, which makes branches predictable.
    """
    group = np.argsort(np.argsort(np.bincount(texts), kind="stable"))[texts] // TEXTS_AT_ONCE
    by_kind = np.lexsort((texts, kinds))
    runs = (kinds.astype(np.int64) << 32 | texts)[by_kind]
    turn = np.empty(len(texts), np.int64)
    turn[by_kind] = np.arange(len(texts)) - np.searchsorted(runs, runs)
    rows = lanes.aligned_zeros((UNITS + 2, len(state.sums)), np.float32)
    return Batch(
        np.column_stack([texts, firsts]).astype(np.uint32)[np.lexsort((turn, kinds, group))],
        np.zeros((UNITS, 6), np.uint32),
        rows[:UNITS],
        lanes.aligned_zeros((WIDTH, UNITS), np.float32),
        lanes.aligned_zeros((2, UNITS), np.int32),
        np.zeros(UNITS, np.float32),
        np.zeros(3 * UNITS, np.float32),
        rows[UNITS],
        rows[UNITS + 1],
        np.zeros(len(state.document_counts), np.int32),
        np.zeros(len(state.word_counts), np.int32),
    )


@inlined
def _count(s: State, f: Phrases | None, unit: Array, topic: int, change: int) -> None:
    """Add `change` to all the unit's counts but its topic's size."""
    word = unit[WORD]
    count_unit(s, unit[TEXT], topic, change)
    s.word_counts[word, topic] += change
    if f is not None:
        for tail in range(unit[FIRST] + 1, unit[LAST]):
            f.status_counts[word, TAIL, topic] += change
            count_pair(f, f.pairs[tail], topic, change)
            word, s.topics[tail] = s.words[tail], topic
        f.status_counts[word, HEAD, topic] += change * (f.status[unit[LAST]] == HEAD)


@inlined
def _set_factors(s: State, p: Priors, factors: Array, slack: int) -> None:
    for start in range(0, len(factors), WIDTH):
        floors = lanes.larger(load(s.topic_sizes, start) - slack, lanes.spread(0.0))
        store(factors, start, 1.0 / (floors + alternating(p.beta_sum)))


@inlined
def _weigh_tail(s: State, f: Phrases, tail: int, is_first: bool) -> None:
    """Multiply `s.mantissas` by a tail's sigma and psi, and by a constant that keeps it near 1."""
    counts, pair = f.status_counts[s.words[tail - 1]], f.pairs[tail]
    first = np.int64(f.first_slot[pair])
    for slot in range(first, first + f.slots_used[pair]):
        place = f.slots[slot, 0] & WIDTH - 1
        start = f.slots[slot, 0] - place
        store(f.pair_row, start, load(f.pair_row, start) + lanes.one_at(place) * f.slots[slot, 1])
    delta, delta_sum = alternating(f.delta[s.words[tail]]), alternating(f.delta_sum)
    for start in range(0, len(s.sums), WIDTH):
        tails, apart = load(counts[TAIL], start), load(counts[HEAD], start) + f.tau[HEAD]
        joined = tails + f.tau[TAIL]
        factor = joined * (load(f.pair_row, start) + delta) * f.delta_sum[0]
        factor = factor / ((joined + apart) * (tails + delta_sum))
        store(s.mantissas, start, factor if is_first else factor * load(s.mantissas, start))
        store(f.pair_row, start, lanes.spread(0.0))


@inlined
def _weigh(s: State, p: Priors, f: Phrases | None, unit: Array, factors: Array, sums: Array) -> Any:
    document, word, first, last = unit[TEXT], unit[WORD], unit[FIRST], unit[LAST]
    if f is not None:
        for tail in range(first + 1, last):
            _weigh_tail(s, f, tail, tail == first + 1)
        counts, goes_on = f.status_counts[s.words[last - 1]], f.status[last] == HEAD
        if_apart, if_joined = f.tau[HEAD], f.tau[TAIL]
    totals, beta = lanes.spread(0.0), alternating(p.beta[word])
    for start in range(0, len(sums), WIDTH):
        phi = (load(s.word_counts[word], start) + beta) * load(factors, start)
        weights = phi * aspect_weights(s, p, document, start)
        if f is not None:
            if last > first + 1:
                weights = weights * load(s.mantissas, start)
            if goes_on:
                apart = load(counts[HEAD], start) + if_apart
                weights = weights * (apart / (apart + load(counts[TAIL], start) + if_joined))
        totals = totals + weights
        store(sums, start, totals)
    return totals


@inlined
def _draw_lanes(p: Priors, b: Batch) -> None:
    """The first half of `draw`, for all units at once."""
    negative = sentiment_factor(load(b.sides[0], 0), p, 0)
    positive = sentiment_factor(load(b.sides[1], 0), p, 1)
    whole = passed = drawn = lanes.spread(0.0)
    for lane in range(WIDTH):
        whole = whole + load(b.across[lane], 0) * (positive if lane & 1 else negative)
    threshold = whole * load(b.uniforms, 0)
    for lane in range(WIDTH):
        passed = passed + load(b.across[lane], 0) * (positive if lane & 1 else negative)
        drawn = drawn + lanes.at_most(passed, threshold)
    store(b.lanes, 0, drawn)


@inlined
def _move(s: State, p: Priors, f: Phrases | None, b: Batch, size: int) -> None:
    """Draw a topic for each of the first `size` units."""
    for n in range(size):
        _count(s, f, b.units[n], b.units[n, OLD], -1)
    _set_factors(s, p, b.ceilings, size)
    for n in range(size):
        lanes.store_column(b.across, n, _weigh(s, p, f, b.units[n], b.ceilings, b.sums[n]))
        for side in range(2):
            b.sides[side, n] = s.sentiment_counts[b.units[n, TEXT], side]
    fill_uniform(s, b.uniforms)
    _draw_lanes(p, b)
    for n in range(size):
        lane, uniform = np.int32(b.lanes[n]), b.uniforms[UNITS + n]
        b.units[n, NEW] = topic_in_lane(s, b.sums[n], lane, uniform, b.units[n, OLD])
    for n in range(size):
        unit, topic = b.units[n], b.units[n, NEW]
        s.topic_sizes[unit[OLD]] -= 1
        true_size = np.float32(s.topic_sizes[topic]) + p.beta_sum[topic & 1]
        if b.uniforms[2 * UNITS + n] * true_size * b.ceilings[topic] > 1:
            _set_factors(s, p, b.exact, 0)
            _weigh(s, p, f, unit, b.exact, s.sums)
            topic = draw(s, p, unit[TEXT], unit[OLD])
        s.topic_sizes[topic] += 1
        s.topics[unit[FIRST]] = topic
        _count(s, f, unit, topic, 1)


@inlined
def _prefetch(s: State, f: Phrases | None, b: Batch, place: int) -> None:
    """Ask for the tokens of a unit that is far ahead, and for the counts of the one at `place`."""
    coming, first = b.order[min(place + LOOK_AHEAD, len(b.order) - 1), FIRST], b.order[place, FIRST]
    lanes.prefetch(s.words, coming)
    lanes.prefetch(s.topics, coming)
    word = s.words[first]
    for start in range(0, len(s.sums), WIDTH):
        lanes.prefetch(s.word_counts[word], start)
    if f is not None:
        lanes.prefetch(f.status, coming)
        lanes.prefetch(f.pairs, coming)
        prefetch_statuses(s, f, word)


@inlined
def _claim(marks: Array, place: int, mark: int) -> bool:
    """Mark a text or word as used by this batch, and say whether it was free."""
    is_free, marks[place] = marks[place] != mark, mark
    return bool(is_free)


@kernel
def sweep_units(s: State, p: Priors, f: Phrases | None, b: Batch) -> None:
    """Each phrase draws a topic, or each token if `f` is None. Statuses stay as they are."""
    b.text_marks.fill(0)
    b.word_marks.fill(0)
    place, mark = 0, 0
    while place < len(b.order):
        size, mark = 0, mark + 1
        while size < UNITS and place < len(b.order):
            _prefetch(s, f, b, place)
            document, first = b.order[place, TEXT], b.order[place, FIRST]
            if f is not None:  # noqa: SIM102 (numba prunes only a test that stands alone)
                if f.status[first] == TAIL:
                    place += 1
                    continue
            last, word = first + 1, s.words[first]
            fits = _claim(b.text_marks, document, mark) & _claim(b.word_marks, word, mark)
            if f is not None:
                while f.status[last] == TAIL:
                    fits &= _claim(b.word_marks, s.words[last], mark) & (last - first < SHORT)
                    prefetch_statuses(s, f, s.words[last])
                    lanes.prefetch(f.slots, 2 * np.int64(f.first_slot[f.pairs[last]]))
                    last += 1
                if not (fits or size):  # it is long, or repeats a word
                    move_block(s, p, f, document, first, last)
                    place += 1
            if not fits:
                break
            unit = b.units[size]
            unit[TEXT], unit[FIRST], unit[LAST] = document, first, last
            unit[WORD], unit[OLD] = word, s.topics[first]
            size, place = size + 1, place + 1
        _move(s, p, f, b, size)
