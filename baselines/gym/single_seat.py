"""The Gymnasium env: one seat, against bots."""

from __future__ import annotations

import copy
from typing import Any

import gymnasium
import numpy as np

from florentine.baselines.arena.play.league import LEARNER, Rivals
from florentine.baselines.arena.play.seating import BotError, Seating
from florentine.baselines.gym.rivals import HasRivals, OtherSeats
from florentine.envs import Encoder, FlorentineError, State, load
from florentine.envs.core.episodes import Episode, masked_observation_space, observation_space
from florentine.envs.core.rules import Rules
from florentine.envs.core.threads import locked
from florentine.envs.engine.jit import Array
from florentine.envs.render.screen import METADATA, Screen


class SingleSeatEnv(HasRivals, gymnasium.Env[Any, Any]):
    """One seat against bots, as a Gymnasium env. Make one with `gymnasium.make("florentine/Medici-v0")`.

    A step is the learner's move and the rivals' moves after it, and pays all that the seat got from them. Each info
    holds `score`, `win_share`, `illegal_action`, and the `action_mask` as int8.

    Args:
        game: A game's name or its `Rules`. The env's id brings it.
        players: The number of seats.
        opponent: A bot, its name, or a list from which each rival is drawn for each game. A dict gives each a weight,
            and a key that is a tuple is a whole line-up, clockwise from the learner. The default is `heuristic-v0`, or
            `random-v0` in a game without it.
        seat: The learner's seat. By default it is drawn for each game, and the attribute `seat` tells which it is.
        reward, illegal, render_mode: As for `GameEnv`, but an illegal action forfeits by default, since the checkers of
            Gymnasium and Stable-Baselines3 play unmasked moves.
        dict_observation: Give a dict of `observation` and `action_mask`, in place of the flat vector.
        encoder, history: As for `envs.load`.
        **rules: The other keywords of `envs.load`: `version`, `components` and rule options.

    Raises:
        FlorentineError: An argument is unknown or out of range.
    """

    metadata = METADATA

    def __init__(
        self,
        game: str | Rules,
        players: int = 4,
        opponent: Rivals | None = None,
        seat: int | None = None,
        reward: str = "win",
        illegal: str = "forfeit",
        dict_observation: bool = False,
        render_mode: str | None = None,
        *,
        encoder: str | Encoder = "features",
        history: int = 0,
        **rules: Any,
    ) -> None:
        self.game = load(game, players, encoder=encoder, history=history, **rules)
        self._episode = Episode(self.game, reward, illegal)
        self._rivals = OtherSeats(self.game, opponent, seat)
        self._screen = Screen(render_mode)
        self._dict_observation = dict_observation
        self.metadata = copy.deepcopy(self.metadata)  # Gymnasium's vector envs write into it
        self.render_mode = self._screen.mode
        self.observation_space = (masked_observation_space if dict_observation else observation_space)(self.game)
        self.action_space = gymnasium.spaces.Discrete(self.game.num_actions)
        self.seat = seat or 0  # the learner's, in this game
        self._seating = Seating({})
        self._owed = 0.0

    @property
    def game_state(self) -> State:
        """The `State` of the game in progress, secrets included."""
        if not self._seating.bots:
            raise FlorentineError("call reset() before using the env")
        return self._episode.state

    @locked
    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Start a game, and let the rivals play until the learner is to move.

        Args:
            seed: Decides the deal, the seating and the rivals' chance, and those of the games after it.
            options: `{"deal": deal}` starts from a written deal. `{"state": state}` plays on from a copy of a `State`,
                in which the learner takes the seat to move unless its `seat` is fixed. Any other key gets a warning.

        Returns:
            The observation and the info.

        Raises:
            BotError: A rival failed.
            FlorentineError: The deal or the state does not suit the game, or it ends before the learner has a move.
        """
        self._episode.deal(seed, options)
        super().reset(seed=None if seed is None else int(seed))
        if seed is not None or not self._seating.bots:
            self._rivals.reseed(self.np_random)
        seating = self._rivals.draw(np.array([self.game.players]), self.np_random)[0].tolist()
        is_placed = options is not None and options.get("state") is not None
        if is_placed and self._rivals.seat is None:
            turn = seating.index(LEARNER) - (self._episode.state.player or 0)  # the learner takes the seat to move
            seating = seating[turn:] + seating[:turn]
        self.seat = seating.index(LEARNER)
        self._seating = Seating({seat: self._rivals.bots[bot] for seat, bot in enumerate(seating) if bot != LEARNER})
        # What the seat gets before its first move is paid with that move, so that rewards add up to the return.
        self._owed = 0.0
        self._play_rivals()
        if is_placed and self._episode.is_over:
            raise FlorentineError(f"the rivals ended this game before seat {self.seat} had a move; start it earlier")
        return self._observe()

    @locked
    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Play the learner's move, and the rivals' moves until its next.

        Args:
            action: Its id or its name.

        Returns:
            The observation, the reward, whether the game has ended, False, and the info. The first reward also has what
            the seat got before its first move.

        Raises:
            IllegalActionError: The game has no such action, or it is illegal and `illegal` is `raise`.
            BotError: A rival failed. The env then needs a `reset`.
            FlorentineError: No game is in progress.
        """
        episode = self._episode
        if episode.is_over:
            raise FlorentineError("no game is in progress; call reset()")
        self._play(action)
        self._play_rivals()
        reward, self._owed = self._owed, 0.0
        observation, info = self._observe()
        return observation, reward, episode.is_over, False, info

    @locked
    def action_masks(self) -> Array:
        """Return the mask as bools. This is where `MaskablePPO` looks for it."""
        return self.game_state.action_mask() & (not self._episode.is_over)

    @locked
    def render(self) -> Any:
        """Return the table as the learner sees it: text under `ansi`, pixels under `rgb_array`, and otherwise None."""
        return self._screen.show(self.game_state, self.seat, self.metadata["render_fps"])

    def close(self) -> None:
        """Close the window, if there is one."""
        self._screen.close()

    def _play(self, action: Any) -> None:
        rewards = self._episode.play(action)
        if rewards is not None:
            self._owed = rewards[self.seat] + (self._owed if self._episode.offender is None else 0)

    def _play_rivals(self) -> None:
        try:
            self._seating.play(self._episode.state, self._play)
        except BotError:
            self._episode.is_over = True
            raise

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        observation, mask = self._episode.state.observe(self.seat), self._episode.mask(self.seat)
        info = {**self._episode.info(self.seat), "action_mask": mask}
        if self._dict_observation:
            return {"observation": observation, "action_mask": np.copy(mask)}, info
        return observation, info
