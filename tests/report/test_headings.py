import re
from pathlib import Path

import pytest

from absa_cli.report.document import Figure, Heading, Paragraph, as_shown
from absa_cli.report.writing import write_document

REPORTS = sorted((Path(__file__).parents[2] / "results" / "reference").glob("*/report.md"))


def test_a_heading_stays_only_above_something():
    title, text = Heading("Title", 1), Paragraph("Text")
    empty = [Heading("Empty"), Heading("Only an empty part", 3)]
    full = [Heading("Full"), Heading("Its part", 3), text]
    assert as_shown([title, *empty, *full, *empty]) == [title, *full]


@pytest.mark.usefixtures("no_figures")
@pytest.mark.parametrize("format", ["md", "latex", "csv"])
def test_a_heading_goes_with_a_figure_that_is_left_out(format):
    blocks = [Paragraph("Text"), Heading("Pictures"), Figure("one", "Caption", print)]
    assert "Pictures" not in write_document(blocks, None, format)
    assert ("Pictures" in write_document(blocks, Path("out"), format)) == (format != "csv")


@pytest.mark.parametrize("report", REPORTS, ids=lambda path: path.parent.name)
def test_no_reference_report_has_an_empty_heading(report):
    blocks = [
        Heading(found[2], len(found[1])) if (found := re.match("(#+) (.*)", line)) else line
        for line in filter(None, report.read_text(encoding="utf-8").splitlines())
    ]
    assert as_shown(blocks) == blocks
