"""Rewrite the manual's figures from their sources: `python -m scripts.quoted_figures [PAGE...]`.

docs/architecture.md explains how a comment ties a figure to its source.
"""

import re
import shlex
import sys
from dataclasses import dataclass, field
from pathlib import Path

from scripts.figure_sources import NUMBER, TieError, cells_of, find

ROOT = Path(__file__).resolve().parent.parent
GENERATED = ("reference.md", "python.md")

_COMMENT = r"<!--(.*?)-->"
_QUOTE = rf"(?<![\w.,]){NUMBER}(?:\*\*)?(?: ±{NUMBER}| \[{NUMBER}, {NUMBER}\])?"
_CODE = r"`[^`]*`"
_TIED = re.compile(rf"{_CODE}|({_QUOTE}){_COMMENT}")
_SCORE_LIKE = r"\d*\.\d+|\d+ ?%|\d[\d,]*(?= times\b)|\d+×"
_NO_FIGURE = "|".join(
    [
        _CODE,
        r"\]\([^)]*\)",
        r"(?<![\d.])95%(?= (?:\S+ ){0,2}(?:interval|CI|confidence))",
        r"\d+\.\d+\.\d+",
        r"(?:Python|Apache|WordNet|BY|BY-SA|BY-NC|BY-NC-SA|YAML|[Ss]ections?) \d+\.\d+",
    ]
)


def pages() -> list[Path]:
    written = [page for page in sorted((ROOT / "docs").glob("*.md")) if page.name not in GENERATED]
    return [ROOT / "README.md", *written]


def _shown(value: float, like: str) -> str:
    """`value` with the decimals, sign, separators and percent sign of the number `like`."""
    decimals = len(like.rstrip("%").partition(".")[2])
    sign = "+" if like[0] in "+-" else ""
    return f"{value:{sign},.{decimals}{'%' if like.endswith('%') else 'f'}}"


def _requoted(quote: str, values: tuple[float, ...]) -> str:
    if "±" in quote and len(values) == 3:
        values = values[0], (values[2] - values[1]) / 2
    elif "±" in quote or len(re.findall(NUMBER, quote)) > len(values):
        raise TieError("leads to a figure without an interval")
    remaining = iter(values)
    return re.sub(NUMBER, lambda old: _shown(next(remaining), old[0]), quote)


def _tie_of(cell: str) -> str:
    return " ".join(re.findall(_COMMENT, cell))


@dataclass
class Reading:
    """One pass over a page: its text with current figures, what changed, and what is wrong."""

    root: Path
    text: str = ""
    stale: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    line: int = 0

    def quote(self, old: str, tie: str) -> str:
        try:
            new = _requoted(old, find(self.root, shlex.split(tie)))
        except (TieError, ValueError) as error:
            self.faults.append(f"{self.line}: the tie of {old} ({' '.join(tie.split())}) {error}")
            return old
        if new != old:
            self.stale.append(f"{self.line}: {old} is now {new}")
        return new

    def prose(self, text: str) -> str:
        rest = re.sub(_NO_FIGURE, " ", _TIED.sub(" ", text))
        for tie in re.findall(_COMMENT, rest):
            self.faults.append(f"{self.line}: the tie ({tie}) follows no number")
        for number in re.findall(_SCORE_LIKE, re.sub(_COMMENT, " ", rest)):
            self.faults.append(f"{self.line}: {number} is tied to no source")
        return _TIED.sub(
            lambda old: f"{self.quote(old[1], old[2])}<!--{old[2]}-->" if old[1] else old[0], text
        )

    def row(self, line: str, header: list[str]) -> str:
        """In a tied column, a lone figure takes the words of the table, the row and the column."""
        first, *others = cells_of(line)
        ties = [_tie_of(cell) for cell in header]
        if not any(ties):
            return self.prose(line)
        self.prose(re.sub(_COMMENT, "", first))
        name = _tie_of(first) or shlex.join(span[1:-1] for span in re.findall(_CODE, first))
        cells = [first]
        for cell, column in zip(others, ties[1:], strict=False):
            lone = re.fullmatch(rf"([ *]*)({_QUOTE})([ *]*)", cell)
            if lone and column:
                cells.append(lone[1] + self.quote(lone[2], f"{ties[0]} {name} {column}") + lone[3])
            else:
                cells.append(self.prose(cell))
        return f"|{'|'.join(cells + others[len(ties) - 1 :])}|"


def read(text: str, root: Path = ROOT) -> Reading:
    reading = Reading(root)
    lines = text.split("\n")
    header: list[str] = []
    in_code = False
    for at, line in enumerate(lines):
        reading.line = at + 1
        in_code ^= line.lstrip().startswith("```")
        if in_code or not line.startswith("|"):
            header = []
            lines[at] = line if in_code else reading.prose(line)
        elif header:
            lines[at] = reading.row(line, header)
        else:
            header = cells_of(line)
            reading.prose(re.sub(_COMMENT, "", line))
    reading.text = "\n".join(lines)
    return reading


def main(names: list[str]) -> int:
    """Every change is printed, since the words around a figure may no longer hold."""
    faults = 0
    for page in map(Path, names) if names else pages():
        reading = read(page.read_text(encoding="utf-8"))
        page.write_text(reading.text, encoding="utf-8")
        faults += len(reading.faults)
        for message in reading.stale + reading.faults:
            print(f"{page.name}:{message}")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
