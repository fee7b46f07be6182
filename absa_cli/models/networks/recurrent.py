"""The two recurrent networks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from absa_cli.models.networks.base import Network
from absa_cli.support.components import option

if TYPE_CHECKING:
    from absa_cli.models.networks.encoder import Encoder


class RecurrentNetwork(Network):
    units: int = option(32, "Recurrent units in each direction.", ge=1)


class Gru(RecurrentNetwork):
    """A Keras network: embedding, a bidirectional GRU and a dense layer."""

    def encoder(self, max_length: int) -> Encoder:
        from absa_cli.models.networks.recurrence import Recurrence

        return Recurrence(max_length, "GRU", self.units)


class Lstm(RecurrentNetwork):
    """A Keras network: embedding, a bidirectional LSTM and a dense layer."""

    def encoder(self, max_length: int) -> Encoder:
        from absa_cli.models.networks.recurrence import Recurrence

        return Recurrence(max_length, "LSTM", self.units)
