import json
from pathlib import Path

import pytest

from absa_cli.config.experiment import load_experiment
from absa_cli.report.options import HIDDEN
from absa_cli.report.sections.options import options_section
from absa_cli.runs.folder import Run, open_run

PROJECT = Path(__file__).parents[1] / "project"


def lines(**config):
    """The table's rows, from what `run.json` would hold."""
    experiment = load_experiment({"dataset": "sample_en", **config})
    variants = {
        name: {"config": setup.model_dump(), "axes": experiment.axes[name]}
        for name, setup in experiment.variants.items()
    }
    record = {"task": experiment.first.task, "variants": variants}
    return options_section(Run(Path(), json.loads(json.dumps(record, default=str))))[1].rows


def test_only_what_differs_is_listed_and_what_is_shared_stands_once():
    assert lines(
        dataset={"name": "sample_en", "limit": 50, "test": {"language": "ro", "name": "sample_ro"}},
        preprocess={"stem": True, "lowercase": True},
        grid={"model": ["svm", "logistic_regression"], "model.c": [1, 5]},
        variants={"plain": {}, "pairs": {"representation.ngrams": 2}},
    ) == [
        [
            "All",
            "dataset.test: {name: sample_ro, language: ro}; dataset.limit: 50; "
            "preprocess.stem: true",
        ],
        ["Those with pairs", "representation.ngrams: 2"],
        ["Those with svm", "model: svm"],
        ["Those with logistic_regression", "model: logistic_regression"],
        ["Those with c=5", "model.c: 5.0"],
    ]


def test_a_representation_is_compared_with_the_models_own():
    assert lines(model="mlp") == [["mlp", "model: mlp"]]
    assert lines(model="mlp", representation="tfidf")[0][1] == "model: mlp; representation: tfidf"


def test_tuned_options_come_with_every_candidate():
    (row,) = lines(model="svm", tune={"model.c": [1, 10]})
    assert row[1] == "model: svm; model.c: tuned among 1.0 | 10.0"


def test_no_secret_and_no_folder_is_shown():
    for folder in ("a", "b"):
        Path(folder).mkdir()
        Path(folder, "given.csv").write_text("predicted\n")
    Path("own.py").write_text("class Own: pass\n")
    own = {"import": "own:Own", "api_key": "hunter", "k": "sk-A1b2", "max_tokens": 9, "loss": "l2"}
    own |= {"server": {"url": "https://me:hunter@host", "password": 4711}, "cache": str(Path.cwd())}
    files = {name: {"name": "predictions", "file": f"{name}/given.csv"} for name in "ab"}
    found = dict(lines(grid={"model": {"own": own, **files}}))
    assert found["own"] == (
        f"model: import own:Own; model.api_key: {HIDDEN}; model.k: {HIDDEN}; model.max_tokens: 9; "
        f"model.loss: l2; model.server: {{url: {HIDDEN}, password: {HIDDEN}}}; "
        f"model.cache: {HIDDEN}"
    )
    assert found["a"] == found["b"] == "model: predictions; model.file: given.csv"


def test_a_plug_in_that_is_gone_has_all_of_its_options_listed():
    run = open_run(PROJECT / "format_1" / "linear")
    for variant in run.record["variants"].values():
        variant["config"]["method"] |= {"model": {"name": "gone", "depth": 3}, "candidates": {}}
    assert "model: gone; model.depth: 3" in options_section(run)[1].rows[0][1]


@pytest.mark.parametrize("format", ["format_1", "format_2"])
def test_an_old_pipeline_has_a_line_for_each_stage(format):
    run = open_run(PROJECT / format / "pipeline")
    (variant,) = run.record["variants"].values()
    texts = [text for _, text in options_section(run)[1].rows]
    for stage in variant["config"]["stages"]:
        assert sum(text.startswith(f"stages.{stage['name']}.") for text in texts) == 1
