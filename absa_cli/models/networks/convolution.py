"""Convolution and global max pooling, with each distinct word multiplied once.

A *tap* is one position of one filter: a vector as long as a word's.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from absa_cli.models.networks.arithmetic import ONE, add_scaled, kernel
from absa_cli.models.networks.batches import Batch
from absa_cli.models.networks.encoder import Backward, Encoder
from absa_cli.models.networks.framework import keras, product
from absa_cli.support.arrays import Array
from absa_cli.support.ragged import owners


@dataclass(frozen=True)
class Convolution(Encoder):
    filters: int
    width: int

    # Most texts have so small an error within a few epochs, and then skip the backward pass.
    negligible_error = 1e-4

    @property
    def padded_length(self) -> int:
        return max(self.max_length, self.width)

    def layers(self, seeds: Iterator[int]) -> list[Any]:
        start = keras.initializers.GlorotUniform(next(seeds))
        return [
            keras.layers.Conv1D(
                self.filters, self.width, activation="relu", kernel_initializer=start
            ),
            keras.layers.GlobalMaxPooling1D(),
        ]

    def packed(self, weights: Sequence[Array]) -> list[Array]:
        """The taps (width x filters x embedding), and the bias."""
        return [weights[0].swapaxes(1, 2), weights[1]]

    unpacked = packed

    def encode(self, batch: Batch, vectors: Array, *weights: Array) -> tuple[Array, Backward]:
        taps, bias = weights
        # Each text is followed by a window of padding, which stands for all its later windows.
        tokens = np.zeros(len(batch.tokens) + self.width * len(batch), np.int64)
        tokens[np.arange(len(batch.tokens)) + self.width * owners(batch.offsets)] = batch.tokens
        firsts = batch.offsets[:-1] + self.width * np.arange(len(batch))
        lasts = firsts + np.minimum(batch.lengths, self.padded_length - self.width)
        products = product(vectors, taps.reshape(-1, vectors.shape[1]), transpose_b=True)
        products = products.reshape(len(vectors), self.width, self.filters)
        best = np.full((len(batch), self.filters), -np.inf, np.float32)
        winners = np.zeros(best.shape, np.int32)
        _find_winners(products, tokens, firsts, lasts, best, winners, np.empty_like(best[0]))
        # The bias and ReLU never change which window is highest, so they can come last.
        features = np.maximum(best + bias, 0)

        def backward(by_feature: Array) -> list[Array]:
            by_best = by_feature * (features > 0)
            by_vector, by_tap = np.zeros_like(vectors), np.zeros_like(taps)
            _pass_to_winners(by_best, winners, tokens, vectors, taps, by_vector, by_tap)
            return [by_vector, by_tap, by_best.sum(axis=0)]

        return features, backward


@kernel
def _find_winners(
    products: Array,
    tokens: Array,
    firsts: Array,
    lasts: Array,
    best: Array,
    winners: Array,
    response: Array,
) -> None:
    """For each text and filter, fill in the highest response and the start of its window."""
    for text in range(len(firsts)):
        highest, winner = best[text], winners[text]
        for start in range(firsts[text], lasts[text] + 1):
            response[:] = 0
            for place in range(products.shape[1]):
                add_scaled(response, ONE, products[tokens[start + place], place])
            for each in range(len(response)):
                wins = response[each] > highest[each]
                highest[each] = response[each] if wins else highest[each]
                winner[each] = np.int32(start) if wins else winner[each]


@kernel
def _pass_to_winners(
    by_best: Array,
    winners: Array,
    tokens: Array,
    vectors: Array,
    taps: Array,
    by_vector: Array,
    by_tap: Array,
) -> None:
    for each in range(taps.shape[1]):
        for text in range(len(by_best)):
            if by_best[text, each] == 0:
                continue
            for place in range(len(taps)):
                word = tokens[winners[text, each] + place]
                add_scaled(by_vector[word], by_best[text, each], taps[place, each])
                add_scaled(by_tap[place, each], by_best[text, each], vectors[word])
