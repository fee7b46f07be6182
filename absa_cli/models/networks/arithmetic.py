"""Small functions for the networks' compiled loops, written so that those loops vectorise."""

from __future__ import annotations

from typing import Any

import numpy as np

from absa_cli.support.arrays import Array
from absa_cli.support.kernels import compiled

# Unlike full fastmath, these keep NaN, by which diverged training is recognised.
_OPTIONS = {"error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz"}}
# The caller allocates, since counting references to slices would cost more than the arithmetic.
kernel = compiled(**_OPTIONS, _nrt=False)
inlined = compiled(**_OPTIONS, _nrt=False, forceinline=True)

ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)
_NEGLIGIBLE, _SATURATED = np.float32(1e-15), np.float32(9)
_ROWS_AT_ONCE = 8


@inlined
def flushed(value: Any) -> Any:
    """Zero for a value that would soon be subnormal, which many processors handle very slowly."""
    return ZERO if abs(value) < _NEGLIGIBLE else value


@inlined
def tanh(value: Any) -> Any:
    """A Padé fraction at a quarter of the argument, doubled twice. The error is under 1e-6."""
    value = _SATURATED if value > _SATURATED else value
    quarter = (-_SATURATED if value < -_SATURATED else value) * np.float32(0.25)
    square = quarter * quarter
    above = quarter * (np.float32(945) + square * (np.float32(105) + square))
    below = np.float32(945) + square * (np.float32(420) + square * np.float32(15))
    for _ in range(2):
        above, below = (above + above) * below, above * above + below * below
    return above / below


@inlined
def sigmoid(value: Any) -> Any:
    return HALF + HALF * tanh(HALF * value)


@inlined
def add_scaled(total: Array, scale: Any, vector: Array) -> None:
    for column in range(len(total)):
        total[column] += scale * vector[column]


@inlined
def add_product(total: Array, vector: Array, matrix: Array) -> None:
    """`total += vector @ matrix`, for sizes at which a call to BLAS would cost more."""
    whole = len(vector) - len(vector) % _ROWS_AT_ONCE
    for first in range(0, whole, _ROWS_AT_ONCE):
        scales, rows = vector[first:], matrix[first:]
        for column in range(len(total)):
            value = total[column]
            for row in range(_ROWS_AT_ONCE):
                value += scales[row] * rows[row, column]
            total[column] = value
    for row in range(whole, len(vector)):
        add_scaled(total, vector[row], matrix[row])


@inlined
def dot(first: Array, second: Array) -> Any:
    total = ZERO
    for column in range(len(first)):
        total += first[column] * second[column]
    return total
