"""Results of an extraction run."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from absa_cli.evaluation.terms import implicit_aspects, judged_terms
from absa_cli.report.charts import comparison_chart
from absa_cli.report.document import Block, Cell, Column, Paragraph, Table
from absa_cli.report.majority import model_name
from absa_cli.report.score_tables import Indicator, number, score_table
from absa_cli.report.sections.significance import p_text
from absa_cli.runs.folder import Run

_TITLES = {"span": "Span", "mul": "Mul", "dist": "Dist"}
_PARTS = {"precision": "precision", "recall": "recall", "f1": "F1"}
_SETS, _HEAD_SETS = ("mul", "dist"), ("mul_head", "dist_head")
_OTHERS = [
    Indicator("Accuracy over nouns", "noun_accuracy"),
    Indicator("Polarity of found terms", "polarity_accuracy"),
    Indicator("Implicit aspects, precision", "implicit_precision"),
    Indicator("Implicit aspects, recall", "implicit_recall"),
]
_NOTES = {
    "noun_accuracy": "A noun is right if it lies in both a gold and a found term, or in neither, "
    "so even finding nothing scores well.",
    "polarity_accuracy": "Polarity is the accuracy on the positive and negative gold terms that a "
    "model found, so each model is judged on other terms.",
    "implicit_recall": "An implicit aspect is right if a gold term of the same text has its head "
    "word. Its recall is over the gold terms that their text doesn't spell out.",
}
_MOST_GROUPS = 20


def _indicator(kind: str, part: str) -> Indicator:
    basic, _, head = kind.partition("_")
    return Indicator(
        f"{_TITLES[basic]} {_PARTS[part]}{', head words' * bool(head)}", f"{kind}_{part}"
    )


def results(run: Run, variants: list[str]) -> list[Block]:
    own = run.metrics[run.metrics["variant"].isin(variants)]
    groups, metrics = sorted(set(own["group"]) - {""}), set(own["metric"])
    main = run.record["metric"]
    # The sets that the run is ranked by stand in full, and the others by their F1.
    sets, other_sets = (_HEAD_SETS, _SETS) if "_head_" in main else (_SETS, _HEAD_SETS)
    indicators = [_indicator(kind, part) for kind in ("span", *sets) for part in _PARTS]
    indicators += [*(_indicator(kind, "f1") for kind in other_sets), *_OTHERS]
    notes = [
        "Span: the very characters of a gold term."
        if "span_f1" in metrics
        else "No span scores: the data doesn't give the offsets of all its terms.",
        "Dist compares the set of found terms with the set of gold terms, by their lemmas; Mul "
        "weights each term by its count in the text. Neither asks where a term was found."
        + (f" Both are means over {len(groups)} groups." if len(groups) > 1 else ""),
        *(note for metric, note in _NOTES.items() if metric in metrics),
    ]
    with_implicit = set(own.loc[own["metric"] == "implicit_recall", "group"]) - {""}
    if 0 < len(with_implicit) < len(groups):
        notes.append(
            f"Only {len(with_implicit)} of the {len(groups)} groups have such terms, so the scores "
            "of implicit aspects are means over those."
        )
    title = f"{run.data_of(variants[0])['name']}: aspect terms"
    blocks: list[Block] = [score_table(run, variants, title, indicators, notes)]
    blocks += [
        Paragraph(f"{name} finds none of the gold terms.", warning=True)
        for name in variants
        if (recall := run.score(name, "dist_recall")) is not None and recall["mean"] == 0
    ]
    if main.startswith(("polarity", "implicit")):
        counts = _polarity_counts if main.startswith("polarity") else _implicit_counts
        charted = [each for each in _OTHERS if each.metric.startswith(main.partition("_")[0])]
        return [*blocks, *counts(run, variants), comparison_chart(run, variants, charted)]
    blocks += _leads_over_frequency(run, variants)
    headline = [_indicator(kind, "f1") for kind in ("span", *sets) if f"{kind}_f1" in metrics]
    if 1 < len(groups) <= _MOST_GROUPS:
        by_group = [
            Indicator(f"{each.title}, {group}", each.metric, group=group)
            for each in headline
            for group in groups
        ]
        blocks.append(score_table(run, variants, "F1 by group", by_group))
    if "span_f1" in metrics:
        return [*blocks, comparison_chart(run, variants, headline)]
    for kind in sets:
        chart = comparison_chart(run, variants, [_indicator(kind, part) for part in _PARTS])
        name = kind.partition("_")[0]
        blocks.append(replace(chart, name=name, caption=f"{_TITLES[name]}: {chart.caption}"))
    return blocks


def _leads_over_frequency(run: Run, variants: list[str]) -> list[Block]:
    """Counting nouns is the baseline to beat, and a large table of differences may leave it out."""
    baseline = next((name for name in variants if model_name(run, name) == "frequency"), None)
    verdicts: dict[str, list[str]] = {"shown": [], "not shown": [], "behind": []}
    for pair in run.comparisons.dropna(subset="p_value").to_dict("records"):
        if baseline in (pair["first"], pair["second"]):
            name, sign = (pair["second"], -1) if pair["first"] == baseline else (pair["first"], 1)
            lead, real = sign * pair["difference"], pair["p_holm"] < 1 - run.protocol.confidence
            verdict = "not shown" if not real else "shown" if lead > 0 else "behind"
            p_value = p_text(pair["p_holm"])
            figures = f"{number(lead, signed=True)}, p {'= ' * p_value[0].isdigit()}{p_value}"
            verdicts[verdict].append(f"{name} ({figures})")
    metric = run.record["metric"]
    openings = {
        "shown": f"A lead over {baseline} in {metric} is shown for",
        "not shown": f"A lead over {baseline} in {metric} is not shown for",
        "behind": f"In {metric}, {baseline} is ahead of",
    }
    sentences = [f"{openings[v]} {', '.join(names)}." for v, names in verdicts.items() if names]
    if not sentences:
        return []
    return [Paragraph(" ".join([*sentences, "Each p has Holm's correction for all pairs."]))]


def _pooled(run: Run, variant: str) -> pd.DataFrame:
    """The predictions of all folds. Each repeat of a text gets an `id` of its own."""
    own = run.predictions_of(variant)
    return own.assign(id=own.groupby(["repeat", "id"]).ngroup())


def _polarity_counts(run: Run, variants: list[str]) -> list[Block]:
    rows: list[list[Cell | str]] = []
    for name in variants:
        if len(judged := judged_terms(_pooled(run, name))):
            gold, given = judged["sentiment"], judged["sentiment_given"]
            right = given == gold
            shares = [right, right[gold == "positive"], right[gold == "negative"]]
            figures = [each.mean() for each in (*shares, given == "neutral", gold == "positive")]
            rows.append([name, f"{len(judged):,}", *map(number, figures)])
    titles = "Terms", "Right", "Positive right", "Negative right", "Left neutral", "Always positive"
    note = (
        "Shares of the positive and negative gold terms that a variant found, pooled over all "
        "folds. The last column is what calling each of them positive would score."
    )
    return _counts_table("Polarity of the terms found", titles, rows, note)


def _implicit_counts(run: Run, variants: list[str]) -> list[Block]:
    rows: list[list[Cell | str]] = []
    for name in variants:
        folds = run.predictions_of(name).groupby(["repeat", "fold"])
        if marks := [own for _, fold in folds if (own := implicit_aspects(fold))]:
            given, unwritten, hit = map(np.concatenate, zip(*marks, strict=True))
            counts = given, given & hit, unwritten, unwritten & hit
            rows.append([name, *(f"{each.sum():,}" for each in counts)])
    titles = "Given", "Right", "Unwritten gold terms", "Found"
    note = "Summed over the folds that have unwritten gold terms."
    return _counts_table("Implicit aspects", titles, rows, note)


def _counts_table(
    title: str, titles: tuple[str, ...], rows: list[list[Cell | str]], note: str
) -> list[Block]:
    columns = [Column("Variant"), *(Column(each, numeric=True) for each in titles)]
    return [Table(title, columns, rows, [note])] if rows else []
