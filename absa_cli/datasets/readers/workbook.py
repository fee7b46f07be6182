"""Excel workbooks."""

from __future__ import annotations

import itertools
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd
from openpyxl.utils.escape import unescape

from absa_cli.datasets.cells import header_key
from absa_cli.datasets.readers import Reading, grid
from absa_cli.support import limits
from absa_cli.support.errors import AbsaError, listed, suggest


def read_workbook(path: Path, reading: Reading) -> Iterator[pd.DataFrame]:
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                size = sum(member.file_size for member in archive.infolist())
            if size > limits.UNPACKED_BYTES:
                raise AbsaError(f"it unpacks past the limit of {limits.UNPACKED_BYTES:,} bytes")
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            yield from grid.tables(_rows(_choose_sheet(book.worksheets, reading)), reading.wanted)
        except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
            raise AbsaError(
                f"not a readable XLSX workbook ({error})", "Save it again as XLSX or CSV."
            ) from None


def _rows(sheet: Any) -> Iterator[grid.NumberedRow]:
    # Some programs record a wrong size for the sheet, which would cut rows off.
    sheet.reset_dimensions()
    for number, cells in enumerate(sheet.iter_rows(values_only=True), start=1):
        if grid.filled(cells):
            yield number, [unescape(cell) if isinstance(cell, str) else cell for cell in cells]


def _choose_sheet(sheets: list[Any], reading: Reading) -> Any:
    if reading.sheet:
        by_name = {header_key(sheet.title): sheet for sheet in sheets}
        if header_key(reading.sheet) not in by_name:
            raise AbsaError(f"no sheet '{reading.sheet}'", suggest(reading.sheet, by_name))
        return by_name[header_key(reading.sheet)]
    hits = [
        max((grid.names_wanted(cells, reading.wanted) for _, cells in head), default=-1)
        for head in (itertools.islice(_rows(sheet), grid.HEAD_ROWS) for sheet in sheets)
    ]
    best = [sheet for sheet, count in zip(sheets, hits, strict=True) if count == max(hits)]
    if len(best) > 1 and max(hits) >= 0:
        raise AbsaError(
            f"several sheets could hold the data: {listed(sheet.title for sheet in best)}",
            "Choose one with `dataset.sheet` or --sheet.",
        )
    return best[0]
