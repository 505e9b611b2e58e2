"""Following a game that goes on, or is taken back."""

from itertools import takewhile
from typing import Any

from florentine.envs.core.game import Game
from florentine.envs.core.past import read_decisions
from florentine.envs.core.state import State
from florentine.envs.words.story import Move


class Story:
    """Works out the moves that led to a state. Going on, or back, in one game costs only the new moves."""

    def __init__(self) -> None:
        self._source: tuple[Game, int | bytes] | None = None
        self._moves: list[Move] = []

    def follow(self, state: State) -> list[Move]:
        """Return all the moves that led to a state, the forced ones too.

        Raises:
            FlorentineError: The state has no record.
        """
        game, whole = state.game, state.whole()
        actions = [action for _, action in read_decisions(whole.decisions)]

        def still_holds(move: Move) -> bool:
            return move.index is None or actions[move.index : move.index + 1] == [move.action]

        moves = list(takewhile(still_holds, self._moves)) if self._source == (game, whole.position) else []
        position = moves[-1].after if moves else whole.first_position(game)
        moves += whole.unfold(game, position, sum(move.index is not None for move in moves))
        self._source, self._moves = (game, whole.position), moves
        return moves.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return Story, ()  # it is only a cache, so a copied env starts with an empty one
