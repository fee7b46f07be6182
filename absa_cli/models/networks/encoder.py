"""What sets one network apart: the layers between the embedding and the hidden layer."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from absa_cli.models.networks.batches import Batch
from absa_cli.support.arrays import Array

# From the gradient of the features to those of the word vectors and of each packed weight.
Backward = Callable[[Array], list[Array]]


@dataclass(frozen=True)
class Encoder:
    """Gives plain Keras `layers`, and computes their output faster, with no padding."""

    max_length: int

    masked: ClassVar[bool] = False
    # A text gives no gradient once every wrong class has a lower probability than this.
    negligible_error: ClassVar[float] = 0.0

    @property
    def padded_length(self) -> int:
        """The length of the plain layers' input."""
        return self.max_length

    def layers(self, seeds: Iterator[int]) -> list[Any]:
        """The Keras layers. Each initialiser takes the next of `seeds`."""
        raise NotImplementedError

    def packed(self, weights: Sequence[Array]) -> list[Array]:
        """The weights of `layers`, arranged as `encode` reads them."""
        return list(weights)

    def unpacked(self, weights: Sequence[Array]) -> list[Array]:
        """The reverse of `packed`."""
        return list(weights)

    def encode(self, batch: Batch, vectors: Array, *weights: Array) -> tuple[Array, Backward]:
        """Texts x features, and the way back. `vectors` has a row for each of the batch's words."""
        raise NotImplementedError
