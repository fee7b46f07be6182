"""Which frozen encoder a table's figures depend on."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from absa_cli.runs.folder import Run
from absa_cli.support.errors import listed


def encoder_notes(run: Run, variants: list[str]) -> list[str]:
    """A sentence that names the encoders of these `variants`, or none if they use no encoder."""
    records = [run.record["variants"][name] for name in variants]
    encoders = dict.fromkeys(name for each in records for name in _encoders_in(each["config"]))
    precisions = dict.fromkeys(
        value
        for each in records
        for fit in each.get("fits", [])
        for key, value in fit.items()
        if key.endswith("encoder_precision")
    )
    rounding = f", in {listed(precisions)}" if precisions else ""
    return [f"The vectors are from the encoder {listed(encoders)}{rounding}."] if encoders else []


def _encoders_in(config: Any) -> Iterator[str]:
    """Stages, branches and candidates each have a representation of their own."""
    if isinstance(config, dict):
        if config.get("name") == "transformer" and "encoder" in config:
            yield str(config["encoder"])
        config = list(config.values())
    if isinstance(config, list):
        for member in config:
            yield from _encoders_in(member)
