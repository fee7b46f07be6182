"""Experiments in aspect-based sentiment analysis. Each command of `absa` is a function here."""

from __future__ import annotations

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

# Imported on first use, so that `absa --help` loads no numerical library.
_EXPORTS = {
    "run": "commands.run",
    "check": "commands.check",
    "evaluate": "commands.evaluate",
    "evaluate_predictions": "commands.evaluate",
    "compare": "commands.compare",
    "write_report": "commands.report",
    "predict": "commands.predict",
    "predict_file": "commands.predict",
    "summarize": "commands.summarize",
    "init": "commands.init",
    "list_components": "commands.list",
    "fetch": "commands.fetch",
    "open_run": "runs.folder",
    "Classifier": "models.base",
    "option": "support.components",
    "AbsaError": "support.errors",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)
