"""CSV for spreadsheets: the tables one below the other, each under its title and warnings."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable

import pandas as pd

from absa_cli.report.document import Block, Figure, Heading, Paragraph, Table
from absa_cli.support.spreadsheets import defused_text


def render(blocks: Iterable[Block], place_figure: Callable[[Figure], str]) -> str:
    lines: list[list[str]] = []
    for block in blocks:
        match block:
            case Heading(text) | Paragraph(text):
                lines.append([text])
            case Table():
                header = [f"{column.over} {column.name}".strip() for column in block.columns]
                body = [[cell.whole for cell in row] for row in block.cells()]
                lines += [[], [block.title], header, *body, *([note] for note in block.notes), []]
    cells = iter(defused_text(pd.Series([cell for line in lines for cell in line], dtype="str")))
    output = io.StringIO()
    csv.writer(output).writerows([next(cells) for _ in line] for line in lines)
    return output.getvalue()
