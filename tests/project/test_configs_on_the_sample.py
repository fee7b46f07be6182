"""Every shipped config works on the sample, as the offline message promises."""

import pytest

import absa_cli
from absa_cli.config.experiment import load_experiment
from absa_cli.runs.planning import make_plan, sample_settings
from absa_cli.support.files import shipped

CONFIGS = sorted(shipped("configs").glob("*.yaml"))


@pytest.mark.parametrize("config", CONFIGS, ids=lambda config: config.stem)
def test_a_config_names_its_table_and_can_be_planned_on_the_sample(config):
    assert config.read_text(encoding="utf-8").startswith("# ")
    plan = make_plan(load_experiment(config, sample_settings(load_experiment(config))))
    assert all(variant.corpus.name.startswith("sample_") for variant in plan.variants.values())


@pytest.mark.parametrize("name", ["dlsa_lsi_stars", "slsa_tfidf", "slsa_lsi"])
def test_the_classical_tables_run_on_the_sample(name, no_figures):
    settings = ["dataset=sample_ro", "evaluation={folds: 2}", "save=none"]
    run = absa_cli.run(name, settings, jobs=1)
    assert set(run.metrics["variant"]) == set(load_experiment(name).variants)
