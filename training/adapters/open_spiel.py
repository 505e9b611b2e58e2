"""The games in OpenSpiel. Importing this module registers `florentine_medici` and its siblings."""

import hashlib
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar

import numpy as np

from florentine import envs
from florentine.envs.core.extras import needs_extra
from florentine.envs.core.registry import INSTALLED, REGISTERED, find_rules
from florentine.envs.core.rules import usual_players
from florentine.envs.records.replaying import MOST_MOVES

with needs_extra("open-spiel"):
    import pyspiel

__all__ = ["SpielGame", "SpielState", "register", "wrap"]

# Our games draw all their chance at the deal. So a game opens with chance nodes, which pick the bytes of its seed.
SEED_BYTES = 7
_BYTES = [(byte, 1 / 256) for byte in range(256)]
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


class SpielGame(pyspiel.Game):
    """One of our games, which is `game`. Make one with `pyspiel.load_game`."""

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

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return SEED_BYTES

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> "_Observer":
        if not isinstance(kind, pyspiel.IIGObservationType):  # without a kind, OpenSpiel puts the parameters first
            kind, parameters = pyspiel.IIGObservationType(perfect_recall=False), kind or parameters
        if parameters or not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            raise envs.FlorentineError("an observer takes no parameters, and shows one seat all that it knows")
        return _Observer(self.game, kind.perfect_recall)


class SpielState(pyspiel.State):
    """One of our states, which is `state` once the cards are dealt. Its returns are the win shares."""

    def __init__(self, game: SpielGame, state: envs.State | None = None) -> None:
        super().__init__(game)
        self.state = state

    def current_player(self) -> int:
        if self.state is None:
            return _CHANCE
        seat = self.state.player
        return _TERMINAL if seat is None else seat

    def is_terminal(self) -> bool:
        return self.state is not None and self.state.is_over

    # Python's algorithms run twice as fast when these two do not go by way of C++.
    def is_chance_node(self) -> bool:
        return self.state is None

    def legal_actions(self, *player: int) -> list[int]:
        return super().legal_actions(*player) if player or self.state is None else self.state.legal_actions()

    def returns(self) -> list[float]:
        return [0.0] * self.num_players() if self.state is None else self.state.win_shares

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return _BYTES.copy() if self.state is None else []

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "SpielState":
        """A state that the player to move cannot tell from this one. Its `history()` starts afresh."""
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
    """Make a game known to OpenSpiel, and return its name there. Those that `envs` knew at import already are."""
    kind = _game_type(rules)
    # A class, because OpenSpiel lets go of it after Python has ended, which a plain function does not survive.
    pyspiel.register_game(kind, type(SpielGame.__name__, (SpielGame,), {"rules": rules}))
    return kind.short_name


def wrap(state: envs.State) -> SpielState:
    """A copy of one of our states, for an OpenSpiel bot to move in."""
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
