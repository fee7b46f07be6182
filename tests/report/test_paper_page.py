"""docs/own-paper.md, followed as it is written."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

PAGE = (Path(__file__).resolve().parents[2] / "docs/own-paper.md").read_text(encoding="utf-8")


def rows_of(text):
    """The score table's lines, by method."""
    lines = [
        line[2:-2].split(" | ") for line in text.splitlines() if re.match(r"\|.* \**0\.\d", line)
    ]
    return {method: cells for method, *cells in lines}


@pytest.mark.public_data
def test_the_page_goes_from_a_model_to_a_compiled_table(absa, write, compile_latex, no_figures):
    for source, name in re.findall(r"```\w+\n([#%] (\S+)\n.*?)```", PAGE, re.DOTALL):
        write(name, source)
    for line in re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)[0].splitlines():
        match shlex.split(line):
            case ["python", script]:
                runpy.run_path(script)
            case ["pdflatex", file]:
                typeset = compile_latex(file)
            case ["absa", *arguments]:
                result = absa(*arguments)
                assert result.code == 0 and "unusable" not in result.out, result.err
            case _:
                pytest.fail(f"no way to run: {line}")
    made, shown = rows_of(absa("report", "results/paper", "--table", "accuracy").out), rows_of(PAGE)
    assert list(made) == list(shown) and len(made) == 6
    for method, cells in made.items():
        means, stated = ([float(c.strip("*")[:5]) for c in own] for own in (cells, shown[method]))
        assert means == pytest.approx(stated, abs=0.01)
        assert re.search(rf"{re.escape(method)} +{means[0]:.3f}.* {means[1]:.3f}", typeset)
    assert "over 3 seeds" in typeset and "†" in made["majority"][0]
    assert "Commonest errors of Laptops/Ours" in Path("errors.html").read_text(encoding="utf-8")
