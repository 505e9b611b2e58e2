"""Positions from which games start, in place of new deals."""

import itertools
from collections.abc import Iterable, Sequence

from florentine.envs import FlorentineError, Game, State, read_placed_records, replay
from florentine.envs.core.checks import quote
from florentine.envs.core.files import PathLike

MOST_STARTS = 100_000


def read_starts(path: PathLike, game: Game, table_sizes: Sequence[int] | None = None) -> list[State]:
    """The position after each record's moves, observed as `game` observes.

    Args:
        path: A file of records of unfinished games.
        game: The game that they must be of, with the same options and components.
        table_sizes: The numbers of players that they may have; by default that of `game`.

    Raises:
        FlorentineError: A record is wrong, finished, or of another game. The message gives its place.
    """
    games, states = _at_sizes(game, table_sizes), []
    for place, record in read_placed_records(path):
        try:
            if place.game == MOST_STARTS:
                raise FlorentineError(f"that is more than the limit of {MOST_STARTS:,} start positions")
            recorded = replay(record)
            state = _game_for(recorded, games).new_state(deal=recorded.to_record()["deal"])
        except FlorentineError as error:
            raise FlorentineError(f"{place}: {error}") from error
        for _, action in recorded.moves:
            state.apply(action)
        states.append(state)
    return states


def check_starts(starts: Iterable[State], game: Game, table_sizes: Sequence[int] | None = None) -> list[State]:
    """Copies of the states, once they have passed the checks of `read_starts`."""
    states = list(itertools.islice(starts, MOST_STARTS + 1)) if isinstance(starts, Iterable) else []
    if not 1 <= len(states) <= MOST_STARTS or not all(isinstance(state, State) for state in states):
        raise FlorentineError(
            f"starts must be a list of 1 to {MOST_STARTS:,} states, not {quote(starts)}; "
            "envs.replay makes a state of a record"
        )
    games = _at_sizes(game, table_sizes)
    for index, state in enumerate(states):
        try:
            _game_for(state, games)
        except FlorentineError as error:
            raise FlorentineError(f"starts[{index}]: {error}") from None
    return [state.clone() for state in states]


def _at_sizes(game: Game, table_sizes: Sequence[int] | None) -> list[Game]:
    return [game if size == game.players else game.with_players(size) for size in table_sizes or [game.players]]


def _game_for(state: State, games: Sequence[Game]) -> Game:
    """The one that can go on from a state."""
    fitting = [game for game in games if game.plays_like(state.game)]
    if not fitting:
        raise FlorentineError(
            f"this position is of {state.game!r}, but the games in play are of {' and '.join(map(repr, games))}; "
            "the game, the players, the options and the components must be the same"
        )
    if state.is_over:
        raise FlorentineError("this game is over, so none can start from it; leave out its last moves, and its result")
    return fitting[0]
