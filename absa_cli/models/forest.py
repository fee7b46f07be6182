"""Random forest."""

from __future__ import annotations

from typing import Any

from absa_cli.models.classical import ScikitClassifier
from absa_cli.support.components import option
from absa_cli.support.ragged import Array


class RandomForest(ScikitClassifier):
    """Fully grown trees on bootstrap samples."""

    runs_in = "thread"
    trees: int = option(100, "How many trees vote.", ge=1)

    def estimator(self, X: Any, codes: Array) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(self.trees, random_state=self.random_state)
