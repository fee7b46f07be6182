"""Run the shortened configs in results/baselines/, and compare each with the scores beside it.

`python -m scripts.regress [--update] [NAME...]`; `--update` stores the new scores instead.
"""

import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

import absa_cli
from absa_cli.report import terminal

BASELINES = Path(__file__).resolve().parent.parent / "results" / "baselines"
# Processors round differently, which moves a few predictions. A config's comment may allow more.
TOLERANCE = 0.01


def passes(config: Path, update: bool = False) -> bool:
    own_tolerance = re.search(r"(?m)^# tolerance: ([\d.]+)", config.read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as folder:
        run = absa_cli.run(config, out=Path(folder, "run"))
        for variant, reason in run.failures.items():
            print(f"{config.stem}: {variant} failed: {reason}")
        if update and not run.failures:
            shutil.copy(run.folder / "metrics.csv", config.with_suffix(".csv"))
            return True
        tolerance = float(own_tolerance[1]) if own_tolerance else TOLERANCE
        verdict = absa_cli.compare(run, config.with_suffix(".csv"), tolerance=tolerance)
    if not verdict.passed:
        terminal.show(verdict.blocks())
    return verdict.passed and not run.failures


def main(arguments: list[str]) -> int:
    names = [name for name in arguments if name != "--update"]
    configs = [BASELINES / f"{name}.yaml" for name in names] or sorted(BASELINES.glob("*.yaml"))
    failed = 0
    for config in configs:
        started = time.perf_counter()
        try:
            good = passes(config, update="--update" in arguments)
        except absa_cli.AbsaError as error:
            print(error)
            good = False
        failed += not good
        print(
            f"{config.stem}: {'ok' if good else 'FAILED'} ({time.perf_counter() - started:.0f} s)"
        )
    print(f"regress: {len(configs) - failed} passed, {failed} failed")
    return 1 if failed or not configs else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
