"""The terminal."""

from __future__ import annotations

import re
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from absa_cli.report.document import Block, Heading, Paragraph, Table, as_shown
from absa_cli.support.files import discard_rest

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
_WIDEST_TEXT = 70


def _plain(text: str, style: str = "") -> Text:
    return Text(_CONTROLS.sub(" ", text), style)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """rich would exit, before the report is written and with the wrong exit code."""
        discard_rest(self.file)


def show(blocks: Iterable[Block]) -> None:
    console = _Console(highlight=False)
    for block in as_shown(blocks, figures=False):
        match block:
            case Heading(text):
                console.print(_plain(text, "bold underline"), soft_wrap=True)
            case Paragraph(text, warning):
                line = _plain(f"Warning: {text}", "yellow") if warning else _plain(text)
                console.print(line, soft_wrap=True)
            case Table():
                console.print()
                console.print(_plain(block.title, "bold"), soft_wrap=True)
                _show_table(block, console)
                for note in block.notes:
                    console.print(_plain(note, "dim"), soft_wrap=True)


def _show_table(table: Table, console: Console) -> None:
    """Figures are never cut: a table wider than the screen goes on below, in whole groups."""
    labels = [n for n, column in enumerate(table.columns) if not column.over]
    groups: dict[str, list[int]] = {}
    for position, column in enumerate(table.columns):
        if column.over:
            groups.setdefault(column.over, []).append(position)
    roomy = _Console(width=10_000, highlight=False)
    pages: list[list[int]] = [[]]
    for group in groups.values():
        wider = _rich_table(table, sorted([*labels, *pages[-1], *group]))
        if pages[-1] and console.is_terminal and roomy.measure(wider).maximum > console.width:
            pages.append([])
        pages[-1] += group
    for page in pages:
        rich_table = _rich_table(table, sorted([*labels, *page]))
        fits = console.is_terminal and roomy.measure(rich_table).minimum <= console.width
        (console if fits and not groups else roomy).print(rich_table)


def _rich_table(table: Table, positions: list[int]) -> RichTable:
    result = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    previous = ""
    for column in (table.columns[position] for position in positions):
        over = column.over if column.over != previous else ""
        header = (
            Text("\n").join([_plain(over), _plain(column.name)]) if over else _plain(column.name)
        )
        result.add_column(
            header,
            justify="right" if column.numeric else "left",
            no_wrap=column.numeric,
            max_width=None if column.numeric else _WIDEST_TEXT,
            overflow="fold",
        )
        previous = column.over
    for row in table.cells():
        result.add_row(*(_plain(row[n].whole, "bold" if row[n].bold else "") for n in positions))
    return result
