"""Batches without padding, which list each distinct word only once."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from absa_cli.representations.sequence import PADDING, Sequences
from absa_cli.support.arrays import Array


@dataclass(frozen=True)
class Batch:
    """Text `i` is `words[tokens[offsets[i]:offsets[i + 1]]]`. `words[0]` is always PADDING."""

    words: Array
    tokens: Array
    offsets: Array

    @classmethod
    def of(cls, texts: Sequences) -> Batch:
        ids = np.append(texts.ids, PADDING).astype(np.int64)
        words, tokens = np.unique(ids, return_inverse=True)
        return cls(words, tokens[:-1], texts.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Array:
        return self.offsets[1:] - self.offsets[:-1]


def in_batches(rows: Array, size: int) -> list[Array]:
    return np.split(rows, range(size, len(rows), size))
