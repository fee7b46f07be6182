"""The weights of an encoder of BERT's family, under BERT's names, read without torch."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np

from absa_cli.support.arrays import Array

WORDS = "embeddings.word_embeddings.weight"
_PLACES = "embeddings.position_embeddings.weight"
_SEGMENTS = "embeddings.token_type_embeddings.weight"
DISTANCES = "encoder.relative_attention_bias.weight"
_OLD_NAMES = {"LayerNorm.gamma": "LayerNorm.weight", "LayerNorm.beta": "LayerNorm.bias"}
# For each `model_type`: what a model with a head puts before its names, and BERT's for its own.
_ARCHITECTURES: dict[str, tuple[str, dict[str, str]]] = {
    "bert": ("bert.", {}),
    "roberta": ("roberta.", {}),
    "xlm-roberta": ("roberta.", {}),
    "camembert": ("roberta.", {}),
    "distilbert": (
        "distilbert.",
        {
            "transformer.": "encoder.",
            "q_lin": "self.query",
            "k_lin": "self.key",
            "v_lin": "self.value",
            "out_lin": "output.dense",
            "sa_layer_norm": "attention.output.LayerNorm",
            "ffn.lin1": "intermediate.dense",
            "ffn.lin2": "output.dense",
            "output_layer_norm": "output.LayerNorm",
        },
    ),
    "mpnet": (
        "mpnet.",
        {
            "attn.q": "self.query",
            "attn.k": "self.key",
            "attn.v": "self.value",
            "attn.o": "output.dense",
            "attention.LayerNorm": "attention.output.LayerNorm",
        },
    ),
}
_IN_EACH_LAYER = (
    *(f"attention.self.{part}" for part in ("query", "key", "value")),
    *(f"{at}output.{part}" for at in ("attention.", "") for part in ("dense", "LayerNorm")),
    "intermediate.dense",
)
_TYPES = {"F32": "<f4", "F16": "<f2"}


class NotCovered(ValueError):
    """The encoder isn't one that the int8 graph computes. The message says why."""


class Checkpoint:
    """Its file is mapped, so only the weights in use are read. safetensors would copy them all.

    Args:
        folder: Has the encoder's `config.json` and `model.safetensors`.

    Raises:
        NotCovered: For any other architecture, and for files that aren't whole.
    """

    def __init__(self, folder: Path) -> None:
        self._file = folder / "model.safetensors"
        if not self._file.is_file():
            raise NotCovered("its weights are in several files")
        try:
            self._read_config(json.loads((folder / "config.json").read_bytes()))
            self._read_header()
        except NotCovered:
            raise
        except (ValueError, LookupError, TypeError, AttributeError):
            raise NotCovered("its files can't be read") from None

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def mapped(self, name: str) -> Array:
        """The weight in the type that it was saved in."""
        entry = self._entries[name]
        start, shape = self._start + entry["data_offsets"][0], tuple(entry["shape"])
        return np.asarray(np.memmap(self._file, _TYPES[entry["dtype"]], "r", start, shape))

    def weight(self, name: str) -> Array:
        return self.mapped(name).astype(np.float32, copy=False)

    def places(self) -> Array:
        """What is added to the word vector at each position of a single text."""
        places = self.weight(_PLACES)[self._first_place :]
        return places + self.weight(_SEGMENTS)[0] if _SEGMENTS in self else places

    def _read_config(self, config: dict[str, Any]) -> None:
        self.kind = kind = config["model_type"]
        if kind not in _ARCHITECTURES:
            raise NotCovered(f"its architecture is {kind}")
        if (activation := config.get("hidden_act", config.get("activation", "gelu"))) != "gelu":
            raise NotCovered(f"its activation is {activation}")
        if config.get("position_embedding_type", "absolute") != "absolute":
            raise NotCovered("its positions are relative")
        if config.get("is_decoder"):
            raise NotCovered("it is a decoder")
        self.layers: int = config["n_layers" if kind == "distilbert" else "num_hidden_layers"]
        self.heads: int = config["n_heads" if kind == "distilbert" else "num_attention_heads"]
        self.epsilon = 1e-12 if kind == "distilbert" else config.get("layer_norm_eps", 1e-12)
        # RoBERTa and its heirs count positions from after the padding token's number.
        padding = 1 if kind == "mpnet" else config.get("pad_token_id", 1)
        self._first_place = 0 if kind in ("bert", "distilbert") else padding + 1

    def _read_header(self) -> None:
        size = self._file.stat().st_size
        with self._file.open("rb") as opened:
            self._start = 8 + min(int.from_bytes(opened.read(8), "little"), size)
            header = json.loads(opened.read(self._start - 8))
        prefix, renamed = _ARCHITECTURES[self.kind]
        self._entries: dict[str, Any] = {}
        for name, entry in header.items():
            for own, berts in (renamed | _OLD_NAMES).items():
                name = name.replace(own, berts)
            self._entries[name.removeprefix(prefix)] = entry
        for name in self._needed():
            entry = self._entries.get(name)
            if entry is None or self._start + entry["data_offsets"][1] > size:
                raise NotCovered(f"it lacks the weights {name}")
            if entry["dtype"] not in _TYPES:
                raise NotCovered(f"its weights are of the type {entry['dtype']}")

    def _needed(self) -> list[str]:
        parts = [f"encoder.layer.{n}.{part}" for n in range(self.layers) for part in _IN_EACH_LAYER]
        pairs = [
            f"{p}.{end}" for p in ("embeddings.LayerNorm", *parts) for end in ("weight", "bias")
        ]
        own = {"distilbert": [], "mpnet": [DISTANCES]}.get(self.kind, [_SEGMENTS])
        return [WORDS, _PLACES, *own, *pairs]
