"""Bidirectional GRU and LSTM layers, in which each distinct word meets the input weights once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from absa_cli.models.networks.batches import Batch
from absa_cli.models.networks.cells import TAPE_VECTORS, run_backward, run_forward
from absa_cli.models.networks.encoder import Backward, Encoder
from absa_cli.models.networks.framework import keras, product
from absa_cli.support.arrays import Array
from absa_cli.support.ragged import owners


@dataclass(frozen=True)
class Recurrence(Encoder):
    keras_layer: Literal["GRU", "LSTM"]
    units: int

    masked = True

    def layers(self, seeds: Iterator[int]) -> list[Any]:
        forward, backward = (
            getattr(keras.layers, self.keras_layer)(
                self.units,
                kernel_initializer=keras.initializers.GlorotUniform(next(seeds)),
                recurrent_initializer=keras.initializers.Orthogonal(seed=next(seeds)),
                go_backwards=backwards,
            )
            for backwards in (False, True)
        )
        return [keras.layers.Bidirectional(forward, backward_layer=backward)]

    def packed(self, weights: Sequence[Array]) -> list[Array]:
        """Both directions' input weights side by side; their recurrent weights; their biases."""
        return [np.hstack(weights[0::3]), np.stack(weights[1::3]), np.stack(weights[2::3])]

    def unpacked(self, weights: Sequence[Array]) -> list[Array]:
        directions = zip(np.hsplit(weights[0], 2), *weights[1:], strict=True)
        return [weight for three in directions for weight in three]

    def encode(self, batch: Batch, vectors: Array, *weights: Array) -> tuple[Array, Backward]:
        inputs, recurrent, biases = weights
        steps, offsets = len(batch.tokens), batch.offsets
        gates = self.units * (4 if self.keras_layer == "LSTM" else 3)
        recurrent = recurrent.reshape(2, self.units, gates)  # the kernels check no bounds
        # A GRU has a bias for the word's part and one for the state's. An LSTM has one for both.
        biases = biases.reshape(2, -1, gates)
        from_words = product(vectors, inputs).reshape(len(vectors), 2, gates)
        from_words = (from_words + biases[:, :-1].sum(axis=1)).reshape(-1, gates)
        mirrored = (offsets[:-1] + offsets[1:] - 1)[owners(offsets)] - np.arange(steps)
        places = 2 * batch.tokens, 2 * batch.tokens[mirrored] + 1
        states = np.zeros((2, len(batch), 2, self.units), np.float32)
        before = np.empty((2, steps, self.units), np.float32)
        tape = np.empty((2, steps, TAPE_VECTORS * self.units), np.float32)
        for way in range(2):
            own = recurrent[way], biases[way, -1], states[way], before[way], tape[way]
            run_forward(from_words, places[way], offsets, *own, np.empty(gates, np.float32))

        def backward(by_feature: Array) -> list[Array]:
            by_states, by_word = np.zeros_like(states), np.zeros_like(from_words)
            by_states[:, :, 0] = np.hsplit(by_feature, 2)
            by_recurrent, by_bias = np.empty_like(recurrent), np.empty_like(biases)
            by_term = np.empty((steps, gates), np.float32)
            for way in range(2):
                own = recurrent[way], by_states[way], before[way], tape[way]
                run_backward(by_word, places[way], offsets, *own, by_term)
                by_recurrent[way] = before[way].T @ by_term
                by_bias[way, :-1] = np.ones(len(vectors), np.float32) @ by_word[way::2]
                by_bias[way, -1] = np.ones(steps, np.float32) @ by_term
            by_word = by_word.reshape(len(vectors), -1)
            by_vector = product(by_word, inputs, transpose_b=True)
            return [by_vector, product(vectors, by_word, transpose_a=True), by_recurrent, by_bias]

        return np.hstack(list(states[:, :, 0])), backward
