"""What the processor can do, and how to make the libraries use only AVX2."""

import os
import platform
import re
from pathlib import Path

import joblib

HELD = "held to AVX2"
AVX2_ALONE = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "",
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "TOMOTOPY_ISA": "avx2",
}
# The newest first, by their flags in Linux's list.
_SETS = {"amx_tile": "AMX", "avx512_bf16": "AVX-512 BF16", "avx512f": "AVX-512", "avx2": "AVX2"}


def _fact(name: str) -> str:
    found = re.search(rf"(?m)^{name}\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    return found[1] if found else platform.machine()


def description() -> str:
    return f"{joblib.cpu_count()} cores of {_fact('model name')}"


def instructions() -> str:
    """The newest instruction set that the timed code may use."""
    if AVX2_ALONE.items() <= os.environ.items():
        return HELD
    flags = _fact("flags").split()
    return next((name for flag, name in _SETS.items() if flag in flags), platform.machine())
