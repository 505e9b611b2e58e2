"""The games in OpenSpiel. Importing this module registers `florentine_medici` and its siblings.

It needs the `open-spiel` extra, and not torch. Installed games of other packages are registered too, and a later
version of a game as `florentine_NAME_v1`.

A game opens with seven chance nodes, each of which picks one byte of the deal's seed, and no chance node follows. A
clone therefore has the same deal, and an algorithm for perfect information, such as `MCTSBot`, would see the cards to
come. OpenSpiel's C++ algorithms cannot resample a game that is written in Python, so use the Python `ISMCTSBot`.
"""

from __future__ import annotations

import hashlib
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar

import numpy as np

from florentine import envs
from florentine.envs.core.registry import INSTALLED, REGISTERED, find_rules
from florentine.envs.core.rules import usual_players
from florentine.envs.records.replaying import MOST_MOVES
from florentine.envs.util.extras import needs_extra

with needs_extra("open-spiel"):
    import pyspiel

__all__ = ["SpielGame", "SpielState", "register", "wrap"]

# Our games draw all their chance at the deal. So a game opens with chance nodes, which pick the bytes of its seed.
SEED_BYTES = 7
_BYTES = [(byte, 1 / 256) for byte in range(256)]
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


class SpielGame(pyspiel.Game):
    """One of our games as a `pyspiel.Game`. Make one with `pyspiel.load_game("florentine_medici(players=3)")`.

    Args:
        parameters: `players`, `encoder`, `history` and each rule option, as `envs.load` takes them.
        game: A game that is already loaded, in place of the one that the parameters describe.

    Attributes:
        game: The `envs.Game`.
    """

    rules: ClassVar[envs.Rules]

    def __init__(self, parameters: dict[str, Any], game: envs.Game | None = None) -> None:
        game = game or envs.load(self.rules, **parameters)
        info = pyspiel.GameInfo(
            num_distinct_actions=game.num_actions,
            max_chance_outcomes=len(_BYTES),
            num_players=game.players,
            min_utility=0.0,
            max_utility=1.0,
            utility_sum=1.0,
            max_game_length=MOST_MOVES,
        )
        super().__init__(_game_type(game.rules), info, parameters)
        self.game = game

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle cannot find the subclass that `register` made, and OpenSpiel's own pickle would leave out `game`.
        return SpielGame, (self.get_parameters(), self.game)

    def new_initial_state(self) -> SpielState:
        """Return a state at the first of the chance nodes that pick the deal."""
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        """Return the number of chance nodes, which all come before the first move."""
        return SEED_BYTES

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> _Observer:
        """Make the observer that OpenSpiel gets a seat's observation or information state from.

        The observation is `state.observe(seat)` as a tensor with named fields, and `state.view(seat)` as a string. The
        information state is only a string: the seat's story, the moves as it saw them, and a digest of its observation.
        A game without a story of its own recalls the moves, but not what chance showed earlier.

        Args:
            kind: A `pyspiel.IIGObservationType`. With `perfect_recall` it asks for the information state.
            parameters: There are none, so this must be empty.

        Returns:
            An object with OpenSpiel's `set_from` and `string_from`.

        Raises:
            FlorentineError: There are parameters, or the kind is not all that a single seat knows.
        """
        if not isinstance(kind, pyspiel.IIGObservationType):  # without a kind, OpenSpiel puts the parameters first
            kind, parameters = pyspiel.IIGObservationType(perfect_recall=False), kind or parameters
        if parameters or not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            raise envs.FlorentineError("an observer takes no parameters, and shows one seat all that it knows")
        return _Observer(self.game, kind.perfect_recall)


