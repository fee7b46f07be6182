"""The global average pooling network."""

from __future__ import annotations

from typing import TYPE_CHECKING

from absa_cli.models.networks.base import Network

if TYPE_CHECKING:
    from absa_cli.models.networks.encoder import Encoder


class Gap(Network):
    """A Keras network: embedding, global average pooling and a dense layer."""

    def encoder(self, max_length: int) -> Encoder:
        from absa_cli.models.networks.averaging import Averaging

        return Averaging(max_length)
