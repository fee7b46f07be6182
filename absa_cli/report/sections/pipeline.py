"""Results of a pipeline: the three systems, or terms and their labels end to end."""

from __future__ import annotations

import numpy as np
import pandas as pd

from absa_cli.evaluation.pipelines import SYSTEMS, system_label, systems_scorer
from absa_cli.evaluation.scores import Key
from absa_cli.report.charts import comparison_chart, confusion_chart
from absa_cli.report.document import Block, Cell, Column, Table
from absa_cli.report.score_tables import Indicator, number, score_table
from absa_cli.report.sections.encoders import encoder_notes
from absa_cli.runs.folder import Run

_TITLES = {"f1_weighted": "F1", "accuracy": "Accuracy", "cca": "CCA"}
_PARTS = {"precision": "precision", "recall": "recall", "f1": "F1"}
_SYSTEMS_NOTE = (
    "System 1 drops a row at its first error and System 2 at its first error of cost 1; later "
    "stages count it as an error. System 3 scores every row at every stage. F1 is weighted, CCA "
    "is 1 minus the mean cost, and majority is each stage's commonest training class. A dropped "
    "row lowers recall but not precision, so compare the systems by accuracy or CCA."
)


def results(run: Run, variants: list[str]) -> list[Block]:
    own = run.record["variants"][variants[0]]["config"]["stages"]
    blocks = (_end_to_end if own[0]["task"] == "extraction" else _systems)(run, variants)
    if len(variants) > 1:
        main = Indicator(run.record["metric"], run.record["metric"])
        blocks.append(comparison_chart(run, variants, [main]))
    best = run.best(variants)
    predictions = run.predictions_of(best)
    for stage in _labelling_stages(run, [best]):
        lines = predictions[predictions["stage"] == stage]
        lines = lines[(lines["gold"] != "") & (lines["predicted"] != "")]
        if len(lines):
            about = stage if len(variants) == 1 else f"{best}, {stage}"
            blocks.append(confusion_chart(lines, sorted(lines["gold"].unique()), about))
    return blocks


def _labelling_stages(run: Run, variants: list[str]) -> list[str]:
    stages = (s for name in variants for s in run.record["variants"][name]["config"]["stages"])
    return list(dict.fromkeys(s["name"] for s in stages if s["task"] == "classification"))


def _systems(run: Run, variants: list[str]) -> list[Block]:
    indicators = [
        Indicator(f"{stage}: {title}", metric, system_label(stage, 3))
        for stage in _labelling_stages(run, variants)
        for metric, title in _TITLES.items()
    ]
    indicators += [Indicator(f"Whole chain: {title}", metric) for metric, title in _TITLES.items()]
    note = "The whole chain is System 1's last stage. metrics.csv has every system's intervals."
    return [
        *(_systems_table(run, name, len(variants) > 1) for name in variants),
        score_table(run, variants, "Each stage on every row (System 3)", indicators, [note]),
    ]


def _systems_table(run: Run, variant: str, named: bool) -> Table:
    pairs = [
        (stage, metric)
        for stage in _labelling_stages(run, [variant])
        for metric in _TITLES
        if run.score(variant, metric, system_label(stage, 3)) is not None
    ]
    means = run.metrics[(run.metrics["variant"] == variant) & (run.metrics["group"] == "")]
    scores = dict(zip(map(Key, means["metric"], means["label"]), means["mean"], strict=True))
    lines = [(str(system), system, scores) for system in SYSTEMS]
    lines.append(("majority", 3, _majority(run.predictions_of(variant))))
    rows: list[list[Cell | str]] = [
        [name, *(number(found[Key(m, system_label(stage, system))]) for stage, m in pairs)]
        for name, system, found in lines
    ]
    columns = [Column("System"), *(Column(_TITLES[m], stage, numeric=True) for stage, m in pairs)]
    title = f"{run.data_of(variant)['name']}: the three systems{f' of {variant}' * named}"
    return Table(title, columns, rows, [_SYSTEMS_NOTE, *encoder_notes(run, [variant])])


def _majority(predictions: pd.DataFrame) -> dict[Key, float]:
    guessed = predictions.assign(
        predicted=predictions["majority"], cost=predictions["majority_cost"]
    )
    folds = [systems_scorer(f)(np.ones(len(f))) for _, f in guessed.groupby(["repeat", "fold"])]
    return {key: float(np.mean([fold[key] for fold in folds])) for key in folds[0]}


def _end_to_end(run: Run, variants: list[str]) -> list[Block]:
    indicators = [Indicator(f"End to end: {t}", f"joint_{part}") for part, t in _PARTS.items()]
    indicators += [Indicator(f"Terms alone: {t}", f"span_{part}") for part, t in _PARTS.items()]
    for stage in _labelling_stages(run, variants):
        indicators.append(Indicator(f"Up to {stage}: F1", "joint_f1", stage))
        indicators.append(Indicator(f"Accuracy of {stage}, on the terms found", "accuracy", stage))
    notes = ["End to end, a term counts only if its exact span and all its labels are right."]
    lines = run.predictions_of(variants[0])
    last = (lines["stage"] == lines["stage"].iloc[-1]) & (lines["repeat"] == 0)
    if left_out := int(lines.loc[last, "left_out"].sum()):
        notes.append(
            f"{left_out:,} gold terms have a label outside the classes. They count as terms, and "
            "on neither side end to end."
        )
    title = f"{run.data_of(variants[0])['name']}: terms and their labels"
    return [score_table(run, variants, title, indicators, notes)]
