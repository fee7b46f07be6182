"""From label columns to classes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from absa_cli.config.dataset import Dataset
from absa_cli.datasets.cells import (
    SEVERAL,
    as_stars,
    canonical_label,
    column_labels,
    find_column,
    has_column,
    labels_in,
    natural_order,
)
from absa_cli.datasets.corpus import Audit
from absa_cli.support import limits
from absa_cli.support.arrays import Array
from absa_cli.support.errors import AbsaError, listed

OUTSIDE_CLASSES = "label outside the classes"  # a reason for which rows are dropped
WRITTEN_GAPS = ("nan", "null", "n/a", "<na>")  # how programs write a missing value
_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_WRITTEN_LIST = re.compile(rf"\[ ?(?:{_QUOTED},? ?)*\]")


def read_labels(table: pd.DataFrame, block: Dataset) -> pd.Series:
    """Each row's label; empty where it has none, or its judges have no majority."""
    if not block.judges:
        column = find_column(table, block.label or "label", "dataset.label")
        if not block.classes:
            _refuse_several_labels(column)
        labels = column_labels(column)
        lists = {t: SEVERAL.join(_labels_in_text(t, None)) for t in labels.unique() if t[:1] == "["}
        return labels.replace(lists) if lists else labels
    votes = [column_labels(find_column(table, name, "dataset.judges")) for name in block.judges]
    return pd.Series([_majority(row) for row in zip(*votes, strict=True)], table.index, "str")


def _refuse_several_labels(column: pd.Series) -> None:
    for number, labels in zip(column.index, label_lists(column), strict=True):
        if len(labels) > 1:
            raise AbsaError(
                f"row {number} has several labels ({listed(labels)}), and a class is one",
                "Use `task: opinions` with `fields: [category]` to predict them all. Or list the "
                "classes in `dataset.classes`: such rows are then dropped and counted.",
            )


def label_lists(column: pd.Series, several_expected: bool = False) -> list[list[str]]:
    """Each cell's labels, from a list, a list written out, or a text such as `food+service`.

    With `several_expected`, `;` and `|` always part labels.
    """
    cells = column.tolist()
    texts = {text: [canonical_label(text)] for text in {c for c in cells if type(c) is str}}
    if several_expected:
        texts = {text: labels_in(re.split("[;|]", label)) for text, (label,) in texts.items()}
    mark = _joining_mark({label for own in texts.values() for label in own})
    split = {
        text: sorted({part for label in own for part in _labels_in_text(label, mark)})
        for text, own in texts.items()
    }
    return [split[cell] if type(cell) is str else labels_in(cell) for cell in cells]


def _labels_in_text(text: str, mark: str | None) -> list[str]:
    if _WRITTEN_LIST.fullmatch(text):
        return labels_in([quoted[1:-1] for quoted in re.findall(_QUOTED, text)])
    parts = text.split(mark) if mark else [text]
    return labels_in(parts if all(parts) else text)


def _joining_mark(labels: set[str]) -> str | None:
    """The mark that joins labels here. `R+D` is one label, unless `R` or `D` occurs elsewhere."""
    for mark in (SEVERAL, ";", "|", ","):
        split = [[part.strip() for part in label.split(mark)] for label in labels]
        joined = [parts for parts in split if len(parts) > 1 and all(parts)]
        uses = Counter(part for parts in split for part in set(parts))
        # The other marks also occur inside names, so they take more evidence.
        if any(
            any(uses[part] > 1 for part in parts) if mark == SEVERAL else labels.issuperset(parts)
            for parts in joined
        ):
            return mark
    return None


def hidden_test_labels(table: pd.DataFrame, labels: pd.Series, split: str | None) -> Array:
    """Marks the test rows of a file whose publisher has put -1 in place of their labels."""
    hidden = (labels == "-1").to_numpy()
    if hidden.any() and has_column(table, name := split or "split"):
        tested = (column_labels(find_column(table, name, "dataset.split")) == "test").to_numpy()
        if (hidden == tested).all():
            return hidden
    return np.zeros(len(labels), bool)


def _majority(votes: Sequence[str]) -> str:
    cast = [vote for vote in votes if vote]
    return next((vote for vote, count in Counter(cast).items() if 2 * count > len(cast)), "")


def class_lookup(classes: Mapping[str, Sequence[str]], key: str) -> dict[str, str]:
    """Label to class. A label may belong to one class only."""
    lookup: dict[str, str] = {}
    for name, labels in classes.items():
        for label in map(canonical_label, labels):
            if lookup.setdefault(label, canonical_label(name)) != canonical_label(name):
                raise AbsaError(f"{key}: '{label}' is in both '{lookup[label]}' and '{name}'")
    return lookup


def classify(rows: pd.DataFrame, block: Dataset, audit: Audit) -> tuple[pd.DataFrame, list[str]]:
    """Drop the rows that have no class, and return the rest with the classes in order."""
    reason = "no majority among the judges" if block.judges else "no label"
    rows = audit.drop(rows, rows["label"] == "", reason)
    if not block.classes and (gaps := rows["label"].isin(WRITTEN_GAPS)).any():
        written = listed(sorted(rows["label"][gaps].unique()))
        rows = audit.drop(rows, gaps, f"no label, written as {written}; `classes` can keep them")
    found = natural_order(rows["label"].unique())
    if not block.classes:
        if len(found) > limits.CLASSES:
            raise AbsaError(
                f"dataset.label: {len(found):,} different labels; the limit is {limits.CLASSES:,}",
                "Is this the right column?",
            )
        return rows, found
    lookup = class_lookup(block.classes, "dataset.classes")
    lookup |= {n: lookup[as_stars(n)] for n in found if n not in lookup and as_stars(n) in lookup}
    others = [label for label in found if label not in lookup]
    if found and others == found:
        raise AbsaError(f"dataset.classes: it covers none of the labels, which are {listed(found)}")
    rows = audit.drop(
        rows, rows["label"].isin(others), f"{OUTSIDE_CLASSES} ({listed(others, most=6)})"
    )
    rows = rows.assign(label=rows["label"].map(lookup).astype("str"))
    return rows, list(dict.fromkeys(lookup.values()))
