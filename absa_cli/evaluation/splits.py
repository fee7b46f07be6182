"""Folds. Rows that would give each other away always fall on the same side."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from absa_cli.config.schema import Evaluation
from absa_cli.support.errors import AbsaError, listed
from absa_cli.support.ragged import Array


@dataclass(frozen=True)
class Fold:
    repeat: int
    index: int
    train: Array
    test: Array
    group: str = ""  # the group left out

    def seed(self, run_seed: int) -> int:
        state = np.random.SeedSequence([run_seed, self.repeat, self.index]).generate_state(1)
        return int(state[0]) >> 1


def families(keys: Iterable[Array | pd.Series]) -> Array:
    """Number the sets of rows that any key links, directly or through other rows."""
    codes = [pd.factorize(key)[0] for key in keys]
    size = len(codes[0])
    first_with_key = [np.unique(code, return_index=True)[1][code] for code in codes]
    links = np.tile(np.arange(size), len(codes)), np.concatenate(first_with_key)
    graph = sparse.csr_matrix((np.ones(len(links[0]), bool), links), shape=(size, size))
    return np.asarray(connected_components(graph, directed=False)[1])


def make_folds(rows: pd.DataFrame, evaluation: Evaluation, seed: int) -> list[Fold]:
    """`rows` has the column `family`."""
    everything = np.arange(len(rows))
    if evaluation.protocol == "all":
        return [Fold(repeat, 0, everything, everything) for repeat in range(evaluation.repeats)]
    if evaluation.protocol == "leave_group_out":
        return _group_folds(rows)
    if evaluation.protocol == "holdout":
        return [_holdout(rows, evaluation.test_size, seed)]
    _refuse_small_classes(rows, evaluation.folds)
    folds = cross_validation(rows, evaluation.folds, evaluation.repeats, seed)
    _refuse_giant_family(rows, evaluation.folds)
    return folds


def cross_validation(rows: pd.DataFrame, folds: int, repeats: int, seed: int) -> list[Fold]:
    """Stratified by `label` if there is one, and never parting a `family`."""
    dealer = _Dealer(rows)
    result = []
    for repeat in range(repeats):
        side = dealer.deal(np.full(folds, 1 / folds), np.random.default_rng([seed, repeat]))
        result += [_fold(side == index, repeat, index) for index in range(folds)]
    return result


def _fold(is_test: Array, repeat: int = 0, index: int = 0, group: str = "") -> Fold:
    if is_test.all() or not is_test.any():
        raise AbsaError(
            "evaluation: too few distinct texts or reviews to give every fold a training and a "
            "test part",
            "Use more data, or fewer folds.",
        )
    return Fold(repeat, index, np.flatnonzero(~is_test), np.flatnonzero(is_test), group)


def _holdout(rows: pd.DataFrame, test_size: float, seed: int) -> Fold:
    if (rows["part"] == "test").any():
        return _fold((rows["part"] == "test").to_numpy())
    shares = np.array([1 - test_size, test_size])
    return _fold(_Dealer(rows).deal(shares, np.random.default_rng(seed)) == 1)


def _group_folds(rows: pd.DataFrame) -> list[Fold]:
    groups = sorted(rows["group"].unique())
    if len(groups) < 2 or "" in groups:
        raise AbsaError(
            "evaluation: `leave_group_out` needs two groups or more, and a group for every row",
            "Name the column in `dataset.group`.",
        )
    return [_fold((rows["group"] == g).to_numpy(), 0, n, g) for n, g in enumerate(groups)]


def _refuse_small_classes(rows: pd.DataFrame, folds: int) -> None:
    if "label" not in rows:
        return
    counts = rows["label"].value_counts().sort_index()
    if small := [f"'{label}' has {count}" for label, count in counts.items() if count < folds]:
        raise AbsaError(
            f"evaluation.folds: a class has fewer rows than the {folds} folds: {listed(small)}",
            "Merge or drop it with `dataset.classes`, or use fewer folds.",
        )


def _refuse_giant_family(rows: pd.DataFrame, folds: int) -> None:
    """Folds count equally in the mean and its interval, so they must be about equal."""
    sizes = rows["family"].value_counts()
    if sizes.iloc[0] > max(1.5 * len(rows) / folds, 10):
        texts = rows["text"][rows["family"] == sizes.index[0]].value_counts().index
        raise AbsaError(
            f"evaluation: {sizes.iloc[0]:,} of {len(rows):,} rows must share one fold, since their "
            f"reviews and repeated texts link them, above all: {listed(map(repr, texts[:3]))}",
            "Remove those texts from the data, or use fewer folds.",
        )


class _Dealer:
    """Deals whole families to sides so that each side gets its share of every class."""

    def __init__(self, rows: pd.DataFrame) -> None:
        # Numbered in the order of ids, so that the order of the file's rows doesn't matter.
        # Shorter ids go first, so that row numbers keep their order when a row is dropped.
        by_id = np.lexsort([rows["id"].to_numpy(dtype=str), rows["id"].str.len()])
        self.family = np.empty(len(rows), np.int64)
        self.family[by_id] = pd.factorize(rows["family"].to_numpy()[by_id])[0]
        labels = pd.factorize(rows["label"], sort=True)[0] if "label" in rows else 0 * self.family
        self.counts = np.zeros((self.family.max() + 1, np.max(labels) + 1))
        np.add.at(self.counts, (self.family, labels), 1)

    def deal(self, shares: Array, random: np.random.Generator) -> Array:
        totals, sizes = self.counts.sum(axis=0), self.counts.sum(axis=1)
        room = np.outer(shares, totals)
        side = np.empty(len(sizes), np.int64)
        shuffled = random.permutation(len(sizes))
        several = shuffled[sizes[shuffled] > 1]
        # Only families that could upset the balance go first. Sorting all of them by size
        # would put the long reviews in the same folds in every repeat.
        bulky = sizes[several] > 0.1 * shares.min() * sizes.sum()
        weights = self.counts / totals**2
        for family in np.concatenate([several[bulky], several[~bulky]]):
            side[family] = chosen = (room @ weights[family] / shares).argmax()
            room[chosen] -= self.counts[family]
        single = shuffled[sizes[shuffled] == 1]
        for label in range(len(totals)):
            members = single[self.counts[single, label] == 1]
            # The nth place of a side is worth its room less n; ties go to the emptiest side.
            worth = room[:, label, None] - np.arange(len(members)) + 1e-9 * room.sum(1)[:, None]
            places = np.argsort(-worth, axis=None, kind="stable")[: len(members)]
            side[members] = places // max(len(members), 1)
            room[:, label] -= np.bincount(side[members], minlength=len(shares))
        return side[self.family]
