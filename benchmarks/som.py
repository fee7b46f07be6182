"""Our self-organising map against MiniSom's online training, on Romanian word vectors."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.harness import Comparison, measure

WORDS, ROWS, COLUMNS, EPOCHS = 2000, 10, 20, 50
RADIUS, STEP = 1.0, 0.25


def word_vectors() -> np.ndarray:
    """Of LaRoSeDa's commonest lemmas."""
    from absa_cli.config.dataset import Dataset
    from absa_cli.config.schema import TextSettings
    from absa_cli.datasets.loading import load_corpus
    from absa_cli.representations.lemma_vectors import LemmaVectors
    from absa_cli.representations.word2vec import word_counts

    learner = LemmaVectors(epochs=5)
    texts = learner.prepare(load_corpus(Dataset(name="laroseda")).rows, TextSettings(language="ro"))
    learner.fit(texts)
    counts = np.asarray(word_counts(texts.content, learner.words_).sum(axis=0)).ravel()
    return learner.vectors_[np.argsort(-counts, kind="stable")[:WORDS]]


def _result(vectors: np.ndarray, nodes: np.ndarray, started: float) -> dict[str, Any]:
    seconds = time.perf_counter() - started
    cosines = vectors @ (nodes / np.linalg.norm(nodes, axis=1, keepdims=True)).T
    error = 1 - cosines.max(axis=1).mean()
    return {"seconds": seconds, "quality": f"quantisation error {error:.3f}"}


def ours(vectors: np.ndarray) -> dict[str, Any]:
    from absa_cli.models.clusters.kohonen import train_map

    train_map(vectors[:4], 2, RADIUS, STEP, 1, seed=0)  # loads the compiled code
    started = time.perf_counter()
    nodes = train_map(vectors, ROWS * COLUMNS, RADIUS, STEP, EPOCHS, seed=0)
    return _result(vectors, nodes, started)


def minisom(vectors: np.ndarray) -> dict[str, Any]:
    from minisom import MiniSom

    started = time.perf_counter()
    som = MiniSom(
        ROWS, COLUMNS, vectors.shape[1], RADIUS, STEP, activation_distance="cosine", random_seed=0
    )
    som.random_weights_init(vectors)
    som.train(vectors, EPOCHS * len(vectors), random_order=True)
    return _result(vectors, som.get_weights().reshape(ROWS * COLUMNS, -1), started)


def comparisons() -> Iterator[Comparison]:
    vectors = word_vectors()
    yield Comparison(
        f"SOM: {ROWS * COLUMNS} nodes, {WORDS:,} word vectors, {EPOCHS} epochs, cosine",
        "MiniSom, online",
        measure(ours, vectors),
        measure(minisom, vectors),
    )
