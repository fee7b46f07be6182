"""`absa report`."""

from __future__ import annotations

from pathlib import Path

from absa_cli.report.building import document, with_unique_figures
from absa_cli.report.writing import write_document
from absa_cli.runs.folder import Run, open_run
from absa_cli.support.errors import AbsaError

_RESULT_FILES = ("run.json", "metrics.csv", "folds.csv", "comparisons.csv", "predictions.parquet")


def write_report(
    *runs: str | Path | Run, format: str | None = None, out: str | Path | None = None
) -> str:
    """The runs' reports as one text, also written to `out`, whose name may give the format."""
    opened = [run if isinstance(run, Run) else open_run(run) for run in runs]
    if out and Path(out).name in _RESULT_FILES and (Path(out).parent / "run.json").is_file():
        raise AbsaError(f"--out: {out} holds a run's results", "Choose another name.")
    blocks = with_unique_figures([block for run in opened for block in document(run)])
    return write_document(blocks, Path(out) if out else None, format)
