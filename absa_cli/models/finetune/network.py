"""The one network: an encoder, a linear layer that classifies spans, and perhaps a pair head."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from absa_cli.encoders.hub import HubModel, most_tokens, quiet
from absa_cli.models.finetune.frozen import FrozenLayers
from absa_cli.models.finetune.pairs import PairHead
from absa_cli.models.finetune.passages import Passage, Reader
from absa_cli.support.arrays import Array
from absa_cli.support.errors import AbsaError

HEAD_DROPOUT = 0.1
TOKENS_PER_PREDICTION = 2048
_PAIRS = "pairs."  # before the names of the pair head's weights


class SpanNetwork(torch.nn.Module):
    """The linear layer reads the mean of a span's token states.

    Args:
        source: The encoder.
        classes: The outputs of the linear layer.
        max_length: The most tokens of a passage.
        device: Where it runs.
        pairs: The numbers of categories and of sentiments, if it has a pair head.
    """

    def __init__(
        self,
        source: HubModel,
        classes: int,
        max_length: int,
        device: str,
        pairs: Sequence[int] = (),
    ) -> None:
        super().__init__()
        self.tokenizer, self.encoder = source.tokenizer(), source.network()
        config = self.encoder.config
        if config.is_encoder_decoder:
            raise AbsaError(
                f"{source.name} is an encoder with a decoder", "Give a model of BERT's kind."
            )
        self.reader = Reader(self.tokenizer, most_tokens(self.tokenizer, config, max_length))
        self.dropout = torch.nn.Dropout(HEAD_DROPOUT)
        self.head = torch.nn.Linear(config.hidden_size, classes)
        self.pairs: Any = PairHead(config.hidden_size, *pairs) if pairs else None
        self.device, self.bfloat16, self.masking = device, False, 0.0
        self.frozen: FrozenLayers | None = None  # only while it trains
        self.to(device)

    def forward(self, batch: Sequence[Passage]) -> tuple[list[Any], Any]:
        """For each passage, the logits of its targets; and what the pair head reads of it."""
        lengths = np.array([len(passage.ids) for passage in batch])
        positions = np.arange(lengths.max())
        filled = positions < lengths[:, None]
        ids = np.full(filled.shape, self.tokenizer.pad_token_id or 0)
        ids[filled] = np.concatenate([passage.ids for passage in batch])
        if self.training and self.masking and self.tokenizer.mask_token_id is not None:
            hidden = torch.rand(ids.shape).numpy() < self.masking
            ids[hidden & ~np.isin(ids, self.tokenizer.all_special_ids)] = (
                self.tokenizer.mask_token_id
            )
        with torch.autocast(self.device, torch.bfloat16, enabled=self.bfloat16):
            states = (self.frozen or self.encoder)(
                input_ids=self.tensor(ids), attention_mask=self.tensor(filled.astype(np.int64))
            ).last_hidden_state
            states = self.dropout(states.float())
            roles = self.pairs.roles(states).float() if self.pairs else None
        # The head is linear, so averaging its logits is the same as averaging the states.
        means = []
        for passage, own in zip(batch, self.head(states), strict=True):
            inside = (positions >= passage.ranges[:, :1]) & (positions < passage.ranges[:, 1:])
            shares = inside / inside.sum(axis=1, keepdims=True)
            means.append(self.tensor(shares.astype(np.float32)) @ own)
        return means, None if roles is None else roles.unbind()

    def tensor(self, values: Array) -> Any:
        return torch.as_tensor(values, device=self.device)

    def read(self, passages: Sequence[Passage]) -> Iterator[tuple[Passage, Array, Any]]:
        """Each passage with `forward`'s results for it, for predicting. Call under `no_grad`."""
        self.eval()
        waiting = sorted(passages, key=lambda passage: len(passage.ids))
        while waiting:
            size = max(TOKENS_PER_PREDICTION // len(waiting[-1].ids), 1)
            batch, waiting = waiting[-size:], waiting[:-size]
            logits, roles = self(batch)
            for number, passage in enumerate(batch):
                yield passage, logits[number].cpu().numpy(), roles and roles[number]

    def logits(self, passages: Sequence[Passage]) -> Array:
        """Targets x classes."""
        result = np.empty((sum(len(each.targets) for each in passages), self.head.out_features))
        with torch.no_grad():
            for passage, logits, _ in self.read(passages):
                result[passage.targets] = logits
        return result

    def class_loss(self, batch: Sequence[Passage], logits: list[Any], codes: Array) -> Any:
        """The summed cross-entropy. Several columns of `codes` share the logits evenly."""
        gold = self.tensor(codes[np.concatenate([passage.targets for passage in batch])]).flatten()
        flat = torch.cat(logits).view(len(gold), -1)
        return torch.nn.functional.cross_entropy(flat, gold, reduction="sum")

    def head_weights(self) -> dict[str, Array]:
        weights = {
            **self.head.state_dict(),
            **(self.pairs.state_dict(prefix=_PAIRS) if self.pairs else {}),
        }
        return {name: value.cpu().numpy() for name, value in weights.items()}

    def set_head_weights(self, weights: dict[str, Array]) -> None:
        tensors = {name.removeprefix(_PAIRS): self.tensor(value) for name, value in weights.items()}
        for head in filter(None, [self.head, self.pairs]):
            head.load_state_dict({name: tensors[name] for name in head.state_dict()})

    def save_encoder(self, folder: Path) -> None:
        with quiet():
            self.encoder.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)
