"""Each figure of the README and the docs is the one that its source holds."""

import pytest

from scripts.quoted_figures import pages, read

METRICS = """variant,group,metric,label,mean,ci_low,ci_high
svm,,accuracy,,0.9424,0.93,0.95
svm,,f1,positive,0.81,0.8,0.82
svm,Books,accuracy,,0.7,,
knn,,accuracy,,0.6,0.5,0.7
"""
REPORT = r"""# Trial

Looking the titles up scores 0.993, and 80% of them occur in training.

**Differences**

| Ahead | Behind | Difference | 95% CI | p |
| --- | --- | ---: | ---: | ---: |
| svm | knn | **+0.342** | \[+0.301, +0.383\] | 0.027 |
| svm | mlp | -0.010 | \[-0.020, +0.000\] | 0.161 |
"""
CONFIG = """published:
  - {method: SVM, variant: svm, dataset: Theirs, metric: accuracy, value: 0.878, source: Table 4}
"""


@pytest.mark.parametrize("page", pages(), ids=lambda page: page.name)
def test_the_figures_of_a_page_are_those_of_their_sources(page):
    reading = read(page.read_text(encoding="utf-8"))
    assert reading.faults == []
    assert reading.stale == [], "run `make docs`, and read the sentences that it changes"


@pytest.fixture
def root(write, tmp_path):
    write("results/reference/trial/metrics.csv", METRICS)
    write("results/reference/trial/report.md", REPORT)
    write("results/reference/runs.yaml", "trial: [paper]\n")
    write("results/reference/benchmarks.csv", 'work,ratio,megabytes\n"CNN, short",5.84,3214\n')
    write("configs/paper.yaml", CONFIG)
    return tmp_path


@pytest.mark.parametrize(
    ("old", "new", "tie"),
    [
        ("0.600", "0.942", "trial: svm accuracy"),
        ("0.10 ±0.10", "0.94 ±0.01", "trial: svm accuracy"),
        ("0.1 [0.10, 0.10]", "0.9 [0.93, 0.95]", "trial: svm accuracy"),
        ("10.0%", "81.0%", "trial: svm f1 positive"),
        ("0.1", "0.7", "trial: svm Books accuracy"),
        ("0.942", "0.878", "trial: published svm accuracy"),
        ("+0.10", "+0.34", "trial: report Differences svm knn Difference"),
        ("+0.10", "-0.01", "trial: report mlp Difference"),
        ("0.161", "0.027", "trial: report knn p"),
        ("0.100", "0.993", 'trial: report "up scores #"'),
        ("10%", "80%", 'trial: report "# of them"'),
        ("1.0", "5.8", 'benchmarks.csv: "CNN, short" ratio'),
        ("1", "3,214", 'benchmarks.csv: "CNN, short" megabytes'),
    ],
)
def test_a_wrong_figure_is_noticed_and_rewritten(root, old, new, tie):
    reading = read(f"It is {old}<!--{tie}--> here.", root)
    assert (reading.stale, reading.faults) == ([f"1: {old} is now {new}"], [])
    assert reading.text == f"It is {new}<!--{tie}--> here."
    assert read(reading.text, root).stale == []


def test_a_table_is_tied_by_its_rows_and_columns(root):
    head = "| model<!--trial:--> | ours<!--accuracy--> | theirs<!--published accuracy--> |\n"
    head += "| --- | --- | --- |\n"
    rows = "| `svm` | **{}** ±{} | {} |\n| Neighbours<!--knn--> | {} | – |\n"
    reading = read(head + rows.format(*["0.11"] * 4), root)
    assert reading.faults == []
    assert reading.text == head + rows.format("0.94", "0.01", "0.88", "0.60")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("It scores 0.942.", "tied to no source"),
        ("It is right for 95% of them.", "tied to no source"),
        ("It is 33 times as fast.", "tied to no source"),
        ("| a<!--trial:--> | b |\n| --- | --- |\n| `svm` | 0.942 |", "tied to no source"),
        ("| a<!--trial:--> | b<!--accuracy--> |\n|-|-|\n| `svm` | 0.9 or 0.8 |", "tied to no"),
        ("0.942 <!--trial: svm accuracy-->", "follows no number"),
        ("0.81<!--trial: svm f1-->", "matches 0 figures"),
        ("0.027<!--trial: report svm p-->", "matches 2 figures"),
        ("0.7 ±0.1<!--trial: svm Books accuracy-->", "without an interval"),
        ("0.9<!--other: svm accuracy-->", "needs results/reference/other/metrics.csv"),
        ("0.9<!--svm accuracy-->", "names no source"),
    ],
)
def test_a_figure_without_exactly_one_source_is_a_fault(root, text, fault):
    assert fault in read(text, root).faults[0]


def test_constants_and_versions_need_no_source(root):
    text = "Python 3.11, a 95% interval, `c: 0.5`, [0.1.0](a-0.5.md)\n```\n0.942\n```\n"
    reading = read(text, root)
    assert (reading.faults, reading.text) == ([], text)
