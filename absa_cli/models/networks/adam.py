"""Keras's Adam, updating only the embedding rows of the words in a batch.

Plain Adam moves every row at every step: without a gradient, a row keeps moving on its momentum (it
*coasts*). An epoch's batches are known in advance, and a row isn't read until its word comes again.
So all its moves up to that step, which form a geometric series, are applied at once.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from absa_cli.models.networks.arithmetic import flushed, kernel
from absa_cli.support.arrays import Array

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-7
# How m / sqrt(v) shrinks in a step without a gradient.
COAST = BETA_1 / BETA_2**0.5


class Timetable:
    """For one epoch: each step's rate, and how many steps pass until each word comes again."""

    def __init__(self, words: Sequence[Array], rows: int, done: int, learning_rate: float) -> None:
        steps = len(words)
        number = done + 1 + np.arange(steps)
        self.rates = learning_rate * np.sqrt(1 - BETA_2**number) / (1 - BETA_1**number)
        self._coast_to_end = np.zeros(steps + 1)
        self.first_use = np.full(rows, steps)
        self.gaps: list[Array] = [np.empty(0)] * steps
        for step in reversed(range(steps)):
            self._coast_to_end[step] = self.rates[step] + COAST * self._coast_to_end[step + 1]
            self.gaps[step] = self.first_use[words[step]] - step
            self.first_use[words[step]] = step
        spans = np.arange(steps + 1)
        self._decays = np.stack([COAST**spans, BETA_1 ** (spans - 1), BETA_2 ** (spans - 1)], 1)

    def factors(self, step: int, gaps: Array) -> Array:
        """Per row: its total step size over the next `gaps` steps, and the decay of its moments."""
        factors = self._decays[gaps]
        factors[:, 0] = self._coast_to_end[step] - factors[:, 0] * self._coast_to_end[step + gaps]
        return factors


class Adam:
    """Moves one contiguous float32 array in place."""

    def __init__(self, weight: Array) -> None:
        self._arrays = weight, np.zeros_like(weight), np.zeros_like(weight)

    def update(self, gradient: Array, rate: float) -> None:
        """Move the whole array. `rate` includes the bias correction."""
        as_one_row = (each.reshape(1, -1) for each in (*self._arrays, gradient))
        _advance(*as_one_row, np.zeros(1, np.int64), np.array([[rate, 1, 1]]))

    def update_rows(self, rows: Array, gradients: Array, factors: Array) -> None:
        """Move some rows of a matrix. Each has a gradient, and its `Timetable.factors`."""
        _advance(*self._arrays, gradients, rows, factors)


@kernel
def _advance(
    weights: Array, means: Array, squares: Array, gradients: Array, rows: Array, factors: Array
) -> None:
    single = np.float32
    for number, row in enumerate(rows):
        weight, mean, square, gradient = weights[row], means[row], squares[row], gradients[number]
        travel = single(factors[number, 0])
        mean_decay, square_decay = single(factors[number, 1]), single(factors[number, 2])
        for column in range(len(weight)):
            slope = flushed(gradient[column])
            m = single(BETA_1) * mean[column] + single(1 - BETA_1) * slope
            v = single(BETA_2) * square[column] + single(1 - BETA_2) * slope * slope
            weight[column] -= travel * m / (np.sqrt(v) + single(EPSILON))
            mean[column], square[column] = flushed(m * mean_decay), v * square_decay
