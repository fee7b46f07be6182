"""The base of all representations: `prepare` once, then `fit` and `transform` for each fold."""

from __future__ import annotations

from typing import Any, ClassVar, Self

import pandas as pd

from absa_cli.config.schema import Preprocess, TextSettings
from absa_cli.support.components import Component
from absa_cli.support.resources import Resource

NO_TERMS = "the rows aren't aspect terms"


class Representation(Component):
    """Turns rows into what a model reads. `produces` names that kind of input."""

    produces: ClassVar[str] = "vectors"
    random_state: int = 0

    def resources(self, settings: TextSettings) -> list[Resource]:
        """What it needs on this machine. Raises `AbsaError` if it can't work with `settings`."""
        return []

    def text_keys(self, settings: TextSettings) -> set[str]:
        """The keys of `preprocess`, and `annotate`, that it reads. A config may set no others."""
        return {*Preprocess.model_fields, "annotate"}

    def unused_options(self, rows: pd.DataFrame) -> dict[str, str]:
        """The options that have no effect on these `rows`, each with the reason."""
        return {} if "term" in rows else {"span": NO_TERMS}

    def prepare(self, rows: pd.DataFrame, settings: TextSettings) -> Any:
        """Do the work that learns nothing, once for all rows.

        Args:
            rows: A corpus's rows, with plain texts and without their gold.
            settings: The language, and the config's `preprocess` and `annotate`.

        Returns:
            Something that has a length, is indexed by an array of row numbers, and pickles.
        """
        raise NotImplementedError

    def fit(self, prepared: Any) -> Self:
        """Learn from `prepared`: the result of `prepare`, indexed by the training rows."""
        return self

    def transform(self, prepared: Any) -> Any:
        """The features of `prepared`: the result of `prepare`, indexed by any rows."""
        return prepared

    def feature_names(self) -> list[str] | None:
        """The word behind each feature, if features are words."""
        return None

    def notes(self) -> dict[str, float | str]:
        """What the run's record should say of this fit."""
        return {}
