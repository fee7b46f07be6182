"""`python -m benchmarks [--avx2] [SUITE...]`: time absa beside its peers.

It prints a Markdown table, a line as each comparison ends, and puts those lines in place of the
same suites' in results/reference/benchmarks.csv. `--avx2` keeps both sides from using anything
newer than AVX2.
"""

import os
import sys
from importlib import import_module
from pathlib import Path

import pandas as pd

from benchmarks.harness import Comparison
from benchmarks.processor import AVX2_ALONE, description, instructions

RECORD = Path(__file__).resolve().parent.parent / "results" / "reference" / "benchmarks.csv"
# Each module has `comparisons()`, which yields `harness.Comparison`s.
SUITES = (
    *("networks", "embedding", "finetune", "pretrained", "fuzzy_rough", "topics"),
    *("runner", "som", "extraction", "predict", "growth"),
)
IN_ONNX_RUNTIME = ("embedding", "pretrained")
HEADER = (
    *("work", "against", "ratio"),
    *("seconds, ours / theirs", "peak MB, ours / theirs", "quality, ours / theirs"),
)


def main(arguments: list[str]) -> None:
    names = [name for name in arguments if name != "--avx2"]
    if unknown := set(names) - set(SUITES):
        sys.exit(f"Unknown suite {', '.join(unknown)}. Choose from: {', '.join(SUITES)}.")
    if "--avx2" in arguments:
        if set(names) & set(IN_ONNX_RUNTIME):
            sys.exit("ONNX Runtime can't be held to AVX2, so only the peer would be slowed.")
        names = names or [name for name in SUITES if name not in IN_ONNX_RUNTIME]
        os.environ.update(AVX2_ALONE)
    print(f"{description()}; {instructions()}\n")
    _line(*HEADER)
    _line(*["---"] * len(HEADER))
    for name in names or SUITES:
        _record(name, [_shown(each) for each in import_module(f"benchmarks.{name}").comparisons()])


def _shown(each: Comparison) -> dict[str, object]:
    ours, theirs = each.ours, each.theirs
    _line(
        each.work,
        each.peer,
        f"{each.ratio:.1f}",
        f"{ours.seconds:.2f} / {theirs.seconds:.2f}",
        f"{ours.peak_mb:,.0f} / {theirs.peak_mb:,.0f}",
        " / ".join(filter(None, [ours.quality, theirs.quality])),
    )
    return {
        **{"work": each.work, "peer": each.peer, "ratio": round(each.ratio, 3)},
        **{"seconds": round(ours.seconds, 3), "peer_seconds": round(theirs.seconds, 3)},
        **{"megabytes": round(ours.peak_mb), "peer_megabytes": round(theirs.peak_mb)},
        **{"quality": ours.quality, "peer_quality": theirs.quality},
    }


def _line(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def _record(suite: str, lines: list[dict[str, object]]) -> None:
    table = pd.DataFrame(lines).assign(
        suite=suite, instructions=instructions(), processor=description()
    )
    if RECORD.exists():
        earlier = pd.read_csv(RECORD, dtype=str, keep_default_na=False)
        replaced = (earlier["suite"] == suite) & (earlier["instructions"] == instructions())
        table = pd.concat([earlier[~replaced], table])
    table.to_csv(RECORD, index=False)


if __name__ == "__main__":
    main(sys.argv[1:])
