import re

import pytest
import yaml

import absa_cli


@pytest.mark.usefixtures("no_figures")
@pytest.mark.parametrize("name", ["random_forest", "logistic_regression"])
def test_the_way_to_scikit_learns_own_model_runs(name):
    summary = absa_cli.list_components("classification", name)[1].text
    advice = yaml.safe_load(re.search(r"`(model: \{import.*?)`", summary)[1])
    evaluation = {"protocol": "holdout", "resamples": 100}
    config = {"dataset": "sample_en", "evaluation": evaluation, "save": "none", **advice}
    run = absa_cli.run(config, out="run", jobs=1)
    assert run.score("import", "roc_auc")["mean"] > 0.6
