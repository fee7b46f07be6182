"""One self-contained HTML page: no script, and nothing fetched."""

from __future__ import annotations

import base64
from collections.abc import Callable, Sequence
from html import escape

from absa_cli.report.document import Block, Cell, Column, Figure, Heading, Paragraph, Table
from absa_cli.report.drawing import picture

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.2rem; border-bottom: 1px solid #ddd; }
p, figcaption { max-width: 50rem; }
.scroll { overflow-x: auto; margin-top: 1.4rem; }
table { border-collapse: collapse; border-block: 2px solid #333; }
caption { text-align: left; font-weight: 600; padding-bottom: .3rem; }
th, td { padding: .2rem .6rem; text-align: left; vertical-align: top; }
thead tr:last-child th { border-bottom: 1px solid #333; font-weight: 500; }
th[colspan] { text-align: center; }
tbody tr:nth-child(even) { background: #f5f6f7; }
tr.ruled td { border-top: 1px solid #333; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.note, figcaption { font-size: .85rem; color: #555; margin: .3rem 0; }
.warning { border-left: 4px solid #d55e00; background: #fdf3ec; padding: .4rem .8rem; }
figure { margin: 1.6rem 0; }
img { max-width: 100%; }
nav ul { columns: 16rem; padding-left: 1.2rem; }
"""
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_HEADINGS_FOR_CONTENTS = 8


def render(blocks: Sequence[Block], place_figure: Callable[[Figure], str]) -> str:
    headings = {n: block for n, block in enumerate(blocks) if isinstance(block, Heading)}
    title = next((heading.text for heading in headings.values()), "absa")
    body = [_block(block, position) for position, block in enumerate(blocks)]
    sections = {position: h.text for position, h in headings.items() if h.level == 2}
    if len(sections) >= _HEADINGS_FOR_CONTENTS:
        links = "".join(f'<li><a href="#s{n}">{escape(t)}</a></li>' for n, t in sections.items())
        body.insert(min(sections), f"<nav><ul>{links}</ul></nav>")
    head = [
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{escape(title)}</title>",
        f"<style>{_STYLE}</style>",
    ]
    lines = ["<!doctype html>", '<html lang="en">', "<head>", *head, "</head>", "<body>", *body]
    return "\n".join([*lines, "</body>", "</html>", ""])


def _block(block: Block, position: int) -> str:
    match block:
        case Heading(text, level):
            return f'<h{level} id="s{position}">{escape(text)}</h{level}>'
        case Paragraph(text, warning):
            return f'<p class="warning">{escape(text)}</p>' if warning else f"<p>{escape(text)}</p>"
        case Table():
            return _table(block)
        case Figure():
            kind, content = picture(block)
            image, caption = base64.b64encode(content).decode(), escape(block.caption)
            media = "image/svg+xml" if kind == "svg" else "image/png"
            return (
                f'<figure><img alt="{caption}" src="data:{media};base64,{image}">'
                f"<figcaption>{caption}</figcaption></figure>"
            )


def _table(table: Table) -> str:
    lines = ['<div class="scroll"><table>', f"<caption>{escape(table.title)}</caption>", "<thead>"]
    if spans := table.spans():
        cells = (f'<th colspan="{width}">{escape(name)}</th>' for name, width in spans)
        lines.append(f"<tr>{''.join(cells)}</tr>")
    lines += [_row("th", table.columns, [escape(c.name) for c in table.columns]), "</thead><tbody>"]
    for position, row in enumerate(table.cells()):
        lines.append(_row("td", table.columns, list(map(_cell, row)), position in table.rules))
    lines.append("</tbody></table></div>")
    return "\n".join([*lines, *(f'<p class="note">{escape(note)}</p>' for note in table.notes)])


def _cell(cell: Cell) -> str:
    text = f"<b>{escape(cell.text)}</b>" if cell.bold else escape(cell.text)
    return f"{text} <small>{escape(cell.aside)}</small>" if cell.aside else text


def _row(tag: str, columns: list[Column], contents: list[str], ruled: bool = False) -> str:
    # dir="auto" lets Persian and other right-to-left text run its own way.
    kinds = ('class="number"' if column.numeric else 'dir="auto"' for column in columns)
    cells = (f"<{tag} {kind}>{text}</{tag}>" for kind, text in zip(kinds, contents, strict=True))
    opening = '<tr class="ruled">' if ruled else "<tr>"
    return f"{opening}{''.join(cells)}</tr>"
