"""Write docs/reference.md from the components' options, and docs/python.md from the docstrings."""

from pathlib import Path

from absa_cli.commands.list import reference
from absa_cli.report.writing import write_document
from scripts.python_reference import python_reference

DOCS = Path(__file__).resolve().parent.parent / "docs"

if __name__ == "__main__":
    write_document(reference(), DOCS / "reference.md")
    (DOCS / "python.md").write_text(python_reference(), encoding="utf-8")
