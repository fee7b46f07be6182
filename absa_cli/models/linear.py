"""Linear classifiers, kept as plain weights once they are fitted."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse, special

from absa_cli.models.scaling import learn_scaling, scaled
from absa_cli.models.vectors import VectorClassifier
from absa_cli.support.arrays import Array
from absa_cli.support.components import option

MAX_ITERATIONS = 1000
WORDS_SHOWN = 5


class LinearClassifier(VectorClassifier):
    """`weights_` is features x classes and `bias_` has a value per class, on unscaled features."""

    runs_in = "thread"
    c: float = option(1.0, "Inverse strength of the L2 penalty.", gt=0)
    class_weight: Literal["equal", "balanced"] = option(
        "equal", "`balanced` weights each row by the inverse of its class's share."
    )

    def solver(self, X: Any) -> Any:
        """An unfitted estimator that will have `coef_` and `intercept_`."""
        raise NotImplementedError

    def solve(self, X: Any, codes: Array) -> tuple[Array, Array, Any]:
        """The weights (features x classes), the biases and the iterations that they took."""
        solver = self.solver(X).set_params(
            C=self.c,
            class_weight="balanced" if self.class_weight == "balanced" else None,
            max_iter=MAX_ITERATIONS,
            random_state=self.random_state,
        )
        solver.fit(X, codes)
        return solver.coef_.T, solver.intercept_, solver.n_iter_

    def learn(self, X: Any, codes: Array) -> None:
        scaling = learn_scaling(X)
        weights, bias, iterations = self.solve(scaled(X, scaling), codes)
        if scaling is not None:
            weights = weights / scaling[1][:, None]
            bias = bias - scaling[0] @ weights
        if len(self.classes_) == 2:  # solvers then give only the second class's weights
            weights, bias = np.hstack([-weights, weights]) / 2, np.hstack([-bias, bias]) / 2
        self.weights_, self.bias_ = np.ascontiguousarray(weights), bias
        self.converged_ = bool(np.max(iterations) < MAX_ITERATIONS)

    def class_scores(self, X: Any) -> Array:
        return np.asarray(X @ self.weights_ + self.bias_)

    def reasons(self, X: Any, names: list[str] | None) -> pd.DataFrame | None:
        """The words that add most to each row's class, beyond what they add to every class."""
        if names is None:
            return None
        X, words = sparse.csr_matrix(X), []
        weights = self.weights_ - self.weights_.mean(axis=1, keepdims=True)
        for row, chosen in enumerate(self.class_scores(X).argmax(axis=1)):
            entries = slice(X.indptr[row], X.indptr[row + 1])
            features = X.indices[entries]
            gains = X.data[entries] * weights[features, chosen]
            best = (names[features[n]] for n in np.argsort(-gains) if gains[n] > 0)
            words.append(", ".join(list(dict.fromkeys(filter(None, best)))[:WORDS_SHOWN]))
        return pd.DataFrame({"words": words})

    def notes(self) -> dict[str, float | str]:
        return {} if self.converged_ else {"warning": "the solver stopped before it converged"}


class LogisticRegression(LinearClassifier):
    """L2-regularised logistic regression; multinomial for more than two classes. It calls
    scikit-learn's, but standardises dense features first and takes a Newton solver in place of the
    default L-BFGS. For scikit-learn's as it comes, write
    `model: {import: "sklearn.linear_model:LogisticRegression"}`.
    """

    def solver(self, X: Any) -> Any:
        from sklearn.linear_model import LogisticRegression as Solver

        few = X.shape[1] * len(self.classes_) <= 300
        return Solver(solver="newton-cholesky" if few else "newton-cg")

    def class_scores(self, X: Any) -> Array:
        return np.asarray(special.softmax(super().class_scores(X), axis=1))


class Svm(LinearClassifier):
    """A linear support vector machine (squared hinge loss), one class against the rest."""

    score_kind = "score"

    def solver(self, X: Any) -> Any:
        from sklearn.svm import LinearSVC

        # The dual solver would shuffle with a generator that all threads share.
        return LinearSVC(dual=False)
