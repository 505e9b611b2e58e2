"""Positions from which games start, in place of new deals."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

from florentine.envs import FlorentineError, Game, State, read_placed_records, replay
from florentine.envs.core.state import start_from
from florentine.envs.util.checks import quote
from florentine.envs.util.files import PathLike
from florentine.envs.util.parsed import Parsed

MOST_STARTS = 100_000


def read_starts(path: PathLike, game: Game, table_sizes: Sequence[int] | None = None) -> list[State]:
    """The position after each record's moves, observed as `game` observes.

    Args:
        path: A file of records of unfinished games.
        game: The game that they must be of, with the same options and components.
        table_sizes: The numbers of players that they may have; by default that of `game`.

    Raises:
        FlorentineError: A record is wrong, finished or of another game, or its deal has an unknown key. The message
            gives its place.
    """
    games, states = _at_sizes(game, table_sizes), []
    placed = list(itertools.islice(read_placed_records(path), MOST_STARTS + 1))  # replaying them is what takes long
    if len(placed) > MOST_STARTS:
        raise FlorentineError(f"{placed[-1][0]}: that is more than the limit of {MOST_STARTS:,} start positions")
    for place, record in placed:
        try:
            state = replay(record)
            # A replay passes over a deal's unknown key, such as "florins". Here it was meant to change the position.
            deal = Parsed(record, "record").fields()["deal"]
            state.game.new_state(deal=deal.value)
            states.append(_start(state, games))
        except FlorentineError as error:
            raise FlorentineError(f"{place}: {error}") from error
    return states


def check_starts(starts: Iterable[State], game: Game, table_sizes: Sequence[int] | None = None) -> list[State]:
    """Copies of the states, observed as `game` observes, once they have passed the checks of `read_starts`."""
    states = list(itertools.islice(starts, MOST_STARTS + 1)) if isinstance(starts, Iterable) else []
    if not 1 <= len(states) <= MOST_STARTS or not all(isinstance(state, State) for state in states):
        raise FlorentineError(
            f"starts must be a list of 1 to {MOST_STARTS:,} states, not {quote(starts)}; "
            "envs.replay makes a state of a record"
        )
    games, copies = _at_sizes(game, table_sizes), []
    for index, state in enumerate(states):
        try:
            copies.append(_start(state, games))
        except FlorentineError as error:
            raise FlorentineError(f"starts[{index}]: {error}") from None
    return copies


def record_of(state: State) -> dict[str, Any] | None:
    """None for a state that was resampled, or whose past was not kept."""
    try:
        return state.to_record()
    except FlorentineError:
        return None


def _at_sizes(game: Game, table_sizes: Sequence[int] | None) -> list[Game]:
    return [game if size == game.players else game.with_players(size) for size in table_sizes or [game.players]]


def _start(state: State, games: Sequence[Game]) -> State:
    return start_from(state, next((game for game in games if game.players == state.game.players), games[-1]))
