"""Building a dataclass from parsed JSON, by its annotations."""

import dataclasses
import types
import typing
from typing import Any

from florentine.envs.util.parsed import Parsed

MOST_ITEMS = 10_000_000


def build(kind: Any, entry: Parsed) -> Any:
    """A value of an annotated type. Unknown entries are passed over, and those with a default may be missing."""
    inner = typing.get_args(kind)
    if isinstance(kind, types.UnionType):  # with None
        return None if entry.value is None else build(inner[0], entry)
    if dataclasses.is_dataclass(kind):
        hints = typing.get_type_hints(kind)
        needed = [each.name for each in dataclasses.fields(kind) if each.default is dataclasses.MISSING]
        entries = entry.mapping(needed, hints.keys() - needed, strict=False)
        if hints.get("players") is int:
            entries["players"].integer(1, 1000)
        return kind(**{name: build(hints[name], each) for name, each in entries.items()})  # type: ignore[operator]
    if typing.get_origin(kind) is tuple:
        items = entry.items(0, MOST_ITEMS) if inner[-1] is ... else entry.items(len(inner))
        return tuple(build(inner[0], item) for item in items)
    if kind is str:
        return entry.text()
    if kind is int:
        return entry.integer(0, 2**63 - 1)
    if kind is bool:
        if type(entry.value) is not bool:
            entry.fail("must be true or false")
        return entry.value
    if type(entry.value) not in (int, float) or not -1e300 < entry.value < 1e300:
        entry.fail("must be a finite number")
    return float(entry.value)
