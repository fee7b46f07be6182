"""Blocks to a file, or to text, in any format."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from urllib.parse import quote

from absa_cli.report import latex
from absa_cli.report.document import Block, Figure, Table, as_shown
from absa_cli.report.drawing import picture
from absa_cli.support.errors import AbsaError, listed, suggest
from absa_cli.support.files import atomic, file_name, output, write_text

RENDERERS = {"md": "markdown", "html": "html", "latex": "latex", "csv": "csv"}
_SUFFIXES = {".md": "md", ".html": "html", ".htm": "html", ".tex": "latex", ".csv": "csv"}


def write_document(
    blocks: list[Block], out: Path | None, format: str | None = None, figures: str | None = None
) -> str:
    """Return the text, and write it to `out` if given.

    Markdown and LaTeX keep their figures in a folder beside `out`, so have none without it.
    """
    format = _format(out, format)
    is_file = out and (out.is_file() or not out.exists()) and out.parts[:2] != ("/", "dev")
    blocks = as_shown(blocks, figures=format == "html" or (format != "csv" and bool(is_file)))

    def place_figure(figure: Figure) -> str:
        assert out
        kind, content = picture(figure)
        link = f"{figures or file_name(out.stem) + '-figures'}/{file_name(figure.name)}.{kind}"
        with atomic(out.parent / link) as scratch:
            scratch.write_bytes(content)
        return quote(link)

    text = str(import_module(f"absa_cli.report.{RENDERERS[format]}").render(blocks, place_figure))
    if out:
        # A link in a run folder, which may be a stranger's, is replaced and not followed.
        write_text(out, text, atomic if figures else output)
    return text


def write_table(table: Table, out: Path | None, format: str | None = None) -> str:
    """As `write_document`, for one table. In LaTeX it is a fragment, not a document."""
    if _format(out, format) != "latex":
        return write_document([table], out, format)
    text = latex.fragment(table)
    if out:
        write_text(out, text, output)
    return text


def _format(out: Path | None, format: str | None) -> str:
    if out and out.exists() and not out.suffix:  # such as a pipe
        format = format or "md"
    if out and not format and out.suffix.lower() not in _SUFFIXES:
        raise AbsaError(
            f"--out: {out.name} doesn't end in {listed(_SUFFIXES)}", "Or give --format."
        )
    format = format or _SUFFIXES[out.suffix.lower() if out else ".md"]
    if format not in RENDERERS:
        raise AbsaError(f"--format: unknown name '{format}'", suggest(format, RENDERERS))
    return format
