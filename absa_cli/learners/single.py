"""The usual learner: one representation, then one model."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from absa_cli.config.schema import TextSettings
from absa_cli.learners import calibration, explanations
from absa_cli.learners.base import Context, Learner, Part, Preparations
from absa_cli.models.base import SCORE, Classifier, Model
from absa_cli.protocols.folds import stratified_folds
from absa_cli.representations.base import Representation
from absa_cli.support.arrays import Array
from absa_cli.support.errors import AbsaError
from absa_cli.support.hashing import digest
from absa_cli.support.resources import Resource
from absa_cli.text.markup import moved, plain_rows

if TYPE_CHECKING:
    AnyModel = Any  # which methods it has depends on the abilities that it declares
else:
    AnyModel = Model


class SingleModel(Learner):
    text: TextSettings
    representation: Representation
    model: AnyModel

    @property
    def reads_labels(self) -> bool:
        return bool(self.model.reads_labels)

    @property
    def language(self) -> str:
        return self.text.language

    @property
    def reads_dev(self) -> bool:
        return bool(self.model.reads_dev)

    def in_language(self, language: str) -> Self:
        other = copy.copy(self)
        other.text = self.text.model_copy(update={"language": language})
        return other

    @property
    def preparation_key(self) -> str:
        options = repr({**self.representation.settings(), "random_state": 0})
        return digest(type(self.representation).__name__, options, self.text.model_dump_json())

    def preparations(self) -> Preparations:
        return {
            self.preparation_key: lambda rows: self.representation.prepare(
                plain_rows(rows), self.text
            )
        }

    def models(self) -> list[Model]:
        return [self.model]

    def predicted_rows(self, train: int, dev: int, test: int) -> Iterator[tuple[Model, int]]:
        yield self.model, test

    def resources(self) -> list[Resource]:
        return [*self.representation.resources(self.text), *self.model.resources(self.text)]

    def fit(self, train: Part, context: Context) -> Self:
        def learn_features() -> tuple[Representation, Any]:
            prepared = train.prepared(self.preparation_key)
            fitted = replace(self.representation, random_state=context.seed).fit(prepared)
            return fitted, fitted.transform(prepared)

        self.representation, X = train.remember(
            (self.preparation_key, context.seed), learn_features
        )
        self.model = model = replace(self.model, random_state=context.seed)
        model.initialize(context.target)
        dev, more = context.dev, {}
        if isinstance(model, Classifier) and model.reads_labels:
            if len(classes := train.rows["label"].unique()) < 2:
                raise AbsaError(f"a training part holds only the class '{classes[0]}'")
            # A class that it never learned has no loss or threshold to choose by.
            dev = dev and (dev.some(np.flatnonzero(dev.rows["label"].isin(classes))) or None)
        if model.reads_scored_texts:
            more["scored"] = context.scored and self.features(context.scored)
        if model.reads_dev:
            more["dev"] = dev and (self.features(dev), model.gold(dev.rows))
        model.fit(X, model.gold(train.rows) if model.reads_labels else None, **more)
        if model.finds_neighbours:
            self.examples_ = explanations.examples_of(train.rows)
        return self

    def features(self, part: Part) -> Any:
        fitted, key = self.representation, self.preparation_key
        return part.remember(fitted, lambda: fitted.transform(part.prepared(key)))

    def predict(self, part: Part) -> pd.DataFrame:
        found = self.model.predictions(self.features(part))
        if not isinstance(self.model, Classifier):
            return moved(found, part.rows["text"], to_plain=False)
        scores, given = self._scores_and_codes(found)
        if "calibration_" in self.learned():
            own = calibration.chance_of_being_right(self.calibration_, scores, given)
        else:  # within a run, or saved in format 1
            own = np.where(given < 0, np.nan, scores[np.arange(len(given)), given])
        return found.assign(score=own.round(6))

    def _scores_and_codes(self, found: pd.DataFrame) -> tuple[Array, Array]:
        classes = pd.Index(self.model.classes_)
        return found[SCORE + classes].to_numpy(), classes.get_indexer(pd.Index(found["predicted"]))

    def calibrate(self, train: Part, context: Context) -> None:
        if not isinstance(self.model, Classifier):
            return
        held_out, possible = [], self.model.calibrates and "label" in train.rows
        with suppress(AbsaError):  # too few rows to hold any out, so `score` stays empty
            for each in self._held_out_scores(train, context) if possible else ():
                held_out.append(each)
                if self.model.slow or sum(len(h[0]) for h in held_out) >= calibration.ENOUGH_ROWS:
                    break
        columns = [np.concatenate(column) for column in zip(*held_out, strict=True)]
        self.calibration_ = calibration.learn_calibration(*columns) if columns else None

    def _held_out_scores(self, train: Part, context: Context) -> Iterator[tuple[Array, ...]]:
        """Class scores, the class given and whether it was right, for rows not trained on."""

        def scored(learner: SingleModel, part: Part) -> tuple[Array, ...]:
            found = learner.predict(part.without_gold()).reindex(columns=columns)
            right = found["predicted"].to_numpy() == part.rows["label"].to_numpy()
            return *self._scores_and_codes(found), right

        columns = ["predicted", *(SCORE + name for name in self.model.classes_)]
        if context.dev:
            yield scored(self, context.dev)
        elif (validated := self.model.validation_scores()) is not None:
            scores, gold = validated
            yield scores, scores.argmax(axis=1), scores.argmax(axis=1) == gold
        elif not self.reads_labels:
            yield scored(self, train)
        else:
            for fold in stratified_folds(train.rows, calibration.FOLDS, 1, context.seed):
                yield scored(replace(self).fit(train[fold.train], context), train[fold.test])

    def _neighbours(self, part: Part) -> pd.DataFrame:
        return explanations.neighbour_table(self.model, self.features(part), self.examples_)

    def explain(self, part: Part) -> pd.DataFrame | None:
        if self.model.finds_neighbours:
            return explanations.neighbour_columns(self._neighbours(part))
        return self.model.reasons(self.features(part), self.representation.feature_names())

    def artifacts(self, test: Part, predictions: pd.DataFrame) -> dict[str, pd.DataFrame]:
        found = dict(self.model.artifacts(self.features(test)))
        if self.model.finds_neighbours:
            found |= explanations.neighbour_artifacts(
                self._neighbours(test), test.rows, predictions
            )
        return found

    def notes(self) -> dict[str, float | str]:
        return {**self.representation.notes(), **self.model.notes()}
