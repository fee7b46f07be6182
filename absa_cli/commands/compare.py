"""`absa evaluate RUN --against BASELINE`."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from absa_cli.datasets.cells import column_text, find_column
from absa_cli.datasets.readers import Reading, read_table
from absa_cli.evaluation.scores import direction
from absa_cli.report.document import Block, Cell, Column, Paragraph, Table
from absa_cli.report.pairing import Scored, can_pair, paired_p_values
from absa_cli.report.score_tables import ABSENT
from absa_cli.report.sections.significance import p_text
from absa_cli.runs.folder import Run, open_run, read_record
from absa_cli.support.errors import AbsaError, Damaged, listed, suggest
from absa_cli.support.spreadsheets import restored

DEFAULT_TOLERANCE = 0.01
_KEY = ["variant", "group", "metric", "label"]
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Verdict:
    """How a run's scores stand against a baseline's.

    Attributes:
        table: A line per score: `baseline`, `now`, `tolerance`, `outcome` and `p_value`, which is
            NaN where the baseline has no predictions. It never decides the outcome.
        test: The paired test behind the p-values.
    """

    table: pd.DataFrame
    test: str = ""

    @property
    def passed(self) -> bool:
        """Whether every score is there, and within its tolerance."""
        return bool((self.table["outcome"] == "ok").all())

    def blocks(self) -> list[Block]:
        tested = bool(self.table["p_value"].notna().any())
        rows: list[list[Cell | str]] = [
            [
                *(line["variant"], line["metric"]),
                *(_figure(line[name]) for name in ("baseline", "now")),
                _figure(line["now"] - line["baseline"], "+"),
                *[p_text(line["p_value"])] * tested,
                f"{line['tolerance']:g}",
                Cell(line["outcome"], bold=line["outcome"] != "ok"),
            ]
            for line in self.table.to_dict("records")
        ]
        names = "Baseline", "Now", "Change", *["p"] * tested, "Tolerance"
        figures = [Column(name, numeric=True) for name in names]
        note = (
            f"p: {self.test}; two-sided, for each score by itself. The outcome follows the "
            "tolerance alone."
            if tested
            else "No p-value: that needs a baseline's run folder, with predictions to pair."
        )
        columns = [Column("Variant"), Column("Metric"), *figures, Column("Outcome")]
        failed = int((self.table["outcome"] != "ok").sum())
        end = (
            f"Failed: {failed} of {len(rows)} scores." if failed else f"Passed: {len(rows)} scores."
        )
        return [Table("Against the baseline", columns, rows, [note]), Paragraph(end)]


def _figure(value: float, sign: str = "") -> str:
    return ABSENT if math.isnan(value) else f"{value:{sign}.4f}"


def compare(
    run: str | Path | Run,
    against: str | Path,
    metrics: Sequence[str] = (),
    tolerance: float | Mapping[str, float] = DEFAULT_TOLERANCE,
) -> Verdict:
    """Compare a run's overall scores with a baseline. One that doesn't compare raises `AbsaError`.

    Args:
        run: A run or its folder.
        against: A run folder, which also gives paired p-values, or a copy of a `metrics.csv`.
        metrics: Compare only these.
        tolerance: How much worse a score may be. A dict gives it by metric, with "" for the rest.
    """
    opened = open_run(run)
    baseline, earlier = _read_baseline(Path(against), opened)
    earlier_names = {name: name for name in baseline["variant"]}
    now = opened.rescored().metrics
    splits = {name: variant["split"] for name, variant in opened.record["variants"].items()}
    if len(splits) == 1 and baseline["variant"].nunique() == 1:
        # One model against one model: a change of name is the change under test.
        earlier_names = dict.fromkeys(splits, baseline["variant"].iloc[0])
        baseline["variant"] = next(iter(splits))
    _refuse_other_splits(baseline, splits, against)

    expected = baseline[(baseline["group"] == "") & (baseline["label"] == "")]
    if metrics:
        wanted = pd.MultiIndex.from_product([baseline["variant"].unique(), [""], metrics, [""]])
        expected = wanted.to_frame(index=False, name=_KEY).drop_duplicates().merge(expected, "left")
    if expected.empty:
        raise AbsaError(f"{against}: it has no overall score to compare with")
    unlisted = [name for name in opened.failures if name not in set(expected["variant"])]
    failed = pd.DataFrame(
        {"variant": unlisted, "group": "", "metric": opened.record["metric"], "label": ""}
    )
    expected = pd.concat([expected, failed]) if unlisted else expected
    table = expected[[*_KEY, "baseline"]].merge(now[[*_KEY, "mean"]], "left", on=_KEY)
    table = table.rename(columns={"mean": "now"}).astype({"now": float})
    tolerances = _tolerances(tolerance, set(table["metric"]))
    table["tolerance"] = [tolerances.get(metric, tolerances[""]) for metric in table["metric"]]
    table["outcome"] = [_outcome(line) for line in table.to_dict("records")]
    table["p_value"] = math.nan
    for name, lines in table.dropna(subset=["baseline", "now"]).groupby("variant"):
        if earlier and earlier_names[name] in earlier.record["variants"]:
            pair = [Scored(opened, str(name)), Scored(earlier, earlier_names[name])]
            table.loc[lines.index, "p_value"] = _p_values(pair, lines["metric"].tolist())
    return Verdict(table, opened.protocol.test_text)


def _p_values(pair: list[Scored], metrics: list[str]) -> list[float]:
    # A baseline that was kept without its predictions still gives the outcome.
    with suppress(Damaged):
        if can_pair(*pair):
            return [found[0, 1] for found in paired_p_values(pair, metrics)]
    return [math.nan] * len(metrics)


def _outcome(line: Mapping[Any, Any]) -> str:
    if math.isnan(line["now"]):
        return "missing"
    if math.isnan(line["baseline"]):
        return "missing from the baseline"
    loss = direction(line["metric"]) * (line["baseline"] - line["now"])
    return "worse" if loss > line["tolerance"] + _ROUNDING else "ok"


def parse_tolerances(texts: Sequence[str]) -> dict[str, float]:
    """`0.01` or `METRIC=0.01`."""
    parts = [text.rpartition("=") for text in texts]
    if len({metric.strip() for metric, _, _ in parts}) < len(parts):
        raise AbsaError(
            f"--tolerance: two values for the same metric in {listed(texts)}", "Keep one."
        )
    try:
        return {metric.strip(): float(value) for metric, _, value in parts}
    except ValueError:
        raise AbsaError(f"--tolerance: expected 0.01 or METRIC=0.01, got {listed(texts)}") from None


def _tolerances(given: float | Mapping[str, float], compared: set[str]) -> dict[str, float]:
    tolerances = {"": DEFAULT_TOLERANCE, **(given if isinstance(given, Mapping) else {"": given})}
    for metric, value in tolerances.items():
        if metric and metric not in compared:
            raise AbsaError(f"--tolerance: '{metric}' isn't compared", suggest(metric, compared))
        if not 0 <= value < math.inf:
            raise AbsaError(f"--tolerance: expected a number from 0 up, got {value}")
    return tolerances


def _read_baseline(path: Path, run: Run) -> tuple[pd.DataFrame, Run | None]:
    """Its scores, and the run in whose folder they lie."""
    file, own = path / "metrics.csv" if path.is_dir() else path, run.folder / "metrics.csv"
    if file.is_file() and own.is_file() and file.samefile(own):
        raise AbsaError(
            f"{path}: the baseline is the run itself, so the check could never fail",
            "Copy its metrics.csv elsewhere, and compare later runs with the copy.",
        )
    if path.is_dir() and (path / "run.json").is_file() and open_run(path).failures:
        raise AbsaError(f"{path}: some of its variants failed, so it is no whole baseline")
    earlier = None
    if file.name == "metrics.csv" and (record := read_record(file.parent)):
        earlier = Run(file.parent, record)
        _ = earlier.metrics  # reading it shows whether it is damaged
    names = [*_KEY, "mean", "split"]
    table = read_table(file, Reading(columns=names))
    try:
        cells = {
            n: restored(column_text(find_column(table, n, "baseline")).str.strip()) for n in names
        }
        means = cells.pop("mean").str.replace(",", ".").astype(float)
    except ValueError as error:
        raise AbsaError(f"{file}: a mean isn't a number ({error})") from None
    except AbsaError as error:
        raise error.within(file) from None
    return pd.DataFrame({**cells, "baseline": means}), earlier


def _refuse_other_splits(baseline: pd.DataFrame, splits: dict[str, str], source: object) -> None:
    for variant, split in baseline[["variant", "split"]].drop_duplicates().to_numpy():
        if split not in ([splits[variant]] if variant in splits else splits.values()) and (
            variant in splits or not set(baseline["split"]) & set(splits.values())
        ):
            raise AbsaError(
                f"{source}: '{variant}' was scored on other data or splits, so it doesn't compare",
                "Use the baseline's data, protocol and seed, or make a new baseline.",
            )
