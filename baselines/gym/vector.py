"""The batched Gymnasium env that `gymnasium.make_vec` gives."""

from __future__ import annotations

import copy
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from florentine.baselines.arena.play.league import LEARNER, Rivals
from florentine.baselines.arena.play.seating import BatchSeating
from florentine.baselines.gym.rivals import HasRivals, OtherSeats
from florentine.envs import Batch, Encoder, FlorentineError, IllegalActionError, Step, load
from florentine.envs.core.episodes import IllegalActions, masked_observation_space, observation_space
from florentine.envs.core.rewards import forfeit_penalty, reward_mode
from florentine.envs.core.rules import Rules
from florentine.envs.core.threads import locked
from florentine.envs.engine.jit import Array
from florentine.envs.render.screen import METADATA, Screen
from florentine.envs.util.checks import check_integer, check_name, check_seed, whole_numbers

AUTORESET = {mode.value.lower(): mode for mode in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)}
NEVER = 2**63 - 1


class SingleSeatVectorEnv(HasRivals, VectorEnv):
    """Many single-seat games on one `Batch`. Make one with `gymnasium.make_vec("florentine/Medici-v0", num_envs)`.

    Args:
        game, players, opponent, seat, reward, illegal, dict_observation, render_mode, encoder, history: As for
            `SingleSeatEnv`.
        num_envs: The number of games.
        autoreset_mode: `NextStep` deals a finished game anew in the following step, which ignores its action.
            `SameStep` does so at once, and puts the end of the game in the info, under `final_obs` and `final_info`.
        max_episode_steps: Truncate a game after so many of the learner's moves. None and -1 mean never.
        **rules: As for `SingleSeatEnv`.

    Raises:
        FlorentineError: An argument is unknown or out of range.
    """

    def __init__(
        self,
        game: str | Rules,
        num_envs: int = 1,
        players: int = 4,
        opponent: Rivals | None = None,
        seat: int | None = None,
        reward: str = "win",
        illegal: str = "forfeit",
        dict_observation: bool = False,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        *,
        encoder: str | Encoder = "features",
        history: int = 0,
        max_episode_steps: int | None = None,
        **rules: Any,
    ) -> None:
        self.game = load(game, players, encoder=encoder, history=history, **rules)
        self._rivals = OtherSeats(self.game, opponent, seat)
        self._batch = Batch(self.game, num_envs, seed=None, reward=reward, copy=False, redeal=False, keep_history=True)
        self._illegal = IllegalActions(illegal)
        self._penalty = forfeit_penalty(reward_mode(reward))
        self._dict_observation = dict_observation
        is_endless = max_episode_steps in (None, -1)
        self._most_steps = NEVER if is_endless else check_integer("max_episode_steps", max_episode_steps, 1, NEVER)
        self._screen = Screen(render_mode)
        mode = check_name("autoreset mode", getattr(autoreset_mode, "value", autoreset_mode), AUTORESET)
        self.metadata = {**copy.deepcopy(METADATA), "autoreset_mode": AUTORESET[mode]}
        self.render_mode = self._screen.mode
        self.num_envs = size = self._batch.size
        space = (masked_observation_space if dict_observation else observation_space)(self.game)
        self.single_observation_space = space
        self.single_action_space = spaces.Discrete(self.game.num_actions)
        self.observation_space = batch_space(space, size)
        self.action_space = batch_space(self.single_action_space, size)
        self._seats = np.zeros(size, np.int64)
        self._steps = np.zeros(size, np.int64)  # of the learner, in each game
        self._needs_reset = False
        self._rows = np.arange(size)
        self._seating = BatchSeating(self._batch)
        self._owed, self._shares = np.zeros(size), np.zeros(size)
        self._over, self._forfeited = np.zeros(size, np.bool_), np.zeros(size, np.bool_)

    @property
    def seats(self) -> Array:
        """The learner's seat in each game."""
        return self._seats.copy()

    @locked
    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Start every game anew, and let the rivals play until each learner is to move.

        Args:
            seed: Decides the deals, the seating and the rivals' chance from here on.
            options: It takes none. For those of the single env, pass `vectorization_mode="sync"` to `make_vec`.

        Returns:
            The observations and the infos.

        Raises:
            BotError: A rival failed.
            FlorentineError: There are options.
        """
        if options:
            raise FlorentineError("the batched env takes no reset options; pass vectorization_mode='sync' for them")
        super().reset(seed=None if seed is None else check_seed(seed))
        self._rivals.reseed(self.np_random)
        self._seating = BatchSeating(self._batch)  # the bots sit down again, with their new seeds
        self._step = self._batch.reset(seed=seed)
        self._seat(self._rows)
        self._show()
        return self._observe()

    @locked
    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        """Play the learner's move in each game, and the rivals' moves until its next.

        Args:
            actions: An action's id for each game.

        Returns:
            The observations, rewards, terminations, truncations and infos.

        Raises:
            IllegalActionError: The game has no such action, or one is illegal and `illegal` is `raise`.
            BotError: A rival failed. The env then needs a `reset`.
        """
        self._batch.check_started()
        if self._needs_reset:
            raise FlorentineError("the last step was cut short, by an opponent's failure or Ctrl-C; call reset()")
        try:
            moves = whole_numbers("actions", actions, self.num_envs, self.game.num_actions - 1)
        except FlorentineError as error:
            raise IllegalActionError(str(error)) from None
        self._over |= self._steps >= self._most_steps  # only now, so that a truncated game has shown its mask
        rows, ended = self._rows[~self._over], self._rows[self._over]
        wrong = rows[~self._batch.legal[rows, moves[rows]]] if self._illegal.forfeit else rows[:0]
        if len(wrong):
            self._illegal.warn_once(self._batch.state(wrong[0]).why_illegal(moves[wrong[0]]))
            self._over[wrong], self._forfeited[wrong], self._owed[wrong] = True, True, self._penalty
        self._note(self._batch.step(moves[~self._over], self._rows[~self._over]))
        self._play_rivals()
        rewards, self._owed = self._owed, np.zeros(self.num_envs)
        self._steps[rows] += 1
        terminated, truncated, final = self._over.copy(), self._steps >= self._most_steps, {}
        terminated[ended] = truncated[ended] = False
        done = terminated | truncated
        if self.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP and done.any():
            ended, final = self._rows[done], self._final(done)
        if len(ended):
            self._step = self._batch.reset(rows=ended)
            self._seat(ended)
        self._show()
        observation, info = self._observe()
        return observation, rewards, terminated, truncated, {**info, **final}

    @locked
    def action_masks(self) -> Array:
        """Return the masks, as bool `[num_envs, num_actions]`."""
        return self._batch.legal & ~self._over[:, None]

    @locked
    def render(self) -> tuple[Any, ...]:
        """Return each game as its learner sees it, in a tuple. A window shows only the first."""
        seats, fps = self._seats[:1] if self.render_mode == "human" else self._seats, self.metadata["render_fps"]
        return tuple(self._screen.show(self._batch.state(row), seat, fps) for row, seat in enumerate(seats))

    def close_extras(self, **keywords: Any) -> None:
        """Close the window, if there is one. Gymnasium's `close` calls this.

        :meta private:
        """
        self._screen.close()

    def _seat(self, rows: Array) -> None:
        seating = self._rivals.draw(self._batch.table_sizes[rows], self.np_random)
        self._seats[rows] = (seating == LEARNER).argmax(axis=1)
        self._seating.seat(rows, self._rivals.bots, seating)
        self._over[rows] = self._forfeited[rows] = False
        self._owed[rows] = self._shares[rows] = self._steps[rows] = 0
        self._play_rivals()

    def _note(self, step: Step) -> None:
        self._step = step
        self._owed += step.rewards[self._rows, self._seats]
        self._shares += step.win_shares[self._rows, self._seats]
        self._over |= step.done

    def _play_rivals(self) -> None:
        self._needs_reset = True  # if this loop is left halfway, a rival is to move in some game
        for step in self._seating.play(self._step, self._rows[~self._over]):
            self._note(step)
        self._needs_reset = False

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        observations, masks = self._batch.observe(self._seats), self.action_masks().view(np.int8)
        info = {
            "score": self._batch.data["scores"][self._rows, self._seats].astype(np.int64),
            "win_share": self._shares.copy(),
            "illegal_action": self._forfeited.astype(np.int64),
            "action_mask": masks,
        }
        info |= {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
        if self._dict_observation:
            return {"observation": observations, "action_mask": masks.copy()}, info
        return observations, info

    def _final(self, ended: Array) -> dict[str, Any]:
        """The last observations and infos, laid out as Gymnasium's own same-step autoreset does."""
        observations, info = self._observe()
        last = np.full(self.num_envs, None, object)
        for row in self._rows[ended]:
            last[row] = {k: v[row] for k, v in observations.items()} if self._dict_observation else observations[row]
        info |= {key: ended.copy() for key in info if key.startswith("_")}
        return {
            "final_obs": last,
            "_final_obs": ended.copy(),
            "final_info": info,
            "_final_info": ended.copy(),
        }
