"""PPO with one policy in many seats, as a `MaskablePPO` that sb3-contrib can open."""

import copy
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.utils import FloatSchedule, explained_variance
from torch import Tensor

from florentine.baselines.bots.base import Bot
from florentine.baselines.bots.registry import seat_bot
from florentine.envs import FlorentineError
from florentine.training.networks.building import memory_size
from florentine.training.networks.gru import Gru
from florentine.training.networks.mlp import Mlp
from florentine.training.policy import GamePolicy
from florentine.training.ppo import masked, workers
from florentine.training.ppo.devices import check_device, choose_precision, flushed_denormals
from florentine.training.ppo.optimizer import SoapAndAdam
from florentine.training.ppo.rollout import PADDED_ROWS, Minibatch, SeatRollout
from florentine.training.ppo.vec_env import SeatVecEnv
from florentine.training.settings import Settings

TEACHER = "heuristic-v0"
# What a saved model goes on with under stock `learn`. Its few envs give far noisier steps than a run's hundreds.
STOCK = {"n_steps": 2048, "batch_size": 512, "n_epochs": 2, "learning_rate": 2e-5, "ent_coef": 0.0, "vf_coef": 0.5}


def policy_design(settings: Settings, env: SeatVecEnv) -> dict[str, Any]:
    """The keywords of `GamePolicy`."""
    names = ("layers", "table_width", "network", "optimizer", "leave_out", "norm", "encoder", "history", "options")
    game = env.batch.game
    loaded = {"game": game.name, "version": game.version, "players": game.players, "components": game.custom_components}
    return loaded | {name: getattr(settings, name) for name in names}


