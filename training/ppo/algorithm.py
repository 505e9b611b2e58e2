"""sb3-contrib's `MaskablePPO`, with one policy in many seats. The PPO update itself is the stock one."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import LinearSchedule

from florentine.baselines.heuristics.script import HeuristicBot
from florentine.envs import FlorentineError
from florentine.envs.core.checks import quote
from florentine.training.policy import GamePolicy
from florentine.training.ppo.rollout import SeatRollout
from florentine.training.ppo.vec_env import SeatVecEnv
from florentine.training.settings import Settings


def check_device(name: str) -> torch.device:
    try:
        device = torch.device(name.strip().lower())
        torch.zeros(1, device=device).cpu()
    except Exception as error:  # each backend has its own kind
        usable = ["cpu", *(["cuda"] * torch.cuda.is_available()), *(["mps"] * torch.backends.mps.is_available())]
        cause = str(error).partition("\n")[0][:100]
        raise FlorentineError(
            f"cannot use the device {quote(name)} ({cause}); choose from {', '.join(usable)}"
        ) from None
    return device


def choose_precision(name: str, device: torch.device) -> torch.dtype:
    if name != "auto":
        return getattr(torch, name)
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return torch.bfloat16 if native else torch.float32


def policy_design(settings: Settings, version: int) -> dict[str, Any]:
    """The keywords of `GamePolicy`."""
    names = ("game", "layers", "table_width")
    return {"version": version, **{name: getattr(settings, name) for name in names}}


class SeatPPO(MaskablePPO):
    """Call `iterate` in place of `learn`: a run's progress may be measured in minutes."""

    policy: GamePolicy

    def __init__(self, tables: SeatVecEnv, settings: Settings, seed: int) -> None:
        super().__init__(
            GamePolicy,
            tables,
            learning_rate=LinearSchedule(settings.learning_rate, 0.0, 1.0),
            n_steps=settings.rollout,
            batch_size=settings.minibatch,
            n_epochs=settings.epochs,
            gamma=settings.gamma,
            gae_lambda=settings.gae_lambda,
            clip_range=settings.clip,
            vf_coef=settings.value_weight,
            policy_kwargs=policy_design(settings, tables.batch.game.version),
            seed=seed,
            device=check_device(settings.device),
        )
        self.policy.precision = choose_precision(settings.precision, self.device)
        self.tables, self.settings = tables, settings
        self.rollout = SeatRollout(tables, settings.envs * settings.rollout, self.policy.precision, self.device)
        self.rollout_buffer = self.rollout  # type: ignore[assignment]
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self.set_logger(Logger(None, []))

    def iterate(self, progress: float) -> dict[str, float]:
        """One rollout and one update, at `progress` from 0 to 1 through the run. Returns the metrics."""
        settings, imitating = self.settings, self.num_timesteps < self.settings.imitate
        self._current_progress_remaining = 1 - progress
        self.ent_coef = settings.entropy + progress * (settings.final_entropy - settings.entropy)
        self.seconds.clear()
        self.logger.dump()
        self._collect(HeuristicBot(self.tables.batch.game) if imitating else None)
        with self._timed("update"):
            self._imitate() if imitating else self.train()
        metrics = {name: float(value) for name, value in self.logger.name_to_value.items()}
        if "train/entropy_loss" in metrics:
            metrics["train/entropy"] = -metrics.pop("train/entropy_loss")
        if results := self.tables.results:
            score, share = np.mean(results, axis=0).tolist()
            metrics |= {"rollout/games": len(results), "rollout/score": score, "rollout/win_share": share}
            results.clear()
        return metrics | {f"seconds/{part}": seconds for part, seconds in self.seconds.items()}

    @torch.no_grad()
    def _collect(self, teacher: HeuristicBot | None) -> None:
        """With a teacher, the learner still plays, but the teacher's moves are the ones stored."""
        tables, rollout = self.tables, self.rollout
        rollout.reset()
        while not rollout.full:
            with self._timed("acting"):
                step, rows = tables.latest, tables.learner_rows()
                some = slice(None) if len(rows) == tables.num_envs else rows
                place = rollout.add_decisions(step.observation[some], step.action_mask[some])
                chosen, values, rollout.log_chances[place] = self._act(place)
                rollout.actions[place] = (
                    torch.as_tensor(teacher.choose_rows(tables.batch, step, rows)) if teacher else chosen
                )
                seats, actions = step.player.copy(), np.zeros(tables.num_envs, np.int64)
                actions[rows] = chosen.cpu().numpy()
            with self._timed("engine"):
                _, rewards, dones, _ = tables.step(actions)
            rollout.add_moves(seats, rewards, dones, rows, values.cpu().numpy()[:, 0])
        with self._timed("advantages"):
            last = self.policy.predict_values(torch.as_tensor(tables.latest.observation, device=self.device))
            rollout.finish(tables.latest.player, last.cpu().numpy()[:, 0], self.gamma, self.gae_lambda)
        self.num_timesteps += rollout.decisions

    def _act(self, place: slice) -> tuple[torch.Tensor, ...]:
        """Rows are padded to a few sizes, since torch prepares its matrix products anew for each shape."""
        count = place.stop - place.start
        padded = slice(place.start, place.start + min(-(-count // 32) * 32, self.tables.num_envs))
        results = self.policy(self.rollout.observations[padded], action_masks=self.rollout.masks[padded])
        return tuple(result[:count] for result in results)

    def _imitate(self) -> None:
        self._update_learning_rate(self.policy.optimizer)
        losses = []
        for sample in self.rollout.get(self.settings.minibatch):
            values, log_chances, _ = self.policy.evaluate_actions(
                sample.observations, sample.actions, sample.action_masks
            )
            loss = -log_chances.mean()
            self.policy.optimizer.zero_grad()
            (loss + self.vf_coef * torch.nn.functional.mse_loss(values[:, 0], sample.returns)).backward()
            torch.nn.utils.clip_grad_norm_(self.policy.parameters(), self.max_grad_norm)
            self.policy.optimizer.step()
            losses.append(loss.item())
        self.logger.record("train/imitation_loss", np.mean(losses))

    @contextmanager
    def _timed(self, part: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[part] += time.perf_counter() - start

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "tables", "settings", "rollout", "seconds"]
