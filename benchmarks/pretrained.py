"""The model `pretrained` against a `transformers` pipeline on the same encoder."""

import time
from collections.abc import Iterator
from typing import Any

from joblib import cpu_count

from absa_cli.config.dataset import Dataset
from absa_cli.datasets.loading import load_corpus
from absa_cli.encoders import hub
from absa_cli.models.pretrained.reading import read_plain
from absa_cli.models.pretrained.weights import Encoder
from benchmarks.harness import Comparison, measure

SENTENCES = 1500
BATCH = 32
TAGS = ("O", *(f"{at}-{side}" for side in ("negative", "neutral", "positive") for at in "BI"))


def theirs(texts: list[str], dtype: str) -> dict[str, Any]:
    """Batched and sorted by length. Its head tags nothing, so it has no spans to put together."""
    import torch
    import transformers

    if dtype == "bfloat16" and not hub.has_bfloat16("cpu"):
        return {"work": 0}
    torch.set_num_threads(cpu_count())  # as many as ours, whatever OMP_NUM_THREADS says
    folder, labels = Encoder().fetch(), dict(enumerate(TAGS))
    with hub.quiet():
        network = transformers.AutoModelForTokenClassification.from_pretrained(
            folder, id2label=labels, dtype=dtype
        )
        with torch.no_grad():
            network.classifier.bias[0] = 100
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        tag = transformers.pipeline("token-classification", network, tokenizer=tokenizer, device=-1)
        tag(["Warm up."])
        lengths = dict(zip(texts, map(len, tokenizer(texts)["input_ids"]), strict=True))
        started = time.perf_counter()
        tag(sorted(texts, key=lengths.__getitem__), batch_size=BATCH)
    return {"seconds": time.perf_counter() - started, "quality": dtype}


def ours(texts: list[str]) -> dict[str, Any]:
    """With telling languages, splitting sentences, decoding and filling an empty cache."""
    read_plain(["This is only to warm up."], None)
    started = time.perf_counter()
    found = read_plain(texts, None).opinions
    return {"seconds": time.perf_counter() - started, "quality": f"int8, {len(found):,} opinions"}


def comparisons() -> Iterator[Comparison]:
    rows = load_corpus(Dataset(name="semeval14_restaurants")).rows
    texts = rows["text"].drop_duplicates().tolist()[:SENTENCES]
    own, work = measure(ours, texts), f"opinions in {len(texts):,} distinct sentences"
    for dtype in ("float32", "bfloat16"):
        if (peer := measure(theirs, texts, dtype)).work:
            yield Comparison(work, f"a transformers pipeline in {dtype}", own, peer)
