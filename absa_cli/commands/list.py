"""`absa list`, which also generates docs/reference.md."""

from __future__ import annotations

import inspect
import json
import re
import typing
from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import BaseModel

from absa_cli import registry
from absa_cli.config import published, schema, stages
from absa_cli.config.dataset import Dataset
from absa_cli.config.experiment import KEYS
from absa_cli.config.methods import as_block, options_schema
from absa_cli.datasets.catalogue import CATALOGUE
from absa_cli.report.document import Block, Column, Heading, Paragraph, Table
from absa_cli.support.errors import AbsaError, suggest
from absa_cli.support.files import shipped

Listing = dict[str, Callable[[], list[Block]]]  # a name's summary first, then its details
_CONFIG_BLOCKS: dict[str, type[BaseModel]] = {
    "dataset": Dataset,
    "preprocess": schema.Preprocess,
    "annotate": schema.Annotate,
    "evaluation": schema.Evaluation,
    "published": published.Published,
    "stages": stages.StageBlock,
    "branches": stages.BranchBlock,
}
_CLASSIFIERS_SERVE = (
    "Under `task: opinions`, a classification model that learns from labels also serves for the "
    "fields `[category]` and `[category, sentiment]`."
)
_OTHER_NAMES = {"data": "datasets", "models": "classification", "model": "classification"}


def listings() -> dict[str, Listing]:
    def components(kind: str) -> Listing:
        return {name: partial(_component, kind, name) for name in registry.entries(kind)}

    configs = sorted(shipped("configs").glob("*.yaml"))
    return {
        "keys": {"top": _top_keys, **{name: partial(_keys, name) for name in _CONFIG_BLOCKS}},
        "datasets": {name: partial(_dataset, name) for name in CATALOGUE},
        "representations": components("representation"),
        **{kind: components(kind) for kind in registry.MODEL_KINDS},
        "configs": {path.stem: partial(_config, path.read_text("utf-8")) for path in configs},
    }


def list_components(kind: str | None = None, name: str | None = None) -> list[Block]:
    """Describe what absa has, as blocks of a report.

    Args:
        kind: Such as `datasets` or `classification`, for a line on each of its names.
        name: One of those, for all of its options.
    """
    kinds = listings()
    if kind is None:
        rows: list[Any] = [[each, ", ".join(names)] for each, names in kinds.items()]
        hint = "`absa list KIND` describes them, and `absa list KIND NAME` gives every option."
        return [Table("What absa has", [Column("Kind"), Column("Names")], rows, [hint])]
    kind = next((each for each in kinds if each in (kind + "s", _OTHER_NAMES.get(kind))), kind)
    if kind not in kinds:
        holders = [each for each in kinds if kind in kinds[each]]
        if not holders or name:
            raise AbsaError(f"unknown kind '{kind}'", suggest(kind, kinds))
        return [block for holder in holders for block in list_components(holder, kind)]
    if name is None:
        rows = [[each, describe()[0].text] for each, describe in kinds[kind].items()]  # type: ignore[union-attr]
        notes = [_CLASSIFIERS_SERVE] * (kind == "opinions")
        return [Table(kind, [Column("Name"), Column("What it is")], rows, notes)]
    if kind == "opinions" and name not in kinds[kind] and name in kinds["classification"]:
        return [*list_components("classification", name), Paragraph(_CLASSIFIERS_SERVE)]
    if name not in kinds[kind]:
        raise AbsaError(f"{kind}: unknown name '{name}'", suggest(name, kinds[kind]))
    return [Heading(name, 3), *kinds[kind][name]()]


def reference() -> list[Block]:
    blocks: list[Block] = [
        Heading("Config reference", 1),
        Paragraph("Generated from the components by `make docs`. `absa list` shows the same."),
    ]
    for kind, names in listings().items():
        blocks.append(Heading(kind.capitalize()))
        blocks += [Paragraph(_CLASSIFIERS_SERVE)] * (kind == "opinions")
        if kind == "configs":
            blocks += list_components(kind)
        else:
            blocks += [
                b for name, describe in names.items() for b in (Heading(name, 3), *describe())
            ]
    return blocks


def _summary(cls: type) -> Paragraph:
    return Paragraph(" ".join((inspect.getdoc(cls) or "").split("\n\n")[0].split()))


def _top_keys() -> list[Block]:
    rows: list[Any] = [list(item) for item in KEYS.items()]
    return [
        Paragraph("The keys at the top of a config."),
        Table("Keys", _columns("Key", "Meaning"), rows),
    ]


def _keys(name: str) -> list[Block]:
    return [_summary(_CONFIG_BLOCKS[name]), *_options(_CONFIG_BLOCKS[name])]


def _component(kind: str, name: str) -> list[Block]:
    cls = registry.load(kind, name)
    blocks: list[Block] = [_summary(cls)]
    if kind != "representation" and name != "import":
        usual = as_block(cls().default_representation, "representation")
        shown = usual["name"] if len(usual) == 1 else json.dumps(usual)
        labels = "" if cls().reads_labels else " It reads no labels."
        blocks.append(Paragraph(f"Default representation: {shown}.{labels}"))
    return [*blocks, *_options(options_schema(cls))]


def _columns(*names: str) -> list[Column]:
    return [Column(name) for name in names]


def _options(block: type[BaseModel]) -> list[Block]:
    rows: list[Any] = []
    for name, field in block.model_fields.items():
        if field.description:
            default = "required" if field.is_required() else _shown(field.default)
            choices = " | ".join(map(str, _choices(field.annotation)))
            unsaid = any(choice not in field.description for choice in choices.split(" | "))
            rows.append([name, default, field.description + f" ({choices})" * unsaid])
    return [Table("Options", _columns("Option", "Default", "Meaning"), rows)] if rows else []


def _choices(hint: Any) -> list[Any]:
    if typing.get_origin(hint) is typing.Literal:
        return list(typing.get_args(hint))
    return [choice for inner in typing.get_args(hint) for choice in _choices(inner)]


def _shown(value: Any) -> str:
    if value is None or value in ({}, [], ()):
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _dataset(name: str) -> list[Block]:
    entry = CATALOGUE[name]
    usual = dict(entry.defaults)
    if usual.get("unit") == "aspect":
        usual |= entry.aspect_defaults
    keys = "; ".join(f"{key}: {_shown(value)}" for key, value in usual.items()).replace('"', "")
    return [
        Paragraph(entry.about + "."),
        Paragraph(f"Sets {keys}."),
        *map(Paragraph, entry.credits),
    ]


def _config(text: str) -> list[Block]:
    opening = re.match(r"(#.*\n)*", text)
    return [Paragraph(" ".join(re.sub(r"(?m)^#", "", opening[0] if opening else "").split()))]
