"""Reasons for predictions: the nearest training examples, or the weightiest words.

A model offers examples through `neighbours(X, count)`, which returns the positions of the
nearest training rows and their similarities, nearest first.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from absa_cli.representations.spans import sentence_around
from absa_cli.tasks.learner import Part

if TYPE_CHECKING:
    from absa_cli.tasks.predictor import Predictor

NEIGHBOURS = 3
WORDS = 5
COSTLIEST_ERRORS = 5
QUOTED_CHARACTERS = 300


def examples_of(rows: pd.DataFrame) -> dict[str, list[str]]:
    return {
        "id": rows["id"].tolist(),
        "text": quotations(rows),
        "label": rows["label"].tolist(),
    }


def quotations(rows: pd.DataFrame) -> list[str]:
    """Each row's text, shortened; for an aspect, its sentence with the term in brackets."""
    texts = rows["text"].tolist()
    if "term" in rows:
        texts = list(map(_marked, texts, rows["start"].tolist(), rows["end"].tolist()))
    flat = (" ".join(text.split()) for text in texts)
    return [t if len(t) <= QUOTED_CHARACTERS else t[:QUOTED_CHARACTERS] + "…" for t in flat]


def _marked(text: str, start: int, end: int) -> str:
    if start < 0:
        return text
    left, right = sentence_around(text, start, end)
    left = max(left, start - QUOTED_CHARACTERS // 2)
    return f"{text[left:start]}[{text[start:end]}]{text[end:right]}"


def neighbour_table(predictor: Predictor, part: Part) -> pd.DataFrame:
    """A line for each row of `part` and each of its nearest training examples."""
    nearest, similarities = predictor.model.neighbours(predictor.features(part), NEIGHBOURS)
    examples = pd.DataFrame(predictor.examples_).iloc[nearest.ravel()].add_prefix("neighbour_")
    row, rank = np.indices(nearest.shape).reshape(2, -1)
    table = examples.reset_index(drop=True)
    return table.assign(row=row, rank=rank + 1, similarity=similarities.ravel().round(6))


def neighbour_artifacts(
    predictor: Predictor, test: Part, predictions: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """`neighbours` of every prediction, and `errors`: the costliest, with theirs.

    `predictions` has a line for each row of `test`, with `gold`, `predicted` and perhaps `cost`.
    """
    if not hasattr(predictor.model, "neighbours"):
        return {}
    wrong = (predictions["gold"] != predictions["predicted"]).to_numpy()
    judged = pd.DataFrame(
        {
            "id": test.rows["id"].array,
            "text": quotations(test.rows),
            "gold": predictions["gold"].array,
            "predicted": predictions["predicted"].array,
            "cost": predictions["cost"].array if "cost" in predictions else wrong.astype(float),
        }
    )
    table = judged.join(neighbour_table(predictor, test).set_index("row"))
    # Among equal costs, the errors with the most similar examples are the most telling.
    ranked = table[table["rank"] == 1][wrong].sort_values(["cost", "similarity"], ascending=False)
    return {"neighbours": table, "errors": table.loc[ranked.index[:COSTLIEST_ERRORS]]}


def reasons(predictor: Predictor, part: Part) -> pd.DataFrame | None:
    if hasattr(predictor.model, "reasons"):
        return predictor.model.reasons(predictor.features(part))
    if hasattr(predictor.model, "neighbours"):
        table = neighbour_table(predictor, part)
        columns = {"neighbour_text": "", "neighbour_label": "_label", "similarity": "_similarity"}
        return pd.DataFrame(
            {
                f"neighbour_{rank}{suffix}": lines[column].array
                for rank, lines in table.groupby("rank")
                for column, suffix in columns.items()
            }
        )
    names = getattr(predictor.representation, "feature_names", lambda: None)()
    if names is None or not hasattr(predictor.model, "weights_"):
        return None
    return pd.DataFrame({"words": _weightiest_words(predictor, part, names)})


def _weightiest_words(predictor: Predictor, part: Part, names: list[str]) -> list[str]:
    X, weights = sparse.csr_matrix(predictor.features(part)), predictor.model.weights_
    # What a word adds to the chosen class, beyond what it adds to all of them.
    weights = weights - weights.mean(axis=1, keepdims=True)
    result = []
    for row, chosen in enumerate(predictor.model.class_scores(X).argmax(axis=1)):
        entries = slice(X.indptr[row], X.indptr[row + 1])
        features = X.indices[entries]
        gains = X.data[entries] * weights[features, chosen]
        best = (names[features[n]] for n in np.argsort(-gains)[: 4 * WORDS] if gains[n] > 0)
        result.append(", ".join(list(dict.fromkeys(filter(None, best)))[:WORDS]))
    return result
