"""What both classifiers share: the nearest members and non-members of every class."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from absa_cli.models.fuzzy_rough.distances import (
    DISTANCE_HELP,
    Distance,
    distance_blocks,
    learn_space,
    nearest_members,
)
from absa_cli.models.vectors import VectorClassifier
from absa_cli.support.arrays import Array
from absa_cli.support.components import option

_TIE = 1e-14


class Nearest(NamedTuple):
    """Each row's sorted distances to the nearest `members` of each class, and to the `others`.

    Both are rows x classes x depth. Where there are too few training rows, the distance is 1.
    """

    members: Array
    others: Array


class FuzzyRough(VectorClassifier):
    """Finds the nearest training rows of every class. Subclasses supply `scores_from`."""

    runs_in = "thread"
    score_kind = "score"
    finds_neighbours = True
    k: int = option(9, "Neighbours in each approximation; all of a class that has fewer.", ge=1)
    distance: Distance = option("cosine", DISTANCE_HELP)

    def scores_from(self, nearest: Nearest) -> Array:
        """Rows x classes, from the distances in `nearest`."""
        raise NotImplementedError

    def depth(self) -> int:
        """How many neighbours per class the search must find."""
        return min(self.k, len(self.order_))

    def fit(self, X: Any, y: Any) -> Self:
        if self.k < 1 or self.distance not in ("cosine", "manhattan"):
            raise ValueError("expected k of 1 or more, and the distance cosine or manhattan")
        return super().fit(X, y)

    def learn(self, X: Any, codes: Array) -> None:
        if len(self.classes_) < 2:
            raise ValueError("the training rows hold only one class")
        self.sizes_, self.order_ = np.bincount(codes), np.argsort(codes, kind="stable")
        self.space_ = learn_space(X, self.order_, self.distance)
        self._searched: tuple[Any, list[Nearest]] | None = None

    def class_scores(self, X: Any) -> Array:
        searched = vars(self).get("_searched")
        blocks = searched[1] if searched and searched[0] is X else self.search(self.checked(X))
        return np.concatenate([self.scores_from(nearest) for nearest in blocks])

    def decide(self, X: Any) -> tuple[Array, Array]:
        """A tie, as for a text with no known word, goes to the largest class."""
        scores = self.class_scores(X)
        tied = scores >= scores.max(axis=1, keepdims=True) - _TIE
        return self.classes_[(tied * self.sizes_).argmax(axis=1)], scores

    def neighbours(self, X: Any, count: int) -> tuple[Array, Array]:
        """The positions of the nearest training rows and their similarities, nearest first."""
        X, count = self.checked(X), min(count, len(self.order_))
        positions, similarities = [], []
        for block in distance_blocks(self.space_, X):
            near = block.argpartition(count - 1, axis=1)[:, :count]
            distances, rows = np.take_along_axis(block, near, 1), self.order_[near]
            rising = np.lexsort((rows, distances))
            positions.append(np.take_along_axis(rows, rising, 1))
            similarities.append(1 - np.take_along_axis(distances, rising, 1).astype(float))
        return np.concatenate(positions), np.concatenate(similarities)

    def with_each_k(self, values: Sequence[int], X: Any) -> list[Self]:
        """A copy of this model for each k in `values`. They share one neighbour search for `X`."""
        if max(values) > self.k:
            raise ValueError(f"the model was fitted for k up to {self.k}")
        searched = X, list(self.search(self.checked(X)))
        models = [copy.copy(self) for _ in values]
        for model, k in zip(models, values, strict=True):
            model.k, model._searched = k, searched
        return models

    def search(self, X: Any) -> Iterator[Nearest]:
        """Find the neighbours of `X` a block of rows at a time, to keep memory small."""
        for members in nearest_members(self.space_, X, self.sizes_, self.depth()):
            yield Nearest(members, _nearest_others(members))


def _nearest_others(members: Array) -> Array:
    rows, count, depth = members.shape
    pooled = members.reshape(rows, -1)
    # Of the nearest 2 x depth rows, at least `depth` lie outside any one class.
    near = pooled.argpartition(2 * depth - 1, axis=1)[:, : 2 * depth]
    is_own = (near // depth)[:, None] == np.arange(count)[:, None]
    others = np.where(is_own, np.float32(1), np.take_along_axis(pooled, near, 1)[:, None])
    return np.sort(others, axis=2)[..., :depth]


def linear_weights(lengths: Array) -> Array:
    """For each length, a row of that many evenly falling weights that sum to 1, then zeros."""
    weights = (lengths[:, None] - np.arange(lengths.max())).clip(min=0)
    return weights / weights.sum(axis=1, keepdims=True)


def ordered_mean(distances: Array, weights: Array) -> Array:
    """The ordered weighted average (OWA) of sorted distances, with each class's own weights."""
    return (distances[..., : weights.shape[1]] * weights).sum(axis=-1)
