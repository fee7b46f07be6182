"""TensorFlow and Keras, started quietly. Only modules that are imported lazily import this one."""

from __future__ import annotations

import os
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import numpy as np

from absa_cli.support.arrays import Array
from absa_cli.support.errors import AbsaError

__all__ = ["keras", "product", "tf"]


@contextmanager
def _quiet_unless_it_fails() -> Iterator[None]:
    """Hold back stderr: TensorFlow's C++ code writes there before it reads its log level."""
    sys.stderr.flush()
    usual = os.dup(2)
    with tempfile.TemporaryFile() as log:
        os.dup2(log.fileno(), 2)
        try:
            yield
        except BaseException:
            log.seek(0)
            os.write(usual, log.read())
            raise
        finally:
            os.dup2(usual, 2)
            os.close(usual)


_verbose = os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") != "3"
os.environ.setdefault("KERAS_BACKEND", "tensorflow")
# Otherwise the first worker takes all of a GPU's memory.
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")

with nullcontext() if _verbose else _quiet_unless_it_fails():
    import keras
    import tensorflow as tf

    tf.config.list_logical_devices()

if keras.backend.backend() != "tensorflow":
    raise AbsaError(
        f"the networks run on TensorFlow, and Keras is set to {keras.backend.backend()}",
        "Set KERAS_BACKEND=tensorflow.",
    )
# This warning is wrong here: the recurrent layers use the mask, and just don't pass it on.
warnings.filterwarnings(
    "ignore", "Layer '.*(bidirectional|lstm|gru).* was passed an input with a mask"
)


def product(a: Array, b: Array, transpose_a: bool = False, transpose_b: bool = False) -> Array:
    """The product of two large matrices, which is most of a step's work. It is read-only."""
    # Copying to a GPU and back would take longer than the product.
    with tf.device("CPU"):
        return np.asarray(
            tf.raw_ops.MatMul(a=a, b=b, transpose_a=transpose_a, transpose_b=transpose_b)
        )
