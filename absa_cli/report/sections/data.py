"""What was read, what was dropped and why."""

from __future__ import annotations

from typing import Any

from absa_cli.datasets.catalogue import SAMPLE_CREDIT
from absa_cli.protocols.base import Protocol
from absa_cli.report.document import Block, Cell, Column, Paragraph, Table
from absa_cli.report.entries import grouped
from absa_cli.support.errors import listed

_FEW_ROWS = 3
_MOST_SHARED = 0.05


def data_table(data: dict[str, Any], title: str = "") -> Table:
    counts = [
        ("Rows read", data["read"]),
        *((f"Dropped: {reason}", count) for reason, count in data["dropped"].items()),
        (f"Rows used ({data['unit']}s, {data['language']})", data["rows"]),
        *((f"Class {name}", count) for name, count in data["classes"].items()),
        ("Rows that repeat an earlier text", data["duplicates"]),
        ("Repeated texts with conflicting labels", data["conflicts"]),
        *((note[0].upper() + note[1:], count) for note, count in data["notes"].items()),
    ]
    if "opinions" in data:
        counts.append(("Gold opinions", data["opinions"]))
    if data.get("dev_rows"):
        counts.append(("Rows of the dev part", data["dev_rows"]))
    if "on_both_sides" in data:
        counts.append(("Test rows whose text is also in the training part", data["on_both_sides"]))
    rows: list[list[Cell | str]] = [[name, f"{count:,}"] for name, count in counts]
    columns = [Column("What"), Column("Count", numeric=True)]
    joined = data.get("text_columns", [])
    notes = [f"Each text joins the columns {listed(joined)}."] * bool(joined)
    return Table(title or data["name"], columns, rows, [*notes, *data["credits"]])


def caveats(data: dict[str, Any], protocol: Protocol) -> list[Block]:
    """What a reader must know beside the scores."""
    blocks: list[Block] = []
    if SAMPLE_CREDIT in data["credits"]:
        blocks.append(Paragraph(f"{data['name']} is the shipped sample. {SAMPLE_CREDIT}"))
    if data["dropped"]:
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in data["dropped"].items())
        blocks.append(
            Paragraph(f"Of {data['read']:,} rows, {data['rows']:,} are used. Dropped: {reasons}.")
        )
    if protocol.reads_test_part and "tested" in data:
        source = "the given test set" if data["test_rows"] else "drawn at random"
        language = f" Its language is {data['test_language']}." if "test_language" in data else ""
        blocks.append(Paragraph(f"The test part, {data['tested']:,} rows, is {source}.{language}"))
    blocks += [Paragraph(text, warning=True) for text in data.get("warnings", [])]
    if data.get("never_gold"):
        text = f"Predicted but never gold, so always wrong: {listed(data['never_gold'])}."
        blocks.append(Paragraph(f"{text} Are these other names for a class?", warning=True))
    if protocol.reads_test_part and data["test_rows"] < data["test_read"]:
        share = data["test_rows"] / data["test_read"]
        covered = (
            f"{data['test_rows']:,} of the test set's {data['test_read']:,} rows ({share:.1%})"
        )
        blocks.append(Paragraph(f"The scores cover {covered}."))
    if rare := [f"'{name}' ({n})" for name, n in data["classes"].items() if 0 < n < _FEW_ROWS]:
        text = f"Classes with under {_FEW_ROWS} rows, perhaps stray values: {listed(rare)}."
        blocks.append(Paragraph(f"{text} Each has full weight in the macro means.", warning=True))
    for label, count in data.get("untrained", {}).items():
        text = f"{count:,} test rows have the class '{label}', which their training part lacks."
        blocks.append(Paragraph(f"{text} They count as errors.", warning=True))
    if unknown := data.get("untrained_opinions"):
        text = f"{sum(unknown.values()):,} test opinions have a label that the training part lacks"
        blocks.append(
            Paragraph(f"{text} ({listed(unknown, 5)}). They count as missed.", warning=True)
        )
    return blocks


def table_caveats(data: dict[str, Any]) -> list[str]:
    """The caveats that go wherever a score goes."""
    return [SAMPLE_CREDIT] * (SAMPLE_CREDIT in data["credits"]) + leaks(data)


def leak_warnings(data_of: dict[str, dict[str, Any]]) -> list[Block]:
    """The `leaks` of each variant's data. Variants are named where only some read such texts."""
    pairs = [(name, text) for name, data in data_of.items() for text in leaks(data)]
    blocks: list[Block] = []
    for text, own in grouped(pairs, lambda pair: pair[1]).items():
        only = f" This concerns {listed(name for name, _ in own)}." * (len(own) < len(data_of))
        blocks.append(Paragraph(text + only, warning=True))
    return blocks


def leaks(data: dict[str, Any]) -> list[str]:
    """The ways in which test rows can be answered from memory of the training part."""
    return [*_shared_texts(data), *map(_giveaway_text, data.get("giveaways", []))]


def _giveaway_text(counts: dict[str, Any]) -> str:
    column, label, found = counts["column"], counts["label"], counts["found"]
    return (
        f"The column '{column}' gives the {label} away: {found / counts['tested']:.0%} of the test "
        f"rows have a value there that training rows have too, and looking up its commonest "
        f"{label} scores an accuracy of {counts['right'] / found:.3f} on them. To measure how well "
        "the rest is read, leave the column out of `dataset.text`."
    )


def _shared_texts(data: dict[str, Any]) -> list[str]:
    if data.get("on_both_sides", 0) <= _MOST_SHARED * data.get("tested", data["rows"]):
        return []
    text = f"{data['on_both_sides']:,} test rows have a text that is in their training part too"
    return [f"{text}, which flatters the scores."]
