"""An encoder of BERT's family on ONNX Runtime, with int8 weights.

Each call runs on one core. Nothing is padded, and no text's states depend on the texts that come
with it, as they would where a batch is rounded to int8 together.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from joblib import cpu_count

from absa_cli.encoders.checkpoints import WORDS, Checkpoint
from absa_cli.support.arrays import Array
from absa_cli.support.cache import cached

SOURCE = (
    __file__,
    *(str(Path(__file__).with_name(f"{n}.py")) for n in ("bert_graph", "checkpoints")),
)
LIBRARIES = ("onnx", "onnxruntime", "tokenizers")
_GRAPHS_BYTES = 500_000_000
_QUEUED = 2_000  # an item that waits takes memory
Item = TypeVar("Item")
Result = TypeVar("Result")


class QuantizedEncoder:
    """Its methods may be called from several threads at once.

    Args:
        folder: The encoder's files.
        adapter: Low-rank changes to its linear layers; see `bert_graph`.
        revision: Says which weights these are. A snapshot from the model hub has it as its name.
        layers: How many layers to compute; all by default.
        sample: Token ids to tune the rounding on, so that it can take batches; see `bert_graph`.
    """

    def __init__(
        self,
        folder: Path,
        adapter: Path | None = None,
        *,
        revision: str | None = None,
        layers: int | None = None,
        sample: Array | None = None,
    ) -> None:
        import onnxruntime

        def build() -> Array:
            from absa_cli.encoders.bert_graph import bert_graph

            return np.frombuffer(bert_graph(checkpoint, adapter, layers, sample), np.uint8)

        checkpoint, key = Checkpoint(folder), (revision or folder.name, adapter, layers, sample)
        graph = cached(
            "graphs", key, build, source=SOURCE, libraries=LIBRARIES, limit_bytes=_GRAPHS_BYTES
        )
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it plans for one length, and each text has its own
        self._session = onnxruntime.InferenceSession(
            graph.tobytes(), options, providers=["CPUExecutionProvider"]
        )
        self._folder, self._words = folder, checkpoint.mapped(WORDS)

    @property
    def tokenizer(self) -> Any:
        return tokenizer_in(self._folder)

    def states(self, ids: Sequence[int]) -> Array:
        """Tokens x width, for the token ids of one text, with its special tokens."""
        return self.batch_states([ids])[0]

    def batch_states(self, ids: Sequence[Sequence[int]]) -> Array:
        """Texts x tokens x width, for texts of one length. More than one needs a `sample`."""
        words = self._words[np.asarray(ids)].astype(np.float32, copy=False)
        return self._session.run(None, {"words": words})[0]


def on_all_cores(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`work` on each item, in threads, since ONNX Runtime releases the GIL."""
    with ThreadPoolExecutor(cpu_count()) as pool:
        slices = (items[first : first + _QUEUED] for first in range(0, len(items), _QUEUED))
        return [result for some in slices for result in pool.map(work, some)]


@cache
def tokenizer_in(folder: Path) -> Any:
    """The model's tokenizer, which neither cuts nor pads."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # a "<mask>" in a review is only text
    return tokenizer
