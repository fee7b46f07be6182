"""Saving a model, in formats that run no code when they are loaded."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from absa_cli import registry
from absa_cli.config.schema import TextSettings
from absa_cli.datasets.cells import spelling_of
from absa_cli.learners.base import Learner
from absa_cli.models.imported import Imported
from absa_cli.support.arrays import Array
from absa_cli.support.components import Component
from absa_cli.support.files import write_json
from absa_cli.support.hashing import checksums_of
from absa_cli.support.state import save_state
from absa_cli.text.markup import plain_texts

MODEL_FORMAT = 3
NOT_SAVED = {"path", "test", "dev", "fold"}  # the keys of `dataset` that say nothing of new rows


@dataclass(frozen=True)
class SavedModel:
    learner: Learner
    facts: dict[str, Any]  # task, variant, and the `dataset` block that it was trained on
    seen: Array  # `text_hashes` of the texts whose labels it read

    @property
    def text_columns(self) -> list[str]:
        return list(self.facts["dataset"]["text"] or ["text"])

    def has_seen(self, texts: pd.Series) -> Array:
        """Which of these texts it trained or chose on, whatever their markup and spacing."""
        # Format 1 hashed the texts as they were written, but for letter case and runs of spaces.
        written = texts.str.lower().str.replace(r"\s+", " ", regex=True).str.strip()
        return np.isin(text_hashes(texts), self.seen) | np.isin(_hashes(written), self.seen)


def text_hashes(texts: pd.Series) -> Array:
    return _hashes(spelling_of(plain_texts(texts)))


def _hashes(texts: pd.Series) -> Array:
    return np.asarray(pd.util.hash_array(texts.to_numpy(dtype=object), categorize=False))


def save_model(model: SavedModel, folder: Path) -> None:
    numbers = count()

    def describe(value: Any) -> dict[str, Any]:
        if isinstance(value, TextSettings):
            return {"text": value.model_dump()}
        number = next(numbers)
        if not isinstance(value, Component):
            _save_estimator(value, folder / f"{number}.skops")
            return {"skops": number}
        if (identity := registry.identify(type(value))) is None:
            raise TypeError(f"{type(value).__name__} isn't registered, so it can't be saved")
        files = folder / str(number)
        files.mkdir()
        value.write_files(files)
        if not any(files.iterdir()):
            files.rmdir()
        state = {"settings": value.settings(), "learned": value.learned()}
        return {"component": identity, "files": number, **state}

    save_state({"learner": model.learner, "seen": np.unique(model.seen)}, folder, describe)
    imports = [m.settings()["target"] for m in model.learner.models() if isinstance(m, Imported)]
    facts = {"format": MODEL_FORMAT, **model.facts, "imports": imports}
    write_json(folder / "model.json", {**facts, "checksums": checksums_of(folder, ["."])})


def _save_estimator(estimator: Any, path: Path) -> None:
    if isinstance(estimator, BaseModel | pd.DataFrame | pd.Index):
        raise TypeError(f"a {type(estimator).__name__} is no plain data")
    import skops.io

    skops.io.dump(estimator, path)
