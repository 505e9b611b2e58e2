"""What the PettingZoo and Gymnasium envs share: dealing, rewards, forfeits and spaces."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from florentine.envs.core.game import Game
from florentine.envs.core.rewards import LEAD, SCORE, forfeit_penalty, pay_move, pay_result, reward_mode
from florentine.envs.core.state import State, start_from
from florentine.envs.engine.seed_kernels import seed_after
from florentine.envs.util.checks import check_name, check_seed, quote, suggestion
from florentine.envs.util.errors import FlorentineError

INT8 = np.dtype(np.int8)
RESET_OPTIONS = ("deal", "state")


def observation_space(game: Game) -> spaces.Box:
    return spaces.Box(game.layout.low, game.layout.high, dtype=np.float32)


def masked_observation_space(game: Game) -> spaces.Dict:
    # Given as pairs, since Gymnasium sorts the keys of a dict.
    mask = spaces.Box(0, 1, (game.num_actions,), np.int8)
    return spaces.Dict([("observation", observation_space(game)), ("action_mask", mask)])


def check_reset_options(options: object, known: Sequence[str]) -> Mapping[str, Any]:
    """An unknown option gets a warning and no error, since PettingZoo's own test passes one."""
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise FlorentineError(f"the options of reset must be a dict, not {quote(options)}")
    for name in options:
        if name not in known:
            warnings.warn(
                f"reset ignores the unknown option {quote(name)}{suggestion(name, known)}; it takes {', '.join(known)}",
                stacklevel=5,
            )
    return options


class IllegalActions:
    """Whether an illegal action forfeits the game or raises."""

    def __init__(self, illegal: str) -> None:
        self.forfeit = check_name("value of illegal", illegal, ("forfeit", "raise")) == "forfeit"
        self._warned = False

    def warn_once(self, why: str) -> None:
        if not self._warned:
            self._warned = True
            warnings.warn(
                f"{why}. An illegal action forfeits the game. Choose among the actions whose action_mask is 1, "
                "or pass illegal='raise' to get an error instead.",
                stacklevel=4,
            )


class Episode:
    """Runs one game after another, and says what each move pays."""

    state: State

    def __init__(self, game: Game, reward: str, illegal: str) -> None:
        self.game = game
        self.mode = reward_mode(reward)
        self.illegal = IllegalActions(illegal)
        self.offender: int | None = None
        self.scores: list[int] = []
        self.win_shares = [0.0] * game.players
        self.is_over = True
        self._seed: int | None = None

    def deal(self, seed: int | None, options: Mapping[str, Any] | None) -> None:
        """Start from `options["state"]` or `options["deal"]`, from the seed, or else from the last seed's stream."""
        seed = check_seed(seed) if seed is not None or self._seed is None else int(seed_after(self._seed))
        options = check_reset_options(options, RESET_OPTIONS)
        state, deal = options.get("state"), options.get("deal")
        if state is not None and deal is not None:
            raise FlorentineError("give a state or a deal, not both")
        if state is not None:
            self.state = start_from(state, self.game)
        elif deal is not None:
            self.state = self.game.new_state(deal=deal)
        else:
            self.state = self.game.new_state(seed=seed)
        self._seed, self.offender, self.is_over = seed, None, False
        self.scores, self.win_shares = self.state.scores, [0.0] * self.game.players

    def play(self, action: int | str) -> list[float] | None:
        """Play a move, and return each seat's reward for it; None if it changed no score and ended nothing."""
        state, game = self.state, self.game
        if type(action) is not int:
            action = game.action_id(action)
        if self.illegal.forfeit and not state.is_legal(action):
            self.illegal.warn_once(state.why_illegal(action))
            self.offender, self.is_over = state.player, True
            return [forfeit_penalty(self.mode) if seat == self.offender else 0.0 for seat in range(game.players)]
        state.apply(action)
        before, self.scores = self.scores, state.scores
        if before == self.scores and not state.is_over:
            return None
        rewards: Any = [0.0] * game.players
        if self.mode in (SCORE, LEAD):
            pay_move(self.mode, before, self.scores, game.players, rewards)  # type: ignore[arg-type]
        if state.is_over:
            tally = state.tally()
            self.is_over, self.win_shares = True, tally.shares[: game.players].tolist()
            pay_result(self.mode, tally.standings, tally.shares, game.players, rewards)
        return [float(reward) for reward in rewards]

    def mask(self, seat: int) -> Any:
        """A seat's mask as int8: all zero unless it is to move."""
        state = self.state
        if self.is_over or seat != state.player:
            return np.zeros(self.game.num_actions, np.int8)
        return state.action_mask().view(INT8)

    def info(self, seat: int) -> dict[str, Any]:
        return {
            "score": self.scores[seat],
            "win_share": self.win_shares[seat],
            "illegal_action": int(seat == self.offender),
        }
