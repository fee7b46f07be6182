"""A finished run, read from its folder. Reading one runs no code from it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from absa_cli.evaluation.summary import Design
from absa_cli.support.errors import AbsaError
from absa_cli.support.files import file_name
from absa_cli.support.spreadsheets import read_own_csv

RUN_FORMAT = 1
RESULT_FILES = ("run.json", "metrics.csv", "folds.csv", "comparisons.csv", "predictions.parquet")
FIGURES = ("mean", "ci_low", "ci_high", "n", "value", "difference", "p_value", "p_holm")


@dataclass
class Run:
    """`record` is `run.json`; the tables are read when first used."""

    folder: Path
    record: dict[str, Any]

    @cached_property
    def metrics(self) -> pd.DataFrame:
        return self._table("metrics.csv")

    @cached_property
    def folds(self) -> pd.DataFrame:
        return self._table("folds.csv")

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        return self._table("comparisons.csv")

    @cached_property
    def predictions(self) -> pd.DataFrame:
        try:
            return pd.read_parquet(self.folder / "predictions.parquet")
        except (OSError, ValueError) as error:
            raise self._damaged("predictions.parquet", error) from None

    @property
    def design(self) -> Design:
        return Design(**self.record["design"])

    @property
    def failures(self) -> dict[str, str]:
        """The variants that failed, with the reason."""
        return {n: v["error"] for n, v in self.record["variants"].items() if v.get("error")}

    @property
    def cohorts(self) -> list[list[str]]:
        """The finished variants, in sets that share rows, labels and folds."""
        sets: dict[str, list[str]] = {}
        for name, variant in self.record["variants"].items():
            if not variant.get("error"):
                sets.setdefault(variant["cohort"], []).append(name)
        return list(sets.values())

    def predictions_of(self, variant: str) -> pd.DataFrame:
        own = self.predictions[self.predictions["variant"] == variant]
        return own.reset_index(drop=True)

    def data_of(self, variant: str) -> dict[str, Any]:
        return dict(self.record["data"][self.record["variants"][variant]["data"]])

    def score(
        self, variant: str, metric: str, label: str = "", group: str = ""
    ) -> pd.Series | None:
        """That line of `metrics`."""
        position = self._metric_lines.get((variant, metric, label, group))
        return None if position is None else self.metrics.iloc[position]

    @cached_property
    def _metric_lines(self) -> dict[Any, int]:
        keys = zip(*(self.metrics[c] for c in ("variant", "metric", "label", "group")), strict=True)
        return {key: position for position, key in enumerate(keys)}

    def artifact(self, variant: str, name: str) -> pd.DataFrame | None:
        """A table that the variant's model made, with the column `fold` added."""
        numbers = self.record["variants"][variant].get("artifacts", {}).get(name)
        if numbers is None:
            return None
        return self._table(artifact_path(variant, name), tuple(numbers))

    def _table(self, name: str, numbers: tuple[str, ...] = FIGURES) -> pd.DataFrame:
        try:
            return read_own_csv(self.folder / name, numbers)
        except (OSError, ValueError) as error:
            raise self._damaged(name, error) from None

    def _damaged(self, name: str, error: Exception) -> AbsaError:
        return AbsaError(f"{self.folder / name}: cannot be read ({error})", "Run its config again.")


def artifact_path(variant: str, name: str) -> str:
    return f"artifacts/{file_name(variant)}/{file_name(name)}.csv"


def read_record(folder: Path) -> dict[str, Any] | None:
    """`run.json`, if the folder is a run."""
    try:
        record = json.loads((folder / "run.json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None
    return record if isinstance(record, dict) and {"absa", "format"} <= set(record) else None


def open_run(folder: str | Path | Run) -> Run:
    """Open a run folder, for its `metrics`, `folds`, `predictions` and `comparisons`."""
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
