"""Random forest (Breiman, 2001), with splits chosen among each feature's quantiles."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from absa_cli.models.trees import BINS, LEAF, Binned, add_votes, grow_tree
from absa_cli.models.vectors import VectorClassifier
from absa_cli.support.arrays import Array
from absa_cli.support.components import option
from absa_cli.support.ragged import offsets_of


class RandomForest(VectorClassifier):
    """Fully grown Gini trees on bootstrap samples; a split tries sqrt(features) of them. This is
    absa's own forest, not scikit-learn's: it splits only at up to 62 quantiles of the values.
    For that one, write `model: {import: "sklearn.ensemble:RandomForestClassifier"}`.
    """

    runs_in = "thread"
    trees: int = option(100, "How many trees vote.", ge=1)

    def learn(self, X: Any, codes: Array) -> None:
        binned, edges = _binned_sparse(X) if sparse.issparse(X) else _binned_dense(X)
        random = np.random.default_rng(self.random_state)
        tried = max(1, int(np.sqrt(X.shape[1])))
        grown = []
        for _ in range(self.trees):
            weights = np.bincount(
                random.integers(len(codes), size=len(codes)), minlength=len(codes)
            )
            seed = random.integers(2**31)
            grown.append(grow_tree(binned, codes, weights, len(self.classes_), tried, seed))
        features, bins, children, counts = map(np.concatenate, zip(*grown, strict=True))
        self.roots_ = offsets_of([len(tree[0]) for tree in grown])[:-1]
        leaves = features == LEAF
        self.features_ = features
        self.thresholds_ = edges[0 if sparse.issparse(X) else features, bins]
        # A split links to its left child, which the right one follows; a leaf to its `shares_`.
        first = np.repeat(self.roots_, np.diff(self.roots_, append=len(features)))
        self.links_ = np.where(leaves, np.cumsum(leaves) - 1, children + first).astype(np.int32)
        self.shares_ = (counts[leaves] / counts[leaves].sum(axis=1, keepdims=True)).astype(
            np.float32
        )

    def class_scores(self, X: Any) -> Array:
        rows = sparse.csr_matrix(X, dtype=np.float32)
        forest = self.roots_, self.features_, self.thresholds_, self.links_, self.shares_
        votes = np.zeros((rows.shape[0], len(self.classes_)))
        add_votes(rows.data, rows.indices, rows.indptr, rows.shape[1], *forest, votes)
        return votes / len(self.roots_)


def _edges(values: Array, count: int) -> Array:
    """`count` bin edges midway between values, at quantiles if need be, and padded with inf."""
    ordered = np.sort(values)
    steps = np.flatnonzero(np.diff(ordered))
    if len(steps) > count:
        quantiles = np.linspace(0, len(ordered), count + 2)[1:-1]
        steps = np.unique(steps[np.searchsorted(steps, quantiles).clip(max=len(steps) - 1)])
    middles = (ordered[steps].astype(np.float64) + ordered[steps + 1]) / 2
    return np.pad(middles, (0, count - len(middles)), constant_values=np.inf)


def _binned_dense(X: Array) -> tuple[Binned, Array]:
    columns = np.asarray(X, dtype=np.float32).T
    edges = np.array([_edges(column, BINS - 1) for column in columns])
    bins = np.array(list(map(np.searchsorted, edges, columns)), dtype=np.uint8)
    index, level = np.empty(0, np.int32), np.empty(0, np.uint8)
    return Binned(len(columns), bins.ravel(), index, index, level, index, index), edges


def _binned_sparse(X: Any) -> tuple[Binned, Array]:
    """Word weights share one scale, so all features share their edges. Bin 0 means absent."""
    rows = sparse.csr_matrix(X, dtype=np.float32).sorted_indices()
    edges = np.concatenate([[0], _edges(rows.data[rows.data > 0], BINS - 2)])
    rows.data = np.searchsorted(edges, rows.data).astype(np.uint8)
    arrays = []
    for matrix in (rows.tocsc(), rows):
        arrays += [matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)]
    return Binned(X.shape[1], *arrays), edges[None]
