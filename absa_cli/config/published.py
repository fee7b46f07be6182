"""A config's `published` figures, and the variants that they stand beside."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

from pydantic import model_validator

from absa_cli.config.schema import Block, Text, key, validated
from absa_cli.config.variant_setup import Setup
from absa_cli.support.errors import AbsaError, listed

_PLACE = "published"


class Published(Block):
    """A figure from a paper, which reports show beside the measured ones.

    Figures can share their keys in three ways. An entry's `figures` is a list of entries that
    inherit its other keys. Its `values` maps variants to their figures, in place of `variant` and
    `value`. With a list as `metric`, each figure is a list too, with `null` where there is none.
    """

    method: Text = key("", "The system's name in the source; the variant's by default.")
    variant: Text | None = key(
        None,
        "The variant beside which it is shown. It may end in `/train=SIZE` or `/test=NAME`. "
        "Otherwise it stands beside the largest size, and the test set that `dataset` names.",
    )
    dataset: Text = key(..., "The data set that the source measured it on.")
    same_data: bool | None = key(
        None,
        "Whether the variant is scored on the source's data. By default it is if `dataset` is the "
        "name of its data set and it reads all of that.",
    )
    metric: Text = key(..., "absa's name for the metric.")
    label: Text = key("", "A class or a pipeline's stage, as `metrics.csv` names it.")
    group: Text = key("", "A group, such as a product, as `metrics.csv` names it.")
    value: float = key(..., "The figure, on absa's scale: 0.752, not 75.2.", ge=-10, le=10)
    source: Text = key(..., "Where it was published.")
    note: Text = key("", "What else a reader must know, such as how the source's protocol differs.")

    @model_validator(mode="after")
    def _named(self) -> Self:
        if not (self.method or self.variant):
            raise ValueError("give a figure its `method`, its `variant` or both")
        return self


def read_figures(entries: Any, shared: Mapping[str, Any] | None = None) -> list[Published]:
    """One figure for each number in a config's `published`.

    Args:
        entries: The list, as it was written.
        shared: The keys that its entries inherit.
    """
    if not (isinstance(entries, list) and all(isinstance(each, dict) for each in entries)):
        raise AbsaError(f"{_PLACE}: expected a list of figures, each with keys and values")
    return [figure for each in entries for figure in _figures_of({**(shared or {}), **each})]


def _figures_of(entry: dict[str, Any]) -> list[Published]:
    if len(rivals := [name for name in ("figures", "values", "value") if name in entry]) > 1:
        raise AbsaError(f"{_PLACE}: give either `{rivals[0]}` or `{rivals[1]}`")
    if "figures" in entry:
        return read_figures(entry.pop("figures"), entry)
    if "values" in entry:
        if "variant" in entry or not isinstance(values := entry.pop("values"), dict):
            raise AbsaError(
                f"{_PLACE}.values: expected variants, each with its figure, and no `variant` key"
            )
        return read_figures([{"variant": n, "value": own} for n, own in values.items()], entry)
    if isinstance(metrics := entry.get("metric"), list):
        if not isinstance(values := entry.pop("value", None), list) or len(values) != len(metrics):
            raise AbsaError(
                f"{_PLACE}.value: expected a figure for each of {listed(metrics)} (got {values})",
                "Write null where the source gives none.",
            )
        pairs = zip(metrics, values, strict=True)
        return read_figures([{"metric": m, "value": v} for m, v in pairs if v is not None], entry)
    figure = validated(Published, entry, _PLACE)
    return [figure.model_copy(update={"method": figure.method or figure.variant})]


def tied(
    figure: Published, written: Mapping[str, Setup], variants: Mapping[str, Setup]
) -> Published:
    """The figure, with the name that its variant has in this run, or none if that isn't run.

    Args:
        figure: As the config gives it.
        written: The config's variants without `--set`, which may rename them or take them away.
        variants: Those that are run.
    """
    if figure.variant is None:
        return figure
    known = {name + part: (name, part) for n in (variants, written) for name, part in _parts(n)}
    if figure.variant not in known:
        raise AbsaError(
            f"{_PLACE}.variant: no variant '{figure.variant}'",
            f"Choose from: {listed(dict.fromkeys([*written, *variants, *known]), most=60)}.",
        )
    fit, part = known[figure.variant]
    if fit not in written:
        return figure
    heir = _heir(fit, written[fit], variants)
    if heir is None or (heir, part) not in _parts(variants):
        return figure.model_copy(update={"variant": None})
    before, now = written[fit].dataset, variants[heir].dataset
    same_data = figure.same_data
    if before.model_dump() != now.model_dump():
        # Another data set is judged by its name. The same one, read otherwise, is other data.
        same_data = False if (before.name, before.path) == (now.name, now.path) else None
    return figure.model_copy(update={"variant": heir + part, "same_data": same_data})


def _parts(variants: Mapping[str, Setup]) -> list[tuple[str, str]]:
    """Each variant with every ending that a training size and a test set can give its name."""
    return [
        (name, size + test)
        for name, setup in variants.items()
        for size in ["", *(f"/train={size}" for size in setup.evaluation.train_sizes or ())]
        for test in ["", *(f"/test={test}" for test in setup.dataset.test_sets() if test)]
    ]


def _heir(name: str, setup: Setup, variants: Mapping[str, Setup]) -> str | None:
    """The variant of that name and model, or else the one that `--set` has only renamed."""

    def models(each: Setup) -> list[str]:
        return [method.model["name"] for _, method in each.methods()]

    if name in variants and models(variants[name]) == models(setup):
        return name
    for ignored in ({"evaluation", "seed"}, {"evaluation", "seed", "dataset"}):
        wanted = setup.model_dump(exclude=ignored)
        alike = [n for n, each in variants.items() if each.model_dump(exclude=ignored) == wanted]
        if len(alike) == 1:
            return alike[0]
    return None
