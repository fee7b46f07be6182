"""Which of a run's variants a published figure stands beside, and whether their data agree."""

from __future__ import annotations

from absa_cli.config.published import Published
from absa_cli.config.schema import validated
from absa_cli.datasets.labels import OUTSIDE_CLASSES
from absa_cli.report.entries import ALL_ROWS, Entry, largest_sizes
from absa_cli.report.score_tables import SIZE, TEST, number
from absa_cli.runs.folder import Run


def published_figures(run: Run) -> list[Published]:
    place = f"{run.folder / 'run.json'}: published"
    return [validated(Published, each, place) for each in run.record.get("published") or []]


def figure_text(figure: Published) -> str:
    """With every digit that the source gives."""
    return number(figure.value) if round(figure.value, 3) == figure.value else f"{figure.value:g}"


def counterparts(figure: Published, entries: list[Entry]) -> list[Entry]:
    """Those of a run's entries that the figure stands beside: one, or one for each test set."""
    named = largest_sizes([entry for entry in entries if figure.variant in _names_of(entry)])
    wanted = figure.dataset.casefold()
    on_its_data = [
        entry
        for entry in named
        if entry.test.casefold() == wanted or _data_name(entry).casefold().endswith(f" {wanted}")
    ]
    return on_its_data or named


def _names_of(entry: Entry) -> set[str]:
    """Its name with and without its training size and its test set."""
    facts = entry.facts
    size, test = (f"/{facts['axes'][a]}" if a in facts["axes"] else "" for a in (SIZE, TEST))
    fit = facts.get("fit") or entry.variant
    return {fit, fit + size, fit + test, fit + size + test}


def _data_name(entry: Entry) -> str:
    return str(entry.run.data_of(entry.variant)["name"])


def is_on_same_data(figure: Published, entry: Entry) -> bool:
    """A part of a data set, or a transfer to it, counts as other data unless `same_data` is set."""
    size_is_named = f"{SIZE}={entry.size}" in (figure.variant or "").split("/")
    if entry.size not in ("", ALL_ROWS) and not size_is_named:
        return False
    if figure.same_data is False or (figure.same_data and figure.variant):
        return figure.same_data
    if is_partial(entry):
        return False
    names = [entry.data, _data_name(entry), *[entry.dataset] * (entry.test in ("", entry.dataset))]
    return figure.dataset.casefold() in map(str.casefold, names)


def is_partial(entry: Entry) -> bool:
    """Whether its `dataset` block leaves rows of the data set out."""
    block = entry.facts["config"].get("dataset", {})
    dropped = entry.run.data_of(entry.variant)["dropped"]
    lost_a_class = block.get("classes") and any(OUTSIDE_CLASSES in reason for reason in dropped)
    return bool(lost_a_class) or any(map(block.get, ("limit", "balance", "where", "drop")))
