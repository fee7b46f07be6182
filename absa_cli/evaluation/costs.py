"""What each mistake costs, for cost-corrected accuracy: `costs[gold][predicted]`, 0 to 1."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from absa_cli.datasets.cells import canonical_label
from absa_cli.support.errors import AbsaError, listed, suggest
from absa_cli.support.files import open_text

Costs = dict[str, dict[str, float]]

# Kaminska, Cornelis and Hoste's figures, in quarters. Rows are gold, and the columns come in the
# order of the rows. A row's further names are other spellings of its label.
_SHIPPED = {
    "sentiment": {
        "very_negative,very negative,very_neg": "02244",
        "negative,neg": "20244",
        "neutral,neu": "22022",
        "positive,pos": "44202",
        "very_positive,very positive,very_pos": "44220",
    },
    "emotion": {
        "anger": "011112344441",
        "disgust": "101112344441",
        "distrust": "110112344441",
        "fear": "111012344441",
        "sadness": "111102344441",
        "dissatisfaction": "222220244441",
        "neutral,none": "333332023333",
        "satisfaction": "444444202221",
        "anticipation": "444444320111",
        "joy,happiness": "444444321011",
        "trust": "444444321101",
        "surprise": "111112321110",
    },
}
_FORM = 'Write {"gold": {"predicted": cost, ...}, ...}, with a cost from 0 to 1 for every pair.'


def load_costs(source: str | Path) -> Costs:
    """A shipped matrix by name, or the user's own from a JSON file."""
    if isinstance(source, Path) and source.is_file():
        return _read(source)
    name = source.name if isinstance(source, Path) else source  # a folder may share its name
    if name not in _SHIPPED:
        raise AbsaError(f"no matrix or file '{source}'", suggest(name, _SHIPPED))
    rows = _SHIPPED[name]
    return {
        gold: {
            given: int(quarters) / 4
            for columns, quarters in zip(rows, row, strict=True)
            for given in columns.split(",")
        }
        for names, row in rows.items()
        for gold in names.split(",")
    }


def _read(path: Path) -> Costs:
    try:
        with open_text(path) as file:
            given = json.load(file)
        costs = _by_label({gold: _by_label(row) for gold, row in given.items()})
    except (OSError, ValueError, AttributeError, RecursionError) as error:
        raise AbsaError(f"{path}: not a cost matrix ({error})", _FORM) from None
    for gold, row in costs.items():
        if odd := sorted(set(row) ^ set(costs)):
            raise AbsaError(f"{path}: the row '{gold}' and the rows differ in {listed(odd)}", _FORM)
        for name, cost in row.items():
            if type(cost) not in (int, float) or not 0 <= cost <= 1:
                raise AbsaError(f"{path}: '{gold}' taken for '{name}' costs {cost!r}", _FORM)
        if row[gold]:
            raise AbsaError(f"{path}: a right answer must cost 0, but '{gold}' costs {row[gold]}")
    if not costs:
        raise AbsaError(f"{path}: the cost matrix is empty", _FORM)
    return costs


def _by_label(values: dict[str, Any]) -> dict[str, Any]:
    by_label = {canonical_label(label): value for label, value in values.items()}
    if len(by_label) < len(values):
        raise ValueError("two of its labels differ only in spelling")
    return by_label
