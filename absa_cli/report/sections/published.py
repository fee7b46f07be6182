"""The figures that the config quotes from papers, each beside the one measured here."""

from __future__ import annotations

from dataclasses import dataclass

import pandas as pd

from absa_cli.config.published import Published
from absa_cli.report.document import Block, Cell, Column, Heading, Paragraph, Table
from absa_cli.report.entries import Entry, grouped
from absa_cli.report.published import (
    counterparts,
    figure_text,
    is_on_same_data,
    is_partial,
    published_figures,
)
from absa_cli.report.score_tables import ABSENT, level, mean_with_interval
from absa_cli.runs.folder import Run
from absa_cli.support.errors import listed

_OWN_TABLE = 3  # a source with this many figures gets a table to itself
_MOST_ACROSS = 4  # with more metrics than this, they go down the table
_OTHER_DATA = "other data:"


@dataclass(frozen=True)
class _Pair:
    figure: Published
    ours: Entry | None

    @property
    def measure(self) -> str:
        figure = self.figure
        of = ", ".join(filter(None, [figure.label, figure.group]))
        return f"{figure.metric} ({of})" if of else figure.metric

    @property
    def score(self) -> pd.Series | None:
        figure, ours = self.figure, self.ours
        if ours is None:
            return None
        return ours.run.score(ours.variant, figure.metric, figure.label, figure.group)

    @property
    def our_data(self) -> Cell:
        if self.ours is None:
            return Cell(ABSENT)
        if is_on_same_data(self.figure, self.ours):
            return Cell("the same data")
        part = "part of " * is_partial(self.ours)
        return Cell(_OTHER_DATA, bold=True, aside=part + self.ours.place)


def beside_published(run: Run, entries: list[Entry]) -> list[Block]:
    """A table for each source, given the run's entries."""
    pairs = []
    for figure in published_figures(run):
        pairs += [_Pair(figure, e) for e in counterparts(figure, entries)] or [_Pair(figure, None)]
    if not pairs:
        return []
    text = "Published figures are as their sources give them. None was measured here."
    if any(pair.ours for pair in pairs):
        text += f" Beside them stand our mean and its {level(run.protocol)}."
    if any(pair.our_data.bold for pair in pairs):
        text += ' Where a line says "other data", the two figures can\'t be compared.'
    by_source = grouped(pairs, lambda pair: pair.figure.source)
    few = [pair for own in by_source.values() if len(own) < _OWN_TABLE for pair in own]
    many = [own for own in by_source.values() if len(own) >= _OWN_TABLE]
    return [Heading("Published figures"), Paragraph(text), *map(_table, filter(None, [*many, few]))]


def _table(pairs: list[_Pair]) -> Table:
    measures = list(dict.fromkeys(pair.measure for pair in pairs))
    sources = list(dict.fromkeys(pair.figure.source for pair in pairs))
    notes = list(dict.fromkeys(filter(None, (pair.figure.note for pair in pairs))))
    noted_alike = len({pair.figure.note for pair in pairs}) == 1
    measured, across = any(pair.ours for pair in pairs), len(measures) <= _MOST_ACROSS
    renamed = any(pair.ours and pair.ours.variant != pair.figure.method for pair in pairs)

    def labels(pair: _Pair) -> dict[str, Cell]:
        figure = pair.figure
        mark = "" if noted_alike or not figure.note else f"(note {notes.index(figure.note) + 1})"
        cells = {
            "Method": Cell(figure.method, aside=mark),
            "Source": Cell(figure.source) if len(sources) > 1 else None,
            "Published on": Cell(figure.dataset),
            "Our variant": Cell(pair.ours.variant if pair.ours else ABSENT) if renamed else None,
            "Ours on": pair.our_data if measured else None,
            "Metric": None if across else Cell(pair.measure),
        }
        return {name: cell for name, cell in cells.items() if cell}

    overs = measures if across else [""]
    rows: list[list[Cell | str]] = []
    for names, own in grouped(pairs, lambda pair: tuple(labels(pair).values())).items():
        rows.append([*names])
        for over in overs:
            rows[-1] += _cells([pair for pair in own if over in ("", pair.measure)], measured)
    columns = [*map(Column, labels(pairs[0]))]
    columns += [
        Column(name, over, numeric=True)
        for over in overs
        for name in ("Published", *["Ours"] * measured)
    ]
    if not noted_alike:
        notes = [f"Note {position}: {note}" for position, note in enumerate(notes, start=1)]
    if lacking := dict.fromkeys(p.measure for p in pairs if p.ours and p.score is None):
        notes.append(f"Not among our scores: {listed(lacking)}. metrics.csv has their names.")
    return Table(sources[0] if len(sources) == 1 else "From several sources", columns, rows, notes)


def _cells(pairs: list[_Pair], measured: bool) -> list[Cell | str]:
    """Their figure and ours. A source may give several figures for one thing."""
    theirs = " / ".join(dict.fromkeys(figure_text(pair.figure) for pair in pairs)) or ABSENT
    if not measured:
        return [theirs]
    return [theirs, mean_with_interval(pairs[0].score if pairs else None)]
