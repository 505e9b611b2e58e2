"""Game records as arrays, for imitation and offline RL."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from florentine.envs.core.encoders import Encoder
from florentine.envs.core.episodes import Episode
from florentine.envs.core.game import Game
from florentine.envs.core.rewards import reward_mode
from florentine.envs.core.state import State
from florentine.envs.engine.jit import Array
from florentine.envs.records.replaying import Records, replay_at, with_places
from florentine.envs.util.checks import quote
from florentine.envs.util.errors import FlorentineError
from florentine.envs.util.parsed import Parsed

LONGEST_NAME = 1000  # of a bot, since every row has room for the longest


class Transitions(NamedTuple):
    """Recorded games as arrays, with a row for each decision. Everything in a row belongs to the seat that moved.

    The rows are ordered by game, then seat, then move. So each seat's episode is whole, and until it is `done`, the
    next row is its next decision. `np.lexsort((data.move, data.game))` gives the order of play.

    Attributes:
        observation: float32 `[rows, observation_size]`.
        action_mask: bool `[rows, num_actions]`.
        action: int64 `[rows]`, the id of the action played.
        seat: int64 `[rows]`, who played it.
        reward: float32 `[rows]`, all that the seat got until its next decision. Its first row also has whatever came
            before.
        next_observation: At the seat's next decision, or its view of the finished game.
        next_action_mask: At that decision, or all False at the end of the game.
        done: bool `[rows]`, whether it was the seat's last decision.
        returns: float32 `[rows]`, the seat's rewards from this row on, discounted once for each decision of its own.
        game: int64 `[rows]`, which record the row comes from, counted from 0. Split training from test data by this.
        move: int64 `[rows]`, the decision's place in the record's `moves`, counted from 0.
        bot: str `[rows]`, the name of the seat's bot. It is empty unless the record's `bots` lists every seat's.
    """

    observation: Array
    action_mask: Array
    action: Array
    seat: Array
    reward: Array
    next_observation: Array
    next_action_mask: Array
    done: Array
    returns: Array
    game: Array
    move: Array
    bot: Array


def records_to_arrays(
    records: Records,
    reward: str = "win",
    gamma: float = 1.0,
    *,
    encoder: str | Encoder = "features",
    history: int = 0,
) -> Transitions:
    """Turn finished games into arrays, for imitation and offline RL.

    The arrays are held in memory. A row takes about 8 bytes for each number of the observation and 2 for each action.
    Convert a larger file in parts, with `itertools.islice` over `read_records(path)`.

    Args:
        records: A file of records, one record, or many. They must be of one game and version, at any table sizes.
        reward: `win`, `rank`, `score` or `lead`, as for `Batch`.
        gamma: The discount of `returns`, from 0 to 1.
        encoder, history: The observation, as for `load`. Records do not depend on them.

    Returns:
        A row for each decision.

    Raises:
        FlorentineError: There is no record, or one cannot be replayed, is unfinished, is of another game than the
            first, or names a bot in over 1,000 characters. The message gives its place.
    """
    reward_mode(reward)
    if not isinstance(gamma, int | float | np.floating) or not 0 <= gamma <= 1:
        raise FlorentineError(f"gamma must be a number from 0 to 1, not {quote(gamma)}")
    # The moves are read first, so that the arrays can be made once, at their full size.
    played = list(_read(records, encoder, history))
    if not played:
        raise FlorentineError("there are no records to make arrays from")
    rows, start = sum(len(each.actions) for each in played), 0
    name_type = np.result_type(*{each.bots.dtype for each in played})
    columns: list[Array] = []
    for index, each in enumerate(played):
        part = _transitions(each._replace(bots=each.bots.astype(name_type)), reward, gamma, index)
        columns = columns or [np.empty((rows, *column.shape[1:]), column.dtype) for column in part]
        for column, values in zip(columns, part, strict=True):
            column[start : start + len(values)] = values
        start += len(each.actions)
    return Transitions(*columns)


class _Played(NamedTuple):
    game: Game
    deal: dict[str, Any]
    bots: Array
    seats: Array
    actions: Array


def _read(records: Records, encoder: str | Encoder, history: int) -> Iterator[_Played]:
    games: dict[Game, Game] = {}
    kind = ""
    for place, record in with_places(records):
        end = replay_at(place, record)
        kind = _check_game(place, end, kind)
        if (game := games.get(end.game)) is None:
            game = games[end.game] = end.game.with_encoder(encoder, history)
        moves = np.array([(seat, game.action_id(name)) for seat, name in end.moves], np.int64).reshape(-1, 2)
        yield _Played(game, end.to_record()["deal"], _bots(place, record, game.players), *moves.T)


def _bots(place: object, record: Mapping[str, Any], players: int) -> Array:
    """Each seat's name."""
    entry = Parsed(record, "record").fields().get("bots")
    if entry is None or not isinstance(entry.value, list | tuple) or len(entry.value) != players:
        return np.full(players, "")
    names = [name if isinstance(name, str) else "" for name in entry.value]
    if max(map(len, names)) > LONGEST_NAME:
        raise FlorentineError(f"{place}: a bot's name has more than {LONGEST_NAME:,} characters")
    return np.array(names)


def _check_game(place: object, end: State, earlier: str) -> str:
    """The game's versioned name, which must be that of any earlier records."""
    kind = end.game.rules.full_name
    if earlier and kind != earlier:
        raise FlorentineError(f"{place}: the record is of {kind}, but those before it are of {earlier}")
    if not end.is_over:
        raise FlorentineError(f"{place}: the record stops before the end of the game, so it has no returns")
    return kind


def _transitions(played: _Played, reward: str, gamma: float, index: int) -> Transitions:
    game, deal, bots, seats, actions = played
    count = len(actions)
    # After the moves comes one more row for each seat: its view of the finished game.
    seen = np.empty((count + game.players, game.observation_size), np.float32)
    masks = np.zeros((len(seen), game.num_actions), np.bool_)
    paid = np.zeros((count, game.players))
    episode = Episode(game, reward, "raise")
    episode.deal(None, {"deal": deal})
    for row, action in enumerate(actions.tolist()):
        seen[row], masks[row] = episode.state.observe(), episode.state.action_mask()
        paid[row] = episode.play(action) or 0
    seen[count:] = [episode.state.observe(seat) for seat in range(game.players)]
    successors, rewards, returns = _follow_seats(seats, paid, gamma)
    moves = np.argsort(seats, kind="stable")
    return Transitions(
        observation=seen[moves],
        action_mask=masks[moves],
        action=actions[moves],
        seat=seats[moves],
        reward=rewards[moves],
        next_observation=seen[successors[moves]],
        next_action_mask=masks[successors[moves]],
        done=successors[moves] >= count,
        returns=returns[moves],
        game=np.full(count, index, np.int64),
        move=moves,
        bot=bots[seats[moves]],
    )


def _follow_seats(seats: Array, paid: Array, gamma: float) -> tuple[Array, Array, Array]:
    """Each decision's successor, reward and return."""
    successors, rewards, returns = np.empty(len(seats), np.int64), np.empty(len(seats)), np.empty(len(seats))
    for seat in np.unique(seats):
        rows = np.flatnonzero(seats == seat)
        successors[rows] = [*rows[1:], len(seats) + seat]
        # What a seat gets before its first move is paid with that move, as in the Gymnasium env.
        rewards[rows] = np.add.reduceat(paid[:, seat], [0, *rows[1:]])
        ahead = 0.0
        for row in rows[::-1]:
            returns[row] = ahead = rewards[row] + gamma * ahead
    return successors, rewards.astype(np.float32), returns.astype(np.float32)
