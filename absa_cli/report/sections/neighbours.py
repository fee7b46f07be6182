"""The costliest errors and the near misses, each with the training examples nearest to it."""

from __future__ import annotations

import pandas as pd

from absa_cli.learners.explanations import COSTLIEST_ERRORS
from absa_cli.report.document import Block, Cell, Column, Heading, Paragraph, Table
from absa_cli.report.score_tables import number
from absa_cli.runs.folder import Run

ARTIFACT = "errors"
_MOST_VARIANTS = 3


def findings(run: Run, variants: list[str]) -> list[Block]:
    tables: list[Block] = []
    for variant in variants[:_MOST_VARIANTS]:
        errors, everything = (run.artifact(variant, name) for name in (ARTIFACT, "neighbours"))
        assert errors is not None and everything is not None
        staged = "stage" in errors
        for stage, own in errors.groupby("stage", sort=False) if staged else [(variant, errors)]:
            if len(own):
                title = f"{variant}, {stage}" if staged and len(variants) > 1 else str(stage)
                tables.append(_table(title, own))
                lines = everything[everything["stage"] == stage] if staged else everything
                if len(near := _near_misses(lines, own)):
                    tables.append(_table(f"{title}: near misses", near))
    if not tables:
        return []
    text = (
        "Under each error stand its nearest training examples; a term is in brackets. Among equal "
        "costs, the errors with the most similar example come first. A near miss is an error of "
        "the lowest cost, where costs differ. artifacts/ has the "
        f"neighbours of {run.protocol.shown_texts}."
    )
    if len(variants) > _MOST_VARIANTS:
        text += f" Only the first {_MOST_VARIANTS} variants are shown."
    return [Heading("Costliest errors"), Paragraph(text), *tables]


def _near_misses(lines: pd.DataFrame, shown: pd.DataFrame) -> pd.DataFrame:
    wrong = lines[lines["gold"] != lines["predicted"]]
    cheapest = (wrong["cost"] == wrong["cost"].min()) & (wrong["cost"] < wrong["cost"].max())
    return wrong[cheapest & ~wrong["id"].isin(shown["id"])]


def _table(title: str, errors: pd.DataFrame) -> Table:
    nearest = errors[errors["rank"] == 1].sort_values(["cost", "similarity"], ascending=False)
    rows: list[list[Cell | str]] = []
    for error in nearest.head(COSTLIEST_ERRORS).to_dict("records"):
        cells = error["text"], error["gold"], error["predicted"], f"{error['cost']:g}"
        rows.append([*(Cell(text, bold=True) for text in cells), ""])
        for each in errors[errors["id"] == error["id"]].to_dict("records"):
            text = f"{each['rank']:g}: {each['neighbour_text']}"
            rows.append([text, each["neighbour_label"], "", "", number(each["similarity"])])
    figures = [Column(name, numeric=True) for name in ("Cost", "Similarity")]
    return Table(title, [Column("Text"), Column("Gold"), Column("Predicted"), *figures], rows)
