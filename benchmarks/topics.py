"""Tokens sampled a second on movie_reviews, on one thread, against tomotopy's LDA.

Both sides get the same tokens and priors, and LDA as many topics as we have pairs of sentiment
and aspect. Both first run some untimed sweeps, since a chain's speed changes as it settles.
"""

import pickle
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.harness import Comparison, measure

WARM_UP, SWEEPS = 20, 50
ASPECTS = 10, 50
CASES = [("jst", {}), ("asum", {}), ("sam", {}), ("sam", {"status": "sampled"})]


def _prepare(file: Path) -> None:
    """Reads and tags in the usual cache, so that only the first benchmark ever waits for it."""
    from absa_cli.config.dataset import Dataset
    from absa_cli.config.schema import TextSettings
    from absa_cli.datasets.loading import load_corpus
    from absa_cli.representations.sentences import Sentences

    representation = Sentences(phrases=True, min_texts=5)
    rows = load_corpus(Dataset(name="movie_reviews")).rows
    prepared = representation.prepare(rows, TextSettings())
    documents = representation.fit(prepared).transform(prepared)
    file.write_bytes(pickle.dumps(documents))


def _documents(file: Path) -> Any:
    return pickle.loads(file.read_bytes())  # written above, in a private folder


def _result(seconds: float, tokens: int) -> dict[str, Any]:
    work = tokens * SWEEPS
    return {"seconds": seconds, "work": work, "quality": f"{work / seconds / 1e6:.1f}M tokens/s"}


def ours(file: Path, name: str, options: dict[str, Any], aspects: int) -> dict[str, Any]:
    from absa_cli import registry

    model = registry.load("classification", name)(aspects=aspects, **options)
    chain = model.first_chain(_documents(file))
    for _ in range(WARM_UP):
        chain.sweep()
    started = time.process_time()
    for _ in range(SWEEPS):
        chain.sweep()
    return _result(time.process_time() - started, len(chain.state.words))


def two_chains(file: Path, threads: int) -> dict[str, Any]:
    from absa_cli.models.topics.sam import Sam

    documents = _documents(file)
    chains = [Sam(random_state=seed).first_chain(documents) for seed in range(2)]
    chains[0].sweep()  # loads the compiled code
    started = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda chain: [chain.sweep() for _ in range(SWEEPS)], chains))
    return _result(time.perf_counter() - started, 2 * len(documents.sentences.ids))


def theirs(file: Path, aspects: int) -> dict[str, Any]:
    import tomotopy

    texts = _documents(file).texts
    model = tomotopy.LDAModel(k=2 * aspects, alpha=1.0, eta=0.01, seed=1)
    model.optim_interval = 0  # we learn no priors either
    for words in texts.words():
        model.add_doc(words)
    model.train(WARM_UP, workers=1)
    started = time.process_time()
    model.train(SWEEPS, workers=1)
    return _result(time.process_time() - started, len(texts.ids))


def comparisons() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "documents")
        _prepare(file)
        for aspects in ASPECTS:
            peer = measure(theirs, file, aspects)
            for name, options in CASES:
                work = f"{' '.join([name.upper(), *options.values()])} sweeps, {2 * aspects} topics"
                yield Comparison(
                    work, "tomotopy LDA", measure(ours, file, name, options, aspects), peer
                )
        both, in_turn = (measure(two_chains, file, threads) for threads in (2, 1))
        yield Comparison("two SAM chains on two threads", "one thread", both, in_turn)
