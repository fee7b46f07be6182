"""A run's tables, from its predictions."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from absa_cli.evaluation import summary
from absa_cli.evaluation.scores import direction
from absa_cli.runs.folder import Run
from absa_cli.support.spreadsheets import write_csv
from absa_cli.tasks.base import task_named

SCORE_FILES = ("folds", "comparisons", "metrics")


def rescored(run: Run) -> Run:
    """A copy of the run with its tables computed from the predictions. Nothing is written."""
    task, variants = task_named(run.record["task"]), run.record["variants"]
    names = [name for name in variants if name not in run.failures]
    scored = {n: summary.Scored(run.predictions_of(n), task.scorer, run.design) for n in names}
    result = Run(run.folder, run.record)
    result.predictions = run.predictions
    result.metrics = _stacked(
        (scored[name].metrics(name, variants[name]["split"]) for name in names),
        summary.METRIC_COLUMNS,
    )
    result.folds = _stacked((scored[n].fold_table(n) for n in names), summary.FOLD_COLUMNS)
    result.comparisons = _stacked(
        (
            summary.compare_variants({name: scored[name] for name in cohort}, run.record["metric"])
            for cohort in run.cohorts
        ),
        summary.COMPARISON_COLUMNS,
    )
    return result


def _stacked(tables: Iterable[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    filled = [table for table in tables if len(table)]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame(columns=columns)


def write_scores(run: Run, folder: Path) -> None:
    for name in SCORE_FILES:
        write_csv(getattr(run, name), folder / f"{name}.csv")


def best_variant(run: Run, names: list[str]) -> str:
    """By the run's main metric; the first wins a tie."""
    metric = run.record["metric"]

    def merit(name: str) -> float:
        score = run.score(name, metric)
        return float("-inf") if score is None else float(direction(metric) * score["mean"])

    return max(names, key=merit)
