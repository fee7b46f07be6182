"""A run folder while it is being written."""

from __future__ import annotations

import io
import itertools
import json
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from filelock import FileLock, Timeout

from absa_cli.evaluation.splits import Fold
from absa_cli.runs.fitting import Outcome
from absa_cli.runs.folder import read_record
from absa_cli.support.errors import AbsaError
from absa_cli.support.files import atomic, file_name, remove, write_json

UNFINISHED = ".folds"


@contextmanager
def claim(folder: Path, record: dict[str, Any], say: Callable[[str], None]) -> Iterator[Workspace]:
    """Take `folder` for this run. An earlier run of anything else is moved aside, never lost."""
    real = folder.resolve()
    real.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(real.with_name(f".{real.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise AbsaError(f"{folder}: another run is writing here", "Wait, or use --out.") from None
    with lock:
        earlier = read_record(real)
        if earlier is None and real.exists() and (real.is_file() or _holds_anything(real)):
            raise AbsaError(
                f"{folder}: it exists and isn't a run folder", "Choose another with --out."
            )
        if earlier and earlier.get("fingerprint") != record["fingerprint"]:
            if Path.cwd().is_relative_to(real):
                raise AbsaError(f"{folder}: it holds another run", "Choose another with --out.")
            names = (real.with_name(f"{real.name}.{number}") for number in itertools.count(1))
            aside = real.rename(next(name for name in names if not name.exists()))
            say(f"The data, options or code have changed: the earlier run is now {aside.name}.")
            earlier = None
        for leftover in list(real.rglob(".partial-*")):
            remove(leftover)
        if earlier is None:
            write_json(real / "run.json", record)
        yield Workspace(folder, earlier or record)


def _holds_anything(folder: Path) -> bool:
    return any(not entry.name.startswith(".partial-") for entry in folder.iterdir())


class Workspace:
    def __init__(self, folder: Path, record: dict[str, Any]) -> None:
        self.folder = folder
        self.record = record
        self._fresh: dict[Path, Outcome] = {}

    def _path(self, variant: str, fold: Fold) -> Path:
        return self.folder / UNFINISHED / f"{file_name(variant)}.{fold.repeat}.{fold.index}.zip"

    def store(self, outcome: Outcome) -> None:
        """The model goes first, so that a stored fold never lacks it."""
        if outcome.model_files and not self.has_model():
            remove(self.folder / "model")
            with atomic(self.folder / "model") as scratch:
                for name, content in outcome.model_files.items():
                    (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                    (scratch / name).write_bytes(content)
        outcome.model_files = {}
        if outcome.predictions is None:
            return
        path = self._path(outcome.variant, outcome.fold)
        with atomic(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
            archive.writestr("notes", json.dumps(outcome.notes, default=float))
            archive.writestr("predictions", _packed(outcome.predictions))
            for name, table in outcome.artifacts.items():
                archive.writestr(f"artifacts/{name}", _packed(table))
        self._fresh[path] = outcome

    def stored(self, variant: str, fold: Fold) -> Outcome | None:
        """A fold counts as done only if its file reads back whole."""
        path = self._path(variant, fold)
        if path not in self._fresh:
            try:
                with zipfile.ZipFile(path) as archive:
                    names = [name for name in archive.namelist() if name != "notes"]
                    tables = {
                        name: pd.read_feather(io.BytesIO(archive.read(name))) for name in names
                    }
                    notes = json.loads(archive.read("notes"))
                predictions = tables.pop("predictions")
            except (OSError, ValueError, KeyError, zipfile.BadZipFile):
                return None
            artifacts = {name.removeprefix("artifacts/"): table for name, table in tables.items()}
            self._fresh[path] = Outcome(variant, fold, predictions, artifacts, notes)
        return self._fresh[path]

    def has_model(self) -> bool:
        return (self.folder / "model" / "model.json").is_file()

    def saved_variant(self) -> str:
        return str(json.loads((self.folder / "model" / "model.json").read_bytes())["variant"])

    def write_record(self) -> None:
        write_json(self.folder / "run.json", self.record)

    def forget_folds(self) -> None:
        remove(self.folder / UNFINISHED)


def _packed(table: pd.DataFrame) -> bytes:
    arrow = pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
    sink = io.BytesIO()
    with pa.ipc.new_file(sink, arrow.schema) as writer:
        writer.write_table(arrow)
    return sink.getvalue()
