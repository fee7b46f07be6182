"""Simulations and checks that the manual quotes. Each module's `table` gives its figures."""

from importlib import import_module
from pathlib import Path

CHECKS = ("seeds", "verdicts", "hotels", "categories", "taggers")
FOLDER = Path(__file__).resolve().parents[2] / "results" / "reference" / "checks"


def write_check(name: str) -> None:
    """Run one of `CHECKS`, and keep its figures as NAME.csv in `FOLDER`."""
    table = import_module(f"{__name__}.{name}").table()
    FOLDER.mkdir(exist_ok=True)
    table.round(4).to_csv(FOLDER / f"{name}.csv", index=False)
