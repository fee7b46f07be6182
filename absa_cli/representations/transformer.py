"""Vectors from a frozen pretrained encoder."""

from __future__ import annotations

import dataclasses
import hashlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from absa_cli.config.schema import TextSettings
from absa_cli.encoders import frozen, hub, quantized, sentence_encoders
from absa_cli.encoders.frozen import Precision
from absa_cli.encoders.sentence_encoders import Recipe, own_recipe
from absa_cli.representations import embedding
from absa_cli.representations.base import NO_TERMS
from absa_cli.representations.embedding import Embedder, Focused
from absa_cli.representations.spans import Piece
from absa_cli.representations.vector_store import stored_vectors
from absa_cli.representations.vectors import Vectorizer
from absa_cli.support.arrays import Array
from absa_cli.support.cache import cache_folder
from absa_cli.support.components import NameOrPath, option
from absa_cli.support.errors import AbsaError
from absa_cli.support.hashing import digest, versions_of
from absa_cli.support.resources import Resource

DEFAULT_ENCODER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_NOWHERE = (0, 0)
_WORTH_A_MESSAGE = 500


@dataclass(frozen=True)
class Embedded:
    vectors: Array  # one for each distinct text and place of its term
    index: Array
    revision: str
    steps: str  # a hash of the recipe
    precision: Precision

    def __getitem__(self, rows: Array) -> Embedded:
        return dataclasses.replace(self, index=self.index[rows])


@dataclass(frozen=True)
class _OwnSteps:
    """A sentence encoder's further files, so that `absa fetch` gets them too."""

    model: hub.HubModel

    def missing(self) -> None:
        return None

    def fetch(self) -> Recipe:
        return own_recipe(self.model, None)


