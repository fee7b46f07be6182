"""A config with its grid expanded: named variants, each fully validated."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from absa_cli import registry
from absa_cli.config import overrides as layers
from absa_cli.config.frames import with_frames
from absa_cli.config.methods import as_block, resolve_method
from absa_cli.config.published import Published, read_figures, tied
from absa_cli.config.schema import validated
from absa_cli.config.stages import resolve_stages
from absa_cli.config.variant_setup import Setup as Setup
from absa_cli.config.yaml_file import find_config, read_yaml
from absa_cli.support.components import options_of
from absa_cli.support.errors import AbsaError, suggest

KEYS = {
    "name": "The run's name; the config file's by default.",
    "title": "The report's heading.",
    "task": "`classification` (default), `extraction`, `opinions`, `clustering` or `pipeline`.",
    "fields": "For `task: opinions`: which of `term`, `opinion`, `category` and `sentiment` are "
    "predicted and scored. By default all that the data has.",
    "published": "A list of figures from papers, for the report to show beside the measured ones.",
    "dataset": "A catalogue name, or a block.",
    "preprocess": "How text becomes tokens.",
    "annotate": "The tagger.",
    "representation": "A name, or a block with `name` and options. Each model has a default.",
    "model": 'A name, a block with `name` and options, or `{import: "file:Class"}`.',
    "stages": "The steps of a pipeline.",
    "evaluation": "The protocol, intervals and main metric.",
    "seed": "Decides the splits and every fit; 0 by default.",
    "grid": "Dotted keys with lists of values. Each combination is a variant, on the same folds.",
    "variants": "Names with their overrides, crossed with `grid`.",
    "tune": "Like `grid`, but the values are chosen within each training part.",
    "save": "The saved model: `best` (default), `none` or a variant's name.",
    "on_sample": "The `KEY=VALUE` settings to suggest when the data can't be downloaded.",
}
# Variants are compared on the same folds, so these hold for the whole run.
_RUN_WIDE = (
    "name",
    "title",
    "task",
    "evaluation",
    "seed",
    "grid",
    "variants",
    "save",
    "on_sample",
    "published",
)

Settings = Mapping[str, Any] | Iterable[str]


@dataclass(frozen=True)
class Experiment:
    name: str
    title: str
    source: str
    variants: dict[str, Setup]
    axes: dict[str, dict[str, str]]  # for each variant, the name of its value on each axis
    save: str
    on_sample: list[str]
    overruled: tuple[str, ...] = ()  # the keys of `--set`
    file: Path | None = None
    published: tuple[Published, ...] = ()

    @property
    def first(self) -> Setup:
        return next(iter(self.variants.values()))


def load_experiment(config: str | Path | Mapping[str, Any], settings: Settings = ()) -> Experiment:
    """Read a config file, a shipped config's name or a dict, and apply `--set` overrides."""
    fixed = dict(settings) if isinstance(settings, Mapping) else layers.parse_assignments(settings)
    fixed = with_frames(fixed)
    if isinstance(config, Mapping):
        return _load(with_frames(dict(config)), fixed, "experiment", "the config")
    path = find_config(config)
    try:
        return replace(_load(read_yaml(path), fixed, path.stem, str(config)), file=path.resolve())
    except AbsaError as error:
        raise error.within(config) from None


def _load(config: Any, fixed: layers.Overrides, name: str, source: str) -> Experiment:
    experiment = _expand(config, fixed, name, source)
    written = experiment.variants
    if fixed and any(figure.variant for figure in experiment.published):
        with suppress(AbsaError):  # A config may be complete only with its `--set`.
            written = _expand({**config, "published": []}, {}, name, source).variants
    figures = (tied(figure, written, experiment.variants) for figure in experiment.published)
    return replace(experiment, published=tuple(figures))


def _expand(config: Any, fixed: layers.Overrides, name: str, source: str) -> Experiment:
    if not isinstance(config, dict):
        raise AbsaError("expected keys and values", "`absa init FILE` writes a starter config.")
    for key in ("grid", "tune"):
        if not isinstance(config.get(key) or {}, dict):
            raise AbsaError(f"{key}: expected dotted keys, each with a list of values")
    run_wide = {key: fixed[key] for key in fixed if key.split(".")[0] in _RUN_WIDE}
    fixed = {key: value for key, value in fixed.items() if key not in run_wide}
    config = _with_run_wide(config, run_wide)
    named = config.get("variants") or {"": {}}
    if not (isinstance(named, dict) and all(isinstance(v or {}, dict) for v in named.values())):
        raise AbsaError("variants: expected names, each with the keys that it overrides")
    grid = layers.combinations(_unpinned(config.get("grid") or {}, fixed, "grid"), "grid")
    layers.refuse_too_many(len(named) * len(grid), "grid")

    drafts: dict[str, tuple[Any, Any]] = {}
    axes = {}
    for variant, changes in named.items():
        left = _unpinned(changes or {}, fixed, f"variants.{variant}")
        # Once `--set` has overruled a variant, its own name would no longer be true.
        variant = str(variant) if len(left) == len(changes or {}) else layers.name_of(left)
        for cell in grid:
            layers.refuse_false_names(cell, [str(key) for key in (*left, *fixed)])
            parts = {**({"variant": variant} if variant else {}), **cell.names}
            label = "/".join(parts.values())
            if drafts.setdefault(label, (left, cell.values)) != (left, cell.values):
                raise AbsaError(f"two variants get the name '{label}'", "Rename one of them.")
            axes[label] = parts
    setups = {}
    for variant, chosen in _with_fixed(config, drafts, fixed).items():
        if chosen.get("tune") and "tune" not in fixed:
            chosen["tune"] = _unpinned(chosen["tune"], fixed, "tune")
        setup = _resolve(chosen)
        varied = {layers.subject(key) for layer in drafts[variant] for key in layer}
        if both := varied & {layers.subject(key) for key in chosen.get("tune") or {}}:
            raise AbsaError(f"tune.{min(both)}: the grid or a variant sets it too", "Keep one.")
        label = variant or _default_name(setup)
        setups[label + "'" * (not variant and label in drafts)] = setup
    save = str(config.get("save", "best"))
    if fixed and "save" not in run_wide and save not in ("none", *setups):
        save = "best"  # `--set` has taken the named variant away
    if save not in ("best", "none", *setups):
        raise AbsaError(f"save: no variant '{save}'", suggest(save, ["best", "none", *setups]))
    name = str(config.get("name") or name)
    title = str(config.get("title") or name)
    if not isinstance(on_sample := config.get("on_sample", []), list):
        raise AbsaError("on_sample: expected a list of KEY=VALUE settings")
    named_axes = dict(zip(setups, axes.values(), strict=True))
    hints, overruled = list(map(str, on_sample)), (*run_wide, *fixed)
    published = tuple(read_figures(config.get("published") or []))
    return Experiment(
        name, title, source, setups, named_axes, save, hints, overruled, None, published
    )


