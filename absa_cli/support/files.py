"""Files that appear whole or not at all."""

from __future__ import annotations

import json
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from absa_cli.support.hashing import digest

PACKAGE = Path(__file__).resolve().parent.parent


def shipped(folder: str) -> Path:
    """`configs` or `data`: inside an installed package, or beside it in a checkout."""
    installed = PACKAGE / "shipped" / folder
    return installed if installed.is_dir() else PACKAGE.parent / folder


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or new folder, which becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        yield scratch
        if scratch.is_file():
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        remove(scratch)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False, default=str) + "\n")


def open_text(path: Path, encoding: str | None = None) -> TextIO:
    """Open as `encoding`; by default as the Unicode form that the file's first bytes declare."""
    with path.open("rb") as file:
        return path.open(encoding=encoding or json.detect_encoding(file.read(4)), newline="")


def file_name(text: str) -> str:
    """A harmless file name for any text. Different texts get different names."""
    plain = re.sub(r"[^a-z0-9_-]+", "_", text.lower()).strip("_-")[:60]
    return plain if plain and plain == text else f"{plain}-{digest(text)[:6]}".lstrip("-")
