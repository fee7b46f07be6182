"""From rows of cells to tables: what CSV files and workbooks share."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from absa_cli.datasets.cells import cell_text, header_key
from absa_cli.datasets.readers import CHUNK_ROWS
from absa_cli.support.errors import AbsaError

HEAD_ROWS = 60
NumberedRow = tuple[int, Sequence[Any]]


def filled(cells: Sequence[Any]) -> int:
    return sum(bool(cell_text(cell).strip()) for cell in cells)


def names_wanted(cells: Sequence[Any], wanted: Sequence[str]) -> int:
    return len({header_key(cell) for cell in cells} & {header_key(name) for name in wanted})


def header_position(head: Sequence[Sequence[Any]], wanted: Sequence[str]) -> int:
    """The first row that names the most wanted columns; else the first as full as most rows."""
    hits = [names_wanted(cells, wanted) for cells in head]
    if max(hits):
        return hits.index(max(hits))
    counts = [filled(cells) for cells in head]
    usual = max(Counter(counts).items(), key=lambda item: item[::-1])[0]
    return next(position for position, count in enumerate(counts) if count >= min(usual, 3))


def tables(rows: Iterable[NumberedRow], wanted: Sequence[str]) -> Iterator[pd.DataFrame]:
    """Chunks under the header. `rows` holds no empty ones."""
    rows = iter(rows)
    head = list(itertools.islice(rows, HEAD_ROWS))
    if not head:
        return
    position = header_position([cells for _, cells in head], wanted)
    header = [cell_text(cell).strip() for cell in head[position][1]]
    body = itertools.chain(head[position + 1 :], rows)
    while chunk := list(itertools.islice(body, CHUNK_ROWS)):
        cells = [row if len(row) == len(header) else _fitted(n, row, header) for n, row in chunk]
        yield pd.DataFrame(cells, index=[n for n, _ in chunk], columns=header, dtype=object)


def _fitted(number: int, cells: Sequence[Any], header: list[str]) -> list[Any]:
    if filled(cells[len(header) :]):
        raise AbsaError(
            f"row {number} has {len(cells)} cells, but the header has {len(header)}",
            "Put quotes around a text that holds the separator, or name the extra column.",
        )
    return [*cells[: len(header)], *[None] * (len(header) - len(cells))]
