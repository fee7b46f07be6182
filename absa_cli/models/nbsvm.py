"""NBSVM: Wang and Manning (2012), "Baselines and Bigrams"."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from absa_cli.models.linear import Svm
from absa_cli.support.components import option
from absa_cli.support.errors import AbsaError
from absa_cli.support.ragged import Array

TOLERANCE = 0.01
# liblinear penalises the bias as the weight of a constant feature, here about as large as the
# entries of a row at unit length. A larger one only slows the solver.
BIAS_FEATURE = 0.1


class NbSvm(Svm):
    """A linear SVM on features scaled by their naive Bayes log ratios, one class against the rest.

    The ratios end up in `weights_`, so predicting is a single product.
    """

    default_representation = "ngrams"
    # The dual solver is by far the faster on so many features, but its generator is global.
    runs_in = "process"

    smoothing: float = option(1.0, "Added to the number of texts that hold each feature.", gt=0)
    svm_share: float = option(
        0.25, "The paper's beta: 1 is the SVM alone, and the rest is naive Bayes.", gt=0, le=1
    )

    def solver(self, X: Any) -> Any:
        from sklearn.svm import LinearSVC

        return LinearSVC(dual=True, tol=TOLERANCE, intercept_scaling=BIAS_FEATURE)

    def learn(self, X: Any, codes: Array) -> None:
        X = sparse.csr_matrix(X, dtype=np.float64)
        if (X.data < 0).any():
            raise AbsaError(
                "nbsvm counts which features a text has, so none may be negative",
                "Use the representation `ngrams` or `tfidf`.",
            )
        classes = len(self.classes_)
        # Counted by presence: beside the small entries of a unit row, smoothing would drown all.
        texts_with = X.sign().T @ np.eye(classes)[codes]
        total = texts_with.sum(axis=1)
        fits = [
            self._against_rest(X, codes == code, self._log_ratios(texts_with[:, code], total))
            for code in ([1] if classes == 2 else range(classes))
        ]
        weights, bias, iterations = (np.array(each) for each in zip(*fits, strict=True))
        self.keep(weights.T, bias, iterations)

    def _log_ratios(self, inside: Array, total: Array) -> Array:
        own, others = inside + self.smoothing, total - inside + self.smoothing
        return np.log(own / own.sum()) - np.log(others / others.sum())

    def _against_rest(self, X: Any, inside: Array, ratios: Array) -> tuple[Array, float, int]:
        scaled = sparse.csr_matrix((X.data * ratios[X.indices], X.indices, X.indptr), X.shape)
        solver = self.fitted_solver(scaled, inside)
        share, weights = self.svm_share, solver.coef_[0]
        blended = share * weights + (1 - share) * np.abs(weights).mean()
        return ratios * blended, share * solver.intercept_[0], solver.n_iter_