class SeatPPO(MaskablePPO):
    """Call `iterate` in place of `learn`: a run's progress may be measured in minutes.

    `settings` hold the totals over all the workers, and `env` this worker's games.
    """

    policy: GamePolicy

    def __init__(self, env: SeatVecEnv, settings: Settings, seed: int) -> None:
        super().__init__(
            GamePolicy,
            env,
            n_steps=1,  # of the stock buffer, which is not used
            gamma=settings.gamma,
            gae_lambda=settings.gae_lambda,
            clip_range=settings.clip,
            policy_kwargs=policy_design(settings, env),
            seed=seed,
            device=check_device(settings.device),
            normalize_advantage=False,
            batch_size=env.num_envs,
        )
        self.games, self.settings, self.precision = env, settings, choose_precision(settings, self.device)
        game, remembered = env.batch.game, memory_size(self.policy.network)
        self.rollout = SeatRollout(game, env.num_envs, settings.rollout, remembered, self.device)
        self.decisions = workers.total_envs(settings) * settings.rollout  # in an iteration, over all the workers
        self.memory = torch.zeros(env.num_envs, game.players, remembered, device=self.device)
        self.teacher = seat_bot(TEACHER, game, 0) if settings.imitate else None
        self.seconds: defaultdict[str, float] = defaultdict(float)
        if workers.worker_count() > 1 and isinstance(self.policy.optimizer, SoapAndAdam):
            self.policy.optimizer.share_out()

    def share_weights(self) -> None:
        """Give every worker the first one's weights."""
        for tensor in self.policy.state_dict().values() if workers.worker_count() > 1 else ():
            torch.distributed.broadcast(tensor, 0)

    def iterate(self, progress: float) -> dict[str, float]:
        """One rollout and one update, at `progress` from 0 to 1 through the run. Returns the metrics."""
        settings, imitating = self.settings, self.num_timesteps < self.settings.imitate
        rate = settings.learning_rate * (1 - progress)
        for group in self.policy.optimizer.param_groups:
            group["lr"] = rate
        self.seconds.clear()
        self._collect(self.teacher if imitating else None)
        with self._timed("update"), flushed_denormals():
            losses = self._update(settings.entropy + progress * (settings.final_entropy - settings.entropy), imitating)
        self.num_timesteps += self.decisions
        seconds = {f"seconds/{part}": seconds for part, seconds in self.seconds.items()}
        return {"train/learning_rate": rate} | self._over_workers(losses) | seconds

    def save(self, path: Any, exclude: Any = None, include: Any = None) -> None:
        stock = copy.copy(self)
        vars(stock).update(STOCK, normalize_advantage=True, lr_schedule=FloatSchedule(STOCK["learning_rate"]))
        MaskablePPO.save(stock, path, exclude, include)

    @torch.no_grad()
    def _collect(self, teacher: Bot | None) -> None:
        """With a teacher, the learner still plays, but the teacher's moves are the ones stored."""
        games, rollout = self.games, self.rollout
        self.policy.set_training_mode(False)
        rollout.reset()
        while not rollout.full:
            with self._timed("acting"):
                step, rows = games.latest, games.learner_rows()
                some = slice(None) if len(rows) == games.num_envs else rows
                seats, actions = step.player.copy(), np.zeros(games.num_envs, np.int64)
                place = rollout.add_decisions(step.observation[some], step.action_mask[some])
                actions[rows], values = self._act(place, rows, seats[rows])
                if teacher:
                    rollout.actions[place] = torch.as_tensor(teacher.choose_rows(games.batch, step, rows))
            with self._timed("engine"):
                _, rewards, dones, _ = games.step(actions)
            rollout.add_moves(seats, rewards, dones, rows, values)
            if self.memory.numel():
                self.memory[np.flatnonzero(dones)] = 0
        with self._timed("advantages"):
            step = games.latest
            seen, masks = (torch.as_tensor(each, device=self.device) for each in (step.observation, step.action_mask))
            _, last, _ = self._run(seen, masks, self.memory[np.arange(games.num_envs), step.player], [len(seen)])
            rollout.finish(step.player, last.cpu().numpy(), self.gamma, self.gae_lambda)

    def _act(self, place: slice, rows: Any, seats: Any) -> tuple[Any, Any]:
        """The actions and the values of the decisions just stored."""
        rollout, count = self.rollout, len(rows)
        if not count:
            return rows, rows
        if self.memory.numel():
            rollout.memory[place] = self.memory[rows, seats]
        padded = slice(place.start, place.start + min(count + -count % PADDED_ROWS, self.games.num_envs))
        inputs = rollout.observations[padded], rollout.masks[padded], rollout.memory[padded]
        logits, values, memory = self._run(*inputs, [padded.stop - padded.start])
        rollout.actions[place], rollout.log_chances[place] = masked.sample(logits[:count], rollout.masks[place])
        if self.memory.numel():
            self.memory[rows, seats] = memory[:count].float()
        return rollout.actions[place].cpu().numpy(), values[:count].cpu().numpy()

    def _run(self, observations: Tensor, masks: Tensor, memory: Tensor, counts: list[int]) -> tuple[Tensor, ...]:
        """The logits, the values and the last memory of decisions that are packed as in a `Minibatch`."""
        network = self.policy.network
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.precision != torch.float32):
            if isinstance(network, Gru):
                logits, values, memory = network.unroll(observations, memory, counts, masks)
            elif memory.shape[1]:
                outputs = []
                for step in observations.split(counts):
                    *output, memory = network(step, memory[: len(step)])
                    outputs.append(output)
                logits, values = map(torch.cat, zip(*outputs, strict=True))
            else:
                takes_masks = type(network).forward is Mlp.forward
                logits, values = network(observations, masks=masks) if takes_masks else network(observations)
        return logits.float(), values.float(), memory

    def _update(self, entropy_weight: float, imitating: bool) -> dict[str, float]:
        """The means of the losses and their diagnostics."""
        optimizer, parameters, logged = self.policy.optimizer, list(self.policy.parameters()), []
        self.policy.set_training_mode(True)
        count = min(max(self.decisions // self.settings.minibatch, 1), self.decisions // workers.worker_count() // 2)
        for _ in range(self.settings.epochs):
            for minibatch in self.rollout.minibatches(max(count, 1)):
                loss, parts = self._loss(minibatch, entropy_weight, imitating)
                optimizer.zero_grad()
                loss.backward()
                workers.average_gradients(parameters)
                norm = torch.nn.utils.clip_grad_norm_(parameters, self.max_grad_norm, foreach=self.device.type != "mps")
                if not norm.isfinite():
                    raise FlorentineError("training diverged; try a lower learning rate")
                optimizer.step()
                logged.append(torch.stack(list(parts.values())).detach())
        if isinstance(optimizer, SoapAndAdam):
            optimizer.gather_state()
        explained = float(explained_variance(self.rollout.values, self.rollout.returns))
        return dict(zip(parts, torch.stack(logged).mean(0).tolist(), strict=True)) | {"explained_variance": explained}

    def _loss(self, batch: Minibatch, entropy_weight: float, imitating: bool) -> tuple[Tensor, dict[str, Tensor]]:
        logits, values, _ = self._run(batch.observations, batch.masks, batch.memory, batch.counts)
        log_chances, entropies = masked.log_chance_and_entropy(logits, batch.masks, batch.actions)
        value_loss, clip = torch.nn.functional.mse_loss(values, batch.returns), self.settings.clip
        if imitating:
            copying = -log_chances.mean()
            return copying + self.settings.value_weight * value_loss, {"imitation_loss": copying}
        advantages = (batch.advantages - batch.advantages.mean()) / (batch.advantages.std(correction=0) + 1e-8)
        shift = log_chances - batch.log_chances
        ratio, entropy = shift.exp(), entropies.mean()
        policy_loss = -torch.min(advantages * ratio, advantages * ratio.clamp(1 - clip, 1 + clip)).mean()
        with torch.no_grad():
            moved = {
                "approx_kl": (ratio - 1 - shift).mean(),
                "clip_fraction": ((ratio - 1).abs() > clip).float().mean(),
            }
        parts = {"policy_gradient_loss": policy_loss, "value_loss": value_loss, "entropy": entropy, **moved}
        return policy_loss + self.settings.value_weight * value_loss - entropy_weight * entropy, parts

    def _over_workers(self, losses: dict[str, float]) -> dict[str, float]:
        """The mean losses, and the games that have ended."""
        results = np.reshape(self.games.results, (-1, 2))
        self.games.results.clear()
        own = torch.tensor([*losses.values(), len(results), *results.sum(axis=0)], dtype=torch.float32)
        *sums, games, score, share = workers.add_up(own.to(self.device)).tolist()
        metrics = {f"train/{name}": total / workers.worker_count() for name, total in zip(losses, sums, strict=True)}
        if games:
            metrics |= {"rollout/games": games, "rollout/score": score / games, "rollout/win_share": share / games}
        return metrics

    @contextmanager
    def _timed(self, part: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[part] += time.perf_counter() - start

    def _excluded_save_params(self) -> list[str]:
        own = ["games", "settings", "precision", "rollout", "decisions", "memory", "teacher", "seconds"]
        return [*super()._excluded_save_params(), *own]