class Transformer(Vectorizer):
    """A frozen encoder's vectors, cached by text and revision. Needs the `transformers` extra."""

    encoder: NameOrPath = option(
        DEFAULT_ENCODER, "A hub name or a folder, with safetensors weights. The default is English."
    )
    pooling: Literal["own", "mean", "first", "term"] = option(
        "own",
        "What makes a span's vector: a sentence encoder's `own` pooling, dense layers and default "
        "prompt (the mean, for other encoders or with `layer`); or, with none of those, the `mean` "
        "of its tokens, the `first`, or the `term`'s as read in that span.",
    )
    prompt: str | None = option(
        None, "Text to put first, such as `query: `, or the name of one of the encoder's prompts."
    )
    layer: int | None = option(
        None, "Whose output to take; the last by default. 0 is the input embeddings.", ge=0
    )
    max_length: int = option(256, "The most tokens. A longer text is cut around its term.", ge=8)
    precision: Literal["auto", "int8", "bfloat16", "float32"] = option(
        "auto",
        "Of the matrix products. `auto` is int8 on a processor, for BERT, DistilBERT, RoBERTa, "
        "XLM-R, MiniLM and MPNet; otherwise bfloat16 where the hardware has it, or float32. A "
        "saved model keeps the precision that it was fitted with.",
    )
    device: Literal["auto", "cpu", "cuda", "mps"] = option("auto", "`auto` takes a GPU if any.")

    def _model(self) -> hub.HubModel:
        """The encoder. Once fitted, it is pinned to the revision that made the training vectors."""
        parts = self.learned().get("parts_")
        return hub.HubModel(self.encoder, parts[0]["revision"] if parts else None)

    def resources(self, settings: TextSettings) -> list[Resource]:
        if self.precision == "int8" and self.device in ("cuda", "mps"):
            raise AbsaError(
                "representation.precision: int8 runs only on the processor",
                "Leave `device` out, or choose another precision.",
            )
        own = [_OwnSteps(self._model())] if self._follows_encoder else []
        return [*self._model().resources(), *own]

    @property
    def _follows_encoder(self) -> bool:
        # The default encoder has no steps of its own, so the hub need not be asked for them.
        return self.pooling == "own" and self.layer is None and self.encoder != DEFAULT_ENCODER

    def text_keys(self, settings: TextSettings) -> set[str]:
        return set()

    def unused_options(self, rows: pd.DataFrame) -> dict[str, str]:
        termless = self.pooling == "term" and "term" not in rows
        return super().unused_options(rows) | ({"pooling": NO_TERMS} if termless else {})

    def encode(self, piece: Piece, settings: TextSettings) -> Embedded:
        embedder, texts = self._embedder(), list(piece.texts)
        numbers: dict[Focused, int] = {}
        focused = zip(texts, piece.focus or [_NOWHERE] * len(texts), strict=True)
        index = [numbers.setdefault(each, len(numbers)) for each in focused]
        # With no rows, one text gives the vectors' width.
        distinct = list(numbers) or [("", _NOWHERE)]

        def compute(absent: list[int]) -> Iterator[tuple[list[int], Array]]:
            if len(absent) >= _WORTH_A_MESSAGE and sys.stderr.isatty():
                print(f"Embedding {len(absent):,} texts with {self.encoder}.", file=sys.stderr)
            for positions, vectors in embedder.embed([distinct[n] for n in absent]):
                yield [absent[n] for n in positions], vectors

        vectors = stored_vectors(_store_of(embedder), list(map(_key, distinct)), compute)
        steps = digest(dataclasses.asdict(embedder.recipe))
        revision = str(embedder.model.pinned)
        return Embedded(vectors, np.array(index, np.int64), revision, steps, embedder.precision)

    def learn(self, encoded: Embedded) -> dict[str, Any]:
        return {
            "revision": encoded.revision,
            "steps": encoded.steps,
            "precision": encoded.precision,
        }

    def apply(self, learned: dict[str, Any], encoded: Embedded) -> Array:
        if learned.get("steps", encoded.steps) != encoded.steps:
            raise AbsaError(
                f"the pooling, dense layers or prompt of {self.encoder} changed since training",
                "Put the earlier files back, or run the config again.",
            )
        return encoded.vectors[encoded.index]

    def notes(self) -> dict[str, float | str]:
        return {"encoder_precision": self.parts_[0].get("precision", self.precision)}

    def _embedder(self) -> Embedder:
        model = hub.HubModel(self.encoder, self._model().revision())
        precision = self._precision(model)
        device = "cpu" if precision == "int8" else hub.best_device(self.device)
        recipe = Recipe(self.prompt or "")
        if self._follows_encoder:
            recipe = own_recipe(model, self.prompt)
        return Embedder(model, device, precision, self.max_length, self.pooling, self.layer, recipe)

    def _precision(self, model: hub.HubModel) -> Precision:
        """Once fitted, that of the training vectors."""
        parts = self.learned().get("parts_")
        wanted = parts[0].get("precision", self.precision) if parts else self.precision
        if wanted == "int8" and (reason := frozen.why_not_int8(model)):
            raise AbsaError(
                f"representation.precision: {self.encoder} can't run in int8, since {reason}",
                "Use `precision: auto`.",
            )
        if wanted != "auto":
            return wanted
        device = hub.best_device(self.device)
        # A fitted model without a precision is from a release in which `auto` was never int8.
        if device == "cpu" and not parts and not frozen.why_not_int8(model):
            return "int8"
        return "bfloat16" if hub.has_bfloat16(device) else "float32"


def _key(focused: Focused) -> bytes:
    text, (start, end) = focused
    content = f"{start} {end} {text}".encode(errors="surrogatepass")
    return hashlib.blake2b(content, digest_size=16).digest()


def _store_of(embedder: Embedder) -> Path:
    # The revision says which weights these are, whatever their name or folder.
    recipe = {**dataclasses.asdict(embedder), "model": embedder.model.pinned}
    files = [module.__file__ or "" for module in (embedding, frozen, hub, sentence_encoders)]
    source = [Path(file) for file in (*files, *quantized.SOURCE)]
    key = digest(recipe, source, versions_of([*hub.LIBRARIES, *quantized.LIBRARIES]))
    return cache_folder() / "embeddings" / f"{key}.sqlite"
