"""FRNN-OWA and FROVOCO against fuzzy-rough-learn, and their memory on 100,000 training rows."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.harness import Comparison, measure

K = 9
SHARES = (0.6, 0.22, 0.18)  # of the classes in SemEval-2014 restaurants


def vectors(size: int, width: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Overlapping classes. Neither side's time depends on what the vectors mean."""
    random = np.random.default_rng(seed)
    y = random.choice(len(SHARES), size, p=SHARES)
    X = random.standard_normal((size, width), np.float32)
    X[np.arange(size), y] += 3
    X[:, 3:30] += 0.5 * y[:, None].astype(np.float32)
    return X, y


def _ours(name: str, X: np.ndarray, y: np.ndarray, test: np.ndarray) -> np.ndarray:
    from absa_cli import registry

    return registry.load("classification", name)(k=K).fit(X, y).class_scores(test)


def _theirs(name: str, X: np.ndarray, y: np.ndarray, test: np.ndarray) -> np.ndarray:
    from frlearn.classifiers import FRNN, FROVOCO
    from frlearn.weights import LinearWeights

    if name == "frovoco":
        model = FROVOCO(balanced_weights=LinearWeights(), balanced_k=K, ir_threshold=None)
        return model(X, y)(test)
    # It has no cosine, and a function of our own would slow it further. Between unit vectors the
    # Euclidean distance finds the same neighbours.
    X, test = (each / np.linalg.norm(each, axis=1, keepdims=True) for each in (X, test))
    return FRNN(upper_k=K, lower_k=K, dissimilarity="euclidean", preprocessors=())(X, y)(test)


def _nearest_neighbours(name: str, X: np.ndarray, y: np.ndarray, test: np.ndarray) -> np.ndarray:
    from sklearn.neighbors import KNeighborsClassifier

    model = KNeighborsClassifier(K, metric="cosine", algorithm="brute")
    return model.fit(X, y).predict_proba(test)


def timed(side: Any, name: str, rows: int, tested: int, width: int) -> dict[str, Any]:
    """Fitting and scoring, after a small round that pays for imports and compiling."""
    (X, y), (test, gold) = vectors(rows, width, 0), vectors(tested, width, 1)
    side(name, X[:200], y[:200], test[:8])
    started = time.perf_counter()
    scores = side(name, X, y, test)
    seconds = time.perf_counter() - started
    return {"seconds": seconds, "quality": f"accuracy {np.mean(scores.argmax(1) == gold):.3f}"}


def comparisons() -> Iterator[Comparison]:
    for name in ("frnn_owa", "frovoco"):
        sides = (measure(timed, side, name, 3602, 1120, 768) for side in (_ours, _theirs))
        work = f"{name}: 3,602 training and 1,120 test vectors of 768 values"
        yield Comparison(work, "fuzzy-rough-learn", *sides, target=50)
    # Here the figure that matters is our peak memory, so there is no target for speed.
    sides = (
        measure(timed, s, "frnn_owa", 100_000, 1120, 768) for s in (_ours, _nearest_neighbours)
    )
    work = "frnn_owa: 100,000 training vectors of 768 values, in under 2,000 MB"
    yield Comparison(work, "scikit-learn's plain k-NN", *sides, target=0)
