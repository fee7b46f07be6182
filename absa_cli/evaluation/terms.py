"""Extraction metrics: exact spans, and Liu et al.'s Mul and Dist over each product's terms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from absa_cli.evaluation.matching import GOLD, PREDICTED, Matches, ratios
from absa_cli.evaluation.scores import Key, Scorer, Scores
from absa_cli.support.arrays import Array
from absa_cli.text.term_names import NameCounter, term_name

PARTS = ("f1", "precision", "recall")
KINDS = ("span", "mul", "dist", "mul_head", "dist_head")
METRICS = (
    *(f"{kind}_{part}" for part in PARTS for kind in KINDS),
    "noun_accuracy",
    "polarity_accuracy",
    "implicit_precision",
    "implicit_recall",
)
COLUMNS = ("term", "start", "end", "exact", "implicit", "sentiment", "aspect", "score")
_POLAR = ("positive", "negative")


def with_names(table: pd.DataFrame, rows: pd.DataFrame, language: str) -> pd.DataFrame:
    """Add to a `side_by_side` table each term's lemmas (`name`) and its head word (`head`).

    `name_count` and `head_count` are their occurrences in the texts of the row's group.
    `unwritten` marks a term that its own text lacks, as "It is tiny" lacks "size".
    """
    counters = {g: NameCounter(own.tolist(), language) for g, own in rows.groupby("group")["text"]}
    written, lines = table["aspect"].where(table["implicit"], table["term"]), []
    for group, term in zip(rows["group"].iloc[table["row"]], written, strict=True):
        counter, name = counters[group], term_name(term, language)
        lines.append((name, head := counter.head(name), counter[name], counter[head]))
    names = pd.DataFrame(lines, columns=["name", "head", "name_count", "head_count"])
    return table.join(names).assign(unwritten=(table["start"] < 0) & (table["term"] != ""))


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
    """Scores a table from `with_names`, with `id` and `group` added.

    Overall span scores pool all texts, as SemEval does. Mul and Dist are means over the groups.
    """
    codes, names = pd.factorize(table["group"], sort=True)
    groups = names.tolist()
    named = (table["name"] != "").to_numpy()
    tallies: dict[str, tuple[Matches, Any]] = {}  # each with what a line is worth
    gold = table[table["source"] == GOLD]
    if has_exact_offsets(gold["start"].to_numpy(), gold["exact"].to_numpy()):
        # A predicted term that its text lacks is an error too.
        invented = (table["source"] == PREDICTED) & (table["start"] < 0) & (table["term"] != "")
        counted = (((table["start"] >= 0) | invented) & ~table["implicit"]).to_numpy()
        spans = table.assign(invented=table["term"].where(invented, ""))
        tallies["span"] = Matches(spans, ["id", "start", "end", "invented"], counted), 1
    for suffix, column in (("", "name"), ("_head", "head")):
        # A term that the text never spells out still counts once.
        counts = table[f"{column}_count"].to_numpy().clip(min=1)
        matches = Matches(table, ["group", column], named)
        tallies[f"mul{suffix}"], tallies[f"dist{suffix}"] = (matches, counts), (matches, 1)
    polarity, implicit = _polarity_scorer(table), _implicit_scorer(table)
    nouns = table.reindex(columns=["nouns_right", "nouns"]).to_numpy(dtype=float)

    def score(weights: Array) -> Scores:
        scores = {}
        for kind, (matches, worth) in tallies.items():
            sums = matches.totals(weights * worth, codes)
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
        return scores | polarity(weights) | implicit(weights)

    return score


def has_exact_offsets(starts: Array, exact: Array) -> bool:
    """Whether the file placed every gold term that its text holds."""
    return bool(exact.any() and exact[starts >= 0].all())


def judged_terms(table: pd.DataFrame) -> pd.DataFrame:
    """The positive and negative gold terms that were found, and judged, in their own text.

    Each has its `line` in `table`, its `sentiment` and the model's `sentiment_given`.
    """
    lines = table[["id", "name", "start", "sentiment"]].assign(line=np.arange(len(table)))
    gold = lines[(table["source"] == GOLD) & table["sentiment"].isin(_POLAR)]
    given = lines[(table["source"] == PREDICTED) & (table["sentiment"] != "")]
    pairs = gold.merge(given, on=["id", "name"], suffixes=("", "_given"))
    pairs["distance"] = (pairs["start"] - pairs["start_given"]).abs()
    return pairs.sort_values("distance", kind="stable").drop_duplicates("line")


def _polarity_scorer(table: pd.DataFrame) -> Scorer:
    if (pairs := judged_terms(table)).empty:
        return lambda weights: {}
    at, right = pairs["line"].to_numpy(), pairs["sentiment"] == pairs["sentiment_given"]
    return lambda weights: {Key("polarity_accuracy"): _share(right.to_numpy(), weights[at])}


def implicit_aspects(table: pd.DataFrame) -> tuple[Array, Array, Array] | None:
    """Which lines are implicit aspects given, which are unwritten gold terms, and which match.

    An implicit aspect matches a gold term of its own text that has the same head word. It is None
    if the gold has no unwritten term, since such data can't tell a right one from a wrong one.
    """
    gold = (table["source"] == GOLD).to_numpy()
    # An earlier release's run lacks the column, and must keep the scores that it stored.
    if "unwritten" not in table or not (unwritten := gold & table["unwritten"].to_numpy()).any():
        return None
    given = ((table["source"] == PREDICTED) & table["implicit"]).to_numpy()
    return given, unwritten, Matches(table, ["id", "head"], given | gold).hit


def _implicit_scorer(table: pd.DataFrame) -> Scorer:
    if (marks := implicit_aspects(table)) is None:
        return lambda weights: {}
    given, unwritten, hit = marks
    return lambda weights: {
        Key("implicit_precision"): _share(hit[given], weights[given]),
        Key("implicit_recall"): _share(hit[unwritten], weights[unwritten]),
    }


def _share(right: Array, weights: Array) -> float:
    return float(weights @ right / total) if (total := weights.sum()) else np.nan
