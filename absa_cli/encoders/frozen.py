"""A frozen encoder and its tokenizer, in torch or in int8 on ONNX Runtime."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, TypeVar

import numpy as np
from joblib import cpu_count

from absa_cli.encoders import hub
from absa_cli.encoders.checkpoints import WORDS, Checkpoint, NotCovered
from absa_cli.encoders.quantized import QuantizedEncoder, on_all_cores
from absa_cli.support.arrays import Array
from absa_cli.support.cache import cached
from absa_cli.support.errors import AbsaError

Precision = Literal["int8", "bfloat16", "float32"]
Batch = list[tuple[int, ...]]  # the token ids of texts of one length
Result = TypeVar("Result")
_TORCH_BATCH_TOKENS = {"cpu": 1024, "cuda": 16_384, "mps": 4096}
_BATCHES_PER_CORE = 32  # between two writes to the cache
_ANY_LENGTH = 10**9
_TOKENIZERS_BYTES = 100_000_000
# Loading a network changes torch's global state, and its tokenizer isn't thread-safe.
_ONE_THREAD = threading.Lock()


class FrozenEncoder:
    """Its methods may be called from several threads at once.

    Attributes:
        batch_tokens: How many tokens a batch should have.
        most_tokens: How many one text may have.
        filler: The token that stands for a text without any.
    """

    batch_tokens: int
    most_tokens: int
    filler: int

    def encodings(self, texts: list[str]) -> list[Any]:
        """The `tokenizers.Encoding` of each of the `texts`, neither cut nor padded."""
        raise NotImplementedError

    def states(self, batch: Batch) -> Array:
        """Texts x tokens x width, for the token ids in `batch`."""
        raise NotImplementedError

    def in_rounds(
        self, work: Callable[[Batch], Result], batches: Sequence[Batch]
    ) -> Iterator[list[Result]]:
        """The results of `work` on each of the `batches`, some at a time."""
        return ([work(batch)] for batch in batches)


def frozen_encoder(
    model: hub.HubModel, device: str, precision: Precision, layer: int | None
) -> FrozenEncoder:
    """Load an encoder, unless it is the one that was loaded last.

    Args:
        model: Pinned to its revision.
        device: Where torch computes. int8 is always on the processor.
        precision: Of the matrix products.
        layer: Whose output `states` gives; the last by default.
    """
    with _ONE_THREAD:
        return _loaded(model, device, precision, layer)


def why_not_int8(model: hub.HubModel) -> str | None:
    """What keeps `model` from the int8 graph, if anything does."""
    try:
        Checkpoint(model.fetch())
    except NotCovered as reason:
        return str(reason)
    return None


@lru_cache(maxsize=1)
def _loaded(
    model: hub.HubModel, device: str, precision: Precision, layer: int | None
) -> FrozenEncoder:
    if precision == "int8":
        return _InInt8(model, layer)
    return _InTorch(model, device, precision == "bfloat16", layer)


class _InInt8(FrozenEncoder):
    batch_tokens = 256

    def __init__(self, model: hub.HubModel, layer: int | None) -> None:
        from tokenizers import Tokenizer

        checkpoint = Checkpoint(model.fetch())
        _check_layer(model, layer, checkpoint.layers)
        # Cached, since importing transformers takes longer than embedding a thousand sentences.
        saved = cached(
            "tokenizers",
            model.pinned,
            lambda: _tokenizer_of(model),
            source=[__file__, hub.__file__],
            libraries=["transformers", "tokenizers"],
            limit_bytes=_TOKENIZERS_BYTES,
        )
        self.most_tokens = min(saved["most_tokens"], len(checkpoint.places()))
        self.filler = saved["filler"]
        self._tokenizer = Tokenizer.from_str(saved["tokenizer"])
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = saved["splits_special_tokens"]
        sample = self._sample(len(checkpoint.mapped(WORDS)))
        self._network = QuantizedEncoder(
            model.fetch(), revision=model.pinned, layers=layer, sample=sample
        )

    def _sample(self, vocabulary: int) -> Array:
        """Fixed texts of arbitrary common tokens, so that no data decides how a text is rounded."""
        common = np.linspace(vocabulary // 20, vocabulary // 5, 256).astype(int).reshape(16, 16).T
        special = self._tokenizer.encode("").ids
        texts = [[*special[:1], *ids, *special[1:]][: self.most_tokens] for ids in common.tolist()]
        return np.array(texts)

    def encodings(self, texts: list[str]) -> list[Any]:
        return list(self._tokenizer.encode_batch(texts))

    def states(self, batch: Batch) -> Array:
        return self._network.batch_states(batch)

    def in_rounds(
        self, work: Callable[[Batch], Result], batches: Sequence[Batch]
    ) -> Iterator[list[Result]]:
        size = _BATCHES_PER_CORE * cpu_count()
        return (on_all_cores(work, batches[n : n + size]) for n in range(0, len(batches), size))


class _InTorch(FrozenEncoder):
    def __init__(self, model: hub.HubModel, device: str, bfloat16: bool, layer: int | None) -> None:
        import torch

        network = model.network()
        if network.config.is_encoder_decoder:
            network = network.get_encoder()
        for module in network.modules():
            # Only the products go in bfloat16: sums and normalisation would lose too much.
            if bfloat16 and isinstance(module, torch.nn.Linear):
                module.bfloat16()
        self._network, self._tokenizer = network.to(device).eval(), model.tokenizer()
        self._model, self._device, self._bfloat16, self._layer = model, device, bfloat16, layer
        self.batch_tokens = _TORCH_BATCH_TOKENS[device]
        self.most_tokens = hub.most_tokens(self._tokenizer, network.config, _ANY_LENGTH)
        self.filler = self._tokenizer.eos_token_id or 0

    def encodings(self, texts: list[str]) -> list[Any]:
        with _ONE_THREAD:
            return list(self._tokenizer(texts, verbose=False).encodings)

    def states(self, batch: Batch) -> Array:
        import torch

        with (
            _ONE_THREAD,
            torch.inference_mode(),
            torch.autocast(self._device, torch.bfloat16, enabled=self._bfloat16),
        ):
            ids = torch.tensor(batch, device=self._device)
            output = self._network(input_ids=ids, output_hidden_states=self._layer is not None)
        if self._layer is None:
            return output.last_hidden_state.float().cpu().numpy()
        _check_layer(self._model, self._layer, len(output.hidden_states) - 1)
        return output.hidden_states[self._layer].float().cpu().numpy()


def _tokenizer_of(model: hub.HubModel) -> dict[str, Any]:
    tokenizer = model.tokenizer()
    return {
        "tokenizer": tokenizer.backend_tokenizer.to_str(),
        "splits_special_tokens": bool(tokenizer.split_special_tokens),
        "most_tokens": hub.most_tokens(tokenizer, model.config(), _ANY_LENGTH),
        "filler": tokenizer.eos_token_id or 0,
    }


def _check_layer(model: hub.HubModel, layer: int | None, layers: int) -> None:
    if layer is not None and layer > layers:
        raise AbsaError(f"representation.layer: {model.name} has {layers} layers")
