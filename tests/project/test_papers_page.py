"""docs/papers.md leaves out no table or figure of the papers, and names the configs that exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/papers.md").read_text(encoding="utf-8")
CONFIGS = {path.stem: path for path in (ROOT / "configs").glob("*.yaml")}
# How many numbered tables and figures each paper has.
PAPERS = {
    "Briciu": {"Table": 14, "Figure": 5},
    "Bagheri": {"Table": 11, "Figure": 11},
    "Ayub": {"Table": 4, "Figure": 5},
    "Banjar": {"Table": 10, "Figure": 10},
    "Kaminska": {"Table": 5, "Figure": 5},
}


def rows_of(heading):
    section = PAGE.partition(f"\n## {heading}")[2].partition("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]


def numbers(text, kind):
    """The numbers in "Tables 3, 5 and 6" or "Figures 1 to 5 and 7"."""
    lists = " ".join(re.findall(rf"{kind}s? (\d+(?:(?:, | and | to )\d+)*)", text))
    ranges = re.findall(r"(\d+)(?: to (\d+))?", lists)
    return [n for first, last in ranges for n in range(int(first), int(last or first) + 1)]


def configs_in(cells):
    return {name for cell in cells for name in re.findall(r"`(\w+)`", cell)}


@pytest.mark.parametrize("paper", PAPERS)
def test_each_table_and_figure_stands_once_with_a_config_or_a_reason(paper):
    rows = rows_of(paper)
    for kind, count in PAPERS[paper].items():
        assert sorted(n for row in rows for n in numbers(row[0], kind)) == [*range(1, count + 1)]
    for place, _, config, reason in rows:
        assert reason if config == "none" else configs_in([config]), place
    assert configs_in(row[2] for row in rows) - CONFIGS.keys() == set()


@pytest.mark.parametrize("paper", PAPERS)
def test_each_config_of_a_paper_is_named(paper):
    own = {
        name
        for name, path in CONFIGS.items()
        if path.read_text(encoding="utf-8").startswith(f"# {paper}")
    }
    assert own and own - configs_in(row[2] for row in rows_of(paper)) == set()


def test_the_configs_beyond_the_papers_exist():
    named = configs_in(row[0] for row in rows_of("Beyond"))
    assert named and named - CONFIGS.keys() == set()
