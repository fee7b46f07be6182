"""What every representation does, in three steps."""

from __future__ import annotations

from typing import Any, ClassVar, Self

import pandas as pd

from absa_cli.config.schema import TextSettings
from absa_cli.support.components import Component
from absa_cli.support.resources import Resource


class Representation(Component):
    """`prepare` learns nothing, so it runs once for all rows; `fit` sees training rows only.

    What `prepare` returns has a length, is indexed by an array of row numbers, and pickles.
    """

    produces: ClassVar[str] = "vectors"
    random_state: int = 0

    def resources(self, settings: TextSettings) -> list[Resource]:
        """What it needs on this machine. Raises `AbsaError` if it can't work with `settings`."""
        return []

    def prepare(self, rows: pd.DataFrame, settings: TextSettings) -> Any:
        raise NotImplementedError

    def fit(self, prepared: Any) -> Self:
        return self

    def transform(self, prepared: Any) -> Any:
        return prepared
