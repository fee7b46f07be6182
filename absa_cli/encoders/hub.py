"""Pretrained encoders from a model hub or a folder: safetensors only, and none of their code."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from absa_cli.support.errors import AbsaError, MissingResource, listed
from absa_cli.support.hashing import digest
from absa_cli.support.resources import Resource, extra

LIBRARIES = ("torch", "transformers")
_VOCABULARIES = ("tokenizer.json", "vocab.txt", "vocab.json", "*.model")
_SETTINGS = ("config.json", "*token*.json", "merges.txt", "model.safetensors.index.json")
_WEIGHTS = ("model.safetensors", "model-*.safetensors")
_ADVICE = "Give a hub name such as FacebookAI/roberta-base, or a folder from `save_pretrained`."


@dataclass(frozen=True)
class HubModel:
    """A `Path` is a folder, and text is a hub name. `pinned` is an earlier `revision()`."""

    name: str | Path
    pinned: str | None = None

    def resources(self) -> list[Resource]:
        return [*extra("transformers", *LIBRARIES), self]

    def missing(self) -> str | None:
        if isinstance(self.name, Path):
            lack = _lack(self.name)
            return lack and f"the encoder {self.name} has no {lack}"
        return None if self._downloaded() else f"the encoder {self.name} comes from the model hub"

    def fetch(self) -> Path:
        """`files()`, once the libraries that load them are known to be installed."""
        for library in extra("transformers", *LIBRARIES):
            library.fetch()
        return self.files()

    def files(self) -> Path:
        """The folder of its files. A model that is on this machine needs no network."""
        folder = self.name if isinstance(self.name, Path) else self._downloaded()
        folder = folder or self._download()
        if lack := _lack(folder):
            raise MissingResource(f"the encoder {self.name} has no {lack}", _ADVICE)
        return folder

    def revision(self) -> str:
        """The hub's commit, or a hash of the folder's files."""
        folder = self.fetch()
        if not isinstance(self.name, Path):
            return folder.name
        files = _files(folder, *_SETTINGS, *_VOCABULARIES, *_WEIGHTS)
        found = _hash_once(tuple((f, f.stat().st_size, f.stat().st_mtime_ns) for f in files))
        if self.pinned not in (None, found):
            raise AbsaError(
                f"the encoder {self.name} has changed since the model was trained",
                "Put the earlier files back, or run the config again.",
            )
        return found

    def tokenizer(self, **options: Any) -> Any:
        tokenizer = self._load("AutoTokenizer", **options)
        if not tokenizer.is_fast:
            raise AbsaError(f"the tokenizer of {self.name} gives no character offsets", _ADVICE)
        return tokenizer

    def config(self) -> Any:
        return self._load("AutoConfig")

    def network(self, auto_class: str = "AutoModel", **options: Any) -> Any:
        """In float32 unless `dtype` is given. `options` go to `from_pretrained`."""
        options = {"dtype": "float32", **options, "output_loading_info": True}
        network, report = self._load(auto_class, use_safetensors=True, **options)
        # transformers fills absent weights with random numbers. The pooler is never used.
        if absent := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise AbsaError(f"the encoder {self.name} lacks the weights {listed(absent, most=3)}")
        return network

    def optional_file(self, name: str) -> Path | None:
        """One more of the model's files, or None if it has no such file."""
        folder = self.fetch()
        if ".." in Path(name).parts or Path(name).is_absolute():
            raise AbsaError(f"the encoder {self.name} names a file outside itself: {name}")
        if isinstance(self.name, Path) or (folder / name).is_file():
            return folder / name if (folder / name).is_file() else None
        from huggingface_hub import _CACHED_NO_EXIST, hf_hub_download, try_to_load_from_cache
        from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

        if try_to_load_from_cache(self.name, name, revision=folder.name) is _CACHED_NO_EXIST:
            return None
        try:
            return Path(str(hf_hub_download(self.name, name, revision=folder.name)))
        except LocalEntryNotFoundError:
            raise MissingResource(
                f"the model hub can't be asked whether {self.name} has {name}",
                "Connect once, or set `representation.pooling: mean` if it has no pooling itself.",
            ) from None
        except EntryNotFoundError:
            return None

    def _load(self, auto_class: str, **options: Any) -> Any:
        folder = self.fetch()
        import transformers
        from safetensors import SafetensorError

        try:
            with quiet():
                return getattr(transformers, auto_class).from_pretrained(
                    folder, local_files_only=True, trust_remote_code=False, **options
                )
        except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
            reason = str(error).partition("\n")[0][:200]
            raise AbsaError(f"cannot load the encoder {self.name}: {reason}", _ADVICE) from None

    def _downloaded(self) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        try:
            config = try_to_load_from_cache(str(self.name), "config.json", revision=self.pinned)
        except ValueError:
            return None
        folder = Path(config).parent if isinstance(config, str) else None
        return None if folder is None or _lack(folder) else folder

    def _download(self) -> Path:
        from huggingface_hub import snapshot_download

        name, revision = str(self.name), self.pinned
        try:
            # The weights come last, so that an interrupted download never looks complete.
            for patterns in ([*_SETTINGS, *_VOCABULARIES], list(_WEIGHTS)):
                folder = Path(
                    str(snapshot_download(name, revision=revision, allow_patterns=patterns))
                )
        except Exception as error:  # the client passes on the errors of its HTTP library
            raise MissingResource(
                f"'{name}' is no folder, and the model hub doesn't give it "
                f"({type(error).__name__})",
                f"Check the name and the connection. {_ADVICE}",
            ) from None
        return folder


