"""The named, shaped fields of an observation."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from florentine.envs.engine.jit import Array, record_dtype


@dataclass(frozen=True)
class Column:
    """One feature, or `width` of them side by side, that every row of a table has."""

    name: str
    doc: str
    width: int = 1
    low: float = 0.0
    high: float = 1.0


@dataclass(frozen=True)
class Field:
    """A named part of the observation. Make one that has `columns` with `table`."""

    name: str
    shape: tuple[int, ...]
    doc: str
    low: float | Array = 0.0
    high: float | Array = 1.0
    columns: tuple[Column, ...] = ()

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def bounds(self, side: str) -> Array:
        """The `low` or the `high` bound of each number, flat."""
        if not self.columns:
            return np.full(self.size, getattr(self, side), np.float32)
        row = [getattr(column, side) for column in self.columns for _ in range(column.width)]
        return np.tile(np.array(row, np.float32), self.shape[0])


def table(name: str, rows: int, doc: str, *columns: Column) -> Field:
    """A field with one row for each of several like things: seats, cards or locations."""
    return Field(name, (rows, sum(column.width for column in columns)), doc, columns=columns)


def column_starts(field: Field) -> list[int]:
    """Where each of a table's columns starts in a row, to be unpacked into named constants."""
    widths = [column.width for column in field.columns]
    return [sum(widths[:index]) for index in range(len(widths))]


@dataclass(frozen=True)
class Link:
    """Says that an action is about one row of a table, in a role such as "leave" or "enter".

    A network can then score all the actions of a role with the same weights.
    """

    action: int
    field: str
    row: int
    role: str


class Layout:
    """The fields of a flat observation, in order."""

    def __init__(self, *fields: Field) -> None:
        self.fields = {field.name: field for field in fields}
        self.slices: dict[str, slice] = {}
        self.size = 0
        for field in fields:
            self.slices[field.name] = slice(self.size, self.size + field.size)
            self.size += field.size
        self.low = np.concatenate([field.bounds("low") for field in fields])
        self.high = np.concatenate([field.bounds("high") for field in fields])

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        """The record that compiled code fills."""
        return record_dtype(**{name: (np.float32, field.shape) for name, field in self.fields.items()})

    def markdown(self) -> str:
        """The table that the game's docs page shows."""
        lines = ["| field | slice | shape | bounds | meaning |", "|---|---|---|---|---|"]
        for name, field in self.fields.items():
            where, shape = self.slices[name], " × ".join(map(str, field.shape)) or "1"
            bounds = "" if field.columns else f"{np.min(field.low):g} to {np.max(field.high):g}"
            lines.append(f"| `{name}` | {where.start}:{where.stop} | {shape} | {bounds} | {field.doc} |")
            for start, column in zip(column_starts(field), field.columns, strict=True):
                span = start if column.width == 1 else f"{start}:{start + column.width}"
                bounds = f"{column.low:g} to {column.high:g}"
                lines.append(f"| `{name}[:, {span}]` | | | {bounds} | {column.name}: {column.doc} |")
        return "\n".join(lines)
