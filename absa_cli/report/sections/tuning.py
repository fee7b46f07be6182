"""What `tune` chose, and how the other candidates did."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd

from absa_cli.evaluation.scores import direction
from absa_cli.report.document import Block, Cell, Column, Figure, Heading, Paragraph, Table
from absa_cli.report.drawing import COLOURS, short
from absa_cli.report.score_tables import ABSENT, number
from absa_cli.report.sections.encoders import encoder_notes
from absa_cli.runs.folder import Run
from absa_cli.support.errors import listed

ARTIFACT = "tuning"
_MOST_ROWS = 20
_K = "model.k"


def findings(run: Run, variants: list[str]) -> list[Block]:
    trials = dict(_trials(run, variants))
    chosen = pd.concat(t[t["chosen"] == 1].assign(task=name) for name, t in trials.items())
    source = "on the dev part" if _on_dev(chosen) else "means over the training part's inner folds"
    note = (
        f"Scores are {source}. The highest of many flatters its candidate, so it is no estimate "
        "for new data."
    )
    if len(run.record["variants"][variants[0]]["fits"]) > 1:
        note += " This is the first training part; each chooses for itself."
    notes = [note, *encoder_notes(run, variants)]
    blocks: list[Block] = [Heading("Tuning"), _table("Chosen settings", chosen, notes)]
    blocks += _choices_by_fold(run, variants)
    for name, table in trials.items():
        blocks += _candidates(name, table)
    return blocks


def _trials(run: Run, variants: list[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    for variant in variants:
        table = run.artifact(variant, "tuning")
        assert table is not None
        table = table[table["fold"] == table["fold"].iloc[0]]
        if "stage" not in table:
            yield variant, table
            continue
        for stage, own in table.groupby("stage", sort=False):
            yield f"{variant}, {stage}" if len(variants) > 1 else str(stage), own


def _on_dev(trials: pd.DataFrame) -> bool:
    """A score on the dev part is a single one, and so has no deviation."""
    return bool(trials["deviation"].isna().all())


def _settings(table: pd.DataFrame) -> list[str]:
    keys = [c for c in table if c.partition(".")[0] in ("model", "representation")]
    return [key for key in keys if (table[key].fillna("") != "").any()] or ["candidate"]


def _table(title: str, table: pd.DataFrame, notes: list[str]) -> Table:
    shown = [*["task"] * ("task" in table), *_settings(table)]
    metrics = " / ".join(table["metric"].unique())
    columns = [Column(key.rpartition(".")[2]) for key in shown]
    over_folds = not _on_dev(table)
    columns += [Column(name, numeric=True) for name in (metrics, *["SD over folds"] * over_folds)]
    rows: list[list[Cell | str]] = [
        [
            *(line[key] if isinstance(line[key], str) and line[key] else ABSENT for key in shown),
            Cell(number(line["score"]), bold=bool(line["chosen"]) and "task" not in line),
            *[number(line["deviation"])] * over_folds,
        ]
        for line in table.to_dict("records")
    ]
    return Table(title, columns, rows, notes)


def _choices_by_fold(run: Run, variants: list[str]) -> Iterator[Paragraph]:
    for variant in variants:
        fits = run.record["variants"][variant]["fits"]
        keys = dict.fromkeys(key for fit in fits for key in fit if key.endswith("chosen"))
        for key in keys if len(fits) > 1 else ():
            counts = Counter(fit[key] for fit in fits if key in fit).most_common()
            choices = listed((f"{name} ({count})" for name, count in counts), most=5)
            yield Paragraph(f"{variant}, {key} in {len(fits)} fits: {choices}.")


def _candidates(name: str, table: pd.DataFrame) -> list[Block]:
    rising = direction(table["metric"].iloc[0]) < 0
    ranked = table.sort_values(["chosen", "score"], ascending=[False, rising], kind="stable")
    others = [key for key in _settings(table) if key != _K]
    by_k = _K in _settings(table) and bool(others)
    if by_k:
        ranked = ranked.drop_duplicates(others)
    notes = ["Each setting stands with its best k."] * by_k
    if len(ranked) > _MOST_ROWS:
        notes.append(f"The best {_MOST_ROWS} of {len(ranked)}; tuning.csv has them all.")
    blocks: list[Block] = [_table(f"Candidates: {name}", ranked.head(_MOST_ROWS), notes)]
    return [*blocks, _chart(name, table, ranked, others)] if by_k else blocks


def _chart(name: str, table: pd.DataFrame, ranked: pd.DataFrame, others: list[str]) -> Figure:
    def draw(figure: Any) -> None:
        axes = figure.subplots()
        leaders = ranked.head(len(COLOURS))[others]
        for colour, (_, setting) in zip(COLOURS, leaders.iterrows(), strict=False):
            own = table[(table[others] == setting).all(axis=1)]
            own = own.assign(k=pd.to_numeric(own[_K], errors="coerce")).sort_values("k")
            label = short(", ".join(filter(None, setting)), 36)
            axes.plot(own["k"], own["score"], "o-", markersize=3, color=colour, label=label)
        axes.set(xlabel="k", ylabel=table["metric"].iloc[0])
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.grid(axis="y")
        figure.legend(loc="outside right upper")

    return Figure("tuning", f"{name}: score by k, for the best settings.", draw, (7.0, 3.2))
