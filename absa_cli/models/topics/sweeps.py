"""ASUM's sweep, and the steps that the other sweeps share with it.

Each move takes a unit out of the counts, draws its topic from the exact conditional and puts it
back. numba's cache notices edits to a kernel's own file only: after changing a file whose
functions others use, delete this folder's `__pycache__`.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from absa_cli.models.topics import lanes
from absa_cli.models.topics.lanes import WIDTH, alternating, inlined, kernel, load, store
from absa_cli.models.topics.state import Priors, State
from absa_cli.support.arrays import Array


@inlined
def fill_uniform(s: State, values: Array) -> None:
    """Numbers in [0, 1), from SplitMix64. `values` has an even length."""
    state, half, step = s.random[0], len(values) // 2, np.float32(2.0**-24)
    for n in range(half):
        state += np.uint64(0x9E3779B97F4A7C15)
        bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        bits ^= bits >> np.uint64(31)
        values[n] = np.float32(np.int32(bits >> np.uint64(40))) * step
        values[half + n] = np.float32(np.int32(bits & np.uint64(0xFFFFFF))) * step
    s.random[0] = state


@inlined
def count_unit(s: State, document: int, topic: int, change: int) -> None:
    s.document_counts[document, topic] += change
    s.sentiment_counts[document, topic & 1] += change


@inlined
def count_word(s: State, word: int, topic: int, change: int) -> None:
    s.word_counts[word, topic] += change
    s.topic_sizes[topic] += change


@inlined
def sentiment_factor(units: Any, p: Priors, side: int) -> Any:
    """Pi's numerator over theta's denominator, given the text's `units` on that side."""
    return (units + p.gamma[side]) / (units + p.alpha_sum[side])


@inlined
def topic_in_lane(s: State, sums: Array, lane: int, uniform: float, old: int) -> int:
    """Draw one of the lane's topics. If rounding has left no lane or no topic, `old` is kept."""
    place, last = np.uint64(lane & WIDTH - 1), np.uint64(len(sums) - WIDTH)
    topic, threshold = place, sums[last + place] * uniform
    for start in range(np.uint64(0), last, np.uint64(WIDTH)):
        topic += np.uint64(WIDTH * (sums[start + place] <= threshold))
    return np.uint16(topic) if lane < WIDTH and topic < s.topic_count else np.uint16(old)  # type: ignore[return-value]


@inlined
def draw(s: State, p: Priors, document: int, old: int) -> int:
    """Draw a lane, and then a topic in it. `s.sums` has each lane's running sums of weights."""
    fill_uniform(s, s.uniforms)
    totals, units = s.sums[len(s.sums) - WIDTH :], s.sentiment_counts[document]
    factors = sentiment_factor(units[0], p, 0), sentiment_factor(units[1], p, 1)
    whole, passed, lane = 0.0, 0.0, 0
    for n in range(WIDTH):
        whole += totals[n] * factors[n & 1]
    for n in range(WIDTH):
        passed += totals[n] * factors[n & 1]
        lane += passed <= whole * s.uniforms[0]
    return topic_in_lane(s, s.sums, lane, s.uniforms[1], old)


@inlined
def aspect_weights(s: State, p: Priors, document: int, start: int) -> Any:
    """The numerator of theta, the text's aspect distribution. `draw` applies the rest."""
    return load(s.document_counts[document], start) + load(p.alpha, start)


@inlined
def start_product(s: State) -> None:
    for start in range(0, len(s.sums), WIDTH):
        store(s.mantissas, start, lanes.spread(1.0))
        store(s.exponents, start, lanes.spread(0.0))


@inlined
def multiply(s: State, start: int, factor: Any) -> None:
    """Multiply the product by `factor`. Its exponent is kept apart, so it never underflows."""
    product = load(s.mantissas, start) * factor
    store(s.mantissas, start, lanes.mantissa(product))
    store(s.exponents, start, load(s.exponents, start) + lanes.exponent(product))


@inlined
def multiply_by_word(s: State, p: Priors, word: int, drawn: int) -> None:
    """Multiply in P(word | topic), counting the `drawn` earlier words of the same unit."""
    own = alternating(p.beta[word]) + s.earlier[word]
    every = alternating(p.beta_sum) + drawn
    for start in range(0, len(s.sums), WIDTH):
        counts, sizes = load(s.word_counts[word], start), load(s.topic_sizes, start)
        multiply(s, start, (counts + own) / (sizes + every))
    s.earlier[word] += 1


@inlined
def draw_from_product(s: State, p: Priors, document: int, old: int) -> int:
    top = lanes.spread(0.0)
    for start in range(0, len(s.sums), WIDTH):
        # Padding topics are empty and may have the largest product, so leave them out of `top`.
        padding = lanes.at_most(load(p.alpha, start), lanes.spread(0.0))
        exponents = load(s.exponents, start) * (1.0 - padding)
        store(s.exponents, start, exponents)
        top = lanes.larger(top, exponents)
    scale, totals = lanes.largest(top), lanes.spread(0.0)
    for start in range(0, len(s.sums), WIDTH):
        product = load(s.mantissas, start) * lanes.power_of_two(load(s.exponents, start) - scale)
        totals = totals + product * aspect_weights(s, p, document, start)
        store(s.sums, start, totals)
    return draw(s, p, document, old)


@kernel
def sweep_sentences(s: State, p: Priors) -> None:
    """ASUM: each sentence draws a topic for all its words. No sentence is empty."""
    for document in range(len(s.documents) - 1):
        for sentence in range(s.documents[document], s.documents[document + 1]):
            first, last = s.sentences[sentence], s.sentences[sentence + 1]
            topic = s.topics[first]
            count_unit(s, document, topic, -1)
            for token in range(first, last):
                count_word(s, s.words[token], topic, -1)
            start_product(s)
            for token in range(first, last):
                multiply_by_word(s, p, s.words[token], token - first)
            topic = draw_from_product(s, p, document, topic)
            count_unit(s, document, topic, 1)
            for token in range(first, last):
                count_word(s, s.words[token], topic, 1)
                s.topics[token], s.earlier[s.words[token]] = topic, 0
