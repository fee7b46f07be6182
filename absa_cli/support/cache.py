"""The on-disk cache for work that learns nothing. Several runs may share it."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from absa_cli.support.files import atomic
from absa_cli.support.hashing import digest, versions_of
from absa_cli.support.state import load_state, save_state


def cache_folder() -> Path:
    return Path(os.environ.get("ABSA_CACHE") or user_cache_path("absa")).expanduser()


def cached(
    kind: str,
    inputs: Any,
    compute: Callable[[], Any],
    *,
    source: Sequence[str],
    libraries: Sequence[str] = (),
) -> Any:
    """Return `compute()`, stored under a hash of everything that decides it.

    `source` names the files whose code computes it, usually `[__file__]`. The value is
    anything that `save_state` takes.
    """
    key = digest(inputs, [Path(file) for file in source], versions_of(libraries), np.__version__)
    entry = cache_folder() / kind / key
    if not entry.is_dir():
        entry.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(entry.with_suffix(".lock")):
            if not entry.is_dir():
                value = compute()
                with atomic(entry) as scratch:
                    save_state(value, scratch)
                return value
    return load_state(entry)
