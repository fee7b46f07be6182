"""The figures of results/reference/, each found by the words of a tie."""

import csv
import html
import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from absa_cli.config.published import read_figures
from absa_cli.config.yaml_file import read_yaml

NUMBER = r"(?:(?<![\w%])[-+])?\d+(?:,\d{3})*(?:\.\d+)?%?"


class TieError(Exception):
    """A tie that doesn't lead to exactly one figure."""


@dataclass(frozen=True)
class Figure:
    """A value, then the ends of its interval if it has one, and the words that name it."""

    words: frozenset[str]
    values: tuple[float, ...]


def value_of(text: str) -> float:
    return float(text.replace(",", "").rstrip("%")) / (100 if text.endswith("%") else 1)


def numbers_in(text: str) -> tuple[float, ...]:
    """The numbers of a cell, with `m ±h` turned into the mean and the interval's ends."""
    values = tuple(map(value_of, re.findall(NUMBER, text)))
    if "±" in text and len(values) == 2:
        return values[0], values[0] - values[1], values[0] + values[1]
    return values


def find(root: Path, words: list[str]) -> tuple[float, ...]:
    """The values of the one figure that `words` name. The last word with a colon is the source."""
    sources = [word[:-1] for word in words if word.endswith(":")]
    if not sources:
        raise TieError("names no source, such as `dlsa_lsi:`")
    wanted = {word for word in words if not word.endswith(":")}
    try:
        found = _matches(root, sources[-1], wanted)
    except FileNotFoundError as error:
        raise TieError(f"needs {Path(error.filename).relative_to(root)}") from error
    if len(found) != 1:
        extra = "; ".join(" ".join(sorted(each.words - wanted)) for each in found[:3])
        raise TieError(f"matches {len(found)} figures" + (f" ({extra})" if found else ""))
    return found[0].values


def _matches(root: Path, source: str, wanted: set[str]) -> list[Figure]:
    reference = root / "results" / "reference"
    if source == "scores.json":
        figures = _records(root / "absa_cli" / "models" / "pretrained" / source)
    elif source.endswith(".csv"):
        figures = _records(reference / source)
    elif "published" in wanted:
        figures, wanted = _published(root, source), wanted - {"published"}
    elif "report" in wanted:
        text, wanted = _plain(reference / source / "report.md"), wanted - {"report"}
        phrases = [word for word in wanted if "#" in word]
        if phrases:
            return _in_phrase(text, phrases[0])
        figures = _cells(text)
    else:
        # Every word is needed, so `f1` without a label is never taken for one class's.
        metrics = _metrics(reference / source / "metrics.csv")
        return [each for each in metrics if each.words == wanted]
    return [each for each in figures if wanted <= each.words]


def _rows(path: Path) -> list[dict[str, str]]:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".json":
        return [{key: str(value) for key, value in row.items()} for row in json.loads(text)]
    return list(csv.DictReader(text.splitlines()))


@cache
def _metrics(path: Path) -> list[Figure]:
    return [
        Figure(
            frozenset(filter(None, (row[key] for key in ("variant", "group", "metric", "label")))),
            tuple(float(row[key]) for key in ("mean", "ci_low", "ci_high") if row[key]),
        )
        for row in _rows(path)
    ]


@cache
def _records(path: Path) -> list[Figure]:
    return [figure for row in _rows(path) for figure in _in_row(list(row.items()))]


def _in_row(cells: list[tuple[str, str]], title: str = "") -> list[Figure]:
    """A cell is named by its column, its table, and the other cells of its row."""
    return [
        Figure(
            frozenset([title, column, *(other for _, other in cells[:at] + cells[at + 1 :])]),
            numbers_in(text),
        )
        for at, (column, text) in enumerate(cells)
        if numbers_in(text)
    ]


@cache
def _published(root: Path, name: str) -> list[Figure]:
    runs = read_yaml(root / "results" / "reference" / "runs.yaml")
    config = read_yaml(root / "configs" / f"{runs.get(name, [name])[0]}.yaml")
    return [
        Figure(frozenset(map(str, each.model_dump(exclude={"value"}).values())), (each.value,))
        for each in read_figures(config.get("published", []))
    ]


@cache
def _plain(path: Path) -> str:
    return html.unescape(re.sub(r"\\(\W)", r"\1", path.read_text(encoding="utf-8")))


def _in_phrase(text: str, phrase: str) -> list[Figure]:
    pattern = f"(?<![\\d.,])({NUMBER})".join(map(re.escape, phrase.split("#")))
    return [
        Figure(frozenset([match[0]]), tuple(map(value_of, match.groups())))
        for match in re.finditer(pattern, text.replace("**", ""))
    ]


def cells_of(line: str) -> list[str]:
    return re.split(r"(?<!\\)\|", line.strip())[1:-1]


@cache
def _cells(text: str) -> list[Figure]:
    figures: list[Figure] = []
    title = ""
    for block in text.split("\n\n"):
        if block.startswith("**"):
            title = block.strip().strip("*")
        elif block.startswith("|"):
            header, _, *rows = (
                [cell.strip().strip("*") for cell in cells_of(line)] for line in block.splitlines()
            )
            for row in rows:
                figures += _in_row(list(zip(header, row, strict=False)), title)
    return figures
