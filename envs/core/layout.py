"""The named, shaped fields of an observation."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from florentine.envs.engine.jit import Array, record_dtype


@dataclass(frozen=True)
class Column:
    """One feature that every row of a `table` has.

    Attributes:
        name: What the game's page calls it.
        doc: What it means.
        width: How many numbers it takes, side by side.
        low: The least that each can be.
        high: The most that each can be.
    """

    name: str
    doc: str
    width: int = 1
    low: float = 0.0
    high: float = 1.0


@dataclass(frozen=True)
class Field:
    """A named part of an observation. Make one that has `columns` with `table`.

    Attributes:
        name: Its attribute in the record that `observe` fills, and its key in `game.describe`.
        shape: Of its numbers; `()` for one.
        doc: What it means.
        low: The least that a number can be.
        high: The most that a number can be.
        columns: Those of a table, whose own bounds then count.
    """

    name: str
    shape: tuple[int, ...]
    doc: str
    low: float | Array = 0.0
    high: float | Array = 1.0
    columns: tuple[Column, ...] = ()

    @property
    def size(self) -> int:
        """How many numbers it has."""
        return math.prod(self.shape)

    def bounds(self, side: str) -> Array:
        """Return one bound of each number, as a flat float32 array.

        Args:
            side: `low` or `high`.
        """
        if not self.columns:
            return np.full(self.size, getattr(self, side), np.float32)
        row = [getattr(column, side) for column in self.columns for _ in range(column.width)]
        return np.tile(np.array(row, np.float32), self.shape[0])


def table(name: str, rows: int, doc: str, *columns: Column) -> Field:
    """Make a field with one row for each of several like things: seats, cards or locations.

    The packaged networks encode all the rows of a table with the same weights.

    Args:
        name: The field's name.
        rows: How many things there are, at most.
        doc: What a row stands for.
        *columns: The features of a row, in order.

    Returns:
        A field of shape `[rows, the columns' widths added up]`.
    """
    return Field(name, (rows, sum(column.width for column in columns)), doc, columns=columns)


def column_starts(field: Field) -> list[int]:
    """Where each of a table's columns starts in a row, to be unpacked into named constants."""
    widths = [column.width for column in field.columns]
    return [sum(widths[:index]) for index in range(len(widths))]


@dataclass(frozen=True)
class Link:
    """Says that an action is about one row of a table, so that a network can score like actions with the same weights.

    Attributes:
        action: The action's id.
        field: The table's name.
        row: The row in it.
        role: What the action does with the row, such as `leave` or `enter`. The actions of one role share weights.
    """

    action: int
    field: str
    row: int
    role: str


class Layout:
    """The fields of a flat observation.

    Args:
        *fields: In the order in which they lie in it.

    Attributes:
        fields: Each `Field`, by name.
        slices: Where each lies in the observation, by name.
        size: How many numbers they have in all.
        low: The least that each number can be.
        high: The most that each number can be.
    """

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
        """Return the fields as a Markdown table, as the game's page shows them."""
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
