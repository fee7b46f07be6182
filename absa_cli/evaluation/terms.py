"""Extraction metrics: exact spans, and Liu et al.'s Mul and Dist over each product's terms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from absa_cli.evaluation.scores import Key, Scorer, Scores
from absa_cli.support.ragged import Array
from absa_cli.text.term_names import NameCounter, term_name

PARTS = ("f1", "precision", "recall")
KINDS = ("span", "mul", "dist", "mul_head", "dist_head")
METRICS = (
    *(f"{kind}_{part}" for part in PARTS for kind in KINDS),
    "noun_accuracy",
    "polarity_accuracy",
)
GOLD, PREDICTED = "gold", "predicted"
_BLANK = dict(term="", start=-1, end=-1, exact=False, implicit=False, sentiment="", aspect="")
_POLAR = ("positive", "negative")


def side_by_side(rows: pd.DataFrame, found: pd.DataFrame, language: str) -> pd.DataFrame:
    """A line for each gold term and each found one, and an empty line for a row with neither.

    `source` tells which. `name` is the term's lemmas and `head` its head word; `name_count` and
    `head_count` are their occurrences in the texts of the row's group.
    """
    gold = [{**aspect, "row": n} for n, each in enumerate(rows["aspects"]) for aspect in each]
    lines = [_line(each, GOLD) for each in gold]
    lines += [_line(each, PREDICTED) for each in found.to_dict("records")]
    bare = set(range(len(rows))) - {line["row"] for line in lines}
    lines += [_line({"row": row}, "") for row in bare]
    groups = rows["group"].tolist()
    counters = {
        group: NameCounter(texts.tolist(), language)
        for group, texts in rows.groupby("group")["text"]
    }
    for line in lines:
        counter = counters[groups[line["row"]]]
        name = term_name(line["aspect"] if line["implicit"] else line["term"], language)
        head = counter.head(name)
        line.update(name=name, head=head, name_count=counter[name], head_count=counter[head])
    return pd.DataFrame(lines).sort_values("row", kind="stable", ignore_index=True)


def _line(term: dict[Any, Any], source: str) -> dict[str, Any]:
    given = {key: term[key] for key in _BLANK if key in term and not pd.isna(term[key])}
    return {"row": term["row"], "source": source, **_BLANK, **given}


def with_nouns(table: pd.DataFrame, nouns: Sequence[Sequence[tuple[int, int]]]) -> pd.DataFrame:
    """Add each row's `nouns`, and `nouns_right`: those inside a term on both sides or neither.

    The counts stand on the row's first line. `nouns` gives each row's starts and ends.
    """
    spans: dict[tuple[int, str], list[tuple[int, int]]] = defaultdict(list)
    placed = table.loc[~table["implicit"], ["row", "source", "start", "end"]]
    for row, source, start, end in placed.itertuples(index=False):
        spans[row, source].append((start, end))

    def inside(noun: tuple[int, int], row: int, source: str) -> bool:
        return any(start < noun[1] and noun[0] < end for start, end in spans[row, source])

    right = [
        sum(inside(noun, row, GOLD) == inside(noun, row, PREDICTED) for noun in each)
        for row, each in enumerate(nouns)
    ]
    rows, first = table["row"].to_numpy(), ~table["row"].duplicated().to_numpy()
    totals = np.array([len(each) for each in nouns])
    return table.assign(nouns=totals[rows] * first, nouns_right=np.array(right)[rows] * first)


def term_scorer(table: pd.DataFrame) -> Scorer:
    """Scores `side_by_side`'s table, with `id` and `group` added.

    Overall span scores pool all texts, as SemEval does. Mul and Dist are means over the groups.
    """
    codes, names = pd.factorize(table["group"], sort=True)
    groups = names.tolist()
    named = (table["name"] != "").to_numpy()
    tallies = {}
    gold = table[table["source"] == GOLD]
    if has_exact_offsets(gold["start"].to_numpy(), gold["exact"].to_numpy()):
        placed = ((table["start"] >= 0) & ~table["implicit"]).to_numpy()
        tallies["span"] = _Tally(table, codes, placed, ["id", "start", "end"])
    for suffix, column in (("", "name"), ("_head", "head")):
        # A term that the text never spells out still counts once.
        counts = table[f"{column}_count"].to_numpy().clip(min=1)
        tallies[f"mul{suffix}"] = _Tally(table, codes, named, ["group", column], counts)
        tallies[f"dist{suffix}"] = _Tally(table, codes, named, ["group", column])
    polarity = _polarity_scorer(table)
    nouns = table.reindex(columns=["nouns_right", "nouns"]).to_numpy(dtype=float)

    def score(weights: Array) -> Scores:
        scores = {}
        for kind, tally in tallies.items():
            sums = tally(weights)
            by_group = ratios(*sums)
            overall = ratios(*sums.sum(axis=1, keepdims=True)) if kind == "span" else by_group
            for part, values in by_group.items():
                defined = overall[part][~np.isnan(overall[part])]
                scores[Key(f"{kind}_{part}")] = float(defined.mean()) if len(defined) else np.nan
                for group, value in zip(groups, values.tolist(), strict=True):
                    if group:
                        scores[Key(f"{kind}_{part}", group=group)] = value
        right, total = weights @ nouns
        if "span" in tallies and total > 0:
            scores[Key("noun_accuracy")] = float(right / total)
        return scores | polarity(weights)

    return score


def has_exact_offsets(starts: Array, exact: Array) -> bool:
    """Whether the file placed every gold term that its text holds."""
    return bool(exact.any() and exact[starts >= 0].all())


class _Tally:
    """Sums the gold items, the predicted ones and those that are both, for each group.

    An item takes the mean weight of its lines. Letting it merely be present or absent would
    shrink the sets in every bootstrap draw, and push the interval off the score.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        groups: Array,
        used: Array,
        identity: list[str],
        worth: Array | None = None,
    ) -> None:
        self.lines = np.flatnonzero(used)
        self.item = table[used].groupby(identity).ngroup().to_numpy(dtype=np.int64)
        first = self.lines[np.unique(self.item, return_index=True)[1]]
        self.group, self.groups = groups[first], groups.max() + 1
        self.worth = (1 if worth is None else worth[first]) / np.bincount(self.item)
        source = table["source"].to_numpy()[used]
        gold, given = (np.bincount(self.item, source == side) > 0 for side in (GOLD, PREDICTED))
        self.sides = gold & given, given, gold

    def __call__(self, weights: Array) -> Array:
        mass = np.bincount(self.item, weights[self.lines]) * self.worth
        return np.array([np.bincount(self.group, mass * side, self.groups) for side in self.sides])


