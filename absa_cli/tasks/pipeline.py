"""A list of stages, each adding rows (terms) or a column (a label)."""

from __future__ import annotations

import numpy as np
import pandas as pd

from absa_cli.config.experiment import Setup
from absa_cli.config.schema import Dataset
from absa_cli.datasets.catalogue import find_entry
from absa_cli.datasets.corpus import Corpus
from absa_cli.datasets.rows import Wanted
from absa_cli.evaluation import chains
from absa_cli.evaluation.scores import Scorer
from absa_cli.models.base import Classifier
from absa_cli.support.errors import AbsaError, listed
from absa_cli.tasks.base import Task, task_named
from absa_cli.tasks.chain import SPAN, TERM, Chain
from absa_cli.tasks.learner import Learner, Part
from absa_cli.tasks.steps import Step, costs_of, gold_classes, refuse_unclassed, step_of

_NO_TERM = {"term": "", "start": -1, "end": -1, "gold": "", "predicted": "", "right": False}


class Pipeline(Task):
    name = "pipeline"
    metrics = (*chains.STAGE_METRICS, *chains.TERM_METRICS)
    protocols = ("cv", "holdout", "leave_group_out")

    def wanted(self, setup: Setup) -> Wanted:
        if setup.stages[0].task == "extraction":
            return task_named("extraction").wanted(setup)
        labels = dict.fromkeys(stage.label or stage.name for stage in setup.stages)
        # The data set's own label, if it has one, stratifies the folds.
        return Wanted(label="optional", other_labels=tuple(labels))

    def dataset(self, setup: Setup) -> Dataset:
        """A stage that reads the label of a catalogue set's aspects implies `unit: aspect`."""
        block, labels = setup.dataset, self.wanted(setup).other_labels
        if (
            block.name
            and not block.unit
            and find_entry(block.name).aspect_defaults.get("label") in labels
        ):
            return block.model_copy(update={"unit": "aspect"})
        return block

    def default_metric(self, corpus: Corpus) -> str:
        return "joint_f1" if "aspects" in corpus.rows else "accuracy"

    def learner(self, setup: Setup, corpus: Corpus) -> Chain:
        text, learners = setup.text_settings(corpus.language), {}
        for stage in setup.stages:
            task, evaluation = task_named(stage.task), setup.evaluation
            if evaluation.metric not in task.metrics:
                usual = "span_f1" if stage.task == "extraction" else "f1_weighted"
                evaluation = evaluation.model_copy(update={"metric": usual})
            methods = {f"{stage.name}/{name}": each.method for name, each in stage.branches.items()}
            for name, method in (methods or {stage.name: stage.method}).items():
                if method:
                    learners[name] = task.learner_of(method, text, evaluation)
        first = setup.stages[0]
        return Chain(
            steps=[step_of(stage) for stage in setup.stages if stage.task == "classification"],
            learners=learners,
            extraction=first.name if first.task == "extraction" else None,
        )

    def check(self, setup: Setup, corpus: Corpus, learner: Learner) -> None:
        assert isinstance(learner, Chain)
        rows = learner.gold_terms(corpus.rows) if learner.extraction else corpus.rows
        gold = gold_classes(learner.steps, rows)
        if not learner.extraction:
            refuse_unclassed(learner.steps, rows, gold)
        for step in learner.steps:
            _check_step(step, gold, learner)
        given = chains.TERM_METRICS if learner.extraction else chains.STAGE_METRICS
        given = tuple(name for name in given if name != "cca" or learner.steps[-1]["costs"])
        if setup.evaluation.metric not in (None, *given):
            raise AbsaError(
                f"evaluation.metric: this pipeline has no '{setup.evaluation.metric}'",
                f"Choose from: {listed(given)}.",
            )

    def judge(self, learner: Learner, test: Part) -> pd.DataFrame:
        assert isinstance(learner, Chain)
        found = learner.predict(test.without_gold())
        tables = (_term_lines if learner.extraction else _label_lines)(learner, test.rows, found)
        stacked = [table.assign(stage=name) for name, table in tables.items()]
        return pd.concat(stacked, ignore_index=True)

    def scorer(self, predictions: pd.DataFrame) -> Scorer:
        if "right" in predictions and predictions["right"].notna().all():
            return chains.end_to_end_scorer(predictions)
        return chains.systems_scorer(predictions)


