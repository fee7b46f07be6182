import pytest

import absa_cli
from absa_cli.config.experiment import load_experiment
from absa_cli.support.errors import AbsaError

pytestmark = pytest.mark.usefixtures("no_figures")
SHARED = {"source": "Doe 2020", "dataset": "sample_en", "metric": "accuracy"}
GRID = {
    "dataset": "sample_en",
    "grid": {"model": ["svm", "knn"], "preprocess.stem": [True, False]},
    "published": [{**SHARED, "values": {"svm/stem=true": 0.8, "knn/stem=false": 0.7}}],
}


def run(published, **config):
    config = {"dataset": "sample_en", "model": "svm", "save": "none", **config}
    return absa_cli.run({**config, "published": published}, out="run", jobs=1)


def line(text, start):
    (found,) = (each for each in text.splitlines() if each.startswith(f"| {start}"))
    return found[2:-2].split(" | ")


def test_figures_share_their_keys():
    figures = [{"method": "A", "value": [0.1, None]}, {"values": {"svm": [0.2, 0.3]}}]
    entry = {**SHARED, "metric": ["accuracy", "f1_macro"], "figures": figures}
    found = load_experiment({"dataset": "sample_en", "model": "svm", "published": [entry]})
    assert [(f.method, f.variant, f.metric, f.value) for f in found.published] == [
        ("A", None, "accuracy", 0.1),
        ("svm", "svm", "accuracy", 0.2),
        ("svm", "svm", "f1_macro", 0.3),
    ]


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"variant": "svm", "value": 0.5}, "(?s)no variant 'svm'.*svm/stem=true, svm/stem=false"),
        ({"variant": "svm/stem=true/train=8", "value": 0.5}, "no variant"),
        ({"value": 0.5}, "its `method`, its `variant`"),
        ({"method": "A", "value": 0.5, "values": {}}, "give either"),
        ({"method": "A", "metric": ["a", "b"], "value": [0.5]}, "a figure for each of a, b"),
        ({"values": [0.5]}, "expected variants"),
        ({"figures": [0.5]}, "expected a list of figures"),
    ],
)
def test_a_wrong_figure_is_refused(keys, reason):
    with pytest.raises(AbsaError, match=reason):
        load_experiment({**GRID, "published": [{**SHARED, **keys}]}, ["model=knn"])


@pytest.mark.parametrize(
    ("setting", "variants"),
    [
        ("model=svm", ["stem=true", None]),
        ("grid.model=[knn]", [None, "knn/stem=false"]),
        ("preprocess.stem=false", [None, "knn"]),
        ("dataset=sample_ro", ["svm/stem=true", "knn/stem=false"]),
    ],
)
def test_a_figure_follows_its_variant_through_set(setting, variants):
    assert [figure.variant for figure in load_experiment(GRID, [setting]).published] == variants


@pytest.mark.parametrize("setting", ["dataset=sample_ro", "dataset.label=domain"])
def test_set_takes_back_the_claim_of_the_same_data(setting):
    figure = {**SHARED, "variant": "svm", "value": 0.5, "same_data": True}
    config = {"dataset": "sample_en", "model": "svm", "published": [figure]}
    assert load_experiment(config).published[0].same_data
    assert not load_experiment(config, [setting]).published[0].same_data


def test_ours_stands_beside_each_figure_and_other_data_is_marked():
    ours = {**SHARED, "variant": "svm"}
    done = run(
        [
            {**ours, "method": "Same", "value": 0.91},
            {**ours, "method": "Other", "dataset": "Private", "value": 0.92, "note": "One split."},
            {**ours, "method": "Per class", "metric": "f1", "label": "negative", "value": 0.93},
        ]
    )
    report, score = absa_cli.write_report(done), done.score("svm", "accuracy")
    measured = f"{score['mean']:.3f} ±{(score['ci_high'] - score['ci_low']) / 2:.3f}"
    assert line(report, "Same")[1:6] == ["sample_en", "svm", "the same data", "0.910", measured]
    assert line(report, "Other (note 1)")[1:5] == [
        *("Private", "svm", "**other data:** sample_en", "0.920")
    ]
    assert line(report, "Per class")[-1].startswith(
        f"{done.score('svm', 'f1', 'negative')['mean']:.3f}"
    )
    table = absa_cli.write_report(done, table="accuracy")
    assert line(table, "Same (Doe 2020), here svm")[1:] == ["0.910", "–"]
    assert line(table, "Other")[1:] == ["–", "0.920"] and "One split." in table
    assert "0.930" not in absa_cli.write_report(done, table="accuracy")


@pytest.mark.parametrize(
    "part",
    [{"limit": 60}, {"drop": ["links"]}, {"classes": {"bad": [1], "good": [5]}}],
)
def test_a_part_of_the_data_is_other_data(part):
    figure = {**SHARED, "variant": "svm", "method": "Theirs", "value": 0.9}
    done = run([figure], dataset={"name": "sample_en", **part})
    assert "**other data:** part of sample_en" in line(absa_cli.write_report(done), "Theirs")
    assert "sample_en (published)" in absa_cli.write_report(done, table="accuracy")


def test_a_figure_finds_its_size_and_its_test_set():
    dataset = {"name": "sample_en", "test": {"english": "sample_en", "romanian": "sample_ro"}}
    figures = [
        {"method": "Few", "variant": "svm/train=16/test=english", "same_data": True},
        {"method": "Named", "variant": "svm", "dataset": "sample_ro"},
    ]
    done = run(
        [{**SHARED, **figure, "value": 0.9} for figure in figures],
        dataset=dataset,
        evaluation={"train_sizes": [16, "all"], "resamples": 100},
    )
    report = absa_cli.write_report(done)
    assert line(report, "Few")[2:4] == ["svm/train=16/test=english", "the same data"]
    assert line(report, "Named")[2] == "svm/train=all/test=romanian"
    assert "other data" in line(report, "Named")[3]
    table = absa_cli.write_report(done, table="accuracy")
    under = dict(zip(line(table, "Few"), line(table, "Method"), strict=True))
    assert under["0.900"] == "sample_en on english, train=16"
