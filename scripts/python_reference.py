"""The Python reference, from the signatures and docstrings of what `absa_cli` exports."""

import inspect
import re
import textwrap
from functools import cached_property
from typing import Any

import absa_cli
from absa_cli.commands.check import Findings
from absa_cli.commands.compare import Verdict
from absa_cli.models.base import Model
from absa_cli.runs.folder import Run

INTRODUCTION = """# Python reference

Each command of `absa` is a function of the package `absa_cli`.
[Experiments](experiments.md#from-python) has an example. `make docs` writes this page from the
docstrings."""
RESULT_TYPES = (Run, Verdict, Findings)
WIDTH = 100


def _parameters(function: Any, typed: bool) -> list[str]:
    written: list[str] = []
    for each in inspect.signature(function).parameters.values():
        if each.kind is each.KEYWORD_ONLY and not any(old.startswith("*") for old in written):
            written.append("*")
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        kind = f": {each.annotation}" if typed and each.annotation is not each.empty else ""
        default = "" if each.default is each.empty else f" = {each.default!r}"
        written.append(stars + each.name + kind + default)
    return [each for each in written if each != "self"]


def _signature(name: str, function: Any) -> str:
    parameters = _parameters(function, typed=True)
    end = f") -> {function.__annotations__['return']}"
    line = f"{name}({', '.join(parameters)}{end}"
    if len(line) > WIDTH:
        line = "\n".join([f"{name}(", *(f"    {each}," for each in parameters), end])
    return f"```python\n{line}\n```"


def _table(heading: str, rows: list[tuple[str, str]]) -> str:
    cells = [(name, " ".join(text.split()).replace("|", r"\|")) for name, text in rows]
    lines = [(heading, "meaning"), ("---", "---"), *cells]
    return "\n".join(f"| {name} | {text} |" for name, text in lines)


def _described(thing: Any) -> list[str]:
    """The docstring, with its `Args` or `Attributes` as a table."""
    blocks = []
    for paragraph in inspect.getdoc(thing).split("\n\n"):
        title, _, body = paragraph.partition("\n")
        if heading := {"Args:": "parameter", "Attributes:": "attribute"}.get(title):
            entries = re.findall(r"(?ms)^(\S.*?): (.*?)(?=^\S|\Z)", textwrap.dedent(body))
            rows = [(re.sub(r"(\w+)", r"`\1`", names), text) for names, text in entries]
            paragraph = _table(heading, rows)
        blocks.append(paragraph)
    return blocks


def _members(*classes: type) -> list[str]:
    """A table of the public members that have a docstring. The others are for absa's own use."""
    rows = {}
    for name, member in (item for each in classes for item in vars(each).items()):
        is_method = inspect.isfunction(member)
        if name.startswith("_") or not (
            is_method or isinstance(member, property | cached_property)
        ):
            continue
        if member.__doc__:
            call = f"({', '.join(_parameters(member, typed=False))})" if is_method else ""
            rows[name] = f"`{name}{call}`", member.__doc__
    return [_table("member", list(rows.values()))] if rows else []


def python_reference() -> str:
    exported = {name: getattr(absa_cli, name) for name in absa_cli.__all__}
    blocks = [INTRODUCTION, "## Functions"]
    for name, function in exported.items():
        if inspect.isfunction(function):
            blocks += [f"### `{name}`", _signature(name, function), *_described(function)]
    blocks.append("## Classes")
    for kind in (*RESULT_TYPES, *filter(inspect.isclass, exported.values())):
        own = (kind, Model) if issubclass(kind, Model) else (kind,)
        blocks += [f"### `{kind.__name__}`", *_described(kind), *_members(*own)]
    return "\n\n".join(blocks) + "\n"
