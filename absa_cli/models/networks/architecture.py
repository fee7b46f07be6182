"""A network as plain Keras layers, which also give it its first weights."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from absa_cli.models.networks.encoder import Encoder
from absa_cli.models.networks.framework import keras
from absa_cli.support.arrays import Array


@dataclass(frozen=True)
class Architecture:
    vocabulary: int
    embedding: int
    encoder: Encoder
    hidden: int
    classes: int

    def keras_model(self, seed: int = 0) -> Any:
        """Plain Keras layers with Keras's usual first weights. It reads ids padded at the end."""
        seeds = iter((np.random.SeedSequence(seed).generate_state(16) >> 2).tolist())

        def dense(units: int, activation: str) -> Any:
            start = keras.initializers.GlorotUniform(next(seeds))
            return keras.layers.Dense(units, activation, kernel_initializer=start)

        return keras.Sequential(
            [
                keras.Input((self.encoder.padded_length,), dtype="int32"),
                keras.layers.Embedding(
                    self.vocabulary,
                    self.embedding,
                    keras.initializers.RandomUniform(seed=next(seeds)),
                    mask_zero=self.encoder.masked,
                ),
                *self.encoder.layers(seeds),
                dense(self.hidden, "relu"),
                dense(1, "sigmoid") if self.classes <= 2 else dense(self.classes, "softmax"),
            ]
        )

    def first_weights(self, seed: int = 0) -> list[Array]:
        """`keras_model`'s initial weights. A discarded model lingers, so it gets a tiny table."""
        model = replace(self, vocabulary=1).keras_model(seed)
        table = model.layers[0].embeddings_initializer((self.vocabulary, self.embedding))
        return [table.numpy(), *model.get_weights()[1:]]
