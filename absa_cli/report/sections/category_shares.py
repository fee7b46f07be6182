"""How much of a few quoted texts is about each aspect category."""

from __future__ import annotations

import pandas as pd

from absa_cli.report.document import Block, Cell, Column, Heading, Table
from absa_cli.report.score_tables import number
from absa_cli.report.sections.categories import MOST_GROUPS, shown_variant
from absa_cli.runs.folder import Run

ARTIFACT = "category_shares"


def findings(run: Run, variants: list[str]) -> list[Block]:
    name = shown_variant(run, variants)
    shares = run.artifact(name, "category_shares")
    assert shares is not None
    shares = shares[shares["fold"] == shares["fold"].min()]
    blocks: list[Block] = [Heading("Categories in some texts")]
    if "group" not in shares:
        return [*blocks, _table(shares, f"Shares in some training texts, by {name}")]
    for group, own in list(shares.groupby("group", sort=False))[: MOST_GROUPS + 1]:
        title = f"{group or 'All texts'}: shares in some held-out texts, by {name}"
        blocks.append(_table(own, title))
    return blocks


def _table(shares: pd.DataFrame, title: str) -> Table:
    rows: list[list[Cell | str]] = [
        [own["text"].iloc[0], *(Cell(number(s), s == own["share"].max()) for s in own["share"])]
        for _, own in shares.groupby("example")
    ]
    names = shares["category"][shares["example"] == shares["example"].min()]
    columns = [Column("Text"), *(Column(name, numeric=True) for name in names)]
    return Table(title, columns, rows, ["The texts are drawn by length and at random."])
