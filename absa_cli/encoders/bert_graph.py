"""An encoder of BERT's family as an ONNX graph with int8 matrices, built without torch.

The graph reads `words`, the tokens' word vectors (texts x tokens x width), and gives `states`.
The table of word vectors is most of the model's size, so it stays outside, in the model's file.
The fused operators are ONNX Runtime's own, of the domain `com.microsoft`.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from absa_cli.encoders.checkpoints import DISTANCES, WORDS, Checkpoint
from absa_cli.support.arrays import Array

_FUSED = "com.microsoft"
# With all eight bits, sums overflow on processors that have AVX2 but not VNNI.
_LARGEST_WEIGHT = 64
_LARGEST_STATE = 127


def bert_graph(
    checkpoint: Checkpoint, adapter: Path | None, layers: int | None, sample: Array | None
) -> bytes:
    """The serialised graph.

    Args:
        checkpoint: The encoder's weights.
        adapter: A file with `NAME.lora_A` and `NAME.lora_B` for any of the linear layers.
        layers: How many layers to compute; None is all.
        sample: Token ids, texts x tokens. With them, the features are balanced by their sizes on
            these texts and each token is rounded on its own scale, which lets texts share a batch.
            Without, all tokens share a scale, and the graph takes only one text.
    """
    graph = _Graph(checkpoint, adapter, layers, None if sample is None else {})
    if sample is not None and graph.wanted:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        trial = graph.serialised(*graph.wanted.values())
        session = onnxruntime.InferenceSession(trial, options, providers=["CPUExecutionProvider"])
        found = session.run(None, {"words": checkpoint.mapped(WORDS)[sample].astype(np.float32)})
        graph = _Graph(checkpoint, adapter, layers, dict(zip(graph.wanted, found, strict=True)))
    return graph.serialised("states")


class _Graph:
    """Most methods add nodes, and return the name of their result.

    Attributes:
        seen: The inputs of linear layers on the sample, by the layer's name. None without a sample.
        wanted: For each layer that can be balanced, the name of its input.
    """

    def __init__(
        self,
        checkpoint: Checkpoint,
        adapter: Path | None,
        layers: int | None,
        seen: dict[str, Array] | None,
    ) -> None:
        self.checkpoint, self.weight, self.seen = checkpoint, checkpoint.weight, seen
        self.adapter = load_file(adapter) if adapter else {}
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.wanted: dict[str, str] = {}
        states = self.embedded("words")
        bias = self.distance_bias("words") if DISTANCES in checkpoint else None
        for layer in range(checkpoint.layers if layers is None else layers):
            states = self.layer(f"encoder.layer.{layer}", states, bias)
        if unused := sorted(name for name in self.adapter if ".lora_" in name):
            raise ValueError(f"the encoder has no layer for {unused[0]}")
        self.nodes.append(helper.make_node("Identity", [states], ["states"]))

    def serialised(self, *outputs: str) -> bytes:
        width = self.checkpoint.mapped(WORDS).shape[1]
        shape: list[int | str] = [1 if self.seen is None else "texts", "tokens", width]
        words, *ends = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
            for name in ("words", *outputs)
        )
        return helper.make_model(
            helper.make_graph(self.nodes, "bert", [words], ends, self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
            ir_version=8,
        ).SerializeToString()

    def node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        result = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def constant(self, values: Array) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values, name))
        return name

    def embedded(self, words: str) -> str:
        places = self.checkpoint.places()
        length = self.node("Shape", words, start=1, end=2)
        own = self.node("Slice", places[None], np.array([0]), length, np.array([1]))
        return self.normalised("embeddings", words, own)

    def distance_bias(self, words: str) -> str:
        """What MPNet adds to each head's attention, by the distance between two tokens."""
        most = len(self.checkpoint.places())
        by_offset = self.weight(DISTANCES)[_distance_buckets(np.arange(-most, most))].T
        length = self.node("Gather", self.node("Shape", words), np.array(1))
        keys = self.node("Range", np.array(0), length, np.array(1))
        offsets = self.node("Sub", keys, self.node("Unsqueeze", keys, np.array([1])))
        return self.node(
            "Gather", by_offset[None], self.node("Add", offsets, np.array(most)), axis=2
        )

    def layer(self, name: str, states: str, bias: str | None) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        self.wanted[parts[0]] = states
        projected = self.linear(states, *parts)
        split = [f"{projected}.{part}" for part in "qkv"]
        self.nodes.append(helper.make_node("Split", [projected], split, axis=2))
        inputs, heads = [*split, "", "", bias] if bias else split, self.checkpoint.heads
        attended = self.node("MultiHeadAttention", *inputs, num_heads=heads, domain=_FUSED)
        mixed = self.linear(attended, f"{name}.attention.output.dense")
        states = self.normalised(f"{name}.attention.output", mixed, states)
        self.wanted[f"{name}.intermediate.dense"] = states
        wide = self.node("Gelu", self.linear(states, f"{name}.intermediate.dense"), domain=_FUSED)
        return self.normalised(f"{name}.output", self.linear(wide, f"{name}.output.dense"), states)

    def normalised(self, name: str, states: str, added: str) -> str:
        scale, shift = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        epsilon = self.checkpoint.epsilon
        summed = self.node("Add", states, added)
        return self.node("LayerNormalization", summed, scale, shift, epsilon=epsilon)

    def linear(self, states: str, *names: str) -> str:
        """Several layers on the same input are one product, with a scale for each column."""
        matrix = np.concatenate([self.adapted(name) for name in names]).T
        bias = np.concatenate([self.weight(f"{name}.bias") for name in names])
        if self.seen and names[0] in self.seen:
            centre, divisors = _balance(self.seen[names[0]])
            states = self.node("Mul", self.node("Sub", states, centre), 1 / divisors)
            matrix, bias = matrix * divisors[:, None], bias + centre @ matrix
        scales = np.abs(matrix).max(axis=0).clip(min=1e-12) / _LARGEST_WEIGHT
        rounded = np.round(matrix / scales).astype(np.int8)
        if self.seen is not None:
            return self.node("Add", self.product_by_token(states, rounded, scales), bias)
        return self.node("DynamicQuantizeMatMul", states, rounded, scales, "", bias, domain=_FUSED)

    def product_by_token(self, states: str, matrix: Array, scales: Array) -> str:
        """Sums of integers are exact, so a token's result is the same in any batch."""
        high, low = (self.node(end, states, axes=[2]) for end in ("ReduceMax", "ReduceMin"))
        largest = self.node("Max", high, self.node("Neg", low), np.array(1e-12, np.float32))
        steps = self.node("Mul", largest, np.array(1 / _LARGEST_STATE, np.float32))
        # QuantizeLinear takes scales along one axis, so all the tokens go into one.
        tokens = self.node("Flatten", states, axis=2)
        flat, zero = self.node("Reshape", steps, np.array([-1])), np.array(128, np.uint8)
        zeros = self.node("Expand", zero, self.node("Shape", flat))
        rounded = self.node("QuantizeLinear", tokens, flat, zeros, axis=0)
        rounded = self.node("Reshape", rounded, self.node("Shape", states))
        return self.node(
            "MatMulIntegerToFloat", rounded, matrix, steps, scales, zero, domain=_FUSED
        )

    def adapted(self, name: str) -> Array:
        matrix: Array = self.weight(f"{name}.weight")
        if f"{name}.lora_A" not in self.adapter:
            return matrix
        down, up = (self.adapter.pop(f"{name}.lora_{part}").astype(np.float32) for part in "AB")
        return matrix + up @ down


def _balance(states: Array) -> tuple[Array, Array]:
    """What to subtract from each feature before rounding, and what to divide it by.

    A few features are far larger than the rest, above all in RoBERTa, and would leave the others
    only a few steps. So the weights take over the square root of the excess.
    """
    spreads = states.std(axis=(0, 1)).clip(min=1e-6)
    return states.mean(axis=(0, 1)), np.sqrt((spreads / np.median(spreads)).clip(min=1))


def _distance_buckets(offsets: Array) -> Array:
    """MPNet has 16 each way: one for each distance up to 7, then two for each doubling."""
    distances = np.abs(offsets)
    far = 2 + np.log2(np.maximum(distances, 1) ** 2).astype(int)
    return np.where(distances < 8, distances, far.clip(max=15)) + 16 * (offsets > 0)
