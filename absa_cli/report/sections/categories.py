"""Aspect categories and their words."""

from __future__ import annotations

import pandas as pd

from absa_cli.report.document import Block, Cell, Column, Heading, Paragraph, Table
from absa_cli.report.score_tables import ABSENT, number
from absa_cli.runs.folder import Run, artifact_path

ARTIFACT = "categories"
MOST_GROUPS = 12
_MOST_OTHERS = 5


def shown_variant(run: Run, variants: list[str]) -> str:
    """The saved one if it is among them, so that the report describes what `predict` gives."""
    saved = run.record.get("saved")
    return str(saved) if saved in variants else run.best(variants)


def findings(run: Run, variants: list[str]) -> list[Block]:
    name = shown_variant(run, variants)
    categories = run.artifact(name, "categories")
    assert categories is not None
    categories = categories[categories["fold"] == categories["fold"].min()]
    blocks: list[Block] = [Heading("Aspect categories")]
    if "nearest" in categories:
        return [*blocks, _word_list_table(categories, name)]
    # Its clusters of all texts stand among the results.
    for other in [each for each in variants if each != name][:_MOST_OTHERS]:
        blocks.append(cluster_table(run, other))
    groups = [group for group in dict.fromkeys(categories["group"]) if group]
    blocks += [cluster_table(run, name, group) for group in groups[:MOST_GROUPS]]
    if len(groups) > MOST_GROUPS:
        blocks.append(Paragraph(f"{artifact_path(name, 'categories')} has the other groups."))
    return blocks


def _subject(group: str) -> str:
    return group or "All texts"


def cluster_table(run: Run, variant: str, group: str = "") -> Table:
    """The clusters that the variant found in one group's texts, or in all."""
    clusters = run.artifact(variant, ARTIFACT)
    assert clusters is not None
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
