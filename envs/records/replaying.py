"""Replaying game records."""

from collections.abc import Iterator, Mapping
from typing import Any

from florentine.envs.core.errors import FlorentineError, IllegalActionError
from florentine.envs.core.game import Game
from florentine.envs.core.parsed import Parsed
from florentine.envs.core.state import RECORD_FORMAT, State
from florentine.envs.games import find_rules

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
    parts["deal"].fields()
    state = game.new_state(deal=parts["deal"].value)
    for move in parts["moves"].items(0, MOST_MOVES):
        yield state
        _play(state, move)
    _check_result(state, parts)
    yield state


def replay(record: Mapping[str, Any]) -> State:
    """The state after a record's moves. Stated scores and winners must be what the moves lead to."""
    *_, last = positions(record)
    return last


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
