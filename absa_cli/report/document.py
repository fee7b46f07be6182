"""What a report is made of. All text is plain: each renderer escapes it in its own way."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str
    warning: bool = False


@dataclass(frozen=True)
class Column:
    name: str
    over: str = ""  # a heading that it shares with its neighbours
    numeric: bool = False


@dataclass(frozen=True)
class Cell:
    text: str
    bold: bool = False
    aside: str = ""  # follows the text and is never bold, such as a deviation or a mark

    @property
    def whole(self) -> str:
        return f"{self.text} {self.aside}" if self.aside else self.text


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[Column]
    rows: list[list[Cell | str]]
    notes: list[str] = field(default_factory=list)
    rules: tuple[int, ...] = ()  # the rows that have a line above them

    def cells(self) -> list[list[Cell]]:
        return [[Cell(c) if isinstance(c, str) else c for c in row] for row in self.rows]

    def spans(self) -> list[tuple[str, int]]:
        """The upper header line as (heading, columns under it); empty if there is none."""
        runs = groupby(column.over for column in self.columns)
        spans = [(name, len(list(columns))) for name, columns in runs]
        return spans if any(name for name, _ in spans) else []


@dataclass(frozen=True)
class Figure:
    name: str  # unique within its report
    caption: str
    draw: Callable[[Any], None]  # fills a matplotlib figure
    size: tuple[float, float] = (7.0, 4.0)  # inches


Block = Heading | Paragraph | Table | Figure


def as_shown(blocks: Iterable[Block], figures: bool = True) -> list[Block]:
    """The blocks that a reader is given: a heading with nothing under it is left out.

    Args:
        blocks: A whole document.
        figures: Whether the output can hold figures.
    """
    kept: list[Block] = []
    for block in reversed([each for each in blocks if figures or not isinstance(each, Figure)]):
        if isinstance(block, Heading):
            following = kept[-1] if kept else block
            if isinstance(following, Heading) and following.level <= block.level:
                continue
        kept.append(block)
    return kept[::-1]
