"""`absa check`."""

from __future__ import annotations

from dataclasses import dataclass, field

import pandas as pd

from absa_cli.commands.estimators import Config, experiment_of
from absa_cli.config.experiment import Experiment, Settings
from absa_cli.datasets.corpus import Corpus
from absa_cli.datasets.loading import completed, resources_of
from absa_cli.report.building import protocol_text
from absa_cli.report.document import Block, Heading, Paragraph
from absa_cli.report.sections.data import data_table, leaks
from absa_cli.runs.costs import cost_lines
from absa_cli.runs.planning import Plan, make_plan
from absa_cli.runs.record import data_facts
from absa_cli.support.errors import MissingResource, listed
from absa_cli.support.resources import Library, Resource
from absa_cli.tasks.base import task_named


@dataclass
class Findings:
    """What `check` found.

    Attributes:
        blocks: The text and tables that `absa check` prints.
        fits: How many fits the run would make.
        missing: The resources that aren't on this machine yet.
        blocked: Whether the data can't be had, or something must be installed first.
    """

    blocks: list[Block]
    fits: int = 0
    missing: list[str] = field(default_factory=list)
    blocked: bool = False


def check(config: Config, settings: Settings = ()) -> Findings:
    """Validate a config and its data without training. A wrong one raises `AbsaError`.

    Args:
        config: A file, the name of a shipped config, or a dict, as for `run`.
        settings: Overrides, as `KEY=VALUE` strings or a dict of dotted keys.
    """
    experiment = experiment_of(config, settings)
    findings = Findings([Heading(experiment.source)])
    needed: list[Resource] = []
    try:
        plan = make_plan(experiment)
    except MissingResource as error:
        findings.blocks.append(Paragraph(str(error), warning=True))
        findings.blocked = True
    else:
        findings.fits, needed = plan.fits, plan.resources()
        findings.blocks += _described(plan)
    for resource in dict.fromkeys([*everything_needed(experiment), *needed]):
        if problem := resource.missing():
            findings.missing.append(problem)
            findings.blocked |= isinstance(resource, Library)
    findings.blocks += [Paragraph(f"Missing: {problem}") for problem in findings.missing]
    if not (findings.missing or findings.blocked):
        findings.blocks.append(Paragraph("Nothing is missing."))
    return findings


def _described(plan: Plan) -> list[Block]:
    variants = plan.variants.values()
    fits = f"Fits: {plan.fits:,}."
    if tuned := max(len(m.candidates) for v in variants for _, m in v.setup.methods()):
        part = "dev set" if all(len(v.folds[0].dev) for v in variants) else "training part"
        fits += f" Each first tries up to {tuned} settings on its {part}."
    by_data = {(variant.corpus.hash, variant.test): variant for variant in variants}
    facts = [data_facts(variant, plan) for variant in by_data.values()]
    warnings = dict.fromkeys(t for each in facts for t in [*each.get("warnings", []), *leaks(each)])
    return [
        Paragraph(protocol_text(plan.protocol)),
        Paragraph(f"Variants: {listed(plan.variants, most=20)}."),
        Paragraph(fits),
        *map(Paragraph, cost_lines(plan)),
        *(Paragraph(text, warning=True) for text in warnings),
        *map(data_table, facts),
    ]


def everything_needed(experiment: Experiment) -> list[Resource]:
    """The data and what the models need, found without reading any of it."""
    task = task_named(experiment.first.task)
    needed: list[Resource] = []
    for setup in experiment.variants.values():
        block = completed(task.dataset(setup))
        unread = Corpus("", str(block.language), str(block.unit), pd.DataFrame({"aspects": []}))
        needed += [*resources_of(block), *task.resources(task.learner(setup, unread))]
    return list(dict.fromkeys(needed))
