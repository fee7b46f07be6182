"""Compiled distance sums. Every pair is summed in the same order, so the batch never matters."""

from __future__ import annotations

import heapq

import numpy as np
from numba import njit

from absa_cli.support.arrays import Array
from absa_cli.support.kernels import compiled

_QUERIES_IN_CACHE = 96
_ANY_ORDER = {"reassoc", "contract", "nsz"}
_ROUNDING = float(np.finfo(np.float32).eps)


@njit(inline="always")
def _gap(difference: float, squared: bool) -> float:
    return difference * difference if squared else abs(difference)


@compiled(fastmath=_ANY_ORDER)
def unit_rows(X: Array, rows: Array, centre: Array) -> tuple[Array, Array]:
    """Those rows of `X` at unit length and less `centre`, in float32; and which are all zero."""
    units, blank = np.empty((len(rows), X.shape[1]), np.float32), np.empty(len(rows), np.bool_)
    for i in range(len(rows)):
        row, squares = X[rows[i]], 0.0
        for n in range(len(row)):
            squares += np.float64(row[n]) ** 2
        blank[i] = squares == 0
        scale = 1.0 if blank[i] else 1 / np.sqrt(squares)
        for n in range(len(row)):
            units[i, n] = row[n] * scale - centre[n]
    return units, blank


@compiled(fastmath=_ANY_ORDER)
def _squared_gap(query: Array, point: Array) -> float:
    total = np.float32(0)
    for n in range(len(query)):
        total += (query[n] - point[n]) * (query[n] - point[n])
    return float(total)


@compiled()
def smallest_squared_gaps(
    queries: Array, points: Array, squares: Array, products: Array, depth: int
) -> Array:
    """Each query's `depth` smallest sums of squared differences from the points, rising.

    A matrix product is quick, but its rounding depends on the batch and swamps small gaps. So it
    only shortlists: every point that may be among the nearest is then summed exactly.

    Args:
        queries: In float32.
        points: In float32; at least `depth` of them.
        squares: The points' squared lengths.
        products: `queries @ points.T`, which is overwritten.
        depth: How many sums to give for each query.
    """
    smallest = np.empty((len(queries), depth), np.float32)
    shortlist, longest = np.empty(len(points), np.float32), squares.max()
    origin = np.zeros(queries.shape[1], np.float32)
    for i in range(len(queries)):
        # This is the query's squared length less its squared gap, so the nearest are the largest.
        nearness = products[i]
        for j in range(len(points)):
            nearness[j] += nearness[j] - squares[j]
        best = [nearness[j] for j in range(depth)]
        heapq.heapify(best)
        least = best[0]
        for j in range(depth, len(points)):
            if nearness[j] > least:
                heapq.heapreplace(best, nearness[j])
                least = best[0]
        # The most that rounding can move both kinds of sum, for two points.
        doubt = 4 * (len(origin) + 2) * _ROUNDING * (_squared_gap(queries[i], origin) + longest)
        enough, count = np.float32(least - doubt), 0
        for j in range(len(points)):
            if nearness[j] >= enough:
                shortlist[count] = _squared_gap(queries[i], points[j])
                count += 1
        smallest[i] = np.sort(shortlist[:count])[:depth]
    return smallest


@compiled(fastmath=_ANY_ORDER)
def dense_gaps(queries: Array, points: Array, squared: bool) -> Array:
    """Sums of absolute or squared differences: queries x points, in float32.

    It takes four queries and four points at a time, so each value is loaded once for four pairs.
    The last row is repeated to fill the last group, so that every pair is summed the same way.
    """
    sums = np.empty((len(queries), len(points)), np.float32)
    last_query, last_point = len(queries) - 1, len(points) - 1
    for first in range(0, len(queries), _QUERIES_IN_CACHE):
        for j in range(0, len(points), 4):
            j1, j2, j3 = min(j + 1, last_point), min(j + 2, last_point), min(j + 3, last_point)
            for i in range(first, min(first + _QUERIES_IN_CACHE, len(queries)), 4):
                i1, i2, i3 = min(i + 1, last_query), min(i + 2, last_query), min(i + 3, last_query)
                a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = np.float32(0)
                c0 = c1 = c2 = c3 = d0 = d1 = d2 = d3 = np.float32(0)
                for n in range(queries.shape[1]):
                    a, b, c, d = queries[i, n], queries[i1, n], queries[i2, n], queries[i3, n]
                    p0, p1, p2, p3 = points[j, n], points[j1, n], points[j2, n], points[j3, n]
                    a0, a1 = a0 + _gap(a - p0, squared), a1 + _gap(a - p1, squared)
                    a2, a3 = a2 + _gap(a - p2, squared), a3 + _gap(a - p3, squared)
                    b0, b1 = b0 + _gap(b - p0, squared), b1 + _gap(b - p1, squared)
                    b2, b3 = b2 + _gap(b - p2, squared), b3 + _gap(b - p3, squared)
                    c0, c1 = c0 + _gap(c - p0, squared), c1 + _gap(c - p1, squared)
                    c2, c3 = c2 + _gap(c - p2, squared), c3 + _gap(c - p3, squared)
                    d0, d1 = d0 + _gap(d - p0, squared), d1 + _gap(d - p1, squared)
                    d2, d3 = d2 + _gap(d - p2, squared), d3 + _gap(d - p3, squared)
                sums[i, j], sums[i, j1], sums[i, j2], sums[i, j3] = a0, a1, a2, a3
                sums[i1, j], sums[i1, j1], sums[i1, j2], sums[i1, j3] = b0, b1, b2, b3
                sums[i2, j], sums[i2, j1], sums[i2, j2], sums[i2, j3] = c0, c1, c2, c3
                sums[i3, j], sums[i3, j1], sums[i3, j2], sums[i3, j3] = d0, d1, d2, d3
    return sums


@compiled(boundscheck=True)
def sparse_gaps(
    queries: tuple[Array, Array, Array],
    columns: tuple[Array, Array, Array],
    from_zero: Array,
    squared: bool,
) -> Array:
    """The same sums for CSR queries and CSC points, each as (data, indices, indptr).

    It starts from each point's sum against the zero vector, and corrects the shared features.
    """
    values, features, starts = queries
    column_values, column_rows, column_starts = columns
    sums = np.empty((len(starts) - 1, len(from_zero)), np.float32)
    for i in range(len(sums)):
        row, own = from_zero.copy(), 0.0
        for entry in range(starts[i], starts[i + 1]):
            a, feature = values[entry], features[entry]
            own += _gap(a, squared)
            for other in range(column_starts[feature], column_starts[feature + 1]):
                p = column_values[other]
                row[column_rows[other]] += (
                    _gap(a - p, squared) - _gap(a, squared) - _gap(p, squared)
                )
        sums[i] = row + own
    return sums
