"""A game as people follow it: every move, the forced ones too, in the game's own words.

A game's story module supplies the words, and all of them are optional. core/events.py and words.py list them.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Any

import numpy as np

from florentine.envs.core import presenters
from florentine.envs.core.events import Event, move_events, move_words, opening_words, winners
from florentine.envs.core.game import Game
from florentine.envs.core.kernels.history import no_moves
from florentine.envs.core.past import EDITED, Stretch, memory_at, read_decisions
from florentine.envs.core.quick_records import quick_record
from florentine.envs.core.state import State
from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.util.errors import FlorentineError

GAMES_REMEMBERED = 4096  # of those whose story was asked for, counting each seat


def listing(words: Iterable[object]) -> str:
    """Return one or more words as in `a, b and c`."""
    *others, last = map(str, words)
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, as in `1 card` and `2 cards`."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def result(game: Game, final: Record) -> str:
    """Return who has won, given the engine's record of a finished game."""
    seats = winners(game, final)
    return f"Seat {seats[0]} wins" if len(seats) == 1 else f"Seats {listing(seats)} share the win"


@dataclass(frozen=True, eq=False)
class Move:
    """One move, with the engine's records on both sides of it, secrets included.

    Attributes:
        game: In which it was made.
        before, after: The records.
        action: Its id.
        index: Its place in the record's `moves`, or None if it was forced.
    """

    game: Game
    before: Record
    after: Record
    action: int
    index: int | None

    @property
    def seat(self) -> int:
        """The seat that made it."""
        return int(self.before.player)

    def events(self, viewer: int | None) -> list[Event]:
        """Return what a seat learns of the move, which may be nothing.

        Args:
            viewer: The seat. None is told everything.
        """
        return move_events(self.game, self.before, self.after, self.action, viewer)

    def words(self, viewer: int | None, mark_forced: bool = True) -> list[str]:
        """Return the same as `events` does, in sentences.

        Args:
            viewer: The seat. None is told everything.
            mark_forced: Whether a forced move says "(no choice)". A rival's never does.
        """
        lines = move_words(self.game, self.before, self.after, self.action, viewer)
        if lines and mark_forced and self.index is None and viewer in (None, self.seat):
            lines[0] = f"{lines[0].removesuffix('.')} (no choice)."
        if self.after.player == NOBODY:
            scores = listing(self.after.scores[: self.game.players])
            lines.append(f"The game ends with the scores {scores}. {result(self.game, self.after)}.")
        return lines


def _first_position(game: Game, stretch: Stretch) -> Record:
    position = quick_record(memory_at(game, stretch.position), game.rules.state)
    if stretch.is_deal:
        game.rules.start(position, game.components[0])
    return position


def _unfold(game: Game, position: Record, decisions: bytes, done: int) -> Iterator[Move]:
    """The moves from a position, which is `done` decisions into the list.

    The compiled engine plays forced moves without a trace, so the rules run as plain Python here. Finding the legal
    moves is the slowest part of that, and is left to the engine wherever it has stopped at the same position.
    """
    rules, kernels, actions = game.rules, game.kernels, read_decisions(decisions)
    components = quick_record(game.components, game.components.dtype)
    ahead = bytearray()  # the engine's record and mask at the next decision
    while position.player != NOBODY:
        if ahead.startswith(record := position.tobytes()):
            legal = np.frombuffer(ahead, np.bool_, game.num_actions, game.memory_layout.mask_start)
        else:
            legal = np.zeros(game.num_actions, np.bool_)
            rules.mark_legal(position, components, legal)
        if np.count_nonzero(legal) == 1:
            action, index = int(legal.argmax()), None
        elif done < len(actions):
            action, index, done = actions[done][1], done, done + 1
        else:
            return
        if not legal[action]:
            raise FlorentineError(EDITED)
        if index is not None:
            ahead = memory_at(game, record)
            kernels.advance(ahead, game.components, no_moves(rules, 0), action)
        before, position = position, position.copy()
        rules.apply(position, components, action)
        yield Move(game, before, position, action, index)


@lru_cache(GAMES_REMEMBERED)
def _last_told(game: Game, position: int | bytes, seat: int) -> list[tuple[bytes, Record, tuple[str, ...]]]:
    """A place for the decisions that were last told, with the position and the sentences that they led to."""
    return []


def tell(game: Game, stretch: Stretch, seat: int) -> tuple[str, ...]:
    """Return the sentences of all that a seat saw of part of a game.

    A bot that asks at every move pays only for the new ones.

    Args:
        game: That was played.
        stretch: A position, and the decisions since.
        seat: Who is told.
    """
    if not stretch.is_deal and not stretch.decisions:
        return ()  # and no other game is forgotten to make room for it
    place = _last_told(game, stretch.position, seat)
    if (last := place[:1]) and stretch.decisions.startswith(last[0][0]):
        told, position, lines = last[0]
    else:
        told, position = b"", _first_position(game, stretch)
        lines = tuple(opening_words(game, position, seat)) if stretch.is_deal else ()
    for move in _unfold(game, position, stretch.decisions, len(read_decisions(told))):
        position, lines = move.after, (*lines, *move.words(seat, mark_forced=False))
    place[:] = [(stretch.decisions, position, lines)]
    return lines


presenters.story = tell


def unfold(state: State) -> tuple[Record, Iterator[Move]]:
    """Return the first position of a state, and an iterator over its moves.

    Raises:
        FlorentineError: The state has no record.
    """
    ((stretch, _),) = state.past().parts
    position = _first_position(state.game, stretch)  # type: ignore[arg-type]
    return position, _unfold(state.game, position, stretch.decisions, 0)


class Story:
    """Works out the moves that led to a state. Going on, or back, in one game costs only the new moves."""

    def __init__(self) -> None:
        self._source: tuple[Game, dict[str, Any]] | None = None
        self._moves: list[Move] = []

    def follow(self, state: State) -> list[Move]:
        """Return all the moves that led to a state, the forced ones too.

        Raises:
            FlorentineError: The state has no record.
        """
        state = state.clone()
        game, record = state.game, state.to_record()
        ((stretch, _),) = state.past().parts
        actions = [action for _, action in read_decisions(stretch.decisions)]

        def still_holds(move: Move) -> bool:
            return move.index is None or actions[move.index : move.index + 1] == [move.action]

        moves = list(takewhile(still_holds, self._moves)) if self._source == (game, record["deal"]) else []
        position = moves[-1].after if moves else _first_position(game, stretch)  # type: ignore[arg-type]
        moves += _unfold(game, position, stretch.decisions, sum(move.index is not None for move in moves))
        self._source, self._moves = (game, record["deal"]), moves
        return moves.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return Story, ()  # it is only a cache, so a copied env starts with an empty one