class SpielState(pyspiel.State):
    """One of our states as a `pyspiel.State`. Make one with `game.new_initial_state()` or `wrap`.

    Args:
        game: The game that it belongs to.
        state: The position to play on from, which is not copied. None starts before the deal.

    Attributes:
        state: The `envs.State`, or None until the cards are dealt.
    """

    def __init__(self, game: SpielGame, state: envs.State | None = None) -> None:
        super().__init__(game)
        self.state = state

    def current_player(self) -> int:
        """Return the seat to move, or OpenSpiel's id for chance or for the end."""
        if self.state is None:
            return _CHANCE
        seat = self.state.player
        return _TERMINAL if seat is None else seat

    def is_terminal(self) -> bool:
        """Return whether the game is over."""
        return self.state is not None and self.state.is_over

    # Python's algorithms run twice as fast when these two do not go by way of C++.
    def is_chance_node(self) -> bool:
        """Return whether a byte of the deal's seed is still to be picked."""
        return self.state is None

    def legal_actions(self, *player: int) -> list[int]:
        """Return the ids of the legal actions, in ascending order.

        Args:
            *player: The seat to ask for; by default the one to move.
        """
        return super().legal_actions(*player) if player or self.state is None else self.state.legal_actions()

    def returns(self) -> list[float]:
        """Return each seat's win share. They are 0 until the end, and then add up to 1."""
        return [0.0] * self.num_players() if self.state is None else self.state.win_shares

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Return each byte with its probability at a chance node, and nothing elsewhere."""
        return _BYTES.copy() if self.state is None else []

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> SpielState:
        """Deal afresh all that is hidden from the player to move.

        Args:
            player: The seat to move.
            sampler: Gives a random number from 0 to 1. It is called once.

        Returns:
            A state that the player cannot tell from this one. Its `history()` and the rivals' information states start
            afresh.

        Raises:
            FlorentineError: It is not that player's move.
        """
        if self.state is None or player != self.state.player:
            raise envs.FlorentineError(f"a state is resampled for the seat to move, which seat {player} is not")
        return SpielState(self.get_game(), self.state.resample(int(sampler() * 2**53)))

    def _legal_actions(self, player: int) -> list[int]:
        return [] if self.state is None else self.state.legal_actions()

    def _apply_action(self, action: int) -> None:
        if self.state is not None:
            self.state.apply(action)
        elif not 0 <= action < len(_BYTES):
            raise envs.IllegalActionError(f"chance picks a byte of the seed, from 0 to 255, not {action}")
        elif len(seed := bytes([*self.history(), action])) == SEED_BYTES:
            self.state = self.get_game().game.new_state(seed=int.from_bytes(seed))

    def _action_to_string(self, player: int, action: int) -> str:
        return f"seed byte {action}" if player == _CHANCE else self.get_game().game.action_name(action)

    def __str__(self) -> str:
        return f"Dealing from the seed bytes {self.history()}" if self.state is None else self.state.view(None)


class _Observer:
    """A seat's observation and view, or with perfect recall its story, for which there is no tensor."""

    def __init__(self, game: envs.Game, recall: bool) -> None:
        self.recall = recall
        self.tensor = None if recall else np.zeros(game.observation_size, np.float32)
        self.dict = {} if self.tensor is None else game.describe(self.tensor)

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = 0 if state.state is None else state.state.observe(player)

    def string_from(self, state: SpielState, player: int) -> str:
        if state.state is None:
            return f"Seat {player} waits for the deal."
        text = _information_state(state.state, player) if self.recall else state.state.view(player)
        return f"You are seat {player}.\n{text}"


def _information_state(state: envs.State, seat: int) -> str:
    """A seat's story; the moves by name, since it may tell two alike; and a digest of what the seat sees now."""
    try:
        moves, story = state.history(seat), state.story(seat)
    except envs.FlorentineError:  # a resampled state has no past for the rivals, so theirs starts there
        moves, story = state.history(seat, since_resample=True), state.story(seat, since_resample=True)
    names = ", ".join(f"{mover}: {name}" for mover, name in moves)
    digest = hashlib.blake2b(state.observe(seat).tobytes(), digest_size=8).hexdigest()  # far quicker than the view
    return "\n".join([*story, f"Moves: {names}", f"Observation: {digest}"])


def register(rules: envs.Rules) -> str:
    """Make a game known to OpenSpiel. Those that `envs` knew when this module was imported already are.

    Args:
        rules: The game's rules.

    Returns:
        Its name for `pyspiel.load_game`.
    """
    kind = _game_type(rules)
    # A class, because OpenSpiel lets go of it after Python has ended, which a plain function does not survive.
    pyspiel.register_game(kind, type(SpielGame.__name__, (SpielGame,), {"rules": rules}))
    return kind.short_name


def wrap(state: envs.State) -> SpielState:
    """Turn one of our states into one of OpenSpiel's, for its bots to move in.

    Args:
        state: The position, which is copied.

    Returns:
        The copy, whose `history()` starts here. Its action ids are ours.
    """
    return SpielState(_wrap_game(state.game), state.clone())


@cache
def _wrap_game(game: envs.Game) -> SpielGame:
    observed = {"encoder": game.encoder if isinstance(game.encoder, str) else "features", "history": game.history}
    return SpielGame({"players": game.players, **observed, **game.options}, game)


def _game_type(rules: envs.Rules) -> Any:
    counts, kinds = rules.player_counts, pyspiel.GameType
    parameters = {"players": usual_players(rules), "encoder": "features", "history": 0}
    return pyspiel.GameType(
        short_name=f"florentine_{rules.name}" + (f"_v{rules.version}" if rules.version else ""),
        long_name=rules.title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,  # the deal, at least, is hidden
        utility=kinds.Utility.CONSTANT_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=counts[-1],
        min_num_players=counts[0],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=parameters | dict.fromkeys(rules.options, False),
    )


for _key in [*INSTALLED, *REGISTERED]:
    try:
        register(find_rules(*_key))
    except envs.FlorentineError as error:  # another package's broken game must not keep out the rest
        warnings.warn(str(error), stacklevel=1)