def ratios(hits: Array, given: Array, gold: Array) -> dict[str, Array]:
    with np.errstate(invalid="ignore", divide="ignore"):
        # Finding nothing where there is something has no precision to its credit.
        precision = np.where((given == 0) & (gold > 0), 0.0, hits / given)
        return {"precision": precision, "recall": hits / gold, "f1": 2 * hits / (given + gold)}


def _polarity_scorer(table: pd.DataFrame) -> Callable[[Array], Scores]:
    """Over the positive and negative gold terms that were found in their own text."""
    lines = table[["id", "name", "start", "sentiment"]].assign(line=np.arange(len(table)))
    gold = lines[(table["source"] == GOLD) & table["sentiment"].isin(_POLAR)]
    given = lines[(table["source"] == PREDICTED) & (table["sentiment"] != "")]
    pairs = gold.merge(given, on=["id", "name"], suffixes=("", "_given"))
    if pairs.empty:
        return lambda weights: {}
    pairs["distance"] = (pairs["start"] - pairs["start_given"]).abs()
    pairs = pairs.sort_values("distance", kind="stable").drop_duplicates("line")
    at, right = pairs["line"].to_numpy(), (pairs["sentiment"] == pairs["sentiment_given"]).array

    def score(weights: Array) -> Scores:
        total = weights[at].sum()
        accuracy = weights[at] @ np.asarray(right) / total if total else np.nan
        return {Key("polarity_accuracy"): float(accuracy)}

    return score
