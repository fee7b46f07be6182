"""The options of a variant that differ from the defaults, read from its config in `run.json`."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

from pydantic import BaseModel

from absa_cli import registry
from absa_cli.config.dataset import Dataset, Source
from absa_cli.config.methods import as_block
from absa_cli.config.schema import Annotate, Preprocess
from absa_cli.config.stages import BranchBlock, StageBlock
from absa_cli.support.components import options_of
from absa_cli.support.errors import AbsaError

HIDDEN = "(not shown)"
_LONGEST = 200
_SECRET_KEY = re.compile(
    r"(key|token|auth|authorization|headers?|cookies?|pwd|pin)$|secret|passw|credential", re.I
)
_PLAIN_WORD = re.compile(r"[a-z][a-z_-]{0,18}\d?")  # as `balanced`, `l2` and `newton-cg` are
_ABSOLUTE = re.compile(r"~?[/\\]|[A-Za-z]:[/\\]")


@dataclass(frozen=True)
class Option:
    """`exact` tells two values apart where `text` doesn't, as with two files of one name."""

    key: str
    text: str
    exact: str


def changed_options(config: Mapping[str, Any], task: str) -> list[Option]:
    """They go by the dotted keys that `--set` takes, and are compared with today's defaults.

    Args:
        config: A variant's, of any run format.
        task: The run's.
    """
    dataset = _changed(config.get("dataset"), Dataset, but=("name", "path"))
    blocks = {
        "dataset.": {key: _brief(value) for key, value in dataset.items()},
        "": {"fields": config["fields"]} if config.get("fields") else {},
        "preprocess.": _changed(config.get("preprocess"), Preprocess),
        "annotate.": _changed(config.get("annotate"), Annotate),
    }
    options = [option for prefix, values in blocks.items() for option in _options(prefix, values)]
    options += _of_method("", config.get("method"), registry.model_kind(task))
    for stage in config.get("stages") or []:
        prefix, kind = f"stages.{stage.get('name')}.", stage.get("task", "classification")
        options += _options(prefix, _changed(stage, StageBlock, ("name", "branches", "method")))
        options += _of_method(prefix, stage.get("method"), kind)
        for name, branch in (stage.get("branches") or {}).items():
            inner = f"{prefix}branches.{name}."
            options += _options(inner, _changed(branch, BranchBlock, ("method",)))
            options += _of_method(inner, branch.get("method"), kind)
    return options


def _as_recorded(value: Any) -> Any:
    return json.loads(json.dumps(value, default=str))


def _without(values: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    defaults = _as_recorded(defaults)
    return {k: v for k, v in _as_recorded(values).items() if k not in defaults or defaults[k] != v}


def _changed(values: Any, block: type[BaseModel], but: tuple[str, ...] = ()) -> dict[str, Any]:
    defaults = {name: field.default for name, field in block.model_fields.items()}
    return {k: v for k, v in _without(values or {}, defaults).items() if k not in but}


def _brief(value: Any) -> Any:
    """A dev or test set's block is recorded with every key, of which few were given."""
    if not isinstance(value, dict):
        return value
    if {"name", "path", "quotes"} <= value.keys():
        return _changed(value, Source)
    return {key: _brief(each) for key, each in value.items()}


def _options(prefix: str, values: Mapping[str, Any]) -> list[Option]:
    return [Option(prefix + key, _text(value), repr(value)) for key, value in values.items()]


def _of_method(prefix: str, method: Mapping[str, Any] | None, kind: str) -> list[Option]:
    """An option in which the candidates of `tune` differ is given with all of their values."""
    if not method:
        return []
    candidates = [_flat(each, kind) for each in (method.get("candidates") or {"": method}).values()]
    options = []
    for key in dict.fromkeys(key for _, changed in candidates for key in changed):
        tried = {repr(values[key]): values[key] for values, _ in candidates if key in values}
        texts = " | ".join(_text(_without_secrets(key, value)) for value in tried.values())
        shown = prefix + key.replace("model.arguments.", "model.")
        options.append(Option(shown, "tuned among " * (len(tried) > 1) + texts, repr(list(tried))))
    return options


def _flat(method: Mapping[str, Any], kind: str) -> tuple[dict[str, Any], list[str]]:
    """All of a method's values by their dotted keys, and the keys that aren't at their default."""
    model, representation = (dict(method.get(key) or {}) for key in ("model", "representation"))
    model_defaults, usual = _defaults(kind, model), _usual_representation(kind, model)
    own_defaults = _defaults("representation", representation)
    if usual.get("name") == representation.get("name"):
        own_defaults |= usual
    if model.get("name") == "import":
        arguments = model.pop("arguments", None) or {}
        model |= {f"arguments.{key}": value for key, value in arguments.items()}
        model["name"] = f"import {_without_folders(str(model.pop('target', [''])[0]))}"
    values: dict[str, Any] = {}
    changed: list[str] = []
    for place, block, defaults in (
        ("model", model, model_defaults),
        ("representation", representation, own_defaults),
    ):
        keys = {key: place if key == "name" else f"{place}.{key}" for key in block}
        values |= {keys[key]: value for key, value in _as_recorded(block).items()}
        changed += [keys[key] for key in _without(block, defaults)]
    return values, changed


def _defaults(kind: str, choice: Mapping[str, Any]) -> dict[str, Any]:
    """A plug-in that isn't installed has none, so all of its options are listed."""
    try:
        cls = registry.load(kind, str(choice.get("name")))
    except AbsaError:
        return {}
    return {field.name: field.default for field in options_of(cls)}


def _usual_representation(kind: str, model: Mapping[str, Any]) -> dict[str, Any]:
    known = {key: model[key] for key in _defaults(kind, model) if key in model}
    try:
        built = registry.build(kind, {**known, "name": str(model.get("name"))})
    except AbsaError:
        return {}
    return as_block(built.default_representation, "representation")


def _without_secrets(key: str, value: Any) -> Any:
    """A user's class may take a password under any name, so only its plain words are shown."""
    if _SECRET_KEY.search(key) and not (value is None or isinstance(value, bool)):
        return HIDDEN
    if not key.startswith("model.arguments."):
        return value
    if isinstance(value, dict):
        return {name: _without_secrets(f"{key}.{name}", each) for name, each in value.items()}
    if isinstance(value, list):
        return [_without_secrets(key, each) for each in value]
    return HIDDEN if isinstance(value, str) and not _PLAIN_WORD.fullmatch(value) else value


def _without_folders(text: str) -> str:
    # This kind of path is split at both kinds of slash, whichever system made the run.
    return PureWindowsPath(text).name if _ABSOLUTE.match(text) and text.strip("/\\") else text


def _text(value: Any) -> str:
    """In the form of YAML, cut short where it is long."""
    if isinstance(value, dict):
        text = "{" + ", ".join(f"{key}: {_text(each)}" for key, each in value.items()) + "}"
    elif isinstance(value, list):
        text = f"[{', '.join(map(_text, value))}]"
    elif isinstance(value, str) and value:
        text = re.sub(r"\w+://\S+", HIDDEN, _without_folders(value))
    else:
        text = json.dumps(value)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
