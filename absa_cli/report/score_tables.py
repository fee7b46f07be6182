"""Tables of means and intervals, in the papers' layout: indicators down, models across."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from absa_cli.evaluation.scores import direction
from absa_cli.protocols.base import Protocol
from absa_cli.report.document import Cell, Column, Table
from absa_cli.runs.folder import Run

ABSENT = "–"
SIZE, TEST = "train", "test"  # the axes that a protocol adds to the config's own


@dataclass(frozen=True)
class Indicator:
    title: str
    metric: str
    label: str = ""
    group: str = ""


def level(protocol: Protocol) -> str:
    return f"{protocol.confidence * 100:g}% CI"


def interval_note(protocol: Protocol) -> str:
    return f"{level(protocol)}: {protocol.interval_text}."


def number(value: float, signed: bool = False) -> str:
    return ABSENT if math.isnan(value) else f"{value:{'+' if signed else ''}.3f}"


def mean_with_interval(score: pd.Series | None) -> Cell | str:
    """Both in one cell, for a table that has no column of intervals."""
    if score is None:
        return ABSENT
    return Cell(number(score["mean"]), aside=interval_text(score).replace(ABSENT, ""))


def interval_text(score: pd.Series | None) -> str:
    if score is None or math.isnan(score["ci_low"]):
        return ABSENT
    if "bootstrap" in score["interval"]:
        return f"[{number(score['ci_low'])}, {number(score['ci_high'])}]"
    return f"±{number((score['ci_high'] - score['ci_low']) / 2)}"


def score_cells(
    scores: Sequence[pd.Series | None],
    rivals: int | None = None,
    deviations: Sequence[float | None] = (),
) -> list[Cell | str]:
    """Mean and interval for each score.

    Args:
        scores: Lines of `metrics.csv`.
        rivals: The best of so many first scores is bold; by default the best of all.
        deviations: Each score's over seeds, to stand between its mean and its interval.
    """
    merits = [
        -math.inf if s is None else round(direction(s["metric"]) * s["mean"], 3)
        for s in scores[:rivals]
    ]
    cells: list[Cell | str] = []
    for position, score in enumerate(scores):
        best = len(merits) > max(position, 1) and merits[position] == max(merits)
        cells.append(ABSENT if score is None else Cell(number(score["mean"]), best))
        if deviations:
            cells.append(ABSENT if (own := deviations[position]) is None else number(own))
        cells.append(interval_text(score))
    return cells


def score_columns(names: Sequence[str], protocol: Protocol, seeded: bool = False) -> list[Column]:
    parts = "Mean", *["SD"] * seeded, level(protocol)
    return [Column(part, name, numeric=True) for name in names for part in parts]


def layout(run: Run, variants: list[str]) -> dict[str, dict[str, str]]:
    """Setting to model to variant. Models go across; the other axes repeat each row."""
    grid: dict[str, dict[str, str]] = {}
    for name in variants:
        variant = run.record["variants"][name]
        axes = {axis: value for axis, value in variant["axes"].items() if axis not in (SIZE, TEST)}
        model = axes.pop("model", None)
        setting = "" if model is None else "/".join(axes.values())
        grid.setdefault(setting, {})[model or variant.get("fit", name)] = name
    return grid


def score_table(
    run: Run,
    variants: list[str],
    title: str,
    indicators: Sequence[Indicator],
    notes: Sequence[str] = (),
    baseline: Run | None = None,
) -> Table:
    """Indicators that no variant has are left out. `baseline` adds its variants, never bold."""
    grid = layout(run, variants)
    models = list(dict.fromkeys(model for by_model in grid.values() for model in by_model))
    extras = list(baseline.metrics["variant"].unique()) if baseline else []
    by_setting = list(grid) != [""]
    seeded = run.protocol.seeds > 1
    rows: list[list[Cell | str]] = []
    for each in indicators:
        key = each.metric, each.label, each.group
        for setting, by_model in grid.items():
            shown = [(run, by_model.get(model, "")) for model in models]
            if any(run.score(name, *key) is not None for _, name in shown):
                shown += [(baseline, name) for name in extras if baseline]
                scores = [source.score(name, *key) for source, name in shown]
                deviations = [source.deviation(name, *key) for source, name in shown if seeded]
                cells = score_cells(scores, len(models), deviations)
                rows.append([each.title, *[setting] * by_setting, *cells])
    columns = [Column("Indicator"), *[Column("Setting")] * by_setting]
    columns += score_columns([*models, *extras], run.protocol, seeded)
    if seeded:
        notes = [*notes, f"SD: the standard deviation over {run.protocol.seeds} seeds."]
    return Table(title, columns, rows, [*notes, interval_note(run.protocol)])
