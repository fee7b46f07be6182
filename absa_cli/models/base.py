"""What a learner asks of a model, and the base of all classifiers."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from absa_cli.config.schema import TextSettings
from absa_cli.models.target import Target
from absa_cli.support.arrays import Array
from absa_cli.support.components import Component
from absa_cli.support.errors import AbsaError, listed
from absa_cli.support.resources import Resource

SCORE = "score:"  # before a class's name, the column of its scores


def has_dev(rows: pd.DataFrame) -> bool:
    """For `unused_options`: whether the fits on these rows get a dev part."""
    return "part" in rows and bool((rows["part"] == "dev").any())


class Model(Component):
    """A model declares what it needs and can do; valid pairings and scheduling follow from that.

    Each ability is read from the instance. Override it with a plain value, or with a property if
    it depends on an option.
    """

    random_state: int = 0

    @property
    def needs(self) -> Sequence[str]:
        """The kinds of input that it can read, one of which its representation must produce."""
        return ("vectors",)

    @property
    def default_representation(self) -> str | dict[str, Any]:
        """The representation that it gets if a config names none: a name or a block."""
        return "tfidf"

    @property
    def reads_labels(self) -> bool:
        """Whether it learns from labels. If not, `fit` gets None in place of the gold."""
        return True

    @property
    def reads_scored_texts(self) -> bool:
        """Whether `fit` also takes `scored=`: the features of the test rows, or None."""
        return False

    @property
    def reads_dev(self) -> bool:
        """Whether `fit` also takes `dev=`: the dev rows' features and gold, or None."""
        return False

    @property
    def reads_descriptions(self) -> bool:
        """Whether it reads the target's `descriptions`."""
        return False

    @property
    def reads_features(self) -> bool:
        """Whether the choice of representation has any effect on it."""
        return True

    @property
    def runs_in(self) -> str:
        """Where it runs. `process` is always safe, and `thread` suits code that frees the GIL.

        Any other word names a framework, which gets worker processes to itself.
        """
        return "process"

    @property
    def slow(self) -> bool:
        """Whether a fit takes so long that it is scheduled and stored by itself."""
        return False

    @property
    def finds_neighbours(self) -> bool:
        """Whether it has `neighbours(X, count)`, and `with_each_k(values, X)` for tuning."""
        return False

    @property
    def can_be_saved(self) -> bool:
        """Whether it can answer outside a run. If not, `save` passes over it."""
        return True

    def cost(self, rows: int) -> str | None:
        """A sentence for `absa check` on what it costs to predict that many rows, or None."""
        return None

    @property
    def makes_calls(self) -> bool:
        """Whether it calls a service. `absa check` then fits it, and counts its `paid_calls`."""
        return False

    def paid_calls(self, X: Any) -> set[str]:
        """Once fitted: a key for each call that predicting `X` would make, without making it."""
        raise NotImplementedError

    def trained_on(self, texts: pd.Series) -> Array:
        """Which of these texts, as written, trained weights that ship with the model."""
        return np.zeros(len(texts), dtype=bool)

    def initialize(self, target: Target) -> None:
        """Called before `fit`, with what is asked. Raises `AbsaError` if it can't give that.

        Outside a run, call it yourself: `clone` forgets it.
        """
        self.target_ = dataclasses.asdict(target)

    def gold(self, rows: pd.DataFrame) -> Any:
        """What `fit` gets as `y`, from the training or dev rows."""
        raise NotImplementedError

    def predictions(self, X: Any) -> pd.DataFrame:
        """Its answers for the features `X`, in a table whose column `row` is a position in `X`."""
        raise NotImplementedError

    def reasons(self, X: Any, names: list[str] | None) -> pd.DataFrame | None:
        """Columns for `--explain`, or None. `names` has each feature's word, if they are words."""
        return None

    def threads(self) -> int:
        """Cores for one fit. It must not depend on `--jobs`, or the figures would."""
        return 1

    def memory_bytes(self, data_bytes: int) -> int:
        """Roughly what a worker holds while it fits this model on prepared data of that size."""
        return 100_000_000 + 5 * data_bytes

    def resources(self, settings: TextSettings) -> list[Resource]:
        """What it needs on this machine. Raises `AbsaError` if it can't work with `settings`."""
        return []

    def text_keys(self, settings: TextSettings) -> set[str]:
        """The keys of `preprocess`, and `annotate`, that it reads beyond its representation's."""
        return set()

    def unused_options(self, rows: pd.DataFrame) -> dict[str, str]:
        """The options that have no effect on these rows, each with the reason.

        Raises `AbsaError` if it can't read such rows.
        """
        return {}

    def artifacts(self, X: Any) -> dict[str, pd.DataFrame]:
        """What the fit found, as named tables. `X` has the features of the test rows."""
        return {}

    def notes(self) -> dict[str, float | str]:
        """Facts about the fit, such as its epochs. The report shows a `warning`."""
        return {}


class Classifier(Model, ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier. Subclasses supply `learn` and `class_scores`."""

    @property
    def score_kind(self) -> str:
        """What `class_scores` gives: a `probability`, or a `score` where higher is likelier."""
        return "probability"

    @property
    def calibrates(self) -> bool:
        """Whether it is calibrated before it is saved. If not, its `score` is empty."""
        return True

    def fixed_classes(self) -> list[str] | None:
        """The only classes that it can give, if they don't come from the labels."""
        return None

    def learn(self, X: Any, codes: Array) -> None:
        """Fit on the features `X`. `codes` has each row's class, as a position in `classes_`."""
        raise NotImplementedError

    def class_scores(self, X: Any) -> Array:
        """An array of rows by `classes_`. A row's scores never depend on the other rows."""
        raise NotImplementedError

    def validation_scores(self) -> tuple[Array, Array] | None:
        """The class scores and true codes of rows that its fit held back, to calibrate on."""
        return None

    def initialize(self, target: Target) -> None:
        fixed, asked = self.fixed_classes(), target.classes.get("label", [])
        if fixed is not None and not set(asked) <= set(fixed):
            raise AbsaError(
                f"the model gives only {listed(fixed)}, but the data has {listed(sorted(asked))}",
                "Map the labels to its classes with `classes`.",
            )
        super().initialize(target)

    def gold(self, rows: pd.DataFrame) -> Array:
        codes, labels = pd.factorize(rows["label"])
        return np.array(labels.tolist())[codes]

    def fit(self, X: Any, y: Any) -> Self:
        self.classes_, codes = np.unique(np.asarray(y), return_inverse=True)
        self.learn(X, codes)
        return self

    def decide(self, X: Any) -> tuple[Array, Array]:
        """Classes and scores in one pass. Override it if the class isn't the top score."""
        scores = self.class_scores(X)
        return self.classes_[scores.argmax(axis=1)], scores

    def predictions(self, X: Any) -> pd.DataFrame:
        given, scores = self.decide(X)
        table = pd.DataFrame(scores, columns=self.classes_, dtype=float).add_prefix(SCORE)
        rows = pd.DataFrame({"row": np.arange(len(given)), "predicted": pd.array(given, "str")})
        return pd.concat([rows, table], axis=1)

    def predict(self, X: Any) -> Array:
        check_is_fitted(self, "classes_")
        return self.decide(X)[0]

    @available_if(lambda model: model.score_kind == "probability")
    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self, "classes_")
        return self.decide(X)[1]

    @available_if(lambda model: model.score_kind != "probability")
    def decision_function(self, X: Any) -> Array:
        """Rows x classes; with two classes, the second's score minus the first's."""
        check_is_fitted(self, "classes_")
        scores = self.decide(X)[1]
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores
