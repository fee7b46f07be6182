"""Aspect categories: their words, and their shares in a few texts."""

from __future__ import annotations

import pandas as pd

from absa_cli.report.document import Block, Cell, Column, Heading, Paragraph, Table
from absa_cli.report.score_tables import ABSENT, number
from absa_cli.runs.folder import Run, artifact_path
from absa_cli.runs.scoring import best_variant

_MOST_GROUPS = 12


def shown_variant(run: Run, variants: list[str]) -> str:
    """The saved one if it is among them, so that the report describes what `predict` gives."""
    saved = run.record.get("saved")
    return str(saved) if saved in variants else best_variant(run, variants)


def findings(run: Run, variants: list[str]) -> list[Block]:
    name = shown_variant(run, variants)
    categories, shares = run.artifact(name, "categories"), run.artifact(name, "category_shares")
    assert categories is not None and shares is not None
    first = categories["fold"].min()
    categories, shares = categories[categories["fold"] == first], shares[shares["fold"] == first]
    blocks: list[Block] = [Heading("Aspect categories")]
    if "nearest" in categories:
        lists = _word_list_table(categories, name)
        return [*blocks, lists, _share_table(shares, f"Shares in some training texts, by {name}")]
    groups = list(dict.fromkeys(categories["group"]))
    for group in groups[: _MOST_GROUPS + 1]:
        # The clusters of all texts stand among the results.
        blocks += [cluster_table(categories, name, group)] if group else []
        if len(own := shares[shares["group"] == group]):
            blocks.append(_share_table(own, f"{_subject(group)}: shares in some held-out texts"))
    if len(groups) > _MOST_GROUPS + 1:
        blocks.append(Paragraph(f"{artifact_path(name, 'categories')} has the other groups."))
    return blocks


def _subject(group: str) -> str:
    return group or "All texts"


def cluster_table(clusters: pd.DataFrame, variant: str, group: str) -> Table:
    rows: list[list[Cell | str]] = [
        [
            each["category"],
            each["words"],
            f"{each['score']:,.0f}",
            number(each["npmi"]),
            number(each["lch"]),
            ABSENT if pd.isna(each["known"]) else f"{each['known']:.0f}",
        ]
        for each in clusters[clusters["group"] == group].to_dict("records")
    ]
    figures = [Column(name, numeric=True) for name in ("Count", "NPMI", "LCH", "In the wordnet")]
    title = f"{_subject(group)}: clusters by {variant}, first seed"
    return Table(title, [Column("Name"), Column("Words"), *figures], rows)


def _word_list_table(categories: pd.DataFrame, variant: str) -> Table:
    columns = [Column("Category"), Column("Listed words"), Column("Nearest other words")]
    rows = categories[["category", "words", "nearest"]].to_numpy().tolist()
    return Table(f"Word lists of {variant}", columns, rows)


def _share_table(shares: pd.DataFrame, title: str) -> Table:
    rows: list[list[Cell | str]] = [
        [own["text"].iloc[0], *(Cell(number(s), s == own["share"].max()) for s in own["share"])]
        for _, own in shares.groupby("example")
    ]
    names = shares["category"][shares["example"] == shares["example"].min()]
    columns = [Column("Text"), *(Column(name, numeric=True) for name in names)]
    return Table(title, columns, rows, ["The texts are drawn by length and at random."])
