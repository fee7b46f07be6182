"""The figures that the config quotes from papers."""

from __future__ import annotations

from absa_cli.config.published import Published
from absa_cli.config.schema import validated
from absa_cli.report.document import Block, Cell, Column, Table
from absa_cli.report.score_tables import number
from absa_cli.runs.folder import Run


def published_figures(run: Run) -> list[Published]:
    place = f"{run.folder / 'run.json'}: published"
    return [validated(Published, each, place) for each in run.record.get("published") or []]


def figure_text(figure: Published) -> str:
    """With every digit that the source gives."""
    return number(figure.value) if round(figure.value, 3) == figure.value else f"{figure.value:g}"


def published_table(run: Run) -> list[Block]:
    rows: list[list[Cell | str]] = [
        [each.method, each.dataset, each.metric, figure_text(each), each.source]
        for each in published_figures(run)
    ]
    columns = [*map(Column, ("Method", "Data set", "Metric")), Column("Value", numeric=True)]
    note = "As their sources give them, each on the data set named. None was measured here."
    return [Table("Published figures", [*columns, Column("Source")], rows, [note])] if rows else []
