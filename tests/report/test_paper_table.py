import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import absa_cli

pytestmark = pytest.mark.usefixtures("no_figures")
WEAK = {"name": "svm", "c": 1e-6}
FIGURE = {"method": "Theirs", "metric": "accuracy", "value": 0.99, "source": "Doe 2020"}


def run(out, dataset="sample_en", **config):
    return absa_cli.run({"dataset": dataset, "save": "none", **config}, out=out, jobs=1)


def table(*runs, metric="accuracy"):
    """The Markdown table as method to heading to cell."""
    text = absa_cli.write_report(*runs, table=metric)
    head, _, *body = (line[2:-2].split(" | ") for line in text.splitlines() if line[:1] == "|")
    assert len({row[0] for row in body}) == len(body) and len(set(head)) == len(head)
    return {row[0]: dict(zip(head[1:], row[1:], strict=True)) for row in body}


def test_methods_go_down_and_data_sets_across_with_one_majority():
    grid = {"dataset": ["sample_en", "sample_ro"], "model": {"base": "majority", "svm": "svm"}}
    both = absa_cli.run({"grid": grid, "save": "none"}, out="both", jobs=1)
    run("weak", grid={"model": {"weak": WEAK, "majority": "majority"}})
    found = table("both", "weak", "both")
    assert list(found) == ["majority", "svm", "weak"]
    for name in grid["dataset"]:
        assert found["svm"][name] == f"**{both.score(f'{name}/svm', 'accuracy')['mean']:.3f}**"
        assert found["majority"][name] == f"{both.score(f'{name}/base', 'accuracy')['mean']:.3f} †"
    assert found["weak"] == {"sample_en": "0.559 †", "sample_ro": "–"}
    assert absa_cli.write_report("both", "weak", table="accuracy").count("majority") == 1


def test_a_runs_own_report_adds_no_second_majority():
    run("run", variants={"svm": {"model": "svm"}, "my majority": {"model": "majority"}})
    assert Path("run/report.md").read_text().count("majority Mean") == 1


def test_runs_on_other_folds_are_never_compared():
    run("good", model="svm"), run("other", grid={"model": {"weak": WEAK}}, seed=1)
    found = table("good", "other")
    assert list(found["weak"]) == ["sample_en (good)", "sample_en (other)"]
    assert (
        found["weak"]["sample_en (good)"] == "–" and "†" not in found["weak"]["sample_en (other)"]
    )
    assert "aren't compared" in absa_cli.write_report("good", "other", table="accuracy")


def test_namesakes_with_other_options_keep_their_own_rows():
    run("a", model="svm"), run("b", model=WEAK), run("c", "sample_ro", model="svm")
    found = table("a", "b", "c")
    assert list(found) == ["majority", "svm (a)", "svm (b)"]
    assert "**" in found["svm (a)"]["sample_ro"] and "†" in found["svm (b)"]["sample_en"]


def test_the_test_is_on_the_tables_metric():
    """Finding the rare class costs as many errors as it mends: accuracy ties, macro F1 doesn't."""
    lines = [("plain", "common")] * 300 + [("cue", "common")] * 50 + [("cue", "rare")] * 50
    rows = pd.DataFrame(lines * 2, columns=["word", "label"])
    rows.assign(text=rows["word"], part=np.repeat(["train", "test"], 400)).to_csv("r.csv")
    Path("cue.py").write_text(
        "class Cue:\n    def fit(self, X, y):\n        return self\n"
        "    def predict(self, X):\n"
        "        return [('common', 'rare')[t == 'cue'] for t in X]\n"
    )
    data = {"path": "r.csv", "split": "part"}
    run("cue", data, grid={"model": {"cue": {"import": "cue:Cue", "needs": "text"}}})
    run("base", data, model="majority", seed=3)
    assert table("cue", "base")["majority"]["r.csv"] == "**0.875**"
    assert table("cue", "base", metric="f1_macro")["majority"]["r.csv"] == "0.467 †"


def test_seeds_give_a_deviation_in_both_tables():
    evaluation = {"protocol": "holdout", "repeats": 3}
    tree = {"tree": {"import": "sklearn.tree:ExtraTreeClassifier"}}
    seeded = run("run", grid={"model": tree}, evaluation=evaluation)
    values = seeded.folds.query("metric == 'accuracy' and group == ''")["value"]
    assert len(values) == 3 and values.std() > 0.001
    assert f" ±{values.std():.3f}" in table("run")["tree"]["sample_en"]
    report = Path("run/report.md").read_text()
    assert rf"| Accuracy | {values.mean():.3f} | {values.std():.3f} | \[" in report


