"""Global average pooling as one product: each word's share of each text, times its vector."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from absa_cli.models.networks.batches import Batch
from absa_cli.models.networks.encoder import Backward, Encoder
from absa_cli.models.networks.framework import keras
from absa_cli.support.arrays import Array


class Averaging(Encoder):
    """As in Keras, the mean is over all `max_length` positions, including the padding."""

    def layers(self, seeds: Iterator[int]) -> list[Any]:
        return [keras.layers.GlobalAveragePooling1D()]

    def encode(self, batch: Batch, vectors: Array, *weights: Array) -> tuple[Array, Backward]:
        each = np.full(len(batch.tokens), 1 / self.max_length, np.float32)
        shares = sparse.csr_array((each, batch.tokens, batch.offsets), (len(batch), len(vectors)))
        padding = (1 - batch.lengths / self.max_length).astype(np.float32)

        def backward(by_mean: Array) -> list[Array]:
            by_vector = shares.T @ by_mean
            by_vector[0] += padding @ by_mean
            return [by_vector]

        return shares @ vectors + np.outer(padding, vectors[0]), backward
