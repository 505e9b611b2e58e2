"""The PettingZoo adapter of every game."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from florentine.envs.core.episodes import Episode, masked_observation_space
from florentine.envs.core.rules import Rules
from florentine.envs.core.state import State
from florentine.envs.core.threads import Guarded, locked
from florentine.envs.engine.jit import Array
from florentine.envs.games import load
from florentine.envs.render.screen import METADATA, Screen
from florentine.envs.util.checks import check_name
from florentine.envs.util.errors import FlorentineError, IllegalActionError


class GameEnv(Guarded, AECEnv):
    """Any game as a PettingZoo AEC env. It checks its own use, so it needs none of PettingZoo's wrappers.

    The agents are `player_0` and up. An observation is a dict of a float32 `observation` and an int8 `action_mask`,
    which is all zero for a player who is not to move. Each info holds `score`, `win_share` and `illegal_action`. The
    env can be deep-copied and pickled mid-game. Where PettingZoo has a registry, the ids are like
    `florentine/medici-v0`.

    Args:
        game: A game's name or its `Rules`.
        players: The number of seats.
        reward: `win`, `rank`, `score` or `lead`, as for `Batch`. Much of a seat's reward comes on others' moves.
        render_mode: `ansi` for text, `rgb_array` for pixels, or `human` for a window that shows each step, at most
            `metadata["render_fps"]` a second. The last two need the `render` extra.
        illegal: With `raise`, an illegal action raises and changes nothing. With `forfeit` it ends the game: the
            offender gets −1 (−100 under `score` and `lead`) and `illegal_action` 1, the others get 0, and the first
            time there is a warning.
        **rules: The other keywords of `envs.load`: `version`, `components`, `encoder`, `history` and rule options.

    Attributes:
        game: The `Game`.
        state_space: The space of `state()`.

    Raises:
        FlorentineError: An argument is unknown or out of range.
    """

    def __init__(
        self,
        game: str | Rules,
        players: int = 4,
        reward: str = "win",
        render_mode: str | None = None,
        illegal: str = "raise",
        **rules: Any,
    ) -> None:
        super().__init__()
        self.game = load(game, players, **rules)
        self._episode = Episode(self.game, reward, illegal)
        self._screen = Screen(render_mode)
        self.render_mode = self._screen.mode
        self.metadata = {
            **METADATA,
            "name": f"{self.game.name}_v{self.game.version}",
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.observation_spaces = {agent: masked_observation_space(self.game) for agent in self._seats}
        self.action_spaces = {agent: spaces.Discrete(self.game.num_actions) for agent in self._seats}
        layout = self.game.layout
        low, high = (np.tile(bound, self.game.players) for bound in (layout.low, layout.high))
        self.state_space = spaces.Box(low, high, dtype=np.float32)
        self.agents: list[str] = []
        self._started = False
        self._infos: dict[str, dict[str, Any]] | None = None

    @property
    def game_state(self) -> State:
        """The `State` of the game in progress, secrets included."""
        self._check_started()
        return self._episode.state

    @property
    def infos(self) -> dict[str, dict[str, Any]]:
        """Each agent's info. They are new after every step, since wrappers write to them."""
        if self._infos is None:
            self._infos = {agent: self._episode.info(self._seats[agent]) for agent in self.agents}
        return self._infos

    @infos.setter
    def infos(self, infos: dict[str, dict[str, Any]]) -> None:
        self._infos = infos

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """Return an agent's observation space, which is the same at every table size.

        Args:
            agent: Such as `player_0`.
        """
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Return an agent's `Discrete` action space, which is the same at every table size.

        Args:
            agent: Such as `player_0`.
        """
        return self.action_spaces[agent]

    @locked
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game.

        Args:
            seed: Deals what `game.new_state(seed)` deals. Without one, the env goes on to a new deal from the stream of
                its last seed.
            options: `{"deal": deal}` starts from a written deal, and `{"state": state}` plays on from a copy of a
                `State`. Any other key gets a warning.

        Raises:
            FlorentineError: The seed or the deal is wrong, or the state is over or of another game or table size.
        """
        self._episode.deal(seed, options)
        self._started = True
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._select_mover()

    def step(self, action: int | str | None) -> None:
        """Play a move for `agent_selection`, and any forced moves after it.

        Args:
            action: Its id or its name; None for an agent that has terminated.

        Raises:
            IllegalActionError: The game has no such action, or it is illegal and `illegal` is `raise`.
            FlorentineError: The env needs a `reset`.
        """
        episode = self._episode
        with self._lock:
            if episode.is_over:
                self._retire(action)
                return
            rewards = episode.play(action)  # type: ignore[arg-type]
            self._cumulative_rewards[self.agent_selection] = 0.0
            if rewards is None:
                self.rewards = dict.fromkeys(self.agents, 0.0)
            else:
                self.rewards = dict(zip(self.agents, rewards, strict=True))
                self._accumulate_rewards()
                if episode.is_over:
                    self.terminations = dict.fromkeys(self.agents, True)
            self._select_mover()

    def observe(self, agent: str) -> dict[str, Array]:
        """Return an agent's `observation` and `action_mask`, as a dict of new arrays.

        Args:
            agent: Such as `player_0`.

        Raises:
            FlorentineError: There is no such agent, or the env needs a `reset`.
        """
        seat = self._seats.get(agent)
        if seat is None:
            seat = self._seats[check_name("agent", agent, self._seats)]
        if not self._started:
            self._check_started()
        return {"observation": self._episode.state.observe(seat), "action_mask": self._episode.mask(seat)}

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Return the observation, reward, termination, truncation and info of `agent_selection`.

        The reward is all that the agent has got since its last move. A game is never truncated.

        Args:
            observe: If False, the observation is None.

        Raises:
            FlorentineError: The env needs a `reset`.
        """
        if not self._started:
            self._check_started()
        agent = self.agent_selection
        seen, reward = self.observe(agent) if observe else None, self._cumulative_rewards[agent]
        info = self._episode.info(self._seats[agent]) if self._infos is None else self._infos[agent].copy()
        return seen, reward, self.terminations[agent], self.truncations[agent], info

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        """Return an iterator over the agent to step next, until all have left the finished game.

        Args:
            max_iter: The most steps to go on for.

        Raises:
            FlorentineError: The env needs a `reset`.
        """
        self._check_started()
        return self._turns(max_iter)

    @locked
    def state(self) -> Array:
        """Return every seat's observation, joined in seat order: all that any player knows, for a central critic."""
        return np.concatenate([self.game_state.observe(seat) for seat in range(self.game.players)])

    def render(self) -> Any:
        """Show the table as the player to move sees it, and everything once the game is over.

        Returns:
            Text under `ansi`, a uint8 array `[800, 1280, 3]` under `rgb_array`, and otherwise None.
        """
        return self._screen.show(self.game_state, self.game_state.player, self.metadata["render_fps"])

    def close(self) -> None:
        """Close the window, if there is one."""
        self._screen.close()

    def _turns(self, most: int) -> Iterator[str]:
        while self.agents and most > 0:
            most -= 1
            yield self.agent_selection

    def _select_mover(self) -> None:
        mover, self._infos = self._episode.state.player, None
        self.agent_selection = self.possible_agents[0 if mover is None or self._episode.is_over else mover]
        if self.render_mode == "human":
            self.render()

    def _retire(self, action: object) -> None:
        self._check_started()
        if not self.agents:
            raise FlorentineError("the game is over and every agent has left it; call reset()")
        if action is not None:
            raise IllegalActionError("the game is over, so the only valid action is None")
        # PettingZoo removes the agent in place, from what a caller may still hold.
        self.agents, self.rewards = self.agents.copy(), self.rewards.copy()
        self.infos = {agent: info.copy() for agent, info in self.infos.items()}
        self.terminations, self.truncations = self.terminations.copy(), self.truncations.copy()
        self._was_dead_step(None)

    def _check_started(self) -> None:
        if not self._started:
            raise FlorentineError("call reset() before using the env")
