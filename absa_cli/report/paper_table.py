"""`absa report --table`: the methods of several runs down, and their data sets across."""

from __future__ import annotations

import dataclasses
import math
from collections import Counter
from collections.abc import Callable, Sequence

import pandas as pd

from absa_cli.config.published import Published
from absa_cli.protocols.folds import families
from absa_cli.report.document import Cell, Column, Table
from absa_cli.report.entries import ALL_ROWS, Entry, entries_of, grouped
from absa_cli.report.majority import MAJORITY, is_majority, majority_baseline
from absa_cli.report.method_tables import method_table
from absa_cli.report.pairing import can_pair
from absa_cli.report.published import counterparts, figure_text, is_on_same_data, published_figures
from absa_cli.report.score_tables import ABSENT, SIZE
from absa_cli.report.sections.counts import answer_warnings
from absa_cli.report.sections.data import table_caveats
from absa_cli.runs.folder import Run
from absa_cli.support.errors import AbsaError, suggest
from absa_cli.support.hashing import digest

Columns = list[tuple[Column, list[Entry]]]


def paper_table(runs: Sequence[Run], metric: str) -> Table:
    """One table of a metric. A column holds only scores on the same rows and folds.

    Args:
        runs: Finished runs, each of which must have the metric.
        metric: An overall metric.
    """
    entries = [entry for run in runs for entry in _entries_with(run, metric)]
    labels = _run_labels(runs)
    groups = [_with_one_majority(own, metric) for own in _by_column(entries)]
    groups = _with_distinct_methods(groups, metric, labels)
    columns, notes = _headed(groups, labels)
    methods = dict.fromkeys(entry.method for own in groups for entry in own)
    ordered = sorted(methods, key=lambda method: method != MAJORITY)
    table = method_table(f"Scores in {metric}", columns, ordered, metric)
    notes = [*table.notes, *_protocol_notes(entries, labels), *notes]
    notes += [*_differing_options(groups), *_warnings(runs, entries)]
    return _with_published(dataclasses.replace(table, notes=notes), columns, runs, metric)


def _entries_with(run: Run, metric: str) -> list[Entry]:
    if not (entries := entries_of(run)):
        raise AbsaError(f"{run.folder}: every variant failed", "Its errors.log says why.")
    if not (having := [entry for entry in entries if not math.isnan(entry.mean(metric))]):
        overall = run.metrics.loc[run.metrics["label"] + run.metrics["group"] == "", "metric"]
        raise AbsaError(
            f"--table: {run.folder} has no metric '{metric}'", suggest(metric, overall.unique())
        )
    return having


def _run_labels(runs: Sequence[Run]) -> Callable[[Entry], str]:
    """What to call an entry's run: its folder's name, or its path if another has that name."""
    names = Counter(folder.name for folder in {run.folder.resolve() for run in runs})

    def label(entry: Entry) -> str:
        name = entry.run.folder.resolve().name
        return name if names[name] == 1 else entry.run.folder.as_posix()

    return label


def _by_column(entries: list[Entry]) -> list[list[Entry]]:
    keys = zip(*(entry.pairing_keys for entry in entries), strict=True)
    family = dict(zip(entries, families(map(pd.Series, keys)), strict=True))
    return list(grouped(entries, lambda each: (family[each], each.size or ALL_ROWS)).values())


def _with_one_majority(column: list[Entry], metric: str) -> list[Entry]:
    """The first variant that is the majority model, or else the baseline that a run reports."""
    fitted = [entry for entry in column if is_majority(entry.run, entry.variant)]
    if fitted:
        kept = (entry for entry in column if entry not in fitted[1:])
        return [dataclasses.replace(e, method=MAJORITY) if e is fitted[0] else e for e in kept]
    baseline = majority_baseline(column[0].run, column[0].variant)
    if baseline is None or baseline.score(MAJORITY, metric) is None:
        return column
    return [
        *column,
        dataclasses.replace(column[0], run=baseline, variant=MAJORITY, method=MAJORITY),
    ]


def _with_distinct_methods(
    columns: list[list[Entry]], metric: str, run_label: Callable[[Entry], str]
) -> list[list[Entry]]:
    """A repeated result stands once. Other namesakes in a column get their run's name."""

    def options(entry: Entry) -> str:
        config = entry.facts["config"]
        return digest([config.get(key) for key in ("method", "stages", "preprocess", "annotate")])

    def unrepeated(column: list[Entry]) -> list[Entry]:
        alike = grouped(column, lambda each: (each.method, options(each), each.mean(metric)))
        return [own[0] for own in alike.values()]

    columns = list(map(unrepeated, columns))
    names: dict[Entry, str] = {}
    for method, own in grouped((e for each in columns for e in each), lambda e: e.method).items():
        # Equal options keep one row across the columns, under the first run that has them.
        first = {key: alike[0] for key, alike in grouped(own, options).items()}
        for tried in (
            dict.fromkeys(own, method),
            {entry: f"{method} ({run_label(first[options(entry)])})" for entry in own},
            {entry: f"{method} ({run_label(entry)})" for entry in own},
            {entry: f"{entry.variant} ({run_label(entry)})" for entry in own},
        ):
            names |= tried
            by_column = ([tried[e] for e in column if e in tried] for column in columns)
            if all(len(set(each)) == len(each) for each in by_column):
                break
    return [[dataclasses.replace(e, method=names[e]) for e in column] for column in columns]


