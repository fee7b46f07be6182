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

from absa_cli.config.schema import TextSettings
from absa_cli.representations import embedding
from absa_cli.representations.embedding import Embedder, Focused
from absa_cli.representations.spans import Piece
from absa_cli.representations.vector_store import stored_vectors
from absa_cli.representations.vectors import Vectorizer
from absa_cli.support import hub
from absa_cli.support.cache import cache_folder
from absa_cli.support.components import NameOrPath, option
from absa_cli.support.hashing import digest, versions_of
from absa_cli.support.ragged import Array
from absa_cli.support.resources import Resource

DEFAULT_ENCODER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_NOWHERE = (0, 0)
_WORTH_A_MESSAGE = 500


@dataclass(frozen=True)
class Embedded:
    vectors: Array  # one for each distinct text and place of its term
    index: Array
    revision: str

    def __getitem__(self, rows: Array) -> Embedded:
        return Embedded(self.vectors, self.index[rows], self.revision)


class Transformer(Vectorizer):
    """A frozen encoder's vectors, cached by text and revision. Needs the `transformers` extra."""

    encoder: NameOrPath = option(
        DEFAULT_ENCODER, "A hub name or a folder, with safetensors weights. The default is English."
    )
    pooling: Literal["mean", "first", "term"] = option(
        "mean",
        "Which tokens of the span make its vector: all, the first, or the term's as read in "
        "that span (all, where there is no term).",
    )
    layer: int | None = option(
        None, "Whose output to take; the last by default. 0 is the input embeddings.", ge=0
    )
    max_length: int = option(256, "The most tokens. A longer text is cut around its term.", ge=8)
    precision: Literal["auto", "float32", "bfloat16"] = option(
        "auto", "Of the matrix products; `auto` is bfloat16 where the hardware has it."
    )
    device: Literal["auto", "cpu", "cuda", "mps"] = option("auto", "`auto` takes a GPU if any.")

    def _model(self) -> hub.HubModel:
        """Once fitted, it is held to the revision that made the training vectors."""
        parts = getattr(self, "parts_", None)
        return hub.HubModel(self.encoder, parts[0]["revision"] if parts else None)

    def resources(self, settings: TextSettings) -> list[Resource]:
        return self._model().resources()

    def encode(self, piece: Piece, settings: TextSettings) -> Embedded:
        embedder, texts = self._embedder(), list(piece.texts)
        numbers: dict[Focused, int] = {}
        focused = zip(texts, piece.focus or [_NOWHERE] * len(texts), strict=True)
        index = [numbers.setdefault(each, len(numbers)) for each in focused]
        distinct = list(numbers) or [("", _NOWHERE)]  # no rows still have a width

        def compute(absent: list[int]) -> Iterator[tuple[list[int], Array]]:
            if len(absent) >= _WORTH_A_MESSAGE and sys.stderr.isatty():
                print(f"Embedding {len(absent):,} texts with {self.encoder}.", file=sys.stderr)
            for positions, vectors in embedder.embed([distinct[n] for n in absent]):
                yield [absent[n] for n in positions], vectors

        vectors = stored_vectors(_store_of(embedder), list(map(_key, distinct)), compute)
        return Embedded(vectors, np.array(index, dtype=np.int64), str(embedder.model.pinned))

    def learn(self, encoded: Embedded) -> dict[str, Any]:
        return {"revision": encoded.revision}

    def apply(self, learned: dict[str, Any], encoded: Embedded) -> Array:
        return encoded.vectors[encoded.index]

    def _embedder(self) -> Embedder:
        model = hub.HubModel(self.encoder, self._model().revision())
        device = hub.best_device(self.device)
        native = self.precision == "auto" and hub.has_bfloat16(device)
        bfloat16 = native or self.precision == "bfloat16"
        return Embedder(model, device, bfloat16, self.max_length, self.pooling, self.layer)


def _key(focused: Focused) -> bytes:
    text, (start, end) = focused
    content = f"{start} {end} {text}".encode(errors="surrogatepass")
    return hashlib.blake2b(content, digest_size=16).digest()


def _store_of(embedder: Embedder) -> Path:
    # The revision says which weights these are, whatever their name or folder.
    recipe = {**dataclasses.asdict(embedder), "model": embedder.model.pinned}
    source = [Path(module.__file__ or "") for module in (embedding, hub)]
    key = digest(recipe, source, versions_of([*hub.LIBRARIES, "tokenizers"]))
    return cache_folder() / "embeddings" / f"{key}.sqlite"
