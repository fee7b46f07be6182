"""A run's report, as blocks."""

from __future__ import annotations

import dataclasses
from collections import Counter
from importlib import import_module
from itertools import chain, count
from typing import Any

from absa_cli.protocols.base import Protocol
from absa_cli.report.document import Block, Figure, Heading, Paragraph
from absa_cli.report.entries import entries_of, grouped, largest_sizes
from absa_cli.report.score_tables import TEST
from absa_cli.report.sections import counts, curves, errors, overview, published, transfer
from absa_cli.report.sections.data import caveats, data_table, leak_warnings
from absa_cli.report.sections.options import options_section
from absa_cli.report.sections.significance import differences
from absa_cli.runs.folder import Run


def _section(name: str) -> Any:
    """A task's first section has `results`. The others have `findings`, of their `ARTIFACT`."""
    return import_module(f"absa_cli.report.sections.{name}")


def results(run: Run) -> list[Block]:
    """The scores: what `absa run` prints."""
    protocol = protocol_text(run.protocol)
    blocks: list[Block] = [Heading(run.record["title"], 1), Paragraph(protocol)]
    blocks += [Paragraph(text, warning=True) for text in _problems(run)]
    entries = entries_of(run)
    blocks += [*curves.learning_curves(entries), *transfer.test_set_tables(entries)]
    blocks += overview.data_set_chart(entries)
    by_name, in_full = {entry.variant: entry for entry in entries}, _cohorts_in_full(run)
    for variants in run.cohorts:
        own: list[Block] = []
        if variants in in_full:
            own += caveats(run.data_of(variants[0]), run.protocol)
            own += leak_warnings({name: run.data_of(name) for name in variants})
            own += _section(run.task.sections[0]).results(run, variants)
        own += [*counts.answer_counts(run, variants), *differences(run, variants)]
        first = by_name[variants[0]]
        if own and (first.size or first.has_named_test):
            blocks.append(Heading(first.place))
        blocks += own
    return blocks + published.beside_published(run, entries)


def _cohorts_in_full(run: Run) -> list[list[str]]:
    """Of a learning curve's sizes, only the largest gets every table."""
    largest = {entry.variant for entry in largest_sizes(entries_of(run))}
    return [cohort for cohort in run.cohorts if largest.intersection(cohort)]


def document(
    run: Run, scores: list[Block] | None = None, examples: bool = False, mistakes: bool = False
) -> list[Block]:
    """The whole report. It quotes the data's texts only if asked.

    Args:
        run: A finished run.
        scores: `results(run)`, if that is at hand.
        examples: Add the task's own sections that quote texts.
        mistakes: Quote the errors, and the texts on which variants disagree.
    """
    blocks = list(scores or results(run))
    variants = run.record["variants"]
    names = [*run.task.sections[1:], *(run.task.example_sections if examples else ())]
    cohorts = _cohorts_in_full(run)
    if mistakes:
        blocks += errors.errors_and_disagreements(run, cohorts)
    for cohort in cohorts:
        for section in map(_section, names):
            if having := [
                n for n in cohort if section.ARTIFACT in variants[n].get("artifacts", {})
            ]:
                blocks += section.findings(run, having)
    blocks += [*options_section(run), Heading("Data")]
    # The sizes of a learning curve share their data.
    by_data = grouped(
        variants, lambda n: (run.data_of(n).get("hash"), variants[n]["axes"].get(TEST))
    )
    for names in by_data.values():
        data, users = run.data_of(names[0]), dict.fromkeys(variants[n].get("fit", n) for n in names)
        title = f"{data['name']}, for {', '.join(users)}" if len(by_data) > 1 else ""
        blocks.append(data_table(data, title))
    blocks += [Heading("Run"), Paragraph(_environment(run))]
    return with_unique_figures(blocks)


def protocol_text(protocol: Protocol) -> str:
    return f"{protocol.description} Seed {protocol.seed}."


def _problems(run: Run) -> list[str]:
    problems = [f"{name} failed: {reason}" for name, reason in run.failures.items()]
    if error := run.record.get("save_error"):
        problems.append(f"No model was saved. {error}")
    for name, variant in run.record["variants"].items():
        fits = variant.get("fits", [])
        warnings = Counter(fit["warning"] for fit in fits if "warning" in fit)
        problems += [f"{name}: {text}, in {n} of {len(fits)} fits." for text, n in warnings.items()]
        if text := variant.get("unseeded"):
            problems.append(f"{variant['fit']}: {text}")
    return list(dict.fromkeys(problems))


def _environment(run: Run) -> str:
    record, machine = run.record, run.record["hardware"]
    times = ", ".join(f"{stage} {seconds:.1f} s" for stage, seconds in record["seconds"].items())
    saved = f" Saved model: {record['saved']}." if record.get("saved") else ""
    return (
        f"absa {record['absa']} on {machine['system']} with {machine['cores']} cores. "
        f"Time: {times}.{saved} run.json has every option and library version."
    )


def with_unique_figures(blocks: list[Block]) -> list[Block]:
    taken: set[str] = set()
    for position, block in enumerate(blocks):
        if isinstance(block, Figure):
            names = chain([block.name], (f"{block.name}-{number}" for number in count(2)))
            name = next(name for name in names if name not in taken)
            taken.add(name)
            blocks[position] = dataclasses.replace(block, name=name)
    return blocks
