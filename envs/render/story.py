"""A game as people follow it: every move, the forced ones too, in the game's own words.

A game's `narration.py` supplies the words:

- `narrate(before, after, components, action, viewer)` yields the sentences of one move. It is not told whether
  the move was forced, so it cannot give that away.
- `VERBS` says what each kind of move does, and `HAS_SECRETS` whether players know different things.
- `CAVEAT` says how the components differ from the printed game's.
- `preview(state, components, action)`, if there is one, shows a move before it is made.
"""

import importlib
from collections.abc import Iterable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from florentine.envs.core.game import Game
from florentine.envs.core.state import State
from florentine.envs.engine.jit import NOBODY, Record


def game_module(game: Game, name: str) -> ModuleType:
    """The game's `narration` or `picture`."""
    module = game.rules.picture if name == "picture" else game.rules.story
    return importlib.import_module(module) if isinstance(module, str) else module


def listing(words: Iterable[object]) -> str:
    """As in `a, b and c`."""
    *others, last = map(str, words)
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def result(game: Game, final: Record) -> str:
    """Who has won a finished game."""
    standings = [game.rules.standing(final, game.components[0], seat) for seat in range(game.players)]
    winners = [seat for seat, standing in enumerate(standings) if standing == max(standings)]
    return f"Seat {winners[0]} wins" if len(winners) == 1 else f"Seats {listing(winners)} share the win"


@dataclass(frozen=True, eq=False)
class Move:
    """One move, with the engine's records on both sides of it, secrets included."""

    game: Game
    before: Record
    after: Record
    action: int
    index: int | None  # in the record's `moves`; None if it was forced

    @property
    def seat(self) -> int:
        return int(self.before.player)

    def words(self, viewer: int | None) -> list[str]:
        """What a seat learns of it, which may be nothing. None is told everything."""
        narrate = game_module(self.game, "narration").narrate
        lines = list(narrate(self.before, self.after, self.game.components[0], self.action, viewer))
        if lines and self.index is None and viewer in (None, self.seat):
            lines[0] = f"{lines[0].removesuffix('.')} (no choice)."
        if self.after.player == NOBODY:
            scores = listing(self.after.scores[: self.game.players])
            lines.append(f"The game ends with the scores {scores}. {result(self.game, self.after)}.")
        return lines


class Story:
    """Works out the moves that led to a state. Following one game as it goes on costs only its new moves."""

    def __init__(self) -> None:
        self._source: tuple[Game, dict[str, Any]] | None = None
        self._decisions: list[list[Any]] = []
        self._moves: list[Move] = []
        self._position: Record = None

    def follow(self, state: State) -> list[Move]:
        """All the moves so far of a state that has a record."""
        game, record = state.game, state.to_record()
        if self._source != (game, record["deal"]) or record["moves"][: len(self._decisions)] != self._decisions:
            self._source, self._decisions, self._moves = (game, record["deal"]), [], []
            self._position = game.new_state(deal=record["deal"]).data[0]
        for index in range(len(self._decisions), len(record["moves"])):
            self._play(game, game.action_id(record["moves"][index][1]), index)
            while (action := self._forced(game)) is not None:
                self._play(game, action, None)
        self._decisions = record["moves"]
        return self._moves.copy()

    def _play(self, game: Game, action: int, index: int | None) -> None:
        # The compiled engine plays forced moves without a trace, so the rules run as plain Python here.
        before, self._position = self._position, self._position.copy()
        game.rules.apply(self._position, game.components[0], action)
        self._moves.append(Move(game, before, self._position, action, index))

    def _forced(self, game: Game) -> int | None:
        legal = np.zeros(game.num_actions, np.bool_)
        if self._position.player != NOBODY:
            game.rules.mark_legal(self._position, game.components[0], legal)
        return int(legal.argmax()) if legal.sum() == 1 else None

    def __reduce__(self) -> tuple[Any, ...]:
        return Story, ()  # it is only a cache, so a copied env starts with an empty one
