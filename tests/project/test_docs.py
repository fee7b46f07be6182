"""What the manual shows is what the product does."""

import inspect
import re
import sys
from pathlib import Path

import pytest

import absa_cli
from absa_cli import registry
from absa_cli.commands.list import reference
from absa_cli.report.writing import write_document
from absa_cli.support import limits
from scripts.python_reference import python_reference

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def code_blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_reference_is_current():
    stored = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert stored == write_document(reference(), None), "run `make docs`"


def test_the_python_reference_is_current():
    stored = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert stored == python_reference(), "run `make docs`"


def test_the_python_reference_explains_every_parameter():
    sections = dict(re.findall(r"(?s)### `(\w+)`\n(.*?)(?=\n##|\Z)", python_reference()))
    for name in absa_cli.__all__:
        explained = re.findall(r"\w+", " ".join(re.findall(r"(?m)^\| (.*?) \|", sections[name])))
        if inspect.isfunction(function := getattr(absa_cli, name)):
            assert set(inspect.signature(function).parameters) - set(explained) == set(), name


def leads_somewhere(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
    return anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_the_readme_lists_every_page():
    table = PAGES[0].read_text(encoding="utf-8").partition("## Manual")[2]
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in table] == []


def test_the_stated_limits_are_the_real_ones():
    table = (ROOT / "docs/your-data.md").read_text(encoding="utf-8").partition("## Limits")[2]
    for limit in (limits.TEXT_CHARACTERS, limits.CLASSES, limits.CONFIG_NODES, limits.VARIANTS):
        assert f" {limit:,} " in table


def test_the_python_example_runs(no_figures):
    exec(code_blocks("experiments.md", "python")[0], {})
    assert "<table>" in Path("trial.html").read_text(encoding="utf-8")


@pytest.fixture
def install_plug_in(write, monkeypatch, tmp_path):
    """The manual's plug-in, laid out as pip leaves a package."""

    def install(name):
        source = code_blocks("extending.md", "python")[0]
        assert len(source.splitlines()) < 30
        write("site/centroid.py", source)
        write("site/centroid-1.dist-info/METADATA", "Name: centroid\nVersion: 1\n")
        points = f"[absa.classification]\n{name} = centroid:Centroid\n"
        write("site/centroid-1.dist-info/entry_points.txt", points)
        monkeypatch.syspath_prepend(tmp_path / "site")
        registry.entries.cache_clear()

    yield install
    registry.entries.cache_clear()
    sys.modules.pop("centroid", None)


def test_the_plug_in_is_listed_validated_run_and_saved(install_plug_in, absa, no_figures):
    install_plug_in("centroid")
    assert "Exponent on the means." in absa("list", "classification", "centroid").out
    config = {"dataset": "sample_en", "model": {"name": "centroid", "power": 0.5}}
    run = absa_cli.run(config, jobs=1)
    assert run.score("centroid", "accuracy")["mean"] > 0.7
    assert absa_cli.predict(run, "Great, lovely.")["predicted"].tolist() == ["positive"]
    with pytest.raises(absa_cli.AbsaError, match="greater than 0"):
        absa_cli.run(config, ["model.power=-1"])


def test_a_plug_in_cannot_take_a_name(install_plug_in):
    install_plug_in("svm")
    with pytest.raises(absa_cli.AbsaError, match="takes the name 'svm'"):
        absa_cli.run("quickstart")