def _headed(
    groups: list[list[Entry]], run_label: Callable[[Entry], str]
) -> tuple[Columns, list[str]]:
    """The columns with their headings, and a note if some data set has several."""
    firsts = [max(own, key=lambda entry: bool(entry.size)) for own in groups]
    names, notes = {entry: entry.dataset for entry in firsts}, []
    for namesakes in grouped(firsts, lambda e: (e.data, e.size or ALL_ROWS)).values():
        if len(namesakes) > 1:
            labels = [run_label(entry) for entry in namesakes]
            if len(set(labels)) < len(labels):
                labels = [f"{run_label(entry)}: {entry.variant}" for entry in namesakes]
            names |= {
                e: f"{e.dataset} ({label})" for e, label in zip(namesakes, labels, strict=True)
            }
            notes.append(
                f"The columns of {namesakes[0].data} differ in their rows, labels or folds, so "
                "they aren't compared."
            )
    columns = []
    for first, own in zip(firsts, groups, strict=True):
        parts = [f"on {first.test}"] * bool(first.test) + [f"{SIZE}={first.size}"] * bool(
            first.size
        )
        name, over = (", ".join(parts), names[first]) if parts else (names[first], "")
        columns.append((Column(name, over, numeric=True), own))
    by_dataset = grouped(columns, lambda each: each[0].over or each[0].name)
    return [column for own in by_dataset.values() for column in own], list(dict.fromkeys(notes))


def _protocol_notes(entries: list[Entry], run_label: Callable[[Entry], str]) -> list[str]:
    """Each protocol once, with the runs that follow it unless all do."""
    by_text = grouped(entries, lambda entry: entry.run.protocol.description)
    if len(by_text) == 1:
        return list(by_text)
    return [
        f"Run {', '.join(dict.fromkeys(map(run_label, own)))}: {text}"
        for text, own in by_text.items()
    ]


def _differing_options(columns: list[list[Entry]]) -> list[str]:
    """A row goes by its name, so it may join models that were set up otherwise."""

    def options(entry: Entry) -> str:
        method = entry.facts["config"].get("method") or {}
        # Another system's output has a file for each data set.
        model = {key: value for key, value in method.get("model", {}).items() if key != "file"}
        return digest({**method, "model": model})

    rows = grouped((entry for own in columns for entry in own), lambda entry: entry.method)
    mixed = [n for n, own in rows.items() if n != MAJORITY and len(set(map(options, own))) > 1]
    return [f"The options of {', '.join(mixed)} differ between columns."] * bool(mixed)


def _warnings(runs: Sequence[Run], entries: list[Entry]) -> list[str]:
    """What would mislead a reader who sees this table without the runs' own reports."""
    texts = [f"{name} failed, and is left out." for run in runs for name in run.failures]
    for entry in entries:
        caveats = table_caveats(entry.run.data_of(entry.variant))
        texts += [f"{entry.data}: {text}" for text in caveats]
        texts += [f"{entry.method} on {entry.place}: {text}" for text in answer_warnings(entry)]
        if unseeded := entry.facts.get("unseeded"):
            texts.append(f"{entry.method}: {unseeded}")
    return list(dict.fromkeys(texts))


def _with_published(table: Table, columns: Columns, runs: Sequence[Run], metric: str) -> Table:
    """A figure stands under one of our columns only if that was measured on its data."""
    headings, lines, notes = list(table.columns), [], []
    for run in runs:
        entries = entries_of(run)
        for figure in published_figures(run):
            if (figure.metric, figure.label, figure.group) != (metric, "", ""):
                continue
            ours = counterparts(figure, entries)
            if (place := _column_of(figure, ours, columns)) is None:
                taken = any(figure.dataset in (each.name, each.over) for each in table.columns)
                own = Column(figure.dataset + " (published)" * taken, numeric=True)
                headings += [own] * (own not in headings)
                place = headings.index(own)
            name = f"{figure.method} ({figure.source})"
            if ours and (method := _row_of(ours[0], columns)) != figure.method:
                name += f", here {method}"
            lines.append((name, place, figure_text(figure)))
            notes += [f"{figure.source}: {figure.note}"] * bool(figure.note)
    if not lines:
        return table
    rows = [[*row, *[ABSENT] * (len(headings) - len(row))] for row in table.rows]
    rows.append(["Published", *[""] * (len(headings) - 1)])
    for name, given in grouped(lines, lambda line: line[0]).items():
        row: list[Cell | str] = [name, *[ABSENT] * (len(headings) - 1)]
        for place, alike in grouped(given, lambda line: line[1]).items():
            row[place] = " / ".join(dict.fromkeys(text for *_, text in alike))
        rows.append(row)
    note = "Published: as their sources give them, and neither measured nor tested here."
    notes = [*table.notes, note, *dict.fromkeys(notes)]
    return Table(table.title, headings, rows, notes, (len(table.rows),))


def _column_of(figure: Published, ours: list[Entry], columns: Columns) -> int | None:
    """The one column that is on the figure's data, counting that of the methods' names."""
    fitting = [
        place
        for place, (_, own) in enumerate(columns, start=1)
        if (
            any(_belongs(entry, own) and is_on_same_data(figure, entry) for entry in ours)
            if ours
            else is_on_same_data(figure.model_copy(update={"variant": None}), own[0])
        )
    ]
    return fitting[0] if len(fitting) == 1 else None


def _belongs(entry: Entry, column: list[Entry]) -> bool:
    size = entry.size or ALL_ROWS
    return any(can_pair(entry, each) and (each.size or ALL_ROWS) == size for each in column)


def _row_of(entry: Entry, columns: Columns) -> str:
    """The name that the table gives to a run's entry."""
    shown = (each for _, own in columns for each in own)
    same = (e for e in shown if (e.run.folder, e.variant) == (entry.run.folder, entry.variant))
    return next(same, entry).method