def _check_step(step: Step, gold: pd.DataFrame, chain: Chain) -> None:
    name, route = step["name"], step["route"]
    classes = pd.Series(sorted(set(gold[name]) - {""}), dtype="str")
    if len(classes) < 2:
        found = f"only the class {listed(classes)}" if len(classes) else "no class"
        raise AbsaError(
            f"stages.{name}: the data gives it {found}",
            f"Check that '{step['label']}' is the right `label`, and its `classes`.",
        )
    costs_of(step, classes, classes)
    ways = {"", *(value for lane in step["lanes"].values() for value in lane["when"])}
    if route and (lost := sorted(set(gold[route]) - ways)):
        raise AbsaError(
            f"stages.{name}: no branch takes the {route} {listed(lost)}", "Add it to a `when`."
        )
    for lane_name, lane in step["lanes"].items():
        allowed = set(lane["classes"].values()) or set(classes)
        for model in chain.learners[lane_name].models() if lane_name in chain.learners else ():
            fixed = model.fixed_classes() if isinstance(model, Classifier) else None
            if fixed is not None and set(fixed) != allowed:
                raise AbsaError(
                    f"stages.{lane_name}: the model gives {listed(fixed)}, but the stage has "
                    f"{listed(sorted(allowed))}",
                    "Map the labels to its classes with `classes`.",
                )


def _label_lines(chain: Chain, rows: pd.DataFrame, found: pd.DataFrame) -> dict[str, pd.DataFrame]:
    gold = gold_classes(chain.steps, rows.reset_index(drop=True))
    refuse_unclassed(chain.steps, rows.reset_index(drop=True), gold)
    tables = {}
    for step in chain.steps:
        name = step["name"]
        table = found[["row"]].assign(
            gold=gold[name], predicted=found[name], majority=chain.commonest_[name]
        )
        tables[name] = table.assign(
            cost=costs_of(step, table["gold"], table["predicted"]),
            majority_cost=costs_of(step, table["gold"], table["majority"]),
        )
    return tables


def _term_lines(chain: Chain, rows: pd.DataFrame, found: pd.DataFrame) -> dict[str, pd.DataFrame]:
    terms, names = chain.gold_terms(rows), [step["name"] for step in chain.steps]
    gold = pd.concat([terms[TERM], gold_classes(chain.steps, terms)], axis=1)
    tables = {}
    for count, stage in enumerate([str(chain.extraction), *names]):
        lines = _paired(gold, found, names[:count])
        # Bootstrap draws are over all the reviews, those without a line too.
        bare = pd.DataFrame({"row": np.setdiff1d(np.arange(len(rows)), lines["row"])})
        bare = bare.assign(**_NO_TERM, left_out=False)
        tables[stage] = pd.concat([lines, bare]).sort_values(SPAN, kind="stable")
    return tables


def _paired(gold: pd.DataFrame, found: pd.DataFrame, stages: list[str]) -> pd.DataFrame:
    """Gold and found terms side by side, judged by their span and these stages' labels.

    A gold term without a class, such as `conflict`, is `left_out`: it counts on neither side.
    """
    gold = gold.drop_duplicates([*SPAN, *stages]).assign(is_gold=True)
    both = gold.merge(found, "outer", SPAN, suffixes=("", ":given"))
    is_gold, is_found = both["is_gold"].notna(), both["term:given"].notna()
    left_out = (both[stages] == "").any(axis=1)
    agree = (both[stages] == both[[f"{n}:given" for n in stages]].to_numpy()).all(axis=1)
    last = stages[-1] if stages else "term"
    lines = both[SPAN].assign(
        term=both["term"].fillna(both["term:given"]),
        gold=both[last].fillna("").where(~left_out, ""),
        predicted=both[f"{last}:given"].fillna("").where(~left_out, ""),
        right=is_gold & is_found & agree & ~left_out,
        left_out=left_out,
    )
    # A span may have several gold labels, and its one prediction goes to the label that it fits.
    lines = lines.sort_values(["right", "left_out"], ascending=[False, True], kind="stable")
    return lines.assign(predicted=lines["predicted"].where(~lines.duplicated(SPAN), ""))
