"""What happens in a game, as flat dicts. The story's sentences are written from these."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Event: TypeAlias = dict[str, Any]


class Kind(NamedTuple):
    """One kind of event.

    Attributes:
        meaning: What happened, for the game's page.
        fields: The fields that it may have, besides `round`, `kind` and `seat`.
        secrets: Those of them that only its own seat may know.
    """

    meaning: str
    fields: tuple[str, ...] = ()
    secrets: tuple[str, ...] = ()


COMMON_KINDS = {
    "start": Kind("a seat's starting score", ("points", "source")),
    "award": Kind("a seat gains points", ("points", "source")),
    "payment": Kind("a seat loses points", ("points", "source")),
    "result": Kind("a seat's final score, and its share of the win", ("score", "win_share")),
}
PLAIN_KINDS = {"move": Kind("a seat plays an action", ("action",))}
DETAILS = ("award", "payment", "change")  # each is a consequence of the last event before it of another kind


def event(kind: str, seat: int | None = None, **fields: Any) -> Event:
    """Make one event.

    Args:
        kind: One of the `event_kinds` of the game's `Words`, or `award` or `payment`.
        seat: Whom it happens to; None for the whole table.
        **fields: Its other fields, each a JSON value. NumPy's numbers become Python's.

    Returns:
        A flat dict.
    """
    values = {"kind": kind, "seat": seat, **fields}
    return {name: value.item() if isinstance(value, np.generic) else value for name, value in values.items()}


def joined(items: Iterable[object]) -> str:
    """A list as one field of an event, as in `cloth 3, fur 0`."""
    return ", ".join(map(str, items))


def with_details(events: Iterable[Event]) -> list[tuple[Event, list[Event]]]:
    """Each event that is no detail, with the awards, payments and changes that follow it."""
    groups: list[tuple[Event, list[Event]]] = []
    for each in events:
        if groups and each["kind"] in DETAILS:
            groups[-1][1].append(each)
        else:
            groups.append((each, []))
    return groups
