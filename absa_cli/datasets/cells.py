"""What a cell, a header and a label mean, however they were typed."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import pandas as pd

from absa_cli.support.errors import AbsaError, listed, suggest

_NUMBER = re.compile(r"[+-]?(\d+(,\d{1,2}|\.\d*)?|\.\d+)(e[+-]\d{1,2})?")
_SAME_COLUMN = {"polarity": "sentiment", "sentiment": "polarity"}


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def column_text(column: pd.Series) -> pd.Series:
    """Every cell as text; a missing one is empty."""
    if isinstance(column.dtype, pd.StringDtype):
        return column.fillna("")
    return pd.Series([cell_text(v) for v in column.tolist()], index=column.index, dtype="str")


def header_key(name: Any) -> str:
    """A name without its letter case and stray spaces."""
    return " ".join(unicodedata.normalize("NFC", cell_text(name)).lower().split())


def canonical_label(value: Any) -> str:
    """`5`, `5.0`, `"5"` and `5,0` are one label; so are `Positive` and ` positive`."""
    text = header_key(value)
    if not _NUMBER.fullmatch(number := text.replace("\N{MINUS SIGN}", "-")):
        return text
    plain = format(Decimal(number.replace(",", ".")), "f")
    plain = plain.rstrip("0").rstrip(".") if "." in plain else plain
    return "0" if plain == "-0" else plain


def column_labels(column: pd.Series) -> pd.Series:
    texts = column_text(column)
    return texts.map({text: canonical_label(text) for text in texts.unique()}).astype("str")


def natural_order(labels: Iterable[str]) -> list[str]:
    """Numbers by value, then words by alphabet."""
    return sorted(
        set(labels),
        key=lambda label: (0, float(label), "") if _NUMBER.fullmatch(label) else (1, 0, label),
    )


def matching_columns(columns: Iterable[Any], name: str) -> list[Any]:
    return [column for column in columns if header_key(column) == header_key(name)]


def has_column(table: pd.DataFrame, name: str) -> bool:
    return bool(matching_columns(table.columns, name))


def find_column(table: pd.DataFrame, name: str, key: str) -> pd.Series:
    """The column that the config's `key` names."""
    found = matching_columns(table.columns, name) or matching_columns(
        table.columns, _SAME_COLUMN.get(header_key(name), name)
    )
    if len(found) > 1:
        raise AbsaError(f"{key}: {len(found)} columns are named '{name}'", "Rename all but one.")
    if not found:
        names = [header_key(column) for column in table.columns]
        near = suggest(name, names)
        fix = f"{near} " if near.startswith("Did") else ""
        raise AbsaError(
            f"{key}: no column '{name}'", f"{fix}The columns are: {listed(table.columns, most=25)}."
        )
    return table[found[0]]
