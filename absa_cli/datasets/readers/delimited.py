"""CSV and TSV, whatever the separator."""

from __future__ import annotations

import contextlib
import csv
import itertools
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from absa_cli.datasets.readers import Reading, grid
from absa_cli.support import limits
from absa_cli.support.errors import AbsaError
from absa_cli.support.files import open_text

SEPARATORS = ",\t;|"


def read_delimited(path: Path, reading: Reading) -> Iterator[pd.DataFrame]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.TEXT_CHARACTERS * 10))
    separator = max(SEPARATORS, key=lambda each: _plausibility(path, reading, each))
    yield from grid.tables(_rows(path, reading, separator), reading.wanted)


def _rows(path: Path, reading: Reading, separator: str) -> Iterator[grid.NumberedRow]:
    with open_text(path, reading.encoding) as file:
        reader = csv.reader(
            file,
            delimiter=separator,
            # Strict, because an unclosed quote would otherwise swallow the rows after it.
            strict=True,
            quoting=csv.QUOTE_MINIMAL if reading.quotes else csv.QUOTE_NONE,
        )
        line = 1
        try:
            for cells in reader:
                if separator == "\t" and reader.line_num > line and _swallowed_rows(cells):
                    raise csv.Error(
                        f"it runs on to line {reader.line_num}, over what look like rows"
                    )
                if any(map(str.strip, cells)):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            if "limit" in str(error):
                raise AbsaError(
                    f"line {line}: a cell is over the limit of {limits.TEXT_CHARACTERS:,} "
                    "characters, or its quote is never closed"
                ) from None
            raise AbsaError(
                f"line {line}: a quote is stray or never closed ({error})",
                'Write a quote within a quoted cell as "". If the file quotes no cells, '
                "set `dataset.quotes: false` or --no-quotes.",
            ) from None


def _swallowed_rows(cells: list[str]) -> bool:
    """Two stray quotes can pair up. The cell between them then holds whole rows' worth of tabs."""
    return any(0 < cell.count("\t") == cell.count("\n") * (len(cells) - 1) for cell in cells)


def _plausibility(path: Path, reading: Reading, separator: str) -> tuple[int, bool, float]:
    """The right separator finds the wanted columns, and gives rows as wide as the header."""
    head = []
    with contextlib.suppress(AbsaError):
        for _, cells in itertools.islice(_rows(path, reading, separator), grid.HEAD_ROWS):
            head.append(cells)
    if not head:
        return -1, False, 0
    header, *body = head[grid.header_position(head, reading.wanted) :]
    regular = sum(len(cells) == len(header) for cells in body) / max(len(body), 1)
    return grid.names_wanted(header, reading.wanted), len(header) > 1 and regular > 0.5, regular
