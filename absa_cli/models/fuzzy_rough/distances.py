"""Distances from 0 to 1, whatever the scale of the features, computed a block at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from scipy import sparse

from absa_cli.support.arrays import Array
from absa_cli.support.ragged import offsets_of

Distance = Literal["cosine", "manhattan"]
DISTANCE_HELP = (
    "`cosine` is (1 - cos) / 2; `manhattan` is the mean difference, each feature scaled by its "
    "range in the training part."
)
Space = dict[str, Any]  # how rows are scaled and centred, and the training rows in that form
_Classes = list[tuple[slice, int]]  # for each: its training rows, and how many of them to find
BLOCK_VALUES = 8_000_000


def learn_space(X: Any, order: Array, distance: Distance) -> Space:
    """Learn how to scale rows from `X`, and keep its scaled rows in the given `order`."""
    space: Space = {"cosine": distance == "cosine", "sparse": sparse.issparse(X), "centre": 0.0}
    if distance == "manhattan":
        ends = [end.toarray() if space["sparse"] else end for end in (X.min(axis=0), X.max(axis=0))]
        low, high = (np.ravel(end).astype(float) for end in ends)
        space["ranges"] = np.where(high > low, high - low, 1.0)
    if space["sparse"]:
        space["points"], space["blank"] = _centred(space, X[order])
        return space
    # Centring changes no distance, and lets float32 keep small differences.
    space["centre"] = _scaled(space, X[order[:: len(order) // 256 + 1]])[0].mean(axis=0)
    if space["cosine"]:
        space["points"], space["blank"] = _unit_rows(space, X, order)
        return space
    space["points"], space["blank"] = np.empty(X.shape, np.float32), np.empty(len(order), bool)
    for rows in _blocks(len(order), 16 * X.shape[1]):
        space["points"][rows], space["blank"][rows] = _centred(space, X[order[rows]])
    return space


def nearest_members(space: Space, X: Any, sizes: Array, depth: int) -> Iterator[Array]:
    """Sorted distances to each class's nearest rows, in blocks of rows x classes x `depth`.

    Args:
        space: From `learn_space`, with the training rows in the order of their classes.
        X: The rows whose neighbours are wanted.
        sizes: Of the classes. Where one has fewer rows than `depth`, the other distances are 1.
        depth: How many neighbours to find in each class.
    """
    bounds, kept = offsets_of(sizes), np.minimum(sizes, depth)
    classes = [(slice(*bounds[code : code + 2]), int(kept[code])) for code in range(len(sizes))]
    width = 4 * len(sizes) * max(depth, len(sizes))  # what scoring needs for each row
    by_products = space["cosine"] and not space["sparse"] and not space["blank"].any()
    for found in (_by_products if by_products else _by_distances)(space, X, classes, width):
        members = np.ones((len(found[0]), len(sizes), depth), np.float32)
        for code, own in enumerate(found):
            members[:, code, : own.shape[1]] = own
        yield members


def _by_distances(space: Space, X: Any, classes: _Classes, width: int) -> Iterator[list[Array]]:
    for block in distance_blocks(space, X, width):
        for own, kept in classes:
            block[:, own].partition(kept - 1, axis=1)
        yield [np.sort(block[:, own][:, :kept], axis=1) for own, kept in classes]


def _by_products(space: Space, X: Any, classes: _Classes, width: int) -> Iterator[list[Array]]:
    from absa_cli.models.fuzzy_rough.kernels import smallest_squared_gaps

    points = space["points"]
    squares = np.einsum("ij,ij->i", points, points)
    for rows in _blocks(X.shape[0], max(width, *points.shape)):
        queries, blank = _centred(space, X[rows])
        found = []
        for own, kept in classes:
            products = queries @ points[own].T
            gaps = smallest_squared_gaps(queries, points[own], squares[own], products, kept)
            found.append(np.where(blank[:, None], np.float32(0.5), (gaps / 4).clip(max=1)))
        yield found


def distance_blocks(space: Space, X: Any, width: int = 0) -> Iterator[Array]:
    """Blocks of distances, `X` x training rows. A larger `width` (values per row) shrinks them."""
    from absa_cli.models.fuzzy_rough.kernels import dense_gaps, sparse_gaps

    points, cosine = space["points"], space["cosine"]
    if space["sparse"]:
        columns = points.tocsc()
        from_zero = np.asarray(abs(points).power(1 + cosine).sum(axis=1)).ravel()
    else:
        width = max(width, points.shape[1])
    for rows in _blocks(X.shape[0], max(width, points.shape[0])):
        queries, blank = _centred(space, X[rows])
        if space["sparse"]:
            block = sparse_gaps(_arrays(queries), _arrays(columns), from_zero, cosine)
        else:
            block = dense_gaps(queries, points, cosine)
        # Between unit vectors, (1 - cos) / 2 is a quarter of the squared distance.
        block /= 4 if cosine else points.shape[1]
        block[blank], block[:, space["blank"]] = 0.5, 0.5
        yield block.clip(0, 1, out=block)


def _blocks(size: int, width: int) -> Iterator[slice]:
    step = max(BLOCK_VALUES // width // 4, 1) * 4
    return (slice(start, start + step) for start in range(0, size, step))


def _scaled(space: Space, X: Any) -> tuple[Any, Array]:
    """The rows at unit length or divided by the ranges, and which are all zero under cosine."""
    blank = np.zeros(X.shape[0], bool)
    if space["sparse"]:
        X = sparse.csr_matrix(X, dtype=float, copy=True)
        X.sum_duplicates()
    else:
        X = np.array(X.toarray() if sparse.issparse(X) else X, float, order="C")
    if space["cosine"]:
        squares = X.power(2) if space["sparse"] else np.square(X)
        lengths = np.sqrt(np.asarray(squares.sum(axis=1))).ravel()
        blank = lengths == 0
        lengths[blank] = 1
    if space["sparse"]:
        X.data /= (
            lengths.repeat(np.diff(X.indptr)) if space["cosine"] else space["ranges"][X.indices]
        )
    else:
        X /= lengths[:, None] if space["cosine"] else space["ranges"]
    return X, blank


def _centred(space: Space, X: Any) -> tuple[Any, Array]:
    if space["cosine"] and not space["sparse"]:
        return _unit_rows(space, X.toarray() if sparse.issparse(X) else X, np.arange(X.shape[0]))
    X, blank = _scaled(space, X)
    return X if space["sparse"] else (X - space["centre"]).astype(np.float32), blank


def _unit_rows(space: Space, X: Array, rows: Array) -> tuple[Array, Array]:
    from absa_cli.models.fuzzy_rough.kernels import unit_rows

    return unit_rows(np.ascontiguousarray(X), rows, space["centre"])


def _arrays(matrix: Any) -> tuple[Array, Array, Array]:
    indices, starts = (
        each.astype(np.int64, copy=False) for each in (matrix.indices, matrix.indptr)
    )
    return matrix.data, indices, starts
