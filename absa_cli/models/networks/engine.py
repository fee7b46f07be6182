"""Training and applying the weights of a Keras model, without its padding."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from scipy import special

from absa_cli.models.networks.adam import Adam, Timetable
from absa_cli.models.networks.batches import Batch, in_batches
from absa_cli.models.networks.encoder import Encoder
from absa_cli.representations.sequence import Sequences
from absa_cli.support.arrays import Array

PREDICTION_BATCH = 64
_HEAD_WEIGHTS = 4  # a kernel and a bias, for the hidden layer and for the output


class Engine:
    """Holds a copy of a network's weights, and Adam's moments once it trains.

    Args:
        encoder: The layers between the embedding and the hidden layer.
        weights: What the Keras model's `get_weights` returns.
    """

    def __init__(self, encoder: Encoder, weights: Sequence[Array]) -> None:
        self.encoder, self._steps = encoder, 0
        packed = [weights[0], *encoder.packed(weights[1:-_HEAD_WEIGHTS]), *weights[-_HEAD_WEIGHTS:]]
        self._table, *self._others = (np.array(each, np.float32, order="C") for each in packed)

    def weights(self) -> list[Array]:
        """A copy, in the Keras model's order."""
        own, head = self._others[:-_HEAD_WEIGHTS], self._others[-_HEAD_WEIGHTS:]
        return [each.copy() for each in (self._table, *self.encoder.unpacked(own), *head)]

    def train_epoch(
        self, texts: Sequences, codes: Array, batch_rows: Sequence[Array], learning_rate: float
    ) -> None:
        batches, rows = [Batch.of(texts[each]) for each in batch_rows], len(self._table)
        timetable = Timetable([b.words for b in batches], rows, self._steps, learning_rate)
        table, *others = self._adams
        if self._steps:  # each row coasts until its first use in this epoch
            nothing = np.zeros(self._table.shape, np.float32)
            table.update_rows(np.arange(rows), nothing, timetable.factors(0, timetable.first_use))
        for step, (batch, own) in enumerate(zip(batches, batch_rows, strict=True)):
            logits, backward = self._forward(batch)
            errors = special.softmax(logits, axis=1)
            errors[np.arange(len(own)), codes[own]] -= 1
            errors[errors.max(axis=1) < self.encoder.negligible_error] = 0
            by_vector, *by_other = backward(errors / len(own))
            table.update_rows(batch.words, by_vector, timetable.factors(step, timetable.gaps[step]))
            for adam, gradient in zip(others, by_other, strict=True):
                adam.update(gradient, timetable.rates[step])
        self._steps += len(batches)

    def logits(self, texts: Sequences) -> Array:
        """Texts x classes. Their softmax is the model's output."""
        batch_rows = in_batches(np.arange(len(texts)), PREDICTION_BATCH)
        parts = [self._forward(Batch.of(texts[rows]))[0] for rows in batch_rows]
        return np.concatenate(parts, dtype=np.float64)

    @cached_property
    def _adams(self) -> list[Adam]:
        return [Adam(weight) for weight in (self._table, *self._others)]

    def _forward(self, batch: Batch) -> tuple[Array, Callable[[Array], list[Array]]]:
        """The logits, and the way from their gradient to the word vectors' and other weights'."""
        *own, hidden_kernel, hidden_bias, kernel, bias = self._others
        features, through_encoder = self.encoder.encode(batch, self._table[batch.words], *own)
        hidden = np.maximum(features @ hidden_kernel + hidden_bias, 0)
        # A sigmoid is the softmax of zero and its logit.
        logits = np.zeros((len(batch), max(2, len(bias))), np.float32)
        logits[:, -len(bias) :] = hidden @ kernel + bias

        def backward(by_logit: Array) -> list[Array]:
            by_logit = by_logit[:, -len(bias) :]
            by_hidden = by_logit @ kernel.T * (hidden > 0)
            return [
                *through_encoder(by_hidden @ hidden_kernel.T),
                *(features.T @ by_hidden, by_hidden.sum(axis=0)),
                *(hidden.T @ by_logit, by_logit.sum(axis=0)),
            ]

        return logits, backward
