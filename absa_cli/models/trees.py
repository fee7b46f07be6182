"""Growing and applying decision trees on binned features, dense or sparse."""

from __future__ import annotations

from typing import Any, NamedTuple

import numba
import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from absa_cli.support.ragged import Array

BINS = 63  # so that the occupied bins fit in the bits of one integer
LEAF = -1
_ROWS_AT_ONCE = 4096


class Binned(NamedTuple):
    """Dense: `bins` is features x rows, flat, and the rest is empty. Sparse: CSC, then CSR."""

    width: int
    bins: Array
    column_rows: Array
    column_starts: Array
    row_features: Array
    row_starts: Array


@numba.njit(cache=True, nogil=True)
def grow_tree(
    data: Binned, codes: Array, weights: Array, classes: int, tried: int, seed: int
) -> tuple[Array, Array, Array, Array]:
    """Each node's feature, last bin of its left side, left child and class counts."""
    np.random.seed(seed)  # noqa: NPY002 (numba keeps this state per thread)
    rows = np.flatnonzero(weights)  # a node's rows lie side by side in here
    place = np.full(len(codes), -1)
    place[rows] = np.arange(len(rows))
    most = 2 * len(rows)
    feature, last_bin = np.full(most, LEAF, np.int32), np.zeros(most, np.int32)
    left, bounds = np.zeros(most, np.int32), np.zeros((most, 2), np.int64)
    counts, histogram = np.zeros((most, classes), np.int64), np.zeros((BINS, classes), np.int64)
    for row in rows:
        counts[0, codes[row]] += weights[row]
    bounds[0, 1] = len(rows)
    order, running = np.arange(data.width), np.zeros(classes, np.int64)
    node, nodes = 0, 1
    while node < nodes:
        start, end = bounds[node]
        total, best = counts[node], 0.0
        candidates, drawn = order, tried
        for attempt in range(2 if np.count_nonzero(total) > 1 else 0):
            if attempt:
                # None of the drawn features parts these rows: go on until one does.
                candidates = _present_features(data, rows[start:end], order)
                drawn = len(candidates)
            for draw in range(drawn):
                other = draw + int(np.random.random() * (len(candidates) - draw))  # noqa: NPY002
                candidates[draw], candidates[other] = candidates[other], candidates[draw]
                chosen = candidates[draw]
                occupied = _count(data, chosen, rows, place, start, end, codes, weights, histogram)
                if occupied:
                    purity, cut = _best_cut(histogram, occupied, total, running)
                    if purity > best:
                        best, feature[node], last_bin[node] = purity, chosen, cut
                        if attempt:
                            break
            if best:
                break
        if best:
            middle = _part(data, feature[node], last_bin[node], rows, place, start, end)
            for row in rows[middle:end]:
                counts[nodes + 1, codes[row]] += weights[row]
            for code in range(classes):
                counts[nodes, code] = total[code] - counts[nodes + 1, code]
            bounds[nodes, 0], bounds[nodes, 1] = start, middle
            bounds[nodes + 1, 0], bounds[nodes + 1, 1] = middle, end
            left[node] = nodes
            nodes += 2
        node += 1
    return (
        feature[:nodes].copy(),
        last_bin[:nodes].copy(),
        left[:nodes].copy(),
        counts[:nodes].copy(),
    )


@numba.njit(cache=True, nogil=True)
def _present_features(data: Binned, rows: Array, every: Array) -> Array:
    if not len(data.row_starts):
        return every
    found = []
    for row in rows:
        for entry in range(data.row_starts[row], data.row_starts[row + 1]):
            found.append(np.int64(data.row_features[entry]))
    return np.unique(np.array(found, np.int64))


