"""Game records as arrays, for imitation and offline RL."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from florentine.envs.core.checks import quote
from florentine.envs.core.encoders import Encoder
from florentine.envs.core.episodes import Episode
from florentine.envs.core.errors import FlorentineError
from florentine.envs.core.game import Game
from florentine.envs.core.rewards import reward_mode
from florentine.envs.core.state import State
from florentine.envs.engine.jit import Array
from florentine.envs.records.replaying import Records, replay_each


class Transitions(NamedTuple):
    """One row for each decision, in the order of play. Everything in a row belongs to the seat that moved."""

    observation: Array  # float32 [rows, n]
    action_mask: Array  # bool [rows, actions]
    action: Array  # int64 [rows]
    seat: Array  # int64 [rows]
    reward: Array  # float32 [rows]; all that the seat got until its next decision
    next_observation: Array  # float32 [rows, n]; at that decision, or at the end of the game
    next_action_mask: Array  # bool [rows, actions]; all False at the end of the game
    done: Array  # bool [rows]; it was the seat's last decision
    returns: Array  # float32 [rows]; the seat's rewards from this row on, discounted once a decision of its own
    game: Array  # int64 [rows]; which record, counted from 0


def records_to_arrays(
    records: Records,
    reward: str = "win",
    gamma: float = 1.0,
    *,
    encoder: str | Encoder = "features",
    history: int = 0,
) -> Transitions:
    """The decisions of finished games, from a file of records, one record, or many. Table sizes may be mixed.

    `encoder` and `history` choose the observation, as in `load`.
    """
    reward_mode(reward)
    if not isinstance(gamma, int | float | np.floating) or not 0 <= gamma <= 1:
        raise FlorentineError(f"gamma must be a number from 0 to 1, not {quote(gamma)}")
    # The moves are read first, so that the arrays can be made once, at their full size.
    played = list(_read(records, encoder, history))
    if not played:
        raise FlorentineError("there are no records to make arrays from")
    rows, start = sum(len(each.actions) for each in played), 0
    columns: list[Array] = []
    for index, each in enumerate(played):
        part = _transitions(each, reward, gamma, index)
        columns = columns or [np.empty((rows, *column.shape[1:]), column.dtype) for column in part]
        for column, values in zip(columns, part, strict=True):
            column[start : start + len(values)] = values
        start += len(each.actions)
    return Transitions(*columns)


class _Played(NamedTuple):
    game: Game
    deal: dict[str, Any]
    seats: Array
    actions: Array


def _read(records: Records, encoder: str | Encoder, history: int) -> Iterator[_Played]:
    games: dict[Game, Game] = {}
    kind = ""
    for place, end in replay_each(records):
        kind = _check_game(place, end, kind)
        if (game := games.get(end.game)) is None:
            game = games[end.game] = end.game.with_encoder(encoder, history)
        moves = np.array([(seat, game.action_id(name)) for seat, name in end.moves], np.int64).reshape(-1, 2)
        yield _Played(game, end.to_record()["deal"], *moves.T)


def _check_game(place: object, end: State, earlier: str) -> str:
    """The game's versioned name, which must be that of any earlier records."""
    kind = end.game.rules.full_name
    if earlier and kind != earlier:
        raise FlorentineError(f"{place}: the record is of {kind}, but those before it are of {earlier}")
    if not end.is_over:
        raise FlorentineError(f"{place}: the record stops before the end of the game, so it has no returns")
    return kind


def _transitions(played: _Played, reward: str, gamma: float, index: int) -> Transitions:
    game, deal, seats, actions = played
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
    return Transitions(
        observation=seen[:count],
        action_mask=masks[:count],
        action=actions,
        seat=seats,
        reward=rewards,
        next_observation=seen[successors],
        next_action_mask=masks[successors],
        done=successors >= count,
        returns=returns,
        game=np.full(count, index, np.int64),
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
