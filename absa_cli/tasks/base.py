"""A task says what its gold is, and how to predict and score. The fold function does the rest."""

from __future__ import annotations

from typing import Any, ClassVar

import pandas as pd

from absa_cli import registry
from absa_cli.config.experiment import Setup
from absa_cli.config.schema import Dataset, Evaluation, Method, TextSettings
from absa_cli.datasets.corpus import Corpus
from absa_cli.datasets.rows import Wanted
from absa_cli.evaluation.scores import Scorer
from absa_cli.tasks.learner import Learner, Part
from absa_cli.tasks.predictor import Predictor


class Task:
    name: ClassVar[str]
    metrics: ClassVar[tuple[str, ...]]  # overall metrics; the first ranks variants by default
    protocols: ClassVar[tuple[str, ...]] = ("cv", "holdout", "all", "leave_group_out")

    def wanted(self, setup: Setup) -> Wanted:
        """The gold to read."""
        return Wanted()

    def dataset(self, setup: Setup) -> Dataset:
        """The `dataset` block, with any default that the task implies."""
        return setup.dataset

    def default_metric(self, corpus: Corpus) -> str:
        return self.metrics[0]

    def check(self, setup: Setup, corpus: Corpus, learner: Learner) -> None:
        """Raise `AbsaError` if the learner can't be scored on the corpus."""

    def learner(self, setup: Setup, corpus: Corpus) -> Learner:
        assert setup.method is not None
        return self.learner_of(setup.method, setup.text_settings(corpus.language), setup.evaluation)

    def learner_of(self, method: Method, text: TextSettings, evaluation: Evaluation) -> Learner:
        if not method.candidates:
            return Predictor(
                task=self.name,
                text=text,
                representation=registry.build("representation", method.representation),
                model=registry.build(self.name, method.model),
            )
        tuned: Learner = registry.load("learner", "tuned")(
            candidates={
                n: self.learner_of(m, text, evaluation) for n, m in method.candidates.items()
            },
            metric=evaluation.metric if evaluation.metric in self.metrics else self.metrics[0],
            folds=evaluation.inner_folds,
        )
        return tuned

    def target(self, rows: pd.DataFrame) -> Any:
        """What a model that reads labels gets as `y`."""
        raise NotImplementedError

    def predict(self, model: Any, features: Any, rows: pd.DataFrame) -> pd.DataFrame:
        """What `absa predict` gives users, with `row` as a position in `rows`."""
        raise NotImplementedError

    def judge(self, learner: Learner, test: Part) -> pd.DataFrame:
        """Predictions beside their gold: all that `scorer` needs, and every row of `test`."""
        raise NotImplementedError

    def scorer(self, predictions: pd.DataFrame) -> Scorer:
        """Scores one fold of `judge`'s table, which now has `id`, `review` and `group` too."""
        raise NotImplementedError

    def artifacts(
        self, predictor: Predictor, test: Part, predictions: pd.DataFrame
    ) -> dict[str, pd.DataFrame]:
        return {}


def task_named(name: str) -> Task:
    task: Task = registry.load("task", name)()
    return task


def judged(task: Task, learner: Learner, test: Part) -> pd.DataFrame:
    """The task's judgement, each line with the id, review and group of its row."""
    table = task.judge(learner, test).reset_index(drop=True)
    owners = test.rows[["id", "review", "group"]].iloc[table["row"]].reset_index(drop=True)
    return pd.concat([owners, table.drop(columns=[c for c in owners if c in table])], axis=1)
