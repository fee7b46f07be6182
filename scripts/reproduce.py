"""Rebuild the reference reports in results/reference/: `python -m scripts.reproduce [NAME...]`."""

import shutil
import sys
from pathlib import Path

import absa_cli
from absa_cli.config.yaml_file import read_yaml
from absa_cli.report.building import document
from absa_cli.report.document import Heading, Paragraph
from absa_cli.report.writing import write_document
from absa_cli.runs.folder import Run
from absa_cli.support.files import remove
from scripts.checks import CHECKS, write_check

RESULTS = Path(__file__).resolve().parent.parent / "results"
# The licence of their data lets these reports quote its texts.
QUOTING = ("aspect_clusters_en", "frnn_examples")


def keep(run: Run, name: str, arguments: list[str]) -> None:
    """The report and the scores; predictions and models are too large to track."""
    if run.failures:
        sys.exit(f"{name}: {run.failures}")
    config, *settings = arguments
    command = " ".join(["absa run", config, *(f"--set {setting}" for setting in settings)])
    command += ". The quoted texts come from absa report --examples" * (name in QUOTING)
    whole = document(run, examples=name in QUOTING)
    blocks = whole[: whole.index(Heading("Run"))]  # times belong to the benchmarks
    blocks.insert(1, Paragraph(f"Made by: {command}."))
    folder = RESULTS / "reference" / name
    remove(folder)
    write_document(blocks, folder / "report.md", figures="figures")
    shutil.copy(run.folder / "metrics.csv", folder)


def main(names: list[str]) -> None:
    runs = read_yaml(RESULTS / "reference" / "runs.yaml")
    for name in names or [*runs, *CHECKS]:
        if name in CHECKS:
            write_check(name)
            continue
        config, *settings = runs[name]
        keep(absa_cli.run(config, settings, out=RESULTS / name, show=True), name, runs[name])


if __name__ == "__main__":
    main(sys.argv[1:])
