"""Results of an extraction run."""

from __future__ import annotations

from absa_cli.report.charts import comparison_chart
from absa_cli.report.document import Block, Paragraph
from absa_cli.report.score_tables import Indicator, score_table
from absa_cli.runs.folder import Run

_KINDS = {"span": "Span", "mul": "Mul", "dist": "Dist"}
_PARTS = {"precision": "precision", "recall": "recall", "f1": "F1"}
HEADLINE = [Indicator(f"{title} F1", f"{kind}_f1") for kind, title in _KINDS.items()]
_INDICATORS = [
    *(
        Indicator(f"{title} {word}", f"{kind}_{part}")
        for kind, title in _KINDS.items()
        for part, word in _PARTS.items()
    ),
    Indicator("Mul F1, head words", "mul_head_f1"),
    Indicator("Dist F1, head words", "dist_head_f1"),
    Indicator("Accuracy over nouns", "noun_accuracy"),
    Indicator("Polarity of found terms", "polarity_accuracy"),
]
_MOST_GROUPS = 20


def results(run: Run, variants: list[str]) -> list[Block]:
    own = run.metrics[run.metrics["variant"].isin(variants)]
    groups, metrics = sorted(set(own["group"]) - {""}), set(own["metric"])
    notes = [
        "Span: the very characters of a gold term."
        if "span_f1" in metrics
        else "No span scores: the data doesn't give the offsets of all its terms.",
        "Dist compares the set of found terms with the set of gold terms, by their lemmas; Mul "
        "weights each term by its count in the text. Neither asks where a term was found."
        + (f" Both are means over {len(groups)} groups." if len(groups) > 1 else ""),
    ]
    if "noun_accuracy" in metrics:
        notes.append(
            "A noun is right if it lies in both a gold and a found term, or in neither, so even "
            "finding nothing scores well."
        )
    if "polarity_accuracy" in metrics:
        notes.append(
            "Polarity is the accuracy on the positive and negative gold terms that a model found, "
            "so each model is judged on other terms."
        )
    title = f"{run.data_of(variants[0])['name']}: aspect terms"
    blocks: list[Block] = [score_table(run, variants, title, _INDICATORS, notes)]
    blocks += [
        Paragraph(f"{name} finds none of the gold terms.", warning=True)
        for name in variants
        if (recall := run.score(name, "dist_recall")) is not None and recall["mean"] == 0
    ]
    headline = [each for each in HEADLINE if each.metric in metrics]
    if 1 < len(groups) <= _MOST_GROUPS:
        by_group = [
            Indicator(f"{each.title}, {group}", each.metric, group=group)
            for each in headline
            for group in groups
        ]
        blocks.append(score_table(run, variants, "F1 by group", by_group))
    return [*blocks, comparison_chart(run, variants, headline)]
