"""The options that differ from the defaults, with what variants share said once."""

from __future__ import annotations

from absa_cli.report.document import Block, Cell, Column, Heading, Table
from absa_cli.report.entries import grouped
from absa_cli.report.options import Option, changed_options
from absa_cli.report.score_tables import SIZE, TEST
from absa_cli.runs.folder import Run


def options_section(run: Run) -> list[Block]:
    fits = {facts.get("fit") or name: facts for name, facts in run.record["variants"].items()}
    task = run.record["task"]
    options = {name: changed_options(facts["config"], task) for name, facts in fits.items()}
    unsaid = {name: set(own) for name, own in options.items()}
    rows: list[list[Cell | str]] = []
    for title, members in _named_sets({name: facts["axes"] for name, facts in fits.items()}):
        line = [
            option
            for option in options[members[0]]
            if all(option in options[name] for name in members)
            and any(option in unsaid[name] for name in members)
        ]
        for name in members:
            unsaid[name].difference_update(line)
        for part, own in enumerate(grouped(line, _stage_of).values()):
            rows.append([title * (part == 0), "; ".join(f"{o.key}: {o.text}" for o in own)])
    if not rows:
        return []
    note = "A variant has the options of every line that covers it."
    columns = [Column("Variants"), Column("Options")]
    table = Table("Options that differ from the defaults", columns, rows, [note] * (len(fits) > 1))
    return [Heading("Options"), table]


def _named_sets(axes: dict[str, dict[str, str]]) -> list[tuple[str, list[str]]]:
    """All variants, then those that share a value of the grid, then each one by itself."""
    pairs = [(name, pair) for name, own in axes.items() for pair in own.items()]
    by_value = grouped(pairs, lambda each: each[1])
    order = list(dict.fromkeys(axis for axis, _ in by_value))
    shared = [
        (f"Those with {value}", [name for name, _ in by_value[axis, value]])
        for axis, value in sorted(by_value, key=lambda pair: order.index(pair[0]))
        if axis not in (SIZE, TEST) and len(by_value[axis, value]) > 1
    ]
    everyone = [("All", list(axes))] * (len(axes) > 1)
    return [*everyone, *shared, *((name, [name]) for name in axes)]


def _stage_of(option: Option) -> str:
    """Each stage of a pipeline gets a line."""
    return option.key.split(".")[1] if option.key.startswith("stages.") else ""
