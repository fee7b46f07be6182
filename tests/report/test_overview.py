import pandas as pd
import pytest
from matplotlib.figure import Figure

import absa_cli
from absa_cli.report.entries import entries_of
from absa_cli.report.sections.overview import data_set_chart


@pytest.mark.usefixtures("no_figures")
def test_the_chart_of_data_sets_marks_each_ones_majority():
    def reviews(good):
        labels = ["good"] * good + ["bad"] * (40 - good)
        texts = [f"It is {label}, says reader r{n}." for n, label in enumerate(labels)]
        return pd.DataFrame({"text": texts, "label": labels})

    sets = {f"set{good}": reviews(good) for good in (20, 24, 32)}
    config = {
        "grid": {"dataset": sets, "model": ["svm", "naive_bayes"]},
        "evaluation": {"protocol": "cv", "folds": 2},
        "save": "none",
    }
    (chart,) = data_set_chart(entries_of(absa_cli.run(config, out="run", jobs=1)))
    chart.draw(figure := Figure(layout="constrained"))
    (marks,) = (each for each in figure.axes[0].collections if each.get_label() == "majority")
    assert [line[0][0] for line in marks.get_segments()] == pytest.approx([0.5, 0.6, 0.8])
