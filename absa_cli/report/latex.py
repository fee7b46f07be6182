"""LaTeX with booktabs tables: a whole document, or one table for a paper to `\\input`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable

from absa_cli.report.document import Block, Cell, Figure, Heading, Paragraph, Table

_PREAMBLE = r"""% For text beyond the Latin alphabet, compile with xelatex and set a font for it.
\documentclass{article}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\else\usepackage{fontspec}\fi
\usepackage[margin=2cm]{geometry}
\usepackage{array,booktabs,graphicx,longtable}
% pdflatex stops at a character that it lacks; this shows its code instead.
\ifPDFTeX\newcommand{\unichar}[2]{\texttt{[U+#1]}}\else\newcommand{\unichar}[2]{#2}\fi
\newcommand{\fitwidth}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\setlength{\parindent}{0pt}\setlength{\parskip}{0.6em}\raggedright
\begin{document}"""
_FRAGMENT_OPENING = r"% For \input inside a table environment. It needs \usepackage{booktabs}."
_FRAGMENT_UNICHAR = r"""% pdflatex stops at a character that it lacks; this shows its code instead.
\providecommand{\unichar}[2]{\ifdefined\Umathchar#2\else\texttt{[U+#1]}\fi}%"""
# A paper may use LaTeX's default font encoding, which lacks these letters.
_OGONEKS = dict(zip("ĄąĘęĮįŲų", "AaEeIiUu", strict=True))
_T1_LETTERS = dict(zip("ÐðÞþĐđ", ["DH", "dh", "TH", "th", "DJ", "dj"], strict=True))
_COMMANDS = {
    **{letter: rf"\UseTextAccent{{T1}}{{\k}}{{{base}}}" for letter, base in _OGONEKS.items()},
    **{letter: rf"\UseTextSymbol{{T1}}{{\{name}}}" for letter, name in _T1_LETTERS.items()},
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line break it would start an optional argument
    "*": "{*}",
    "`": r"\textasciigrave{}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "†": r"$\dagger$",
    "–": "--",
    "—": "---",
    "…": r"\dots{}",
    "’": "'",
}
_ACCENTED_LATIN = re.compile("[À-ÖØ-öø-ĥĨ-ķĹ-ľŁ-ňŌ-ťŨ-žȘ-ț]")
_NO_FONT = "to have it here, install a font for its labels and write the report again."
_LONGEST_UNWRAPPED, _MOST_LINES_ON_A_PAGE = 45, 40


def escape(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", " ".join(text.split()))))


def _character(character: str) -> str:
    if character in _COMMANDS:
        return _COMMANDS[character]
    if unicodedata.category(character) == "Cc":
        return " "
    if character.isascii() or _ACCENTED_LATIN.match(character):
        return character
    return rf"\unichar{{{ord(character):04X}}}{{{character}}}"


def render(blocks: Iterable[Block], place_figure: Callable[[Figure], str]) -> str:
    parts = [_PREAMBLE]
    for block in blocks:
        match block:
            case Heading(text, level):
                parts.append(rf"\{'sub' * min(level - 1, 2)}section*{{{escape(text)}}}")
            case Paragraph(text, warning):
                parts.append(r"\textbf{Warning.} " * warning + escape(text))
            case Table():
                parts += [_table(block), *(_small(note) for note in block.notes)]
            case Figure():
                link = place_figure(block)
                if link.endswith(".svg"):  # LaTeX can't include it
                    parts.append(_small(f"{block.caption} See {link}: {_NO_FONT}"))
                    continue
                picture = rf"\includegraphics[width={block.size[0]}in,height=0.85\textheight,"
                picture += f"keepaspectratio]{{{link}}}"
                parts.append(rf"\fitwidth{{{picture}}}\\*{_small(block.caption)}")
    return "\n\n".join([*parts, r"\end{document}"]) + "\n"


def fragment(table: Table) -> str:
    """The table and its notes, with no preamble and no float, so that the paper sets both."""
    # Scores are equally wide and their asides aren't, so they line up on the left.
    opening = rf"\begin{{tabular}}{{{'l' * len(table.columns)}}}"
    lines = [r"{\small\setlength{\tabcolsep}{4pt}%", opening, *_head(table), *_body(table)]
    lines += [r"\bottomrule", r"\end{tabular}}"]
    notes = [escape(text) for text in (f"{table.title}.", *table.notes)]
    lines += [r"\par\smallskip{\footnotesize\raggedright", *notes, r"\par}"]
    definitions = [_FRAGMENT_UNICHAR] * any(r"\unichar" in line for line in lines)
    return "\n".join([_FRAGMENT_OPENING, *definitions, *lines, ""])


def _small(text: str) -> str:
    return rf"{{\footnotesize {escape(text)}\par}}"


def _table(table: Table) -> str:
    cells = table.cells()
    longest = [
        max([len(column.name), *(len(row[n].whole) for row in cells)])
        for n, column in enumerate(table.columns)
    ]
    wrapped = [length > _LONGEST_UNWRAPPED for length in longest]
    unwrapped = sum(0.011 * n + 0.025 for n, wrap in zip(longest, wrapped, strict=True) if not wrap)
    # A table that is shrunk to fit can't run over pages, so a long one gets small type instead.
    lines = sum(1 + max(len(cell.whole) for cell in row) // _LONGEST_UNWRAPPED for row in cells)
    long = lines > _MOST_LINES_ON_A_PAGE
    room = max(0.25, 0.95 - 0.7 * unwrapped) if long else max(0.45, 0.95 - unwrapped)
    width = max(0.15, room / max(sum(wrapped), 1))
    paragraph = rf">{{\raggedright\arraybackslash}}p{{{width:.2f}\linewidth}}"
    alignment = "".join(
        paragraph if wrap else "r" if column.numeric else "l"
        for column, wrap in zip(table.columns, wrapped, strict=True)
    )
    head, body = _head(table), _body(table)
    title = rf"\textbf{{{escape(table.title)}}}"
    if long:
        opening = [title, r"{\scriptsize\setlength{\tabcolsep}{3pt}"]
        opening += [rf"\begin{{longtable}}[l]{{{alignment}}}", *head, r"\endhead"]
        return "\n".join([*opening, *body, r"\bottomrule", r"\end{longtable}}"])
    opening = [rf"{title}\\*[0.4em]", rf"\fitwidth{{\begin{{tabular}}{{{alignment}}}", *head]
    return "\n".join([*opening, *body, r"\bottomrule", r"\end{tabular}}"])


def _head(table: Table) -> list[str]:
    names = _line(escape(column.name) for column in table.columns)
    return [r"\toprule", *_spanning(table), names, r"\midrule"]


def _body(table: Table) -> list[str]:
    lines = []
    for position, row in enumerate(table.cells()):
        lines += [*[r"\midrule"] * (position in table.rules), _line(map(_cell, row))]
    return lines


def _cell(cell: Cell) -> str:
    text = rf"\textbf{{{escape(cell.text)}}}" if cell.bold else escape(cell.text)
    return rf"{text}\,{{\scriptsize {escape(cell.aside)}}}" if cell.aside else text


def _spanning(table: Table) -> list[str]:
    names, rules, first = [], "", 1
    for name, width in table.spans():
        names.append(rf"\multicolumn{{{width}}}{{c}}{{{escape(name)}}}")
        rules += rf"\cmidrule(lr){{{first}-{first + width - 1}}}" if name else ""
        first += width
    return [_line(names), rules] if names else []


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
