"""Nested Python values as JSON plus arrays: a format that runs no code when it is read."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

# Callers with objects of their own turn them into plain values, and back.
Describe = Callable[[Any], Any]
Rebuild = Callable[[Any], Any]


def save_state(value: Any, folder: Path, describe: Describe | None = None) -> None:
    """Write numbers, text, lists, tuples, sets, dicts, arrays and sparse matrices to `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    arrays: dict[str, Any] = {}

    def encode(item: Any) -> Any:
        if isinstance(item, np.generic):
            return item.item()
        if item is None or isinstance(item, str | int | float):
            return item
        if isinstance(item, list):
            return [encode(member) for member in item]
        if isinstance(item, tuple):
            return {"tuple": encode(list(item))}
        if isinstance(item, set | frozenset):
            return {"set": encode(sorted(item))}
        if isinstance(item, dict):
            return {"keys": encode(list(item)), "values": encode(list(item.values()))}
        if isinstance(item, Path):
            return {"path": str(item)}
        if isinstance(item, np.ndarray) and item.dtype == object:
            return {"objects": encode(item.tolist())}
        if isinstance(item, np.ndarray):
            name = f"a{len(arrays)}"
            arrays[name] = item
            return {"array": name}
        if sparse.issparse(item):
            rows = item.tocsr()
            return {"sparse": encode([rows.data, rows.indices, rows.indptr, rows.shape])}
        if describe is None:
            raise TypeError(f"cannot store a {type(item).__name__}")
        return {"object": encode(describe(item))}

    (folder / "state.json").write_text(json.dumps(encode(value)), encoding="utf-8")
    np.savez(folder / "arrays.npz", allow_pickle=False, **arrays)


def load_state(folder: Path, rebuild: Rebuild | None = None) -> Any:
    with np.load(folder / "arrays.npz", allow_pickle=False) as arrays:

        def decode(node: dict[str, Any]) -> Any:
            match node:
                case {"keys": keys, "values": values}:
                    return dict(zip(keys, values, strict=True))
                case {"tuple": members}:
                    return tuple(members)
                case {"set": members}:
                    return frozenset(members)
                case {"path": path}:
                    return Path(path)
                case {"objects": members}:
                    return np.array(members, dtype=object)
                case {"array": name}:
                    return arrays[name]
                case {"sparse": [data, indices, starts, shape]}:
                    matrix = sparse.csr_matrix((data, indices, starts), shape=shape)
                    matrix.check_format()
                    return matrix
                case {"object": description} if rebuild:
                    return rebuild(description)
            raise ValueError(f"unknown entry {list(node)}")

        return json.loads((folder / "state.json").read_text(encoding="utf-8"), object_hook=decode)
