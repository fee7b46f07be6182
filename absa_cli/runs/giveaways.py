"""Text columns that give the label away, as a shop's preset titles do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from absa_cli.datasets.corpus import FIELD, LABEL
from absa_cli.runs.planning import Variant
from absa_cli.support.arrays import Array

_FEWEST_FOUND = 0.25  # of the test rows
_MOST_ERRORS = 0.3  # of those that the commonest class would make
_PARTS = 5


def giveaways(variant: Variant, columns: Sequence[str]) -> list[dict[str, Any]]:
    """The counts for each text column and label where a look-up in the training part will do.

    A lone text column isn't tried: its repeats stay on one side of a split, or are counted as such.

    Args:
        variant: With its rows and folds.
        columns: The names of the data's text columns.
    """
    rows, found = variant.corpus.rows, []
    labels = [name for name in rows if name == "label" or name.startswith(LABEL)]
    if not labels:
        return []
    parts = _parts(variant)
    for position, column in enumerate(columns):
        if (field := f"{FIELD}{position}") not in rows:
            continue
        values = pd.factorize(rows[field].str.lower().mask(rows[field] == ""))[0]
        for label in labels:
            if counts := _looked_up(values, pd.factorize(rows[label])[0], parts):
                found.append({"column": column, "label": label.removeprefix(LABEL), **counts})
    return found


def _parts(variant: Variant) -> list[tuple[Array, Array]]:
    """The training and test rows of the first repeat. Where those are the same, others are made."""
    if not variant.protocol.scores_training_rows:
        return [(f.train, f.tests[variant.test]) for f in variant.folds if f.repeat == 0]
    side = variant.family % _PARTS
    return [(np.flatnonzero(side != n), np.flatnonzero(side == n)) for n in range(_PARTS)]


def _looked_up(values: Array, labels: Array, parts: list[tuple[Array, Array]]) -> dict[str, int]:
    """The counts, or nothing unless the look-up answers many test rows and seldom errs."""
    gold = np.concatenate([labels[test] for _, test in parts])
    given = np.concatenate([_commonest(values, labels, *part) for part in parts])
    found, right = int((given >= 0).sum()), int((given == gold).sum())
    # Two deviations of the count are added, so that a few lucky rows raise no alarm.
    errors = found - right + 2 * np.sqrt(found - right + 1)
    by_guessing = found * (1 - np.bincount(gold).max() / len(gold))
    if found < _FEWEST_FOUND * len(gold) or errors > _MOST_ERRORS * by_guessing:
        return {}
    return {"tested": len(gold), "found": found, "right": right}


def _commonest(values: Array, labels: Array, train: Array, test: Array) -> Array:
    """For each test row, the commonest label of the training rows with its value, or else -1."""
    train = train[(values[train] >= 0) & np.isin(values[train], values[test])]
    classes = labels.max() + 1
    pairs, counts = np.unique(values[train] * classes + labels[train], return_counts=True)
    pairs = pairs[np.argsort(-counts, kind="stable")]
    known, first = np.unique(pairs // classes, return_index=True)
    answers = np.full(values.max() + 2, -1)  # the last stands for an empty cell
    answers[known] = pairs[first] % classes
    return np.asarray(answers[values[test]])
