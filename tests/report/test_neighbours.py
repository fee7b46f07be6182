"""What a report says of a neighbour model's errors and of its encoder."""

import absa_cli
from absa_cli.report.document import Table
from absa_cli.report.sections import neighbours
from absa_cli.report.sections.encoders import encoder_notes

QUICK = ["evaluation={protocol: holdout}", "save=none"]


def test_near_misses_are_the_cheapest_errors_of_stages_with_costs(no_figures):
    run = absa_cli.run("frnn_sample", QUICK, jobs=1)
    blocks = neighbours.findings(run, ["pipeline"])
    costs = {
        table.title: {row[3].text for row in table.rows if row[3]}
        for table in blocks
        if isinstance(table, Table)
    }
    assert costs["sentiment"] == {"1"}
    assert costs["sentiment: near misses"] == {"0.5"}
    assert "category" in costs and "category: near misses" not in costs
    assert encoder_notes(run, ["pipeline"]) == []


def test_the_encoder_and_its_precision_stand_beside_the_scores(tiny_encoder, no_figures):
    settings = [f"representation.encoder={tiny_encoder}", "representation.device=cpu"]
    run = absa_cli.run("frnn_examples", [*QUICK, *settings], jobs=1)
    (note,) = encoder_notes(run, ["kaminska"])
    assert note == f"The vectors are from the encoder {tiny_encoder}, in int8."
    assert ", in int8." in absa_cli.write_report(run)
