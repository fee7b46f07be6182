"""The four networks' training on one core, beside PyTorch and beside the paper's padded Keras.

Speed is training reviews per second, after a warm-up that compiles. absa and PyTorch train on the
same reviews for the same epochs, and their accuracies are on unseen reviews. Keras is timed on a
few batches only, so it has no accuracy.
"""

import os
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.harness import Comparison, measure

BATCH, SCORED = 32, 400
EPOCHS = {"cnn": 1, "lstm": 1, "gru": 1, "gap": 5}  # several seconds of each peer's time
KERAS_BATCHES = {"cnn": 16, "lstm": 16, "gru": 16, "gap": 60}
DATA = {"short texts": "laroseda", "long texts": "movie_reviews"}


def comparisons() -> Iterator[Comparison]:
    for kind, dataset in DATA.items():
        task = _task(dataset)
        for name in EPOCHS:
            work, own = f"{name.upper()}, {kind}", measure(ours, name, *task)
            yield Comparison(work, "PyTorch", own, measure(pytorch, name, *task))
            if kind == "short texts":  # long ones need no padding
                padded = measure(keras, name, *task)
                yield Comparison(work, "padded Keras", replace(own, quality=""), padded)


def _task(dataset: str) -> tuple[Any, ...]:
    """Texts, labels, the rows to train on and the rows to score."""
    from absa_cli.config.dataset import Dataset
    from absa_cli.config.schema import TextSettings
    from absa_cli.datasets.loading import completed, load_corpus
    from absa_cli.representations.sequence import TokenSequence

    data = completed(Dataset(name=dataset))
    rows, words = load_corpus(data).rows, TokenSequence()
    tokens = words.prepare(rows, TextSettings(language=data.language))
    scored, training = np.split(np.random.default_rng(0).permutation(len(rows)), [SCORED])
    codes = np.unique(rows["label"], return_inverse=True)[1]
    return words.fit(tokens[training]).transform(tokens), codes, training, scored


def _on_one_core() -> None:
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
    for name in ("OMP_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"):
        os.environ[name] = "1"


def _architecture(name: str, X: Any) -> Any:
    from absa_cli import registry

    return registry.load("classification", name)().architecture(X.vocabulary_size, X.max_length, 2)


def ours(name: str, X: Any, codes: Any, training: Any, scored: Any) -> dict[str, Any]:
    _on_one_core()
    from absa_cli.models.networks.base import shuffled_batches
    from absa_cli.models.networks.engine import Engine

    architecture, random = _architecture(name, X), np.random.default_rng(0)
    for rows, epochs in ((training[:BATCH], 2), (training, EPOCHS[name])):
        engine = Engine(architecture.encoder, architecture.first_weights())
        started = time.perf_counter()
        for _ in range(epochs):
            engine.train_epoch(X, codes, shuffled_batches(rows, BATCH, random), 0.001)
        seconds = time.perf_counter() - started
    accuracy = np.mean(engine.logits(X[scored]).argmax(axis=1) == codes[scored])
    return {"seconds": seconds, "work": epochs * len(rows), "quality": f"{accuracy:.3f}"}


def pytorch(name: str, X: Any, codes: Any, training: Any, scored: Any) -> dict[str, Any]:
    _on_one_core()
    from benchmarks.plain_networks import Network

    for rows, epochs in ((training[:BATCH], 2), (training, EPOCHS[name])):
        network = Network(name, X.vocabulary_size)
        started = time.perf_counter()
        network.fit(X[rows], codes[rows], epochs, BATCH)
        seconds = time.perf_counter() - started
    accuracy = np.mean(network.predict(X[scored], BATCH) == codes[scored])
    return {"seconds": seconds, "work": epochs * len(rows), "quality": f"{accuracy:.3f}"}


def keras(name: str, X: Any, codes: Any, training: Any, scored: Any) -> dict[str, Any]:
    _on_one_core()
    model = _architecture(name, X).keras_model()
    model.compile("adam", "binary_crossentropy")
    for batches in (2, KERAS_BATCHES[name]):
        rows = np.resize(training, batches * BATCH)
        padded, started = X[rows].padded(X.max_length), time.perf_counter()
        model.fit(padded, codes[rows], BATCH, verbose=0)
        seconds = time.perf_counter() - started
    return {"seconds": seconds, "work": len(rows)}
