"""From every fold's predictions to means, intervals and comparisons."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from absa_cli.evaluation.scores import Key, Scorer, Scores
from absa_cli.evaluation.statistics import Estimate, bootstrap_estimate, holm, t_estimate
from absa_cli.support.ragged import Array

METRIC_COLUMNS = ["variant", "group", "metric", "label", "mean", "ci_low", "ci_high", "n"]
METRIC_COLUMNS += ["interval", "split"]
FOLD_COLUMNS = ["variant", "repeat", "fold", "group", "metric", "label", "value"]
COMPARISON_COLUMNS = ["first", "second", "metric", "difference", "ci_low", "ci_high"]
COMPARISON_COLUMNS += ["p_value", "p_holm"]


@dataclass(frozen=True)
class Design:
    """How scores were sampled, which decides their intervals."""

    protocol: str = "holdout"
    folds: int = 1
    repeats: int = 1
    interval: str = "corrected"
    confidence: float = 0.95
    resamples: int = 1000
    seed: int = 0

    @property
    def interval_name(self) -> str:
        names = {"holdout": "bootstrap", "all": "seeds", "leave_group_out": "groups"}
        return names.get(self.protocol, self.interval)

    @property
    def overlap(self) -> float:
        return 1 / (self.folds - 1) if self.protocol == "cv" else 0.0


class Scored:
    """One variant's scores: a row per fold, and for a holdout a row per bootstrap draw."""

    def __init__(
        self, predictions: pd.DataFrame, scorer: Callable[[pd.DataFrame], Scorer], design: Design
    ) -> None:
        self.design = design
        self.fold_ids: list[tuple[int, int]] = []
        by_fold: list[Scores] = []
        for (repeat, index), fold in predictions.groupby(["repeat", "fold"]):
            score = scorer(fold)
            scores = score(np.ones(len(fold)))
            if design.protocol == "leave_group_out":
                overall = {key: value for key, value in scores.items() if not key.group}
                group = fold["group"].iloc[0]
                scores = overall | {k._replace(group=group): v for k, v in overall.items()}
            self.fold_ids.append((int(repeat), int(index)))
            by_fold.append(scores)
        self.folds = _columns(by_fold)
        self.draws: dict[Key, Array] = {}
        if design.protocol == "holdout":
            # Sorted reviews and one seed give every variant the same draws, so they are paired.
            review, reviews = pd.factorize(predictions["review"], sort=True)
            self.reviews = size = len(reviews)
            random = np.random.default_rng(design.seed)
            draws = (random.integers(size, size=size) for _ in range(design.resamples))
            weights = (np.bincount(draw, minlength=size)[review].astype(float) for draw in draws)
            self.draws = _columns([score(each) for each in weights])

    def estimate(self, key: Key, minus: Scored | None = None) -> Estimate:
        """The score, or its paired difference from another variant's."""
        design = self.design
        values = self.folds[key] - (minus.folds[key] if minus else 0)
        if design.protocol == "holdout":
            draws = self.draws.get(key, np.empty(0)) - (minus.draws[key] if minus else 0)
            return bootstrap_estimate(float(values[0]), draws, design.confidence, self.reviews)
        # A test is corrected even where a table copies a paper's plain interval.
        corrected = minus is not None or design.interval == "corrected"
        return t_estimate(values, design.confidence, design.overlap if corrected else 0.0)

    def metrics(self, variant: str, split: str) -> pd.DataFrame:
        rows = []
        for key in self.folds:
            if not np.isnan((e := self.estimate(key)).mean):
                interval = "none" if np.isnan(e.low) else self.design.interval_name
                figures = e.mean, e.low, e.high, e.n
                rows.append((variant, key.group, key.metric, key.label, *figures, interval, split))
        return pd.DataFrame(rows, columns=METRIC_COLUMNS)

    def fold_table(self, variant: str) -> pd.DataFrame:
        rows = [
            (variant, *fold, key.group, key.metric, key.label, values[position])
            for position, fold in enumerate(self.fold_ids)
            for key, values in self.folds.items()
            if not np.isnan(values[position])
        ]
        return pd.DataFrame(rows, columns=FOLD_COLUMNS)


def _columns(rows: list[Scores]) -> dict[Key, Array]:
    keys = dict.fromkeys(itertools.chain.from_iterable(rows))
    return {key: np.array([row.get(key, np.nan) for row in rows]) for key in keys}


def compare_variants(variants: Mapping[str, Scored], metric: str) -> pd.DataFrame:
    """Every pair of variants that share their folds, with Holm's correction over the pairs."""
    key = Key(metric)
    rows = []
    scored = [name for name in variants if key in variants[name].folds]
    for first, second in itertools.combinations(scored, 2):
        e = variants[first].estimate(key, minus=variants[second])
        rows.append((first, second, metric, e.mean, e.low, e.high, e.p_value))
    table = pd.DataFrame(rows, columns=COMPARISON_COLUMNS[:-1])
    return table.assign(p_holm=holm(table["p_value"].to_numpy(dtype=float)))
