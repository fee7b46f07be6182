"""The usual learner: one representation, then one model."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from absa_cli import registry
from absa_cli.config.schema import TextSettings
from absa_cli.models.base import Model
from absa_cli.representations.base import Representation
from absa_cli.support.hashing import digest
from absa_cli.support.resources import Resource
from absa_cli.tasks import explaining
from absa_cli.tasks.learner import Learner, Part

if TYPE_CHECKING:
    from absa_cli.tasks.base import Task


class Predictor(Learner):
    task: str
    text: TextSettings
    representation: Representation
    model: Any

    @property
    def _task(self) -> Task:
        return registry.load("task", self.task)()

    def prepare(self, rows: pd.DataFrame) -> Any:
        return self.representation.prepare(rows, self.text)

    def preparation_key(self) -> str:
        options = {**self.representation.settings(), "random_state": 0}
        return digest(
            type(self.representation).__name__, repr(options), self.text.model_dump_json()
        )

    def fit(self, train: Part, seed: int, scored: Part | None = None) -> Self:
        def learn_features() -> tuple[Representation, Any]:
            fitted = dataclasses.replace(self.representation, random_state=seed).fit(train.prepared)
            return fitted, fitted.transform(train.prepared)

        self.representation, X = train.remember((self.preparation_key(), seed), learn_features)
        self.model = dataclasses.replace(self.model, random_state=seed)
        y = self._task.target(train.rows) if self.model.reads_labels else None
        if self.model.reads_scored_texts:
            self.model.fit(X, y, scored=None if scored is None else self.features(scored))
        else:
            self.model.fit(X, y)
        if hasattr(self.model, "neighbours"):
            self.examples_ = explaining.examples_of(train.rows)
        return self

    def features(self, part: Part) -> Any:
        representation = self.representation
        return part.remember(representation, lambda: representation.transform(part.prepared))

    def predict(self, part: Part) -> pd.DataFrame:
        return self._task.predict(self.model, self.features(part), part.rows)

    def models(self) -> list[Model]:
        return [self.model]

    def resources(self) -> list[Resource]:
        return [*self.representation.resources(self.text), *self.model.resources(self.text)]

    def artifacts(self, test: Part, predictions: pd.DataFrame) -> dict[str, pd.DataFrame]:
        found = self.model.artifacts() | self._task.artifacts(self, test, predictions)
        return dict(found)

    def notes(self) -> dict[str, float | str]:
        return dict(self.model.notes())

    def explain(self, part: Part) -> pd.DataFrame | None:
        return explaining.reasons(self, part)
