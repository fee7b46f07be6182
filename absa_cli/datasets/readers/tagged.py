"""Research corpora in their own line formats: Hu and Liu, Blitzer, ABEA."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from absa_cli.datasets.readers import Reading
from absa_cli.support.errors import AbsaError
from absa_cli.support.files import open_text

# A term and its tags. Typos such as `[+1}`, `{+1]`, `[2]` and `[-3[p]` occur in the corpus.
_LIU_TERM = re.compile(r"([^\[\]{},]+)((?:[\[{][^\[\]{},]{0,3}[\]}]?)*)")
_LIU_SCORE = re.compile(r"[\[{]\s*([+-]|\d)")
_LIU_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_BLITZER_FIELDS = {
    "title": "title",
    "review_text": "text",
    "rating": "rating",
    "product_name": "product",
}


def read_liu(path: Path, reading: Reading) -> Iterator[pd.DataFrame]:
    with open_text(path, reading.encoding) as file:
        yield parse_liu(file, path.stem)


def parse_liu(lines: Iterable[str], product: str) -> pd.DataFrame:
    """`term[+2],term[-1][u]##sentence`. A `[t]` title starts a review; without any, a line does."""
    rows: dict[int, dict[str, Any]] = {}
    review = 0
    for number, raw in enumerate(lines, start=1):
        line = raw.strip()
        if line.startswith("[t]"):
            review = number
        elif line and not line.startswith("*"):
            split = re.match(r"(.*?)##(.*)", line) or re.match(r"(.*?[\]}])\s*#(.*)", line)
            tags, text = split.groups() if split else ("", line)
            for code, bracket in _LIU_BRACKETS.items():
                text = text.replace(code, bracket)
            rows[number] = {
                "text": text.strip(),
                "product": product,
                "review": f"{product}:{review or number}",
                "aspects": [_liu_aspect(*m) for m in _LIU_TERM.findall(tags) if m[0].strip()],
            }
    return pd.DataFrame.from_dict(rows, orient="index")


def _liu_aspect(term: str, tags: str) -> dict[str, str]:
    score = _LIU_SCORE.search(tags)
    sentiment = "" if not score else "negative" if score[1] == "-" else "positive"
    return {"term": term.strip(), "sentiment": sentiment}


def read_blitzer(path: Path, reading: Reading) -> Iterator[pd.DataFrame]:
    """It looks like XML, but nothing is escaped: a tag counts only when alone on its line."""
    rows: dict[int, dict[str, str]] = {}
    field, start = None, 0
    with open_text(path, reading.encoding) as file:
        for number, line in enumerate(file, start=1):
            tag = line.strip()
            if field is None and tag == "<review>":
                start, rows[number] = number, dict.fromkeys(_BLITZER_FIELDS.values(), "")
            elif field is None and rows and tag.strip("<>") in _BLITZER_FIELDS and tag[0] == "<":
                field = tag.strip("<>")
            elif tag == f"</{field}>":
                field = None
            elif field:
                rows[start][_BLITZER_FIELDS[field]] += line.rstrip("\r\n") + "\n"
    if field:
        raise AbsaError(f"the review at line {start} never closes <{field}>")
    table = pd.DataFrame.from_dict(rows, orient="index")
    yield table.map(lambda text: text.replace("\x1a", " ").strip())


def read_abea(path: Path, reading: Reading) -> Iterator[pd.DataFrame]:
    """A token on each line, with `B_AP` or `I_AP` and an emotion; blank lines part the tweets."""
    rows = {}
    with open_text(path, reading.encoding) as file:
        lines = enumerate(file, start=1)
        for blank, block in itertools.groupby(lines, lambda item: not item[1].strip()):
            tokens = [] if blank else [(n, t) for n, t in block if not t.startswith("-DOCSTART-")]
            if tokens:
                rows[tokens[0][0]] = _abea_tweet(tokens)
    yield pd.DataFrame.from_dict(rows, orient="index")


def _abea_tweet(lines: list[tuple[int, str]]) -> dict[str, Any]:
    text, inside = "", False
    aspects: list[dict[str, Any]] = []
    for number, line in lines:
        cells = line.rstrip("\r\n").rsplit(" ", 5)
        if len(cells) != 6:
            raise AbsaError(f"line {number}: expected a token and five tags")
        token, _, _, position, emotion, _ = cells
        start = len(text) + bool(text)
        text = f"{text} {token}" if text else token
        if position == "B_AP" or (position == "I_AP" and not inside):
            aspects.append({"start": start, "emotion": "neutral" if emotion == "NONE" else emotion})
        inside = position != "O"
        if inside:
            aspects[-1].update(end=len(text), term=text[aspects[-1]["start"] :])
    return {"text": text, "aspects": aspects}
