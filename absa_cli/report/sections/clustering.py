"""Results of a clustering run."""

from __future__ import annotations

from absa_cli.evaluation.taxonomy import WORDNET_NAMES
from absa_cli.models.clusters.generic_nouns import LANGUAGES
from absa_cli.report.document import Block, Paragraph
from absa_cli.report.score_tables import Indicator, score_table
from absa_cli.report.sections.categories import cluster_table, shown_variant
from absa_cli.runs.folder import Run
from absa_cli.support.errors import listed

_TITLES = {"npmi": "NPMI", "lch": "LCH", "coverage": "Coverage", "wordnet_known": "In the wordnet"}


def results(run: Run, variants: list[str]) -> list[Block]:
    data = run.data_of(variants[0])
    lines = run.predictions_of(variants[0]).query("repeat == 0 and kind == 'text'")
    own = run.metrics[run.metrics["variant"].isin(variants)]
    notes = [
        f"Means over the kept clusters. NPMI is measured on {lines['held_out'].sum():,} held-out "
        f"texts of {len(lines):,}; a pair of words that never meets there scores -1, so it rises "
        "with the number of texts. Coverage is the share of them that hold a cluster's word.",
        _lch_note(data["language"], (own["metric"] == "wordnet_known").any()),
    ]
    configs = {name: run.record["variants"][name]["config"] for name in variants}
    models = {name: (each.get("method") or {}).get("model", {}) for name, each in configs.items()}
    filtered = [name for name, model in models.items() if model.get("generic_nouns") == "remove"]
    if filtered and data["language"] in LANGUAGES:
        notes.append(f"Words of time and filler are left out by {listed(filtered)}.")
    if not run.protocol.scores_training_rows:
        notes.append("NPMI's interval leans low: a resample loses pairs that meet only once.")
    overall = [Indicator(title, metric) for metric, title in _TITLES.items()]
    blocks: list[Block] = [
        score_table(run, variants, f"{data['name']}: clusters of nouns", overall, notes)
    ]
    if not lines["held_out"].any():
        blocks.append(Paragraph("The model was fitted on every one of these texts.", warning=True))
    groups = sorted(set(own["group"]) - {""})
    for metric in ("npmi", "lch"):
        by_group = [Indicator(group, metric, group=group) for group in groups]
        table = score_table(run, variants, f"{_TITLES[metric]} of each group's clusters", by_group)
        blocks += [table] if table.rows else []
    name = shown_variant(run, variants)
    if "categories" in run.record["variants"][name].get("artifacts", {}):
        blocks.append(cluster_table(run, name))
    return blocks


def _lch_note(language: str, scored: bool) -> str:
    if scored:
        return (
            f"LCH is Leacock and Chodorow's similarity of first senses in "
            f"{WORDNET_NAMES[language]}, over the share of the clusters' words that it has."
        )
    known = language in WORDNET_NAMES
    return "LCH is switched off." if known else f"No LCH: absa has no wordnet for '{language}'."
