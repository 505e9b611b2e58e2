"""What happens in a game, as flat dicts. The story's sentences are written from these.

A game's story module may supply the following, with `s` for a state's record and `c` for the components':

- `EVENT_KINDS` maps the name of each kind of event to its `Kind`.
- `opening_events(s, c)` and `move_events(before, after, c, action)` yield the events, with their secrets. Make each
  with `event`. Points that they leave out get an event with the source `other`.
- `round_number(s)` counts from 1. An event that a move sets off in the next round gives its own `round`.
- `SENTENCES` maps a kind to a format string over its fields, or to a function of the event and its details.

A game without events gets a `move` with its `action` for each move, and an `award` or a `payment` with the source
`other` for each change of a score. Its `round` is None. It may write its own sentences with `opening(s, c, viewer)` and
`narrate(before, after, c, action, viewer)`. None of these is told whether a move was forced, so none can give that
away.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from florentine.envs.core.game import Game
from florentine.envs.core.quick_records import quick_record
from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.util.errors import FlorentineError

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
PLAIN_SENTENCES = {"move": "Seat {seat} plays {action}."}
DETAILS = ("award", "payment", "change")  # each is a consequence of the last event before it of another kind


def event(kind: str, seat: int | None = None, **fields: Any) -> Event:
    """Make one event.

    Args:
        kind: A name in the game's `EVENT_KINDS`, or `award` or `payment`.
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


def event_kinds(game: Game) -> dict[str, Kind]:
    """Every kind of event that a game has, by name."""
    own = game.rules.words("EVENT_KINDS", PLAIN_KINDS)
    return own | {name: kind for name, kind in COMMON_KINDS.items() if name not in own}


def opening_events(game: Game, position: Record, viewer: int | None) -> list[Event]:
    """What a seat learns before the first move. None is told everything."""
    starts = [event("start", seat, points=position.scores[seat], source="start") for seat in range(game.players)]
    describe = game.rules.words("opening_events")
    happened = [*starts, *describe(position, game.components[0])] if describe else starts
    return _as_known(game, position, happened, viewer)


def move_events(game: Game, before: Record, after: Record, action: int, viewer: int | None) -> list[Event]:
    """What a seat learns of one move, which may be nothing. None is told everything."""
    if describe := game.rules.words("move_events"):
        happened = list(describe(before, after, quick_record(game.components, game.components.dtype), action))
    else:
        happened = list(_plain_move(game, before, action, viewer))
    happened += _unexplained_points(game, before, after, happened)
    if after.player == NOBODY:
        happened += _results(game, after)
    return _as_known(game, before, happened, viewer)


def winners(game: Game, final: Record) -> list[int]:
    """The seats that have won a finished game."""
    standings = [game.rules.standing(final, game.components[0], seat) for seat in range(game.players)]
    return [seat for seat, standing in enumerate(standings) if standing == max(standings)]


def with_details(events: Iterable[Event]) -> list[tuple[Event, list[Event]]]:
    """Each event that is no detail, with the awards, payments and changes that follow it."""
    groups: list[tuple[Event, list[Event]]] = []
    for each in events:
        if groups and each["kind"] in DETAILS:
            groups[-1][1].append(each)
        else:
            groups.append((each, []))
    return groups


def opening_words(game: Game, position: Record, viewer: int | None) -> list[str]:
    """What a seat learns before the first move, in sentences."""
    if opening := game.rules.words("opening"):
        return list(opening(position, game.components[0], viewer))
    return _sentences(game, opening_events(game, position, viewer))


def move_words(game: Game, before: Record, after: Record, action: int, viewer: int | None) -> list[str]:
    """What a seat learns of one move, in sentences."""
    if narrate := game.rules.words("narrate"):
        return list(narrate(before, after, game.components[0], action, viewer))
    return _sentences(game, move_events(game, before, after, action, viewer))


def _sentences(game: Game, events: list[Event]) -> list[str]:
    forms = PLAIN_SENTENCES | game.rules.words("SENTENCES", {})
    sentences = []
    for each, details in with_details(events):
        form = forms.get(each["kind"], "")
        if sentence := form.format_map(each) if isinstance(form, str) else form(each, details):
            sentences.append(sentence)
    return sentences


def _plain_move(game: Game, before: Record, action: int, viewer: int | None) -> Iterator[Event]:
    rules = game.rules
    if rules.seen_as is not None and viewer not in (None, before.player):
        action = rules.seen_as(before, game.components[0], action)
    if action != NOBODY:
        yield event("move", before.player, action=rules.history_names[action])


def _unexplained_points(game: Game, before: Record, after: Record, happened: list[Event]) -> list[Event]:
    """So that points add up to the scores in every game, whatever its events leave out."""
    changes = (after.scores - before.scores)[: game.players].tolist()
    for each in happened:
        if "points" in each:
            changes[each["seat"]] -= each["points"]
    return [
        event("award" if points > 0 else "payment", seat, points=points, source="other")
        for seat, points in enumerate(changes)
        if points
    ]


def _results(game: Game, final: Record) -> Iterator[Event]:
    best = winners(game, final)
    for seat in range(game.players):
        yield event("result", seat, score=final.scores[seat], win_share=1 / len(best) if seat in best else 0.0)


def _as_known(game: Game, position: Record, happened: list[Event], viewer: int | None) -> list[Event]:
    """The events with their round, and with None in place of what is kept from the viewer."""
    count_rounds, kinds = game.rules.words("round_number"), event_kinds(game)
    round_ = int(count_rounds(position)) if count_rounds else None
    known: list[Event] = []
    for each in happened:
        kind = kinds.get(each["kind"])
        if kind is None or not each.keys() <= {"round", "kind", "seat", *kind.fields}:
            raise FlorentineError(f"EVENT_KINDS of {game.name} lacks the kind or a field of the event {each}")
        secrets = () if viewer in (None, each["seat"]) else kind.secrets
        hidden = {name: None for name in secrets if name in each}
        each = {"round": round_, **each, **hidden}
        if hidden and "points" in each and known and {**known[-1], "points": each["points"]} == each:
            known[-1]["points"] += each["points"]  # the points of each secret card would give the card away
        else:
            known.append(each)
    return known
