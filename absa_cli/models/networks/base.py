"""What the four networks share: their options, training with early stopping, and prediction."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from scipy import special

from absa_cli.models.base import Classifier, has_dev
from absa_cli.models.networks.batches import in_batches
from absa_cli.representations.sequence import Sequences
from absa_cli.support.arrays import Array
from absa_cli.support.components import option
from absa_cli.support.errors import AbsaError

if TYPE_CHECKING:
    from absa_cli.models.networks.architecture import Architecture
    from absa_cli.models.networks.encoder import Encoder
    from absa_cli.models.networks.engine import Engine

FRAMEWORK_BYTES = 1_100_000_000
# Per embedding dimension: the table at its usual size, its two moments, and passing copies.
DIMENSION_BYTES = 16_384 * 4 * 12


class Network(Classifier):
    """Embedding, a subclass's encoder, a hidden ReLU layer, then a sigmoid or a softmax.

    `layer_weights_` is what the Keras model's `get_weights` returns.
    """

    needs = ("sequence",)
    default_representation = "sequence"
    runs_in = "tensorflow"
    slow = True

    embedding: int = option(500, "Dimensions of each word's learned vector.", ge=1)
    hidden: int = option(24, "Units of the dense layer before the output.", ge=1)
    epochs: int = option(30, "The most passes over the training texts.", ge=1)
    patience: int = option(5, "Stop after this many epochs without a lower validation loss.", ge=1)
    validation: float = option(
        0.1,
        "The share of the training part that is held back to choose the epoch, where there is no "
        "dev set. With 0, every epoch runs and the last one is kept.",
        ge=0,
        le=0.5,
    )
    batch_size: int = option(32, "Texts in each step of Adam.", ge=1)
    learning_rate: float = option(0.001, "Adam's step size.", gt=0)

    @property
    def reads_dev(self) -> bool:
        return self.validation > 0

    def encoder(self, max_length: int) -> Encoder:
        """Imports TensorFlow."""
        raise NotImplementedError

    def memory_bytes(self, data_bytes: int) -> int:
        return FRAMEWORK_BYTES + DIMENSION_BYTES * self.embedding + 3 * data_bytes

    def unused_options(self, rows: pd.DataFrame) -> dict[str, str]:
        if not self.validation:
            return {"patience": "`validation` is 0"}
        return {"validation": "the dev set chooses the epoch"} if has_dev(rows) else {}

    def architecture(self, vocabulary: int, max_length: int, classes: int) -> Architecture:
        from absa_cli.models.networks.architecture import Architecture

        encoder = self.encoder(max_length)
        return Architecture(vocabulary, self.embedding, encoder, self.hidden, classes)

    def keras_model(self) -> Any:
        """The fitted network as plain Keras layers, for ids from `Sequences.padded`."""
        model = self.architecture(*self.sizes_).keras_model()
        model.set_weights(self.layer_weights_)
        return model

    def fit(self, X: Sequences, y: Any, dev: tuple[Sequences, Any] | None = None) -> Self:
        """`dev` has the texts and labels that choose the epoch; else some of `X` is held back."""
        from absa_cli.models.networks.engine import Engine

        self.classes_, codes = np.unique(np.asarray(y), return_inverse=True)
        self.sizes_ = X.vocabulary_size, X.max_length, len(self.classes_)
        architecture = self.architecture(*self.sizes_)
        engine = Engine(architecture.encoder, architecture.first_weights(self.random_state))
        with np.errstate(over="ignore", invalid="ignore"):  # reported below
            self._train(engine, X, codes, dev)
        if not all(np.isfinite(weight).all() for weight in self.layer_weights_):
            raise AbsaError("the network's training diverged", "Lower `model.learning_rate`.")
        return self

    def _train(
        self, engine: Engine, X: Sequences, codes: Array, dev: tuple[Sequences, Any] | None
    ) -> None:
        random = np.random.default_rng(self.random_state)
        training, held_back = hold_back(codes, 0 if dev else self.validation, random)
        checked, truth = X[held_back], codes[held_back]
        if dev:
            checked, truth = dev[0], np.searchsorted(self.classes_, dev[1])
        self.validation_losses_: list[float] = []
        self.best_epoch_, lowest = 0, math.inf
        for epoch in range(1, self.epochs + 1):
            engine.train_epoch(
                X, codes, shuffled_batches(training, self.batch_size, random), self.learning_rate
            )
            self.epochs_run_, self.texts_seen_ = epoch, epoch * len(training)
            if not len(truth):
                continue
            loss = _cross_entropy(engine.logits(checked), truth)
            self.validation_losses_.append(loss)
            if loss < lowest:
                self.best_epoch_, lowest, self.layer_weights_ = epoch, loss, engine.weights()
            elif epoch - self.best_epoch_ >= self.patience:
                break
        if not self.best_epoch_:
            self.best_epoch_, self.layer_weights_ = self.epochs_run_, engine.weights()

    def class_scores(self, X: Sequences) -> Array:
        from absa_cli.models.networks.engine import Engine

        if not len(X) or len(self.classes_) == 1:
            return np.ones((len(X), len(self.classes_)))
        engine = Engine(self.encoder(self.sizes_[1]), self.layer_weights_)
        return np.asarray(special.softmax(engine.logits(X), axis=1))

    def notes(self) -> dict[str, float | str]:
        notes: dict[str, float | str] = {
            "epochs": self.epochs_run_,
            "best_epoch": self.best_epoch_,
            "texts_seen": self.texts_seen_,
        }
        if self.validation and not self.validation_losses_:
            notes["warning"] = "too few texts to hold any back, so training never stopped early"
        return notes


def hold_back(codes: Array, share: float, random: np.random.Generator) -> tuple[Array, Array]:
    """Rows to train on, and `share` of each class, rounded down, to validate on."""
    held = np.zeros(len(codes), bool)
    for code in np.unique(codes):
        members = np.flatnonzero(codes == code)
        held[random.permutation(members)[: int(share * len(members))]] = True
    return np.flatnonzero(~held), np.flatnonzero(held)


def shuffled_batches(rows: Array, size: int, random: np.random.Generator) -> list[Array]:
    return in_batches(random.permutation(rows), size)


def _cross_entropy(logits: Array, codes: Array) -> float:
    return float(-special.log_softmax(logits, axis=1)[np.arange(len(codes)), codes].mean())
