"""FRNN-OWA and FROVOCO against fuzzy-rough-learn, and their memory on 100,000 training rows."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from benchmarks.harness import Comparison, measure

K = 9
LEAST_SECONDS = 2.0  # a quicker side is repeated
# The peer takes half a minute for FROVOCO on all the training rows.
TRAINING_ROWS = {"frnn_owa": None, "frovoco": 1800}
MANY_ROWS = 100_000
Side = Callable[[str, np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def real_vectors() -> list[np.ndarray]:
    """SemEval-2014's aspects with the default encoder: training vectors and classes, then test."""
    from absa_cli.config.dataset import Dataset
    from absa_cli.datasets.loading import load_corpus
    from benchmarks.embedding import embedded

    rows = load_corpus(Dataset(name="semeval14_restaurants")).rows
    X, y = embedded(rows, span="window5"), rows["label"].factorize()[0]
    tested = (rows["part"] == "test").to_numpy()
    return [X[~tested], y[~tested], X[tested], y[tested]]


def _ours(name: str, X: np.ndarray, y: np.ndarray, test: np.ndarray) -> np.ndarray:
    from absa_cli import registry

    return registry.load("classification", name)(k=K).fit(X, y).class_scores(test)


def _theirs(name: str, X: np.ndarray, y: np.ndarray, test: np.ndarray) -> np.ndarray:
    from frlearn.classifiers import FRNN, FROVOCO
    from frlearn.weights import LinearWeights

    if name == "frovoco":
        linear = {"balanced_weights": LinearWeights(), "balanced_k": K, "ir_threshold": None}
        return FROVOCO(**linear, nn_search=_brute_force("manhattan", X.shape[1]))(X, y)(test)
    model = FRNN(upper_k=K, lower_k=K, nn_search=_brute_force("cosine", 2), preprocessors=())
    return model(X, y)(test)


def _brute_force(metric: str, longest: int) -> Any:
    """scikit-learn's search, for fuzzy-rough-learn, whose own trees are slow in 768 dimensions.

    Its cosine is quicker than its Euclidean distance between unit vectors.
    """
    from frlearn.neighbour_search_methods import NeighbourSearchMethod
    from sklearn.neighbors import NearestNeighbors

    class BruteForce(NeighbourSearchMethod):
        def _construct(self, X: np.ndarray, dissimilarity: Any) -> Any:
            model = super()._construct(X, dissimilarity)
            model.search = NearestNeighbors(metric=metric, algorithm="brute").fit(X)
            return model

        class Model(NeighbourSearchMethod.Model):
            def _query(self, X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
                distances, rows = self.search.kneighbors(X, k)
                return rows, distances / longest

    return BruteForce(preprocessors=())


def _nearest_neighbours(name: str, X: np.ndarray, y: np.ndarray, test: np.ndarray) -> np.ndarray:
    from sklearn.neighbors import KNeighborsClassifier

    model = KNeighborsClassifier(K, metric="cosine", algorithm="brute")
    return model.fit(X, y).predict_proba(test)


def timed(
    side: Side, name: str, X: np.ndarray, y: np.ndarray, test: np.ndarray, gold: np.ndarray
) -> dict[str, Any]:
    """Fitting and scoring, after a small round that pays for imports and compiling."""
    side(name, X[:400], y[:400], test[:8])
    started, rounds = time.perf_counter(), 0
    while not rounds or time.perf_counter() - started < LEAST_SECONDS:
        scores, rounds = side(name, X, y, test), rounds + 1
    seconds = (time.perf_counter() - started) / rounds
    return {"seconds": seconds, "quality": f"accuracy {np.mean(scores.argmax(1) == gold):.3f}"}


def timed_at_scale(side: Side, tested: int, width: int) -> dict[str, Any]:
    """On random vectors, so it has no accuracy."""
    X = np.random.default_rng(0).standard_normal((tested + MANY_ROWS, width), np.float32)
    y = np.arange(len(X)) % 3
    found = timed(side, "frnn_owa", X[tested:], y[tested:], X[:tested], y[:tested])
    return {"seconds": found["seconds"]}


def comparisons() -> Iterator[Comparison]:
    X, y, test, gold = real_vectors()
    for name, size in TRAINING_ROWS.items():
        data = X[:size], y[:size], test, gold
        sides = (measure(timed, side, name, *data) for side in (_ours, _theirs))
        work = f"{name}: {len(data[0]):,} training and {len(test):,} test aspects, embedded"
        yield Comparison(work, "fuzzy-rough-learn with brute-force search", *sides)
    sides = (measure(timed_at_scale, side, *test.shape) for side in (_ours, _nearest_neighbours))
    work = f"frnn_owa: {MANY_ROWS:,} random training vectors of {test.shape[1]} values"
    yield Comparison(work, "scikit-learn's plain k-NN", *sides)
