"""YAML as users mean it: `no` is text, and a repeated key is a mistake."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import yaml

from absa_cli.support import limits
from absa_cli.support.components import Located
from absa_cli.support.errors import AbsaError, suggest
from absa_cli.support.files import shipped

_TAG = "tag:yaml.org,2002:"
# YAML 1.2's scalars. PyYAML's own would read `no` as false, `010` as 8 and `1e-3` as text.
_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?[0-9]+",
    "float": r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers = {
        None: [(_TAG + tag, re.compile(f"^(?:{pattern})$")) for tag, pattern in _SCALARS.items()]
    }
    folder = Path()

    def construct_located(self, node: yaml.ScalarNode) -> Located:
        text = Located(node.value)
        text.folder = self.folder
        return text


_Loader.add_constructor(_TAG + "str", _Loader.construct_located)
_Loader.add_constructor(_TAG + "int", lambda _, node: int(node.value))


def find_config(config: str | Path) -> Path:
    """The file itself, or the shipped config of that name."""
    available = {path.stem: path for path in sorted(shipped("configs").glob("*.yaml"))}
    if Path(config).is_file():
        return Path(config)
    if str(config) in available:
        return available[str(config)]
    raise AbsaError(
        f"{config}: no such file or shipped config", suggest(Path(config).stem, available)
    )


def read_yaml(path: Path) -> Any:
    if path.stat().st_size > limits.CONFIG_BYTES:
        raise AbsaError(f"the file is over the limit of {limits.CONFIG_BYTES:,} bytes")
    return parse_yaml(path.read_bytes(), path.resolve().parent)


def parse_yaml(source: str | bytes, folder: Path = Path()) -> Any:
    try:
        loader = _Loader(source)
        loader.folder = folder
        root = loader.get_single_node()
        if root is None:
            return None
        _inspect(root)
        return loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        hidden = "\xa0".encode() in (source.encode() if isinstance(source, str) else source)
        fix = "It holds a non-breaking space, which YAML takes for text." if hidden else ""
        raise AbsaError(f"line {line}: not valid YAML: {error.problem}", fix) from None
    except yaml.reader.ReaderError as error:
        raise AbsaError(f"not readable: {error.reason}", "Save the file as UTF-8.") from None
    except (ValueError, KeyError) as error:
        raise AbsaError(f"a tagged value isn't valid: {error}") from None
    except RecursionError:
        raise AbsaError("the YAML is nested too deeply") from None


def _inspect(root: yaml.Node) -> None:
    """Refuse repeated keys, and aliases that expand without measure."""
    pending = [root]
    for _ in range(limits.CONFIG_NODES):
        if not pending:
            return
        node = pending.pop()
        if isinstance(node, yaml.SequenceNode):
            pending += node.value
        elif isinstance(node, yaml.MappingNode):
            seen = set()
            for key, value in node.value:
                if str(key.value) in seen:
                    raise AbsaError(
                        f"line {key.start_mark.line + 1}: the key '{key.value}' is repeated",
                        "Keep one of them.",
                    )
                seen.add(str(key.value))
                pending.append(value)
        if len(pending) > limits.CONFIG_NODES:
            break
    raise AbsaError(f"its aliases expand past the limit of {limits.CONFIG_NODES:,} values")