@numba.njit(cache=True, nogil=True, inline="always")
def _count(
    data: Binned,
    feature: int,
    rows: Array,
    place: Array,
    start: int,
    end: int,
    codes: Array,
    weights: Array,
    histogram: Array,
) -> int:
    """Add the node's rows to `histogram`; a bit is set for each bin met. Absences are skipped."""
    occupied = 0
    if len(data.column_starts):
        for entry in range(data.column_starts[feature], data.column_starts[feature + 1]):
            row = data.column_rows[entry]
            if start <= place[row] < end:
                histogram[data.bins[entry], codes[row]] += weights[row]
                occupied |= 1 << np.int64(data.bins[entry])
    else:
        column = feature * len(codes)
        for position in range(start, end):
            row = rows[position]
            histogram[data.bins[column + row], codes[row]] += weights[row]
            occupied |= 1 << np.int64(data.bins[column + row])
    return occupied


@numba.njit(cache=True, nogil=True, inline="always")
def _best_cut(histogram: Array, occupied: Any, total: Array, left: Array) -> tuple[float, int]:
    """The highest sum of squared counts over size, which is the lowest Gini impurity.

    It is 0 if the rows can't be parted. `histogram` is left empty; `left` is scratch.
    """
    for code in range(len(total)):
        left[code] = total[code]
    remaining = occupied
    while remaining:  # what no bin holds is absent, and so starts on the left
        for code in range(len(total)):
            left[code] -= histogram[trailing_zeros(remaining), code]
        remaining &= remaining - 1
    best, cut, previous = 0.0, 0, 0
    while occupied:
        current = trailing_zeros(occupied)
        occupied &= occupied - 1
        left_size = right_size = left_squares = right_squares = 0
        for code in range(len(total)):
            right = total[code] - left[code]
            left_size += left[code]
            right_size += right
            left_squares += left[code] * left[code]
            right_squares += right * right
            left[code] += histogram[current, code]
            histogram[current, code] = 0
        if left_size and current:
            purity = left_squares / left_size + right_squares / right_size
            if purity > best:
                best, cut = purity, (previous + current - 1) // 2
        previous = current
    return best, cut


@numba.njit(cache=True, nogil=True)
def _part(
    data: Binned, feature: int, last_bin: int, rows: Array, place: Array, start: int, end: int
) -> int:
    """Move the rows past `last_bin` to the end of the node, and return where they begin."""
    if len(data.column_starts):
        for entry in range(data.column_starts[feature], data.column_starts[feature + 1]):
            row = data.column_rows[entry]
            if start <= place[row] < end and data.bins[entry] > last_bin:
                end -= 1
                other = rows[end]
                rows[place[row]], rows[end] = other, row
                place[other], place[row] = place[row], end
        return end
    column, middle = feature * len(place), start
    for position in range(start, end):
        row = rows[position]
        rows[position], rows[middle] = rows[middle], row
        middle += data.bins[column + row] <= last_bin
    return middle


# Bounds are checked because the arrays may come from someone else's saved model.
@numba.njit(cache=True, nogil=True, boundscheck=True)
def add_votes(
    values: Array,
    columns: Array,
    starts: Array,
    width: int,
    roots: Array,
    features: Array,
    thresholds: Array,
    links: Array,
    shares: Array,
    votes: Array,
) -> None:
    """Tree by tree over blocks of rows, so that a tree stays in the processor's cache."""
    size = max(1, min(_ROWS_AT_ONCE, 2**22 // width))
    block = np.zeros((size, width), np.float32)
    for first in range(0, len(votes), size):
        rows = range(first, min(first + size, len(votes)))
        for row in rows:
            for entry in range(starts[row], starts[row + 1]):
                block[row - first, columns[entry]] = values[entry]
        for root in roots:
            for row in rows:
                node = root
                while features[node] != LEAF:
                    right = block[row - first, features[node]] > thresholds[node]
                    node = max(links[node] + right, node + 1)
                for code in range(votes.shape[1]):
                    votes[row, code] += shares[links[node], code]
        for row in rows:
            for entry in range(starts[row], starts[row + 1]):
                block[row - first, columns[entry]] = 0
