"""Where a word stands in its text. Writers sum up at the start and at the end."""

from __future__ import annotations

import numpy as np

from absa_cli.support.arrays import Array
from absa_cli.support.ragged import owners
from absa_cli.text.tokens import Tokens


def nearness_to_an_end(texts: Tokens) -> Array:
    """For each token: 0 in the middle of its text, rising steeply to nearly 1 at either end."""
    text = owners(texts.offsets)
    place = (np.arange(len(text)) - texts.offsets[text] + 0.5) / texts.lengths[text]
    return (2 * place - 1) ** 4
