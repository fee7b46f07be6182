"""Simulate a holdout with seeds, for the table in docs/statistics.md.

A fit is right on a review if a sum of normal terms is positive: the model's skill, how easy the
review is for every model, how easy for this one, the luck of the seed, and noise. So the true
accuracy is known, and two models with the same terms are equal.
"""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import special

from absa_cli.evaluation.scores import Key
from absa_cli.protocols.base import Sample
from absa_cli.protocols.holdout import Holdout

REVIEWS, SKILL, OWN_EASE, NOISE = 500, 1.0, 0.4, 0.3
LUCK = {"small": 0.0, "medium": 0.07, "large": 0.25}  # the deviation of a seed's term
KEY = Key("accuracy")
TRIALS = 5000


def simulate(seeds: int, luck: float, trials: int) -> dict[str, float]:
    """How often the interval covers the truth, and how often equal models are told apart."""
    random, protocol = np.random.default_rng([seeds, round(luck * 100)]), Holdout(repeats=seeds)
    truth = special.ndtr(SKILL / np.linalg.norm([1, OWN_EASE, luck, NOISE]))
    draws = random.multinomial(REVIEWS, np.full(REVIEWS, 1 / REVIEWS), protocol.resamples) / REVIEWS

    def model(ease: np.ndarray) -> Sample:
        margins = SKILL + ease + random.normal(0, OWN_EASE, REVIEWS)
        margins = margins + random.normal(0, luck, (seeds, 1))
        right = margins + random.normal(0, NOISE, (seeds, REVIEWS)) > 0
        folds = [(seed, 0) for seed in range(seeds)]
        return Sample(folds, {KEY: right.mean(axis=1)}, {KEY: draws @ right.mean(axis=0)}, REVIEWS)

    lines = []
    for _ in range(trials):
        ease = random.normal(size=REVIEWS)
        first, second = model(ease), model(ease)
        found = protocol.estimate(first, KEY)
        low, high = np.quantile(first.draws[KEY], [0.025, 0.975])
        lines.append(
            {
                "variance": first.values[KEY].var(ddof=1),
                "covers": found.low <= truth <= found.high,
                "half_width": (found.high - found.low) / 2,
                "differ": protocol.estimate(first, KEY, minus=second).p_value < 0.05,
                "bootstrap_alone_covers": low <= truth <= high,
            }
        )
    means = pd.DataFrame(lines).mean()
    return {"deviation": means.pop("variance") ** 0.5, **means}


def table() -> pd.DataFrame:
    return pd.DataFrame(
        {"seeds": f"{seeds} seeds", "luck": name, **simulate(seeds, luck, TRIALS)}
        for seeds in (2, 3, 5)
        for name, luck in LUCK.items()
    )
