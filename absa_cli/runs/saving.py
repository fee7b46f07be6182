"""Saved models, in formats that run no code when they are loaded."""

from __future__ import annotations

import json
import re
import zipfile
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from absa_cli import registry
from absa_cli.config.schema import TextSettings
from absa_cli.models.imported import Imported
from absa_cli.support.components import Component
from absa_cli.support.errors import AbsaError, listed
from absa_cli.support.files import write_json
from absa_cli.support.ragged import Array
from absa_cli.support.state import load_state, save_state
from absa_cli.tasks.learner import Learner

MODEL_FORMAT = 1
# spaCy imports a pipeline by name, and follows whatever a folder's config says.
_PUBLISHED_PIPELINE = re.compile(r"[a-z]{2,3}_(core|dep|ent|sent)_[a-z]+_(sm|md|lg|trf)")
# Beyond what skops trusts by itself: a perceptron's optimiser, and k-NN's sparse training rows.
ALLOWED_TYPES = frozenset(
    {"sklearn.neural_network._stochastic_optimizers.AdamOptimizer", "scipy.sparse._csr.csr_matrix"}
)


@dataclass(frozen=True)
class SavedModel:
    learner: Learner
    facts: dict[str, Any]  # task, variant, and the `dataset` block that it was trained on
    seen: Array  # `text_hashes` of the texts whose labels it read

    @property
    def text_columns(self) -> list[str]:
        return list(self.facts["dataset"]["text"] or ["text"])


def text_hashes(texts: pd.Series) -> Array:
    plain = texts.str.lower().str.replace(r"\s+", " ", regex=True).str.strip()
    return np.asarray(pd.util.hash_array(plain.to_numpy(dtype=object), categorize=False))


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
    imports = [each.target for each in model.learner.models() if isinstance(each, Imported)]
    write_json(folder / "model.json", {"format": MODEL_FORMAT, **model.facts, "imports": imports})


def _save_estimator(estimator: Any, path: Path) -> None:
    if isinstance(estimator, BaseModel | pd.DataFrame | pd.Index):
        raise TypeError(f"a {type(estimator).__name__} is no plain data")
    import skops.io

    skops.io.dump(estimator, path)


def load_model(run: Path, trust: bool = False) -> SavedModel:
    folder = run / "model"
    if not (folder / "model.json").is_file():
        raise AbsaError(f"{run}: no saved model", "Run its config with `--set save=best`.")

    def rebuild(description: dict[str, Any]) -> Any:
        if "text" in description:
            tagger = description["text"]["annotate"]["spacy"]
            if tagger and not _PUBLISHED_PIPELINE.fullmatch(str(tagger)):
                _require_trust(trust, run, [str(tagger)])
            return _text_settings(description["text"])
        if "skops" in description:
            return _load_estimator(folder / f"{int(description['skops'])}.skops", trust)
        component = registry.load(*description["component"])(**description["settings"])
        if isinstance(component, Imported):
            _require_trust(trust, run, [component.target[0]])
        learned = {k: v for k, v in description["learned"].items() if k[0] != "_" and k[-1] == "_"}
        vars(component).update(learned)
        component.read_files(folder / str(int(description["files"])))
        return component

    try:
        facts = json.loads((folder / "model.json").read_text(encoding="utf-8"))
        if facts["format"] > MODEL_FORMAT:
            raise AbsaError(f"{run}: its model is from a newer absa", "Upgrade absa.")
        if facts.get("imports"):
            _require_trust(trust, run, [target for target, _ in facts["imports"]])
            _import_classes(facts["imports"])
        state = load_state(folder, rebuild)
        return SavedModel(state["learner"], facts, state["seen"])
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise AbsaError(f"{folder}: the saved model is damaged ({error})") from None


def _text_settings(stored: dict[str, Any]) -> TextSettings:
    # Not validated: the treebank that it names may be absent here, and that is reported on use.
    tagger = TextSettings().annotate.model_copy(update=stored["annotate"])
    return TextSettings(
        language=stored["language"], preprocess=stored["preprocess"], annotate=tagger
    )


def _import_classes(targets: list[list[str | None]]) -> None:
    """skops finds the user's class by its module's name, so the module must be loaded first."""
    for target, file in targets:
        Imported(target=(str(target), Path(file) if file else None)).import_class()


def _require_trust(trust: bool, place: Path, names: list[str]) -> None:
    if not trust:
        raise AbsaError(
            f"{place}: loading this model would run code from {listed(names)}",
            "Add --trust if you know where it comes from.",
        )


def _load_estimator(path: Path, trust: bool) -> Any:
    import skops.io

    needed = skops.io.get_untrusted_types(file=path)
    if foreign := sorted(set(needed) - ALLOWED_TYPES):
        _require_trust(trust, path, foreign)
    return skops.io.load(path, trusted=needed)
