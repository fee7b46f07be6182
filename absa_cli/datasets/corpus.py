"""The one corpus type that every task reads."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from absa_cli.support.hashing import digest

FIELD = "field:"  # each text column by itself, when there are several
LABEL = "label:"  # further label columns, which a pipeline's stages ask for


@dataclass
class Audit:
    """What happened to the rows between the file and the corpus."""

    read: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    notes: Counter[str] = field(default_factory=Counter)
    test_read: int = 0

    def drop(self, rows: pd.DataFrame, unwanted: Any, reason: str) -> pd.DataFrame:
        if not unwanted.any():
            return rows
        self.dropped[reason] += int(unwanted.sum())
        return rows[~unwanted]


@dataclass
class Corpus:
    """`rows` has a line for each document, sentence or aspect, numbered from 0.

    Always: `id`, `text` (as written), `review`, `group` and `part` (`train`, `test` or empty).
    With labels: `label`. Aspect rows: `term`, `start` and `end`, where `text[start:end]` is the
    term, or both are -1 for an implicit aspect. Where terms are to be found: `aspects`, a list
    of dicts with those three keys, `exact` (the file gave offsets) and the terms' labels.
    """

    name: str
    language: str
    unit: str
    rows: pd.DataFrame
    classes: list[str] = field(default_factory=list)
    audit: Audit = field(default_factory=Audit)
    credits: list[str] = field(default_factory=list)
    origin: str = ""  # tells apart files of one name

    @cached_property
    def hash(self) -> str:
        return digest({name: self.rows[name] for name in self.rows})

    @cached_property
    def cohort(self) -> str:
        """Equal for corpora with the same rows and labels, whose scores can be compared."""
        return digest(self.name, self.origin, self.rows["id"], gold_of(self.rows).to_dict("list"))

    def summary(self) -> dict[str, Any]:
        """The facts of the report's data section."""
        rows = self.rows
        same = ["text", "start", "end"] if "start" in rows else ["text"]
        labelled = "label" in rows
        distinct = rows.drop_duplicates([*same, "label"]) if labelled else rows.iloc[:0]
        counts = rows["label"].value_counts() if labelled else pd.Series()
        return {
            "name": self.name,
            "language": self.language,
            "unit": self.unit,
            "hash": self.hash,
            "credits": self.credits,
            "read": self.audit.read,
            "rows": len(rows),
            "dropped": dict(self.audit.dropped),
            "notes": dict(+self.audit.notes),
            "classes": {name: int(counts.get(name, 0)) for name in self.classes},
            "duplicates": int(rows.duplicated(same).sum()),
            "conflicts": len(distinct[distinct.duplicated(same)].drop_duplicates(same)),
            "test_read": self.audit.test_read,
            "test_rows": int((rows["part"] == "test").sum()),
        }


def _is_gold(column: str) -> bool:
    return column in ("label", "aspects") or column.startswith(LABEL)


def inputs_of(rows: pd.DataFrame) -> pd.DataFrame:
    """The columns that a model may read."""
    return rows[[column for column in rows if not _is_gold(column)]]


def gold_of(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[[column for column in rows if _is_gold(column)]]
