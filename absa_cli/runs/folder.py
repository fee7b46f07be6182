"""A finished run, read from its folder. Reading one runs no code from it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from absa_cli.evaluation.scores import direction
from absa_cli.protocols.base import Protocol
from absa_cli.runs.record_schema import RecordSchema
from absa_cli.runs.scoring import cohorts_of, score_tables
from absa_cli.support.errors import AbsaError, Damaged
from absa_cli.support.files import file_name
from absa_cli.support.hashing import is_intact
from absa_cli.support.spreadsheets import read_own_csv
from absa_cli.tasks.base import Task, task_named

RUN_FORMAT = 2
RESULT_FILES = ("run.json", "metrics.csv", "folds.csv", "comparisons.csv", "predictions.parquet")
UNFINISHED, EARLIER = ".folds", "earlier"
# All that absa writes into a run folder. Anything else there is the user's, and is never moved.
OWN_ENTRIES = (
    *("model", "artifacts", "figures", "report.md", "errors.log", UNFINISHED),
    *reversed(RESULT_FILES),
)
FIGURES = ("mean", "ci_low", "ci_high", "n", "value", "difference", "p_value", "p_holm")
_COUNTS = ("n", "repeat", "fold")


@dataclass
class Run:
    """A finished run, as `run` and `open_run` return it. Its tables are read when first used.

    Attributes:
        folder: The run folder.
        record: The content of `run.json`.
    """

    folder: Path
    record: dict[str, Any]

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """A DataFrame of each score with its interval, as in `metrics.csv`."""
        return self._scores("metrics")

    @cached_property
    def folds(self) -> pd.DataFrame:
        """A DataFrame of every fold's scores."""
        return self._scores("folds")

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """A DataFrame of every pair of variants, with its test."""
        return self._scores("comparisons")

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """A DataFrame of every fold's predictions."""
        path = self._checked("predictions.parquet")
        try:
            return pd.read_parquet(path)
        except (OSError, ValueError) as error:
            raise Damaged.file(path, error) from None

    def rescored(self) -> Run:
        """A copy with its tables computed from the predictions. Nothing is written."""
        result = Run(self.folder, self.record)
        vars(result).update(self._computed, predictions=self.predictions)
        return result

    @cached_property
    def _computed(self) -> dict[str, pd.DataFrame]:
        try:
            return score_tables(self.record, self.predictions)
        except (LookupError, ValueError, TypeError) as error:
            if self.is_intact("predictions.parquet") or not self.record["fingerprint"]:
                raise
            raise Damaged.file(self.folder / "predictions.parquet", error) from None

    def is_intact(self, name: str) -> bool:
        return is_intact(self.folder, name, self.record.get("checksums", {}))

    def best(self, variants: list[str]) -> str:
        """The best of these variants by the run's main metric. The first wins a tie."""
        metric = self.record["metric"]

        def merit(name: str) -> float:
            score = self.score(name, metric)
            return float("-inf") if score is None else float(direction(metric) * score["mean"])

        return max(variants, key=merit)

    @property
    def task(self) -> Task:
        return task_named(self.record["task"])

    @property
    def protocol(self) -> Protocol:
        return self.task.protocol(**self.record["design"])

    @property
    def failures(self) -> dict[str, str]:
        """The variants that failed, with the reason."""
        return {n: v["error"] for n, v in self.record["variants"].items() if v.get("error")}

    @property
    def cohorts(self) -> list[list[str]]:
        """The finished variants, in sets that share rows, labels and folds."""
        return cohorts_of(self.record)

    def predictions_of(self, variant: str) -> pd.DataFrame:
        """The lines of `predictions` that belong to one variant."""
        own = self.predictions[self.predictions["variant"] == variant]
        return own.reset_index(drop=True)

    def data_of(self, variant: str) -> dict[str, Any]:
        return dict(self.record["data"][self.record["variants"][variant]["data"]])

    def score(
        self, variant: str, metric: str, label: str = "", group: str = ""
    ) -> pd.Series | None:
        """One line of `metrics`, with `mean`, `ci_low` and `ci_high`, or None if there is none."""
        position = self._metric_lines.get((variant, metric, label, group))
        return None if position is None else self.metrics.iloc[position]

    def deviation(
        self, variant: str, metric: str, label: str = "", group: str = ""
    ) -> float | None:
        """A score's standard deviation over seeds, or None if the run has only one seed."""
        if self.protocol.seeds < 2:
            return None
        found = self._deviations.get((variant, metric, label, group), np.nan)
        unmeasured = found < 1e-12 and self.record["variants"][variant].get("unseeded")
        return None if np.isnan(found) or unmeasured else float(found)

    @cached_property
    def _deviations(self) -> dict[Any, float]:
        return self.folds.groupby(["variant", "metric", "label", "group"])["value"].std().to_dict()

    @cached_property
    def _metric_lines(self) -> dict[Any, int]:
        keys = zip(*(self.metrics[c] for c in ("variant", "metric", "label", "group")), strict=True)
        return {key: position for position, key in enumerate(keys)}

    def artifact(self, variant: str, name: str) -> pd.DataFrame | None:
        """A table that the variant's model made, with the column `fold` added."""
        numbers = self.record["variants"][variant].get("artifacts", {}).get(name)
        if numbers is None:
            return None
        return _read(self._checked(artifact_path(variant, name)), tuple(numbers))

    def _checked(self, name: str) -> Path:
        if self.record["format"] > 1 and not self.is_intact(name):
            raise Damaged.file(self.folder / name, "it is absent, or isn't as it was written")
        return self.folder / name

    def _scores(self, name: str) -> pd.DataFrame:
        """Without a matching checksum, as in format 1, the predictions must bear the table out."""
        path = self.folder / f"{name}.csv"
        table = _read(path, FIGURES)
        if not (self.is_intact(path.name) or _agree(table, self._computed[name])):
            raise Damaged.file(path, "it doesn't agree with predictions.parquet")
        return table.astype({count: "int64" for count in _COUNTS if count in table})


