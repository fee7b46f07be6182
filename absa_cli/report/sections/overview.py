"""One chart of a run that compares the same methods on several data sets."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from absa_cli.report.charts import error_bars
from absa_cli.report.document import Block, Figure
from absa_cli.report.drawing import COLOURS, short
from absa_cli.report.entries import Entry, grouped, largest_sizes
from absa_cli.report.majority import MAJORITY, is_majority, majority_baseline
from absa_cli.report.score_tables import level

_FEWEST_DATA_SETS = 3  # with fewer, their own charts are easily read together
_LABEL_GROUND = {"color": "white", "pad": 0}  # hides the majority's line behind a number


def data_set_chart(entries: list[Entry]) -> list[Block]:
    """The main metric of each method, with a group of bars for each data set."""
    scored = [
        (each, score)
        for each in largest_sizes(entries)
        if (score := each.run.score(each.variant, each.run.record["metric"])) is not None
    ]
    data_sets = list(dict.fromkeys(each.data for each, _ in scored))
    by_method = grouped(scored, lambda pair: pair[0].method)
    if len(data_sets) < _FEWEST_DATA_SETS or not 1 < len(by_method) <= len(COLOURS):
        return []
    run, thickness = entries[0].run, 0.8 / len(by_method)
    floors = _majority_scores([each for each, _ in scored])

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        for number, (method, own) in enumerate(by_method.items()):
            scores = pd.DataFrame([score for _, score in own])
            shift = thickness * (number + 0.5) - 0.4
            bars = axes.barh(
                [data_sets.index(each.data) + shift for each, _ in own],
                scores["mean"],
                thickness,
                xerr=error_bars(scores),
                color=COLOURS[number],
                error_kw={"linewidth": 0.8},
                label=short(method),
            )
            axes.bar_label(bars, fmt="%.3f", padding=3, fontsize=8, bbox=_LABEL_GROUND)
        if floors:
            places = np.array([data_sets.index(name) for name in floors])
            ends = places - 0.47, places + 0.47
            axes.vlines(list(floors.values()), *ends, "black", "dotted", label=MAJORITY, lw=1)
        axes.set_yticks(range(len(data_sets)), [short(name, 44) for name in data_sets])
        axes.set(ylim=(len(data_sets) - 0.5, -0.5), xlabel=run.record["metric"])
        axes.margins(x=0.1)
        figure.legend(loc="outside upper right", ncols=min(len(by_method) + 1, 5))

    caption = f"Mean and {level(run.protocol)} of {run.record['metric']} on each data set."
    return [Figure("data_sets", caption, draw, (7.0, 1.3 + 0.22 * len(scored)))]


def _majority_scores(entries: list[Entry]) -> dict[str, float]:
    """Each data set's, since bars of sets with other classes don't start from the same floor."""
    scores = {}
    for name, own in grouped(entries, lambda entry: entry.data).items():
        run = own[0].run
        if any(is_majority(run, entry.variant) for entry in own):
            continue
        baseline = majority_baseline(run, own[0].variant)
        if baseline and (score := baseline.score(MAJORITY, run.record["metric"])) is not None:
            scores[name] = float(score["mean"])
    return scores