def test_published_figures_stand_beneath_under_their_own_data_set():
    published = [
        {**FIGURE, "dataset": "sample_en"},
        {**FIGURE, "dataset": "Private set", "value": 0.8125},
        {**FIGURE, "dataset": "Third", "metric": "f1_macro"},
    ]
    run("run", model="svm", published=published)
    found = table("run", "run")
    assert list(found) == ["majority", "svm", "Published", "Theirs (Doe 2020)"]
    assert found["Theirs (Doe 2020)"] == {"sample_en": "0.990", "Private set": "0.8125"}
    assert found["svm"]["Private set"] == "–" and "**" in found["svm"]["sample_en"]
    assert "| Theirs | Third | – | 0.990 |" in Path("run/report.md").read_text()


def test_the_fragment_compiles_with_booktabs_alone(compile_latex):
    nasty = r"[a] <b>|$\bad{&_%#~^ ș ą þ 好"
    published = [{**FIGURE, "method": nasty, "dataset": nasty}]
    run("run", grid={"model": {nasty: "svm", "*weak": WEAK}}, published=published)
    fragment = absa_cli.write_report("run", table="accuracy", out="table.tex")
    assert not re.search(r"(?m)^\\(documentclass|usepackage|begin\{document)", fragment)
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}"
        r"\begin{table}\caption{Ours}\centering\input{table}\end{table}\end{document}"
    )
    text = compile_latex("paper.tex")
    assert "[a] <b>|$\\bad{&" in text and "[U+597D]" in text and re.search(r"0\.559 ?†", text)


def test_what_makes_no_table_is_refused(absa):
    run("run", model="svm")
    for flags, reason in {
        ("--table", "acuracy"): "Did you mean 'accuracy'",
        ("--table", "accuracy", "--examples"): "no effect",
    }.items():
        result = absa("report", "run", *flags)
        assert result.code == 2 and reason in result.err


def test_sizes_give_a_curve_with_tests_and_columns():
    evaluation = {"protocol": "holdout", "train_sizes": [16, "all"]}
    models = {"svm": "svm", "weak": WEAK}
    curve = run("run", grid={"model": models}, evaluation=evaluation)
    found = table("run")
    assert list(found) == ["majority", "svm", "weak"]
    for size in ("train=16", "train=all"):
        mean = curve.score(f"svm/{size}", "accuracy")["mean"]
        assert f"{mean:.3f}" in found["svm"][f"sample_en {size}"]
    report = Path("run/report.md").read_text()
    assert re.search(r"\| weak \| [^|]+ \| 0\.\d+ † \|", report) and "learning-curve.png" in report
    assert report.count("Differences in accuracy") == 2 and report.count("| Rows read |") == 1


def test_training_sets_against_test_sets_make_a_matrix(reviews):
    for number, name in enumerate("abxy"):
        reviews[number::4].to_csv(f"{name}.csv")
    data = {"path": "a.csv", "test": {"first": "x.csv", "second": "y.csv"}}
    grid = {"dataset.path": {"A": "a.csv", "B": "b.csv"}}
    crossed = run("run", data, model="svm", grid=grid)
    means = [crossed.score(f"B/test={name}", "accuracy")["mean"] for name in data["test"]]
    report = Path("run/report.md").read_text()
    assert "| Trained on | Tested on first | Tested on second |" in report
    assert f"| B | {means[0]:.3f} | {means[1]:.3f} |" in report
    assert f"{means[1]:.3f}" in table("run")["svm"]["B on second"]


def test_against_gives_the_paired_p_value_and_keeps_its_exit_code(absa):
    pair = run("pair", grid={"model": ["svm", "naive_bayes"]})
    run("svm", model="svm"), run("bayes", model="naive_bayes")
    expected = pair.comparisons["p_value"].item()
    verdict = absa_cli.compare("svm", "bayes", ["accuracy"], tolerance=1)
    assert verdict.table["p_value"].item() == pytest.approx(expected, abs=1e-6)
    run("weak", model=WEAK)
    lenient = absa("evaluate", "weak", "--against", "svm", "--tolerance", "1")
    assert lenient.code == 0 and "<0.001" in lenient.out
    assert absa("evaluate", "weak", "--against", "svm", *["--tolerance", "1"] * 2).code == 2
    Path("svm/predictions.parquet").unlink()
    bare = absa("evaluate", "weak", "--against", "svm")
    assert bare.code == 1 and "No p-value" in bare.out
