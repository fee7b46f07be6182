"""One reader per file format. Each yields tables whose index is the row's place in the file.

A format with aspect terms puts them in the column `aspects`: per row, a list of dicts with
`term`, perhaps `start` and `end`, and labels such as `sentiment`, `category` and `emotion`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import pandas as pd

from absa_cli.support.errors import AbsaError, suggest

CHUNK_ROWS = 40_000
FORMATS = {
    "csv": "delimited:read_delimited",
    "tsv": "delimited:read_delimited",
    "xlsx": "workbook:read_workbook",
    "json": "records:read_json",
    "jsonl": "records:read_json_lines",
    "parquet": "records:read_parquet",
    "txt": "records:read_lines",
    "semeval": "semeval:read_semeval_xml",
    "semeval17": "semeval:read_semeval_tweets",
    "liu": "tagged:read_liu",
    "blitzer": "tagged:read_blitzer",
    "abea": "tagged:read_abea",
}
_SUFFIXES = {"xml": "semeval", "gold": "semeval", "review": "blitzer", "ndjson": "jsonl"}


@dataclass(frozen=True)
class Reading:
    """How to read a file. `wanted` columns tell the header from a title above it."""

    format: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    quotes: bool = True
    wanted: Sequence[str] = ()


def format_of(path: Path, reading: Reading) -> str:
    suffix = path.suffix.lower().lstrip(".")
    name = (reading.format or _SUFFIXES.get(suffix, suffix)).lower()
    if name in FORMATS:
        return name
    if reading.format:
        raise AbsaError(f"unknown format '{name}'", suggest(name, FORMATS))
    raise AbsaError(
        f"{path}: its name doesn't tell a format that absa reads",
        f"Save it as CSV or XLSX, or set `dataset.format` to one of: {', '.join(FORMATS)}.",
    )


def read_chunks(path: Path, reading: Reading = Reading()) -> Iterator[pd.DataFrame]:
    if not path.is_file():
        raise AbsaError(f"{path}: {'is a folder' if path.is_dir() else 'no such file'}")
    module, _, function = FORMATS[format_of(path, reading)].partition(":")
    reader = getattr(import_module(f"{__name__}.{module}"), function)
    empty = True
    try:
        for chunk in reader(path, reading):
            if len(chunk):
                empty = False
                yield chunk
    except UnicodeError as error:
        raise AbsaError(
            f"{path}: not valid {getattr(error, 'encoding', 'Unicode').upper()} text",
            "Save it as UTF-8, or name its encoding in `dataset.encoding` or --encoding "
            "(Windows often uses cp1252 or cp1250).",
        ) from None
    except LookupError as error:
        if type(error) is not LookupError:
            raise
        raise AbsaError(f"dataset.encoding: {error}") from None
    except AbsaError as error:
        raise error.within(path) from None
    if empty:
        raise AbsaError(f"{path}: the file has no rows")


def read_table(path: Path, reading: Reading = Reading()) -> pd.DataFrame:
    return pd.concat(read_chunks(path, reading))