def _with_run_wide(config: dict[str, Any], settings: layers.Overrides) -> dict[str, Any]:
    """Apply them; `grid.model.k` names the axis `model.k`, whose own dots are no nesting."""
    axes = {k.removeprefix("grid."): v for k, v in settings.items() if k.startswith("grid.")}
    config = layers.apply(config, {k: v for k, v in settings.items() if not k.startswith("grid.")})
    if axes:
        config["grid"] = {**(config.get("grid") or {}), **axes}
    return config


def _unpinned(changes: Any, fixed: layers.Overrides, place: str) -> Any:
    if not isinstance(changes, dict):
        return changes
    for key in changes:
        if str(key).split(".")[0] in _RUN_WIDE:
            raise AbsaError(
                f"{place}.{key}: this holds for the whole run and cannot vary",
                "Use one config for each value.",
            )
    return {key: value for key, value in changes.items() if not layers.pins(fixed, str(key))}


def _with_fixed(
    config: dict[str, Any], drafts: dict[str, tuple[Any, Any]], fixed: layers.Overrides
) -> dict[str, dict[str, Any]]:
    """Apply `--set`. An option that only some of the models take goes to those alone."""
    tuned = {k.removeprefix("tune."): v for k, v in fixed.items() if k.startswith("tune.")}
    fixed = {key: value for key, value in fixed.items() if not key.startswith("tune.")}
    if tuned:
        config = {**config, "tune": {**(config.get("tune") or {}), **tuned}}
        drafts = {name: (_also_tuning(own, tuned), cell) for name, (own, cell) in drafts.items()}
    full = {name: layers.apply(config, *draft, fixed) for name, draft in drafts.items()}
    takers = {key: [name for name in full if _takes(full[name], key)] for key in fixed}
    return {
        name: layers.apply(
            config, *draft, {k: v for k, v in fixed.items() if name in takers[k] or not takers[k]}
        )
        for name, draft in drafts.items()
    }


def _also_tuning(changes: dict[str, Any], tuned: layers.Overrides) -> dict[str, Any]:
    """A variant's own `tune` replaces the config's, so it needs the axes of `--set` too."""
    own = changes.get("tune")
    return {**changes, "tune": {**own, **tuned}} if own and isinstance(own, dict) else changes


def _takes(config: dict[str, Any], key: str) -> bool:
    block, _, option = key.partition(".")
    task, model = config.get("task", "classification"), config.get("model")
    if block != "model" or not option or task not in registry.entries("task"):
        return True
    if not (task := registry.model_kind(task)):
        return True
    name = str(as_block(model, "model").get("name"))
    if name == "import" or name not in registry.entries(task):
        return True
    return option in ("name", *(field.name for field in options_of(registry.load(task, name))))


def _resolve(config: dict[str, Any]) -> Setup:
    for key in config:
        if key not in KEYS:
            raise AbsaError(f"{key}: unknown key", suggest(key, KEYS))
    task = str(config.get("task", "classification"))
    if task not in registry.entries("task"):
        raise AbsaError(f"task: unknown name '{task}'", suggest(task, registry.entries("task")))
    if config.get("stages") and task != "pipeline":
        raise AbsaError("stages: only `task: pipeline` has stages")
    if config.get("fields") is not None and task != "opinions":
        raise AbsaError("fields: only `task: opinions` has fields")
    shared = ("dataset", "fields", "preprocess", "annotate", "evaluation", "seed")
    blocks = {key: config[key] for key in shared if config.get(key) is not None}
    setup = validated(Setup, {"task": task, **blocks}, "")
    if setup.seed < 0:
        raise AbsaError("seed: expected 0 or more")
    if task == "pipeline":
        return setup.model_copy(update={"stages": resolve_stages(config)})
    return setup.model_copy(update={"method": resolve_method(registry.model_kind(task), config)})


def _default_name(setup: Setup) -> str:
    if setup.method is None:
        return setup.task
    models = [method.model for method in setup.method.candidates.values() or [setup.method]]
    targets = (model["target"][0] if model["name"] == "import" else None for model in models)
    names = {layers.object_name(t) or m["name"] for m, t in zip(models, targets, strict=True)}
    return "tuned" if len(names) > 1 else str(names.pop())
