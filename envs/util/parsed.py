"""Checked reading of parsed JSON and TOML, with errors that name the entry."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from florentine.envs.util.checks import check_integer, check_name, quote, suggestion, tidy
from florentine.envs.util.errors import FlorentineError
from florentine.envs.util.files import PathLike, read_text

MOST_JSON = 2**28  # characters in a file


class Parsed:
    """A value from a user's JSON or TOML, which a game's `read_components` and `read_deal` take apart.

    Each method checks the value, and raises a `FlorentineError` that names the entry if it is not what was asked for.

    Args:
        value: What was parsed; kept as `value`.
        path: The way to it, as in `deal.decks[1]`, with which each message starts; kept as `path`.
        strict: If False, `mapping` passes over unknown entries.
    """

    def __init__(self, value: Any, path: str, strict: bool = True) -> None:
        self.value = value
        self.path = path
        self.strict = strict

    def fail(self, cause: str) -> NoReturn:
        """Refuse the value.

        Args:
            cause: The rest of a sentence that starts with the path, as in `must be even`.

        Raises:
            FlorentineError: Always.
        """
        raise FlorentineError(f"{self.path} {cause}")

    def fields(self) -> dict[str, Parsed]:
        """Return a table's entries, under keys in lower case and without stray spaces."""
        if not isinstance(self.value, Mapping):
            self.fail(f"must be a table of named entries, not {quote(self.value)}")
        found: dict[str, Parsed] = {}
        for key, value in self.value.items():
            name = tidy(str(key))
            if name in found:
                self.fail(f"has {quote(name)} twice")
            found[name] = Parsed(value, f"{self.path}.{name if name.isprintable() else quote(name)}")
        return found

    def mapping(self, keys: Iterable[str], optional: Iterable[str] = (), strict: bool = True) -> dict[str, Parsed]:
        """Return the known entries of a table, by key.

        Args:
            keys: Those that it must have.
            optional: Those that it may have.
            strict: Whether any other key is refused.
        """
        found, needed = self.fields(), list(keys)
        allowed = [*needed, *optional]
        for name in found:
            if strict and self.strict and name not in allowed:
                hint = suggestion(name, allowed)
                self.fail(f"has an unknown entry {quote(name)}{hint}; it takes {', '.join(allowed)}")
        for name in needed:
            if name not in found:
                others = f"; it needs {', '.join(needed)}" if len(needed) > 1 else ""
                self.fail(f"lacks the entry {name!r}{others}")
        return {name: found[name] for name in allowed if name in found}

    def items(self, fewest: int, most: int | None = None) -> list[Parsed]:
        """Return the items of a list.

        Args:
            fewest: How many it must hold.
            most: How many it may hold; by default the same number.
        """
        most = fewest if most is None else most
        values = self.value.tolist() if isinstance(self.value, np.ndarray) else self.value
        if not isinstance(values, list | tuple):
            self.fail(f"must be a list, not {quote(values)}")
        if not fewest <= len(values) <= most:
            wanted = fewest if fewest == most else f"{fewest} to {most}"
            self.fail(f"must hold {wanted} items, not {len(values)}")
        return [Parsed(value, f"{self.path}[{index}]") for index, value in enumerate(values)]

    def integer(self, low: int, high: int) -> int:
        """Return the value as a whole number.

        Args:
            low, high: The least and the most that it may be.
        """
        return check_integer(self.path, self.value, low, high)

    def integers(self, low: int, high: int, fewest: int, most: int | None = None) -> list[int]:
        """Return the value as a list of whole numbers.

        Args:
            low, high: As for `integer`.
            fewest, most: As for `items`.
        """
        return [item.integer(low, high) for item in self.items(fewest, most)]

    def text(self) -> str:
        """Return the value as a string."""
        if not isinstance(self.value, str):
            self.fail(f"must be text, not {quote(self.value)}")
        return self.value

    def choice(self, kind: str, names: Sequence[str]) -> int:
        """Return the index of the name that the value holds, whatever its letter case and spaces.

        Args:
            kind: What the names are, for the message, as in `card`.
            names: The choices, in lower case.
        """
        try:
            return names.index(check_name(kind, self.value, names))
        except FlorentineError as error:
            self.fail(f"holds an {error}")

    def drawn_from(self, kind: str, stock: Sequence[str], count: int | None = None) -> list[int]:
        """Return a list of names out of a stock, each as its first index in the stock.

        Args:
            kind: As for `choice`.
            stock: The names. One may come as often as the stock has it.
            count: How many there must be; by default the whole stock.
        """
        drawn = [item.choice(kind, stock) for item in self.items(len(stock) if count is None else count)]
        for index, copies in Counter(drawn).items():
            if copies > (most := stock.count(stock[index])):
                self.fail(f"holds {stock[index]!r} {copies} times, but the game has {most}")
        return drawn

    def different_integers(self, low: int, high: int, count: int) -> list[int]:
        """Return the value as a list of whole numbers that all differ.

        Args:
            low, high: As for `integer`.
            count: How many there must be.
        """
        numbers = self.integers(low, high, count)
        if len(set(numbers)) < count:
            self.fail(f"must hold different numbers from {low} to {high}, not {numbers}")
        return numbers

    def check_format(self, newest: int) -> None:
        """Refuse a format number that this release cannot read.

        Args:
            newest: The highest that it can.
        """
        if self.integer(1, 2**31) > newest:
            self.fail(f"is {self.value}, newer than the {newest} that this release reads; upgrade florentine")


def read_json(path: PathLike) -> Parsed:
    try:
        return Parsed(json.loads(read_text(path, MOST_JSON)), str(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise FlorentineError(f"{path}: is damaged, or is not JSON: {error}") from None
