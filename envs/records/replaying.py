"""Replaying game records."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from florentine.envs.core.game import Game
from florentine.envs.core.state import RECORD_FORMAT, State
from florentine.envs.games import find_rules
from florentine.envs.records.reading import read_placed_records
from florentine.envs.util.checks import quote
from florentine.envs.util.errors import FlorentineError, IllegalActionError
from florentine.envs.util.files import PathLike
from florentine.envs.util.parsed import Parsed

Records: TypeAlias = PathLike | Mapping[str, Any] | Iterable[Mapping[str, Any]]

MOST_MOVES = 100_000


def positions(record: Mapping[str, Any]) -> Iterator[State]:
    """The state before each of a record's moves, and after the last. It is one object, moved on each time."""
    whole = Parsed(record, "record")
    whole.mapping(["format"], strict=False)["format"].check_format(RECORD_FORMAT)
    needed = ["game", "version", "players", "deal", "moves"]
    parts = whole.mapping(needed, optional=["options", "components", "scores", "winners"], strict=False)
    options = {key: entry.value for key, entry in parts["options"].fields().items()} if "options" in parts else {}
    # Only contents will do here: a stranger's record must not name a file for us to open.
    components = parts["components"].value if "components" in parts and parts["components"].fields() else None
    rules = find_rules(parts["game"].value, parts["version"].value)
    game = Game(rules, parts["players"].value, options, components)
    parts["deal"].fields()  # so that the error names the record's entry, if it is no table
    state = game.read_deal(Parsed(parts["deal"].value, "deal", strict=False))  # it may hold keys that we do not know
    for move in parts["moves"].items(0, MOST_MOVES):
        yield state
        _play(state, move)
    _check_result(state, parts)
    yield state


def replay(record: Mapping[str, Any]) -> State:
    """Play a record's moves from its deal, and check each.

    Args:
        record: From `state.to_record` or `read_records`. Keys that are no part of the format are passed over.

    Returns:
        The state after the last move.

    Raises:
        IllegalActionError: A move is illegal, or by the wrong seat. The message names it.
        FlorentineError: The record is malformed, or states other scores or winners than its moves lead to.
    """
    *_, last = positions(record)
    return last


def replay_each(records: Records) -> Iterator[tuple[object, State]]:
    """The last state of each record of a file, of one record or of many, after its place for a message."""
    for place, record in with_places(records):
        yield place, replay_at(place, record)


def replay_at(place: object, record: Mapping[str, Any]) -> State:
    """`replay`, whose errors say where the record is."""
    try:
        return replay(record)
    except FlorentineError as error:
        raise type(error)(f"{place}: {error}") from None


def with_places(records: Records) -> Iterator[tuple[object, Any]]:
    """Each record, after its place for a message."""
    if isinstance(records, str | os.PathLike):
        return read_placed_records(records)
    if not isinstance(records, Iterable):
        raise FlorentineError(f"records must be a path, a record or several records, not {quote(records)}")
    many = [records] if isinstance(records, Mapping) else records
    return ((f"game {index}", record) for index, record in enumerate(many))


def _play(state: State, move: Parsed) -> None:
    seat, action = move.items(2)
    if seat.integer(0, state.game.players - 1) != state.player and not state.is_over:
        raise IllegalActionError(f"{move.path} is by seat {seat.value}, but seat {state.player} is to move")
    try:
        state.apply(action.text())
    except IllegalActionError as error:
        raise IllegalActionError(f"{move.path}: {error}") from None


def _check_result(state: State, parts: dict[str, Parsed]) -> None:
    for key, actual in (("scores", state.scores), ("winners", state.winners)):
        if key not in parts:
            continue
        stated = parts[key].integers(-(2**31), 2**31, 0, state.game.players)
        if not state.is_over:
            raise FlorentineError(f"record states {key}, but its moves stop before the end of the game")
        if (sorted(stated) if key == "winners" else stated) != actual:
            raise FlorentineError(f"record states the {key} {stated}, but its moves lead to {actual}")
