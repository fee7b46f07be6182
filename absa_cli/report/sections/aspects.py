"""The aspects that a model found, ranked, with the opinions for and against each."""

from __future__ import annotations

from typing import Any

import pandas as pd

from absa_cli.report.document import Block, Cell, Column, Figure, Heading, Paragraph, Table
from absa_cli.report.drawing import NEGATIVE, POSITIVE, short
from absa_cli.report.score_tables import ABSENT, number
from absa_cli.runs.folder import Run

ARTIFACT = "aspects"
_MOST_GROUPS = 8
_MOST_ASPECTS = 10
_COUNTS = {"mentions": "Mentions", "positive": "For", "negative": "Against"}
_FIGURES = {"relevance": "Relevance", "polarity": "Polarity"}


def findings(run: Run, variants: list[str]) -> list[Block]:
    """Shows one variant: the best of those that give opinions. The others are in `artifacts/`."""
    found = {name: t for name in variants if (t := run.artifact(name, "aspects")) is not None}
    judging = [name for name, t in found.items() if t[["positive", "negative"]].to_numpy().any()]
    shown = run.best(judging or list(found))
    groups = list(found[shown].groupby("group", sort=True))
    source = run.protocol.shown_texts
    text = f"What {shown} finds in {source}; artifacts/ has the whole ranking of every variant."
    if len(groups) > _MOST_GROUPS:
        text += f" These are the first {_MOST_GROUPS} of {len(groups)} groups."
    blocks: list[Block] = [
        Heading("Aspects"),
        Paragraph(text if groups else f"{shown} finds none."),
    ]
    for group, ranked in groups[:_MOST_GROUPS]:
        top = ranked.head(_MOST_ASPECTS)
        title = str(group) or run.data_of(shown)["name"]
        blocks.append(_table(top, f"Top aspects: {title}", bool(judging)))
        if judging:
            caption = f"Opinions for and against the top aspects: {title}."
            blocks.append(opinion_chart(top, "aspects", caption))
    return blocks


def _table(top: pd.DataFrame, title: str, with_opinions: bool) -> Table:
    counts = list(_COUNTS) if with_opinions else ["mentions"]
    figures = [name for name in _FIGURES if name in top]
    rows: list[list[Cell | str]] = [
        [line["aspect"], *(f"{line[c]:,.0f}" for c in counts), *(number(line[f]) for f in figures)]
        for line in top.to_dict("records")
    ]
    numeric = [Column((_COUNTS | _FIGURES)[name], numeric=True) for name in (*counts, *figures)]
    note = f"{ABSENT} marks a given term that is too far from the category word for a relevance."
    notes = [note] if top[figures].isna().to_numpy().any() else []
    return Table(title, [Column("Aspect"), *numeric], rows, notes)


def opinion_chart(ranked: pd.DataFrame, name: str, caption: str) -> Figure:
    """`ranked` has `aspect`, and the counts `positive` and `negative`."""

    def draw(figure: Any) -> None:
        axes, places = figure.subplots(), range(len(ranked))
        for column, sign, colour, label in (
            ("negative", -1, NEGATIVE, "Against"),
            ("positive", 1, POSITIVE, "For"),
        ):
            counts = ranked[column].to_numpy(dtype=int)
            bars = axes.barh(places, sign * counts, color=colour, label=label)
            axes.bar_label(bars, [f"{n:,}" if n else "" for n in counts], padding=2, fontsize=8)
        axes.set_yticks(places, [short(aspect) for aspect in ranked["aspect"]])
        axes.set(ylim=(len(ranked) - 0.4, -0.6), xticks=[])
        axes.use_sticky_edges = False
        axes.margins(x=0.09)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
        figure.legend(loc="outside upper right", ncols=2)

    return Figure(name, caption, draw, (6.0, 0.8 + 0.22 * len(ranked)))
