"""Analysis results on disk, keyed by content, so that each file is analysed once.

An entry is a dataclass whose fields are arrays, numbers, text, None, tuples, lists or further
dataclasses. It comes back bit for bit, so the cache never changes a plan. A damaged entry or a
folder that cannot be written only costs time.
"""

import dataclasses
import hashlib
import io
import itertools
import json
import os
import random
import types
import typing
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from promovid.errors import PromovidError
from promovid.files.abandoned import discard_abandoned
from promovid.files.atomic import atomic_write

MAX_BYTES = 2 << 30
# Listing the folder on every write would make a large batch quadratic. Drawing lots by size
# needs no count that processes share, and bounds the excess whatever the entries weigh.
PRUNE_EVERY_BYTES = MAX_BYTES // 100


def folder() -> Path:
    default = platformdirs.user_cache_path("promovid") / "analysis"
    return Path(os.environ.get("PROMOVID_CACHE") or default)


def cached[T](kind: type[T], key: tuple[object, ...], compute: Callable[[], T]) -> T:
    """The stored `kind` for `key`, computed and stored first if there is none.

    The key holds all that the result depends on: the file's digest, the analysis version, options.
    """
    found = load(kind, key)
    if found is None:
        found = compute()
        store(key, found)
    return found


def load[T](kind: type[T], key: tuple[object, ...]) -> T | None:
    path = _entry(kind, key)
    try:
        with np.load(io.BytesIO(path.read_bytes())) as arrays:
            if arrays.zip.testzip():  # NumPy misses the checksum if a damaged shape ends it early
                return None
            value: T = _revive(kind, json.loads(arrays["tree"].tobytes()), arrays)
    except Exception:  # one flipped bit can make zipfile or NumPy raise nearly anything
        return None
    with suppress(OSError):
        os.utime(path)  # pruning takes the entries that were used longest ago
    return value


def store(key: tuple[object, ...], value: object) -> None:
    arrays: dict[str, Any] = {}
    tree = json.dumps(_flatten(value, arrays)).encode()
    entry = io.BytesIO()
    np.savez(entry, tree=np.frombuffer(tree, np.uint8), **arrays)
    with suppress(PromovidError), atomic_write(_entry(type(value), key)) as partial:
        partial.write_bytes(entry.getbuffer())
    if random.random() < entry.tell() / PRUNE_EVERY_BYTES:
        prune(MAX_BYTES)


def prune(max_bytes: int) -> None:
    """Delete the entries used longest ago until the rest fit."""
    discard_abandoned(folder())
    entries = []
    for path in folder().glob("promovid-*.npz"):
        with suppress(OSError):
            entries.append((path.stat(), path))
    kept_bytes = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        kept_bytes += status.st_size
        if kept_bytes > max_bytes:
            with suppress(OSError):
                path.unlink()


def _entry(kind: type, key: tuple[object, ...]) -> Path:
    digest = hashlib.sha256(repr(key).encode()).hexdigest()[:32]
    return folder() / f"promovid-{kind.__name__}-{digest}.npz"


def _flatten(value: Any, arrays: dict[str, Any]) -> Any:
    if isinstance(value, np.ndarray):
        name = f"a{len(arrays)}"
        arrays[name] = value
        return {"$array": name}
    if dataclasses.is_dataclass(value):
        return {f.name: _flatten(getattr(value, f.name), arrays) for f in dataclasses.fields(value)}
    if isinstance(value, tuple | list):
        return [_flatten(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


_field_types = cache(typing.get_type_hints)


def _revive(kind: Any, node: Any, arrays: Any) -> Any:
    if not isinstance(node, dict | list):
        return node
    if isinstance(node, dict) and "$array" in node:
        return arrays[node["$array"]]
    if typing.get_origin(kind) in (types.UnionType, typing.Union):
        kind = typing.get_args(kind)[0]
    if isinstance(node, dict):
        return kind(**{k: _revive(_field_types(kind)[k], v, arrays) for k, v in node.items()})
    if container := typing.get_origin(kind):
        kinds = itertools.cycle(each for each in typing.get_args(kind) if each is not ...)
        return container(_revive(next(kinds), item, arrays) for item in node)
    return kind(*node)