def _files(folder: Path, *patterns: str) -> list[Path]:
    return sorted({file for pattern in patterns for file in folder.glob(pattern) if file.is_file()})


def _lack(folder: Path) -> str | None:
    if not (folder / "config.json").is_file():
        return "config.json"
    # Without one, transformers would quietly build a tokenizer that knows no word.
    if not _files(folder, *_VOCABULARIES):
        return "tokenizer"
    try:
        index = (folder / "model.safetensors.index.json").read_text(encoding="utf-8")
        shards = set(json.loads(index)["weight_map"].values())
    except (OSError, ValueError, KeyError):
        shards = {"model.safetensors"}
    return None if all((folder / shard).is_file() for shard in shards) else "safetensors weights"


@cache
def _hash_once(stamped: tuple[tuple[Path, int, int], ...]) -> str:
    return digest([(file.name, file) for file, _, _ in stamped])


@contextmanager
def quiet() -> Iterator[None]:
    """No progress bars or load reports from transformers."""
    from transformers.utils import logging as reporting

    level, bars = reporting.get_verbosity(), reporting.is_progress_bar_enabled()
    reporting.set_verbosity(logging.ERROR)
    reporting.disable_progress_bar()
    try:
        yield
    finally:
        reporting.set_verbosity(level)
        if bars:
            reporting.enable_progress_bar()


def best_device(wanted: str = "auto") -> str:
    """`cuda`, `mps` or `cpu`. A device that is asked for by name must be there."""
    if wanted == "cpu":
        return wanted
    import torch

    gpus = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    present = [*(name for name, found in gpus.items() if found), "cpu"]
    if wanted not in ("auto", *present):
        raise AbsaError(f"device: torch finds no '{wanted}' here", "Use `device: auto`.")
    return present[0] if wanted == "auto" else wanted


def has_bfloat16(device: str) -> bool:
    """Whether the hardware multiplies bfloat16 itself. Emulated, it is slower than float32."""
    import torch

    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    checks = ("_is_avx512_bf16_supported", "_is_amx_tile_supported")
    return device == "cpu" and any(getattr(torch.cpu, check, bool)() for check in checks)


def most_tokens(tokenizer: Any, config: Any, wanted: int) -> int:
    """`wanted`, or less if the model has fewer positions."""
    limit = int(tokenizer.model_max_length)
    if limit > 10**9:  # the tokenizer doesn't say, and RoBERTa reserves two positions
        limit = (getattr(config, "max_position_embeddings", None) or wanted + 2) - 2
    return min(wanted, limit)


def kept_around(encoding: Any, focus: tuple[int, int], most: int) -> list[int]:
    """Which positions to keep so that at most `most` tokens are left, centred on the term.

    `encoding` is one of an untruncated, unpadded `tokenizer(texts).encodings`, and `focus` the
    term's characters in the first text; (0, 0) keeps the beginning. Special tokens and the
    second text of a pair always stay. Only a term that doesn't fit by itself loses its end.
    """
    if len(encoding) <= most:
        return list(range(len(encoding)))
    offsets, owners = encoding.offsets, encoding.sequence_ids
    own = [position for position, owner in enumerate(owners) if owner == 0]
    room = max(most - (len(owners) - len(own)), 1)
    first = sum(offsets[position][1] <= focus[0] for position in own)
    length = sum(offsets[position][0] < focus[1] for position in own[first:])
    start = max(0, min(first - max(room - length, 0) // 2, len(own) - room))
    dropped = {*own[:start], *own[start + room :]}
    return [position for position in range(len(owners)) if position not in dropped]
