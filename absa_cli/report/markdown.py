"""Markdown."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from absa_cli.report.document import Block, Cell, Figure, Heading, Paragraph, Table

# An underscore between letters means nothing to Markdown, so names stay readable.
_SPECIAL = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|(?<=:)/(?=/)|(?<=www)\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split())).translate(_ENTITIES)


def render(blocks: Iterable[Block], place_figure: Callable[[Figure], str]) -> str:
    """`place_figure` returns the link to a figure's file."""
    parts = []
    for block in blocks:
        match block:
            case Heading(text, level):
                parts.append(f"{'#' * level} {escape(text)}")
            case Paragraph(text, warning):
                parts.append(f"> **Warning.** {escape(text)}" if warning else _paragraph(text))
            case Table():
                parts += [
                    f"**{escape(block.title)}**",
                    _table(block),
                    *map(_paragraph, block.notes),
                ]
            case Figure():
                link = place_figure(block)
                parts += [f"![{escape(block.caption)}]({link})", _paragraph(block.caption)]
    return "\n\n".join(parts) + "\n"


def _paragraph(text: str) -> str:
    return re.sub(r"^(\d*)([-+.)])(?=\s)", r"\1\\\2", escape(text))


def _table(table: Table) -> str:
    header = [escape(f"{column.over} {column.name}") for column in table.columns]
    rule = ["---:" if column.numeric else "---" for column in table.columns]
    body = [[_cell(cell) for cell in row] for row in table.cells()]
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, rule, *body])


def _cell(cell: Cell) -> str:
    text = f"**{escape(cell.text)}**" if cell.bold and cell.text.strip() else escape(cell.text)
    return f"{text} {escape(cell.aside)}" if cell.aside else text
