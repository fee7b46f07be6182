"""The `transformer` representation against sentence-transformers, in float32 and in bfloat16."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import cpu_count

from absa_cli.config.dataset import Dataset
from absa_cli.config.schema import TextSettings
from absa_cli.datasets.loading import load_corpus
from absa_cli.encoders import hub
from absa_cli.representations.transformer import DEFAULT_ENCODER, Transformer
from benchmarks.harness import Comparison, measure

SENTENCES = 1500


def embedded(rows: pd.DataFrame, **options: Any) -> np.ndarray:
    """The default encoder's vectors. Their pooling is the mean, as in sentence-transformers."""
    representation = Transformer(pooling="mean", device="cpu", **options)
    prepared = representation.prepare(rows, TextSettings())
    return representation.fit(prepared).transform(prepared)


def theirs(texts: list[str], dtype: str, reference: Path) -> dict[str, Any]:
    """Its `encode` sorts the texts by length, and takes 32 at a time."""
    if dtype == "bfloat16" and not hub.has_bfloat16("cpu"):
        return {"work": 0}
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(cpu_count())  # as many as ours, whatever OMP_NUM_THREADS says
    with hub.quiet():
        folder = str(hub.HubModel(DEFAULT_ENCODER).fetch())
        model = SentenceTransformer(folder, device="cpu", model_kwargs={"dtype": dtype})
    model.encode(["Warm up."])
    started = time.perf_counter()
    vectors = model.encode(texts)
    seconds = time.perf_counter() - started
    if dtype == "float32":
        np.save(reference, vectors)
        return {"seconds": seconds, "quality": dtype}
    return {"seconds": seconds, "quality": _likeness(dtype, vectors, reference)}


def ours(texts: list[str], reference: Path) -> dict[str, Any]:
    """From an empty cache, and with the time that it takes to fill it."""
    embedded(pd.DataFrame({"text": ["Warm up."]}))
    started = time.perf_counter()
    vectors = embedded(pd.DataFrame({"text": texts}))
    seconds = time.perf_counter() - started
    return {"seconds": seconds, "quality": _likeness("int8", vectors, reference)}


def _likeness(precision: str, vectors: np.ndarray, reference: Path) -> str:
    pair = [v / np.linalg.norm(v, axis=1, keepdims=True) for v in (vectors, np.load(reference))]
    return f"{precision}, mean cosine to float32 {(pair[0] * pair[1]).sum(axis=1).mean():.4f}"


def comparisons() -> Iterator[Comparison]:
    rows = load_corpus(Dataset(name="semeval14_restaurants")).rows
    texts = rows["text"].drop_duplicates().tolist()[:SENTENCES]
    with tempfile.TemporaryDirectory() as folder:
        reference = Path(folder, "float32.npy")
        peers = {each: measure(theirs, texts, each, reference) for each in ("float32", "bfloat16")}
        own = measure(ours, texts, reference)
    work = f"embedding {len(texts):,} distinct sentences with DistilBERT"
    for dtype, peer in peers.items():
        if peer.work:
            yield Comparison(work, f"sentence-transformers in {dtype}", own, peer)
