"""`absa report`."""

from __future__ import annotations

from pathlib import Path

from absa_cli.commands.overwriting import refuse_overwriting
from absa_cli.report.building import document, with_unique_figures
from absa_cli.report.paper_table import paper_table
from absa_cli.report.writing import write_document, write_table
from absa_cli.runs.folder import Run, open_run
from absa_cli.support.errors import AbsaError


def write_report(
    *runs: str | Path | Run,
    format: str | None = None,
    out: str | Path | None = None,
    examples: bool = False,
    table: str | None = None,
) -> str:
    """Return the runs' reports as one text.

    Args:
        runs: Runs or their folders.
        format: `md`, `html`, `latex` or `csv`; by default what the name of `out` tells, else `md`.
        out: A file to write the text to as well.
        examples: Also quote texts of the data, which is read again: the errors, and where
            variants disagree.
        table: A metric. The text is then one table of it, with methods down and data sets across.
            In LaTeX that is a fragment to `\\input`.
    """
    if not runs:
        raise AbsaError("there is no run to report on", "Give one run folder or more.")
    if examples and table is not None:
        raise AbsaError("--examples has no effect with --table", "Ask for one at a time.")
    opened = [open_run(run) for run in runs]
    refuse_overwriting(out, runs=opened)
    path = Path(out) if out else None
    if table is not None:
        return write_table(paper_table(opened, table), path, format)
    reports = (document(run, examples=examples, mistakes=examples) for run in opened)
    blocks = with_unique_figures([block for report in reports for block in report])
    return write_document(blocks, path, format)
