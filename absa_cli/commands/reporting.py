"""`absa report`."""

from __future__ import annotations

from pathlib import Path

from absa_cli.commands.inputs import refuse_overwriting
from absa_cli.report.building import document, with_unique_figures
from absa_cli.report.writing import write_document
from absa_cli.runs.folder import Run, open_run


def write_report(
    *runs: str | Path | Run, format: str | None = None, out: str | Path | None = None
) -> str:
    """The runs' reports as one text, also written to `out`, whose name may give the format."""
    opened = [open_run(run) for run in runs]
    sources = [
        v["config"].get("dataset", {}) for r in opened for v in r.record["variants"].values()
    ]
    refuse_overwriting(out, *(source.get(key) for source in sources for key in ("path", "test")))
    blocks = with_unique_figures([block for run in opened for block in document(run)])
    return write_document(blocks, Path(out) if out else None, format)
