"""The `stages` of a pipeline."""

from __future__ import annotations

from typing import Any, Literal

from absa_cli.config.methods import resolve_method
from absa_cli.config.schema import Block, Method, Text, Texts, key, validated
from absa_cli.support.components import NameOrPath
from absa_cli.support.errors import AbsaError, suggest

_METHOD_KEYS = ("representation", "model", "tune")


class Branch(Block):
    """One side of a routed stage. It also takes `representation`, `model` and `tune`."""

    when: Texts = key(..., "The classes of the `route` stage that lead here.")
    classes: dict[Text, Texts] = key(..., "Its classes and their labels. One class needs no model.")
    method: Method | None = None


class Stage(Block):
    """One step of a pipeline. It also takes `representation`, `model` and `tune`."""

    name: str = key(..., "The stage's name in tables and in predicted columns.")
    task: Literal["classification", "extraction"] = key(
        "classification", "`extraction` finds the terms that later stages label."
    )
    label: Text | None = key(None, "The gold column; the stage's name by default.")
    classes: dict[Text, Texts] | None = key(None, "Class name to the labels that it merges.")
    main: str | None = key(None, "Keep the label's part before this separator: its main category.")
    cost: NameOrPath | None = key(None, "`sentiment`, `emotion` or a JSON cost matrix, for CCA.")
    route: str | None = key(None, "An earlier stage whose prediction chooses the branch.")
    branches: dict[Text, Branch] = key({}, "With `route`: a model for each of its outcomes.")
    method: Method | None = None


def resolve_stages(config: dict[str, Any]) -> list[Stage]:
    """Each stage with its method. The config's own model and representation are the defaults."""
    if not (isinstance(config.get("stages"), list) and config["stages"]):
        raise AbsaError("stages: a pipeline needs a list of stages")
    stages: list[Stage] = []
    for position, block in enumerate(config["stages"]):
        place = f"stages.{block.get('name', position) if isinstance(block, dict) else position}"
        stage = _resolve_stage(block, config, place)
        earlier = [each.name for each in stages]
        if stage.name in earlier:
            raise AbsaError(f"{place}: two stages have this name")
        if stage.route and stage.route not in earlier:
            raise AbsaError(f"{place}.route: no such earlier stage", suggest(stage.route, earlier))
        if bool(stage.route) != bool(stage.branches):
            raise AbsaError(f"{place}: `route` and `branches` go together")
        if stage.task == "extraction" and position:
            raise AbsaError(f"{place}: only the first stage can extract terms")
        stages.append(stage)
    return stages


def _resolve_stage(block: Any, config: dict[str, Any], place: str) -> Stage:
    if not isinstance(block, dict):
        raise AbsaError(f"{place}: expected keys and values")
    own = _without_method(block)
    if isinstance(own.get("branches"), dict):
        own["branches"] = {name: _without_method(b) for name, b in own["branches"].items()}
    stage = validated(Stage, own, place)
    inherited = {} if stage.task == "extraction" else config
    if not stage.branches:
        return stage.model_copy(update={"method": _method(stage.task, place, inherited, block)})
    branches = {
        name: branch.model_copy(update={"method": _method(stage.task, place, config, block, raw)})
        if len(branch.classes) > 1
        else branch
        for (name, branch), raw in zip(
            stage.branches.items(), block["branches"].values(), strict=True
        )
    }
    return stage.model_copy(update={"branches": branches})


def _without_method(block: Any) -> Any:
    if not isinstance(block, dict):
        return block
    return {name: value for name, value in block.items() if name not in _METHOD_KEYS}


def _method(task: str, place: str, *blocks: dict[str, Any]) -> Method:
    merged = {name: block[name] for block in blocks for name in _METHOD_KEYS if name in block}
    try:
        return resolve_method(task, merged)
    except AbsaError as error:
        raise error.within(place) from None