def _read(path: Path, numbers: tuple[str, ...]) -> pd.DataFrame:
    try:
        table = read_own_csv(path, numbers)
    except (OSError, ValueError) as error:
        raise Damaged.file(path, error) from None
    if numbers != FIGURES and not set(numbers) <= set(table):
        raise Damaged.file(path, "it lacks columns")
    return table


def _agree(stored: pd.DataFrame, computed: pd.DataFrame) -> bool:
    return (len(stored), list(stored)) == (len(computed), list(computed)) and all(
        np.allclose(stored[name], computed[name].astype(float), 0, 1e-6, equal_nan=True)
        if name in FIGURES
        else stored[name].tolist() == computed[name].astype("str").tolist()
        for name in stored
    )


def artifact_path(variant: str, name: str) -> str:
    return f"artifacts/{file_name(variant)}/{file_name(name)}.csv"


def read_record(folder: Path) -> dict[str, Any] | None:
    """`run.json`, or None if the folder is no run. Raises `Damaged` if it was one."""
    path = folder / "run.json"
    try:
        record = json.loads(path.read_text(encoding="utf-8"))
        if record["format"] <= RUN_FORMAT:
            RecordSchema.model_validate(record)
        return {**record, "absa": record["absa"]}
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        results = sum((folder / name).exists() for name in (*RESULT_FILES[1:], UNFINISHED))
        if results >= 3 or (path.is_file() and (folder / UNFINISHED).is_dir()):
            raise Damaged.file(path, error) from None
        return None


def open_run(folder: str | Path | Run) -> Run:
    """Open a run, for its tables `metrics`, `folds`, `predictions` and `comparisons`.

    Args:
        folder: A run folder, or a run that is already open.
    """
    if isinstance(folder, Run):
        return folder
    record = read_record(Path(folder))
    if record is None:
        raise AbsaError(f"{folder}: not a run folder: it has no readable run.json")
    if record["format"] > RUN_FORMAT:
        raise AbsaError(f"{folder}: written by absa {record['absa']}", "Upgrade absa to open it.")
    if record["status"] == "running":
        raise AbsaError(f"{folder}: the run isn't finished", "Run its config again to finish it.")
    return Run(Path(folder), record)
