"""The convolutional network."""

from __future__ import annotations

from typing import TYPE_CHECKING

from absa_cli.models.networks.base import Network
from absa_cli.support.components import option

if TYPE_CHECKING:
    from absa_cli.models.networks.encoder import Encoder


class Cnn(Network):
    """A Keras network: embedding, 1D convolution, global max pooling and a dense layer."""

    filters: int = option(128, "Convolution filters.", ge=1)
    width: int = option(5, "Tokens that each filter spans.", ge=1)

    def encoder(self, max_length: int) -> Encoder:
        from absa_cli.models.networks.convolution import Convolution

        return Convolution(max_length, self.filters, self.width)
