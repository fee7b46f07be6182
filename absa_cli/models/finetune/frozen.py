"""An encoder whose lower layers don't learn, so that each passage goes through them only once."""

from __future__ import annotations

from typing import Any

import torch

from absa_cli.support.errors import AbsaError, listed

# In these, a layer reads only the states of the one below, so the stack can be cut anywhere.
PLAIN_STACKS = ("bert", "camembert", "distilbert", "electra", "mpnet", "roberta", "xlm-roberta")
MOST_BYTES = 1_000_000_000  # the states of further passages are computed each time


class FrozenLayers:
    """Freezes the embeddings and the lowest `count` layers. Call it in place of the encoder."""

    def __init__(self, encoder: Any, count: int) -> None:
        config = encoder.config
        if config.model_type not in PLAIN_STACKS:
            raise AbsaError(
                f"model.frozen_layers: the layers of a '{config.model_type}' can't be frozen",
                f"Leave it at 0, or use an encoder of one of these kinds: {listed(PLAIN_STACKS)}.",
            )
        if count >= config.num_hidden_layers:
            raise AbsaError(
                f"model.frozen_layers: the encoder has {config.num_hidden_layers} layers, "
                "and at least one must learn"
            )
        self._encoder, self._count = encoder, count
        self._stack = next(m for m in encoder.modules() if isinstance(m, torch.nn.ModuleList))
        encoder.requires_grad_(False)
        self._stack[count:].requires_grad_(True)
        self._states: dict[tuple[int, ...], Any] = {}
        self._bytes = 0

    def __call__(self, input_ids: Any, attention_mask: Any) -> Any:
        lengths = attention_mask.sum(dim=1).tolist()
        keys = [tuple(ids[:n]) for ids, n in zip(input_ids.tolist(), lengths, strict=True)]
        known = all(key in self._states for key in keys)
        lower = list(self._stack[: self._count])
        # Without dropout, a passage's states are the same in every epoch.
        for module in (self._encoder.embeddings, *lower):
            module.eval()

        def exchange_states(_: Any, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
            if not known:
                self._keep(keys, inputs[0])
                return inputs
            kept = [self._states[key] for key in keys]
            return torch.nn.utils.rnn.pad_sequence(kept, batch_first=True), *inputs[1:]

        with self._stack[self._count].register_forward_pre_hook(exchange_states):
            if known:
                del self._stack[: self._count]
            try:
                return self._encoder(input_ids=input_ids, attention_mask=attention_mask)
            finally:
                for layer in reversed(lower if known else []):
                    self._stack.insert(0, layer)

    def _keep(self, keys: list[tuple[int, ...]], states: Any) -> None:
        for key, own in zip(keys, states, strict=True):
            if self._bytes < MOST_BYTES and key not in self._states:
                self._states[key] = own[: len(key)].clone()
                self._bytes += self._states[key].nbytes
