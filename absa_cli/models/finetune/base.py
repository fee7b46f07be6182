"""What the fine-tuned classifier and extractor share: options, the choice of epoch, and files."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import joblib
import numpy as np
import pandas as pd

from absa_cli.config.schema import TextSettings
from absa_cli.encoders.hub import LIBRARIES, HubModel, best_device, has_bfloat16
from absa_cli.models.base import Model, has_dev
from absa_cli.models.finetune.passages import Passage, Targets
from absa_cli.representations.raw import Texts
from absa_cli.support.arrays import Array
from absa_cli.support.components import NameOrPath, option
from absa_cli.support.resources import Resource, extra

if TYPE_CHECKING:
    from absa_cli.models.finetune.network import SpanNetwork


class Examples:
    """Texts with their gold, as the network learns from them. This kind classifies spans.

    Attributes:
        targets: The spans.
        codes: The class of each.
    """

    def __init__(self, targets: Targets, codes: Array) -> None:
        self.targets, self.codes = targets, codes

    def loss(self, network: SpanNetwork, batch: list[Passage]) -> Any:
        return network.class_loss(batch, network(batch)[0], self.codes)

    def quality(self, network: SpanNetwork, passages: list[Passage]) -> tuple[float, Any]:
        """A score, of which higher is better, and what else the model learns from these rows."""
        logits = network.logits(passages)
        return float(np.mean(logits.argmax(axis=1) == self.codes)), (logits, self.codes)


class Finetuned(Model):
    """Subclasses supply `examples`, and call `train`."""

    needs = ("text",)
    default_representation = "text"
    runs_in = "torch"
    slow = True
    reads_dev = True

    encoder: NameOrPath = option(
        "FacebookAI/roberta-base",
        "A hub name or a folder. The default reads English; FacebookAI/xlm-roberta-base reads "
        "a hundred languages.",
    )
    epochs: int = option(4, "Passes over the training rows; the best one is kept.", ge=1)
    learning_rate: float = option(3e-5, "AdamW's peak rate for the encoder's top layer.", gt=0)
    layer_decay: float = option(
        1.0, "Each layer learns at this share of the rate of the one above it.", gt=0, le=1
    )
    frozen_layers: int = option(
        0,
        "The lowest layers that don't learn. Without `masking`, they read each text only once, "
        "so freezing half of them nearly halves the time.",
        ge=0,
    )
    masking: float = option(
        0.0, "The share of tokens hidden in training, so that the context counts.", ge=0, le=0.5
    )
    averaging: float = option(
        0.0, "Keep the mean weights of this share of the last epochs, not the best one.", ge=0, le=1
    )
    batch_size: int = option(16, "Texts per training step.", ge=1)
    max_length: int = option(256, "The most tokens that the encoder reads at once.", ge=8)
    validation: float = option(
        0.1,
        "Without a dev set, the share of training reviews that chooses the epoch and any "
        "threshold; 0 keeps the last epoch.",
        ge=0,
        le=0.5,
    )
    device: Literal["auto", "cpu", "cuda", "mps"] = option(
        "auto", "Where to train; `auto` takes a GPU if there is one."
    )
    precision: Literal["auto", "float32", "bfloat16"] = option(
        "auto",
        "Of training; `auto` is bfloat16 where the hardware has it. Predictions are float32.",
    )
    cores: int | None = option(None, "Processor cores for one fit; all by default.", ge=1)

    def threads(self) -> int:
        return self.cores or joblib.cpu_count()

    def memory_bytes(self, data_bytes: int) -> int:
        return 4_000_000_000

    def resources(self, settings: TextSettings) -> list[Resource]:
        if "head_" in self.learned():
            return extra("transformers", *LIBRARIES)
        return HubModel(self.encoder).resources()

    def unused_options(self, rows: pd.DataFrame) -> dict[str, str]:
        return {"validation": "the dev set does the choosing"} if has_dev(rows) else {}

    def examples(self, X: Texts, y: Any, rows: Array) -> Examples:
        """The given rows of `X`, whose gold is `y`."""
        raise NotImplementedError

    def pair_sizes(self) -> Sequence[int]:
        """The numbers of categories and of sentiments, if the network needs a pair head."""
        return ()

    def train(self, X: Texts, y: Any, dev: tuple[Texts, Any] | None, classes: int) -> Any:
        """Fit a network with that many classes. Returns what `Examples.quality` learned."""
        import torch

        from absa_cli.models.finetune.frozen import FrozenLayers
        from absa_cli.models.finetune.network import SpanNetwork
        from absa_cli.models.finetune.training import Trainer

        torch.set_num_threads(self.threads())
        torch.manual_seed(self.random_state)
        random = np.random.default_rng(self.random_state)
        chooses = self.epochs > 1 or self.pair_sizes()
        held_out = validation_rows(X.rows, self.validation if chooses and not dev else 0, random)
        train = self.examples(X, y, np.flatnonzero(~held_out))
        rows = np.arange(len(dev[0])) if dev else np.flatnonzero(held_out)
        check = self.examples(*(dev or (X, y)), rows)

        device, source = best_device(self.device), HubModel(self.encoder)
        bfloat16 = has_bfloat16(device) if self.precision == "auto" else self.precision != "float32"
        network = SpanNetwork(source, classes, self.max_length, device, self.pair_sizes())
        network.bfloat16, network.masking = bfloat16, self.masking
        if self.frozen_layers:
            network.frozen = FrozenLayers(network.encoder, self.frozen_layers)
        passages, checked = (network.reader.passages(part.targets) for part in (train, check))
        trainer = Trainer(network, self.learning_rate, self.layer_decay, self.batch_size)
        losses = trainer.epochs(passages, partial(train.loss, network), self.epochs, random)
        self.history_: list[tuple[int, float, float]] = []
        best, learned, averaged = -np.inf, None, self._averaged_epochs()
        for epoch, loss in enumerate(losses, 1):
            quality, found = check.quality(network, checked) if checked else (np.nan, None)
            self.history_.append((epoch, loss, quality))
            if epoch in averaged:
                trainer.average_weights()
            elif not averaged and (not checked or quality >= best):
                best, learned, self.epoch_ = quality, found, epoch
                trainer.keep_weights()
        trainer.restore_weights()
        # The rounding of bfloat16 would make a prediction depend on its batch.
        network.bfloat16, network.frozen = False, None
        if averaged:
            best, learned = check.quality(network, checked) if checked else (np.nan, None)
            self.epoch_ = self.epochs

        self._network: SpanNetwork = network
        self.head_ = network.head_weights()
        self.facts_: dict[str, float | str] = {
            "encoder_revision": source.revision(),
            "device": device,
            "precision": "bfloat16" if bfloat16 else "float32",
            "threads": self.threads(),
            "validation_rows": len(rows),
            **({"validation_score": round(best, 4)} if checked else {}),
            "texts_cut": sum(passage.cut for passage in [*passages, *checked]),
        }
        return learned

    def _averaged_epochs(self) -> range:
        return range(self.epochs - math.ceil(self.averaging * self.epochs) + 1, self.epochs + 1)

    def logits(self, targets: Targets) -> Array:
        return self._network.logits(self._network.reader.passages(targets))

    def notes(self) -> dict[str, float | str]:
        return {"epoch": self.epoch_, **self.facts_}

    def artifacts(self, X: Any) -> dict[str, pd.DataFrame]:
        table = pd.DataFrame(self.history_, columns=["epoch", "training_loss", "validation_score"])
        kept = table["epoch"].isin(self._averaged_epochs() or [self.epoch_])
        return {"epochs": table.assign(kept=kept.astype(int))}

    def write_files(self, folder: Path) -> None:
        if "head_" in self.learned():
            self._network.save_encoder(folder)

    def read_files(self, folder: Path) -> None:
        if "head_" not in self.learned():
            return
        source = HubModel(folder)
        source.fetch()  # says how to get torch, before importing it fails
        from absa_cli.models.finetune.network import SpanNetwork

        # A model that was trained on a GPU must also load where there is none.
        device = best_device("cpu" if self.device == "cpu" else "auto")
        self._network = SpanNetwork(
            source, len(self.head_["bias"]), self.max_length, device, self.pair_sizes()
        )
        self._network.set_head_weights(self.head_)


def validation_rows(rows: pd.DataFrame, share: float, random: np.random.Generator) -> Array:
    """Marks the rows of about `share` of the reviews. A run's `family` also links equal texts."""
    key = next(name for name in ("family", "review", "text") if name in rows)
    members, distinct = pd.factorize(rows[key])
    return np.isin(members, random.permutation(len(distinct))[: int(share * len(distinct))])
