from pathlib import Path

import pytest

from absa_cli.config.experiment import load_experiment
from absa_cli.support.errors import AbsaError

BASE = "dataset: sample_en\n"


@pytest.fixture
def load(write):
    return lambda text, *settings: load_experiment(write("c.yaml", text), settings)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("modle: svm", "modle: unknown key\nDid you mean 'model'?"),
        ("model: svn", "Did you mean 'svm'?"),
        ("model: {name: knn, kk: 3}", "model.kk: unknown key for 'knn'\nDid you mean 'k'?"),
        ("model: {name: knn, k: 0}", "model.k: input should be greater than or equal to 1"),
        ("model: {name: knn, k: true}", "model.k"),
        ("model: svm\nevaluation: {fold: 3}", "Did you mean 'folds'?"),
        ("model: svm\nmodel: knn", "line 3: the key 'model' is repeated"),
        ("model: svm\nrepresentation: sequence", "cannot read the representation 'sequence'"),
        ("model: crf", "It needs `task: extraction`"),
        ("model: [svm, knn]", "Put several under `grid`"),
        ("grid: {model: [svm, svm]}", "two values get the same name"),
        ("model: svm\ngrid: {seed: [1, 2]}", "cannot vary"),
        ("model: svm\nsave: knn", "save: no variant 'knn'"),
        ("model: svm\ntune: {preprocess.stem: [true, false]}", "only `model` and"),
        ("model: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("model: svm\n\tseed: 1", "line 3: not valid YAML"),
        ("", "model: no name is given"),
    ],
)
def test_a_mistake_is_named_with_its_file(load, text, expected):
    with pytest.raises(AbsaError) as refusal:
        load(BASE + text)
    assert str(refusal.value).startswith("c.yaml: ")
    assert expected in str(refusal.value)


def test_no_and_none_stay_text(load):
    block = "dataset: {name: sample_en, language: no, classes: {no: [None, off], yes: [010]}}"
    dataset = load(f"{block}\nmodel: svm").first.dataset
    assert dataset.language == "no"
    assert dataset.classes == {"no": ["None", "off"], "yes": ["10"]}


def test_variants_are_crossed_with_the_grid_under_stable_names(load):
    experiment = load(
        BASE
        + "variants: {plain: {}, stemmed: {preprocess.stem: true}}\n"
        + "grid: {model: [svm, logistic_regression], model.c: {weak: 10, strong: 0.1}}"
    )
    assert len(experiment.variants) == 8
    setup = experiment.variants["stemmed/svm/strong"]
    assert setup.preprocess.stem
    assert (setup.method.model["name"], setup.method.model["c"]) == ("svm", 0.1)


def test_each_model_brings_its_own_representation(load):
    variants = load(BASE + "grid: {model: [svm, cnn]}").variants.values()
    assert [setup.method.representation["name"] for setup in variants] == ["tfidf", "sequence"]


def test_set_pins_an_axis_and_leaves_the_others(load):
    text = BASE + "grid: {model: [svm, logistic_regression], model.c: [1, 2]}"
    experiment = load(text, "model=svm")
    assert list(experiment.variants) == ["c=1", "c=2"]
    assert {setup.method.model["name"] for setup in experiment.variants.values()} == {"svm"}


def test_set_dataset_replaces_the_block_and_the_axes_inside_it(load):
    text = "dataset: {name: laroseda, label: starRating}\nmodel: svm\n"
    experiment = load(text + "grid: {dataset.text: [title, content]}", "dataset=sample_ro")
    assert list(experiment.variants) == ["svm"]
    assert experiment.first.dataset.model_dump(exclude_unset=True) == {"name": "sample_ro"}


def test_a_set_option_goes_to_the_models_that_have_it(load):
    text = BASE + "grid: {model: [svm, knn]}"
    assert load(text, "model.k=9").variants["knn"].method.model["k"] == 9
    with pytest.raises(AbsaError, match=r"model\.depth: unknown key"):
        load(text, "model.depth=9")


def test_paths_follow_the_config_but_those_of_set_the_working_folder(write):
    write("project/reviews.csv", "x")
    write("reviews.csv", "y")
    config = write("project/c.yaml", "dataset: {path: reviews.csv}\ngrid: {model: [svm, knn]}")
    assert load_experiment(config).first.dataset.path == Path("project/reviews.csv").resolve()
    overridden = load_experiment(config, ["dataset.path=reviews.csv"])
    assert overridden.first.dataset.path == Path("reviews.csv").resolve()


def test_an_alias_bomb_and_a_huge_grid_are_refused(load):
    levels = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(12)]
    with pytest.raises(AbsaError, match="aliases expand past the limit"):
        load("\n".join(["a0: &a0 [x]", *levels]))
    axes = "".join(f"  model.x{n}: {list(range(10))}\n" for n in range(12))
    with pytest.raises(AbsaError, match="the limit is 1,000"):
        load(f"{BASE}model: svm\ngrid:\n{axes}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_saved_on_windows_reads_the_same(write, load, encoding):
    text = BASE + "title: Părerea\nmodel: svm\n"
    saved = load_experiment(write("w.yaml", text.replace("\n", "\r\n").encode(encoding)))
    assert (saved.title, saved.variants) == ("Părerea", load(text).variants)


def test_no_variant_keeps_a_name_that_an_override_makes_false(load):
    models = BASE + "grid: {model: [svm, knn]}\n"
    assert list(load(models, "model.name=naive_bayes").variants) == ["naive_bayes"]
    assert list(load(BASE + "grid: {model.name: [svm, knn]}", "model=mlp").variants) == ["mlp"]
    named = BASE + "save: a\nvariants: {a: {model: svm}, b: {model: knn, preprocess.stem: true}}"
    assert list(load(named, "model=mlp").variants) == ["mlp", "stem=true"]
    with pytest.raises(AbsaError, match=r"overrule the grid's value knn\+k=1"):
        load(BASE + "grid: {model: [{name: knn, k: 1}, {name: knn, k: 5}]}", "model.k=3")
    with pytest.raises(AbsaError, match="sets it too"):
        load(models + "tune: {model: [naive_bayes, mlp]}")


@pytest.mark.parametrize(
    ("text", "setting"),
    [("", "model.name=[svm]"), ("grid: [a]", "grid.model=[svm]"), ("", "seed=!!int x")],
)
def test_odd_values_are_refused_without_a_traceback(load, text, setting):
    with pytest.raises(AbsaError):
        load(BASE + text, setting)


def test_set_reaches_a_variants_own_tune():
    variants = {"own": {"tune": {"model.k": [1, 9]}}, "fixed": {"tune": None}}
    config = {"dataset": "sample_en", "model": "knn", "variants": variants}
    found = load_experiment(config, ["tune.model.k=[3, 5]"]).variants
    assert list(found["own"].method.candidates) == ["k=3", "k=5"]
    assert not found["fixed"].method.candidates
