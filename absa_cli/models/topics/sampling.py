"""What all topic models share: running a chain, taking its samples, and the tables of a fit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any, Protocol

import numpy as np
import pandas as pd
from pydantic import Field

from absa_cli.models.topics import findings
from absa_cli.models.topics.inference import Inferred
from absa_cli.models.topics.seeds import SeededClassifier
from absa_cli.support.arrays import Array
from absa_cli.support.components import option

# The bounds keep every factor of a conditional within single precision.
Weight = Annotated[float, Field(ge=1e-6, le=1e4)]
Pair = tuple[Weight, Weight]
LIKELIHOOD_POINTS = 16


def both(prior: float | Pair) -> Array:
    """A prior as two values, whether one or two were given."""
    return np.broadcast_to(np.asarray(prior, dtype=float), 2)


class Sampler(Protocol):
    def sweep(self) -> None: ...

    def log_joint(self) -> float: ...


class SampledModel(SeededClassifier):
    """A subclass's `fit` sets `terms_`, `spellings_`, `top_` and `_texts`, the fitted texts."""

    aspects: int = option(10, "Aspects under each sentiment.", ge=1, le=1000)
    sweeps: int = option(1000, "Passes of the sampler over the texts.", ge=1)
    burn_in: float = option(0.1, "The share of sweeps before the first sample.", ge=0, le=1)
    samples: int = option(20, "States averaged, evenly spaced; 1 is the last alone.", ge=1)

    @property
    def default_representation(self) -> str | dict[str, Any]:
        return "sentences"

    def unused_options(self, rows: pd.DataFrame) -> dict[str, str]:
        return {"burn_in": "one sample is the last state"} if self.samples == 1 else {}

    def sampled_sweeps(self) -> set[int]:
        first, count = max(self.burn_in * self.sweeps, 1), min(self.samples, self.sweeps)
        return set(np.linspace(self.sweeps, first, count).round().astype(int).tolist())

    def run(self, chain: Sampler) -> Iterator[None]:
        """Run all the sweeps of `chain`, and pause at each state that is a sample."""
        # The likelihood moves most at first, so it is noted at widening intervals.
        noted = set(np.geomspace(1, self.sweeps, LIKELIHOOD_POINTS).round().astype(int).tolist())
        sampled, tokens = self.sampled_sweeps(), len(self._texts.sentences.ids)
        self.likelihood_ = []
        for sweep in range(1, self.sweeps + 1):
            chain.sweep()
            if sweep in noted:
                self.likelihood_.append((sweep, chain.log_joint() / tokens))
            if sweep in sampled:
                yield

    def tables(self, topics: pd.DataFrame, inferred: Inferred) -> dict[str, pd.DataFrame]:
        """The artifacts. `topics` has a line for each topic, and `inferred` is of `_texts`."""
        return {
            "topics": findings.topic_table(self.top_, self.spellings_, topics, self._texts),
            "likelihood": pd.DataFrame(self.likelihood_, columns=["sweep", "per_token"]),
            "sentences": findings.sentence_table(inferred, self._texts),
            "text_aspects": findings.aspect_table(inferred, self._texts),
        }

    def notes(self) -> dict[str, float | str]:
        return {"terms": len(self.terms_), **super().notes()}
