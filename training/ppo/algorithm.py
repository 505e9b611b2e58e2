"""PPO with one policy in many seats. Subclass it to change the learning rule."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from florentine.baselines.bots.base import Bot
from florentine.baselines.bots.registry import seat_bot
from florentine.envs import Batch, Game
from florentine.envs.engine.jit import Array
from florentine.training.networks.outputs import Output, run_network
from florentine.training.ppo import distribution, hooks, workers
from florentine.training.ppo.devices import choose_precision
from florentine.training.ppo.minibatch import Minibatch
from florentine.training.ppo.optimizer import SoapAndAdam, make_optimizer
from florentine.training.ppo.rollout import Rollout
from florentine.training.settings import Settings


class PPO(nn.Module):
    """The learning rule. Subclass it, and override any of `setup`, `act`, `prepare`, `loss` and `after_update`.

    Give the class as the setting `algorithm`, and the run makes one in each worker. Modules and buffers that `setup`
    sets on `self` move to the device, and are saved and resumed. After each update, every worker takes those of worker
    0. Those that need a gradient are optimised with the network, and clipped with it. Only `self.network` plays.

    Args:
        game: The game at the run's largest table size; kept as `self.game`.
        settings: The run's settings; kept as `self.settings`, with the defaults filled in.
        network: The network to train; kept as `self.network`.
        device: Where to train it; kept as `self.device`.

    Attributes:
        needs_central: Set it to True for the column `central`: every seat's observation, clockwise from the mover's.
        teacher: A bot object. While it is set, PPO's `act` stores its moves as the column `teacher_actions`.
        progress: How much of the run came before this update, from 0 to 1.
        steps_taken: The same in decisions.
    """

    needs_central = False
    teacher: Bot | None = None

    def __init__(self, game: Game, settings: Settings, network: nn.Module, device: torch.device | str = "cpu") -> None:
        super().__init__()
        settings = settings.resolved()
        self.game, self.settings, self.device = game, settings, torch.device(device)
        self.network = network.to(self.device)
        self.progress, self.steps_taken = 0.0, 0
        self._is_bfloat16 = choose_precision(settings, self.device) == torch.bfloat16
        self._advantage_mean, self._advantage_spread = torch.tensor(0.0), torch.tensor(1.0)
        hooks.setup(self, settings.hyperparameters)
        self.to(self.device)
        own = set(network.parameters())  # all of these, frozen or not, as the optimiser of a stored run has them
        optimised = [each for each in self.parameters() if each in own or each.requires_grad]
        self.optimizer = make_optimizer(settings.optimizer, optimised, settings.learning_rate)
        if workers.count() > 1 and isinstance(self.optimizer, SoapAndAdam):
            self.optimizer.share_out()

    # The hooks, in the order in which they are called.

    def setup(self) -> None:
        """Add your own modules and buffers. The run's `hyperparameters` are passed as keywords.

        It is called once, when `self.game`, `self.settings` and `self.network` exist, and the network has its start's
        weights.
        """

    def act(self, batch: Minibatch, out: Output) -> dict[str, Any]:
        """Choose the learner's moves, in all the games where it is to move. It is called without gradients.

        PPO's draws them from the policy. Only training acts in this way: the run's bot plays its highest logit.

        Args:
            batch: The columns `observations`, `masks` and `seats`. `batch.games()` gives the games, for a search.
            out: What the network gives for them, as for `loss`.

        Returns:
            Tensors or arrays by name, each with a row for each decision. `actions` must be legal. `log_probabilities`
            says how likely each was to be chosen, and is the policy's own if you leave it out. Any further column is
            stored with the decision, and comes back in the rollout and the minibatches.
        """
        actions, log_probabilities = distribution.sample(out.logits, batch["masks"])
        columns: dict[str, Any] = {"actions": actions, "log_probabilities": log_probabilities}
        if self.teacher is not None:
            columns["teacher_actions"] = moves_of(seat_bot(self.teacher, self.game, 0), batch.games())
        return columns

    def prepare(self, rollout: Rollout) -> dict[str, Tensor]:
        """Work out more columns for the minibatches. It is called once a rollout, without gradients.

        Args:
            rollout: The learner's decisions. `rollout[name]` is a tensor with a row for each: `observations`, `masks`,
                `seats`, `actions`, `log_probabilities` and `values`. `rollout.advantages` takes another critic or
                reward, and `rollout.transitions` gives what a replay buffer holds.

        Returns:
            Tensors by name, each with a row for each decision. PPO's are `advantages` and `returns`. One with the name
            of a column of the rollout takes its place, so the minibatches can come from a replay buffer.
        """
        advantages, returns = rollout.advantages(self.settings.gamma, self.settings.gae_lambda)
        return {"advantages": advantages, "returns": returns}

    def loss(self, batch: Minibatch, out: Output) -> tuple[Tensor, dict[str, Tensor]]:
        """Work out the loss of one minibatch. PPO's normalises the advantages over the whole rollout.

        Args:
            batch: Some rows of the rollout's columns, and of those that `prepare` returned. With a `sample_share` under
                1, a row that stands for several decisions is repeated, so a plain mean over the rows is unbiased.
            out: What the network gives for them: `logits`, `values`, and `hidden` from a packaged network. Only the
                logits of legal actions mean anything, so mask them before you use them.

        Returns:
            The loss, and a dict of metrics, each of which is logged as `train/NAME` with its mean over the update.
        """
        settings = self.settings
        log_probabilities, entropies = distribution.log_probability_and_entropy(
            out.logits, batch["masks"], batch["actions"]
        )
        log_ratio = log_probabilities - batch["log_probabilities"]
        ratio = log_ratio.exp()
        advantages = (batch["advantages"] - self._advantage_mean) / self._advantage_spread
        clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
        policy_loss = -torch.min(advantages * ratio, advantages * clipped).mean()
        value_loss = nn.functional.mse_loss(out.values, batch["returns"])
        entropy = entropies.mean()
        entropy_weight = settings.entropy + self.progress * (settings.final_entropy - settings.entropy)
        metrics = {
            "policy_gradient_loss": policy_loss,
            "value_loss": value_loss,
            "entropy": entropy,
            "approx_kl": (ratio - 1 - log_ratio).mean(),
            "clip_fraction": (ratio != clipped).float().mean(),
        }
        return policy_loss + settings.value_weight * value_loss - entropy_weight * entropy, metrics

    def after_update(self) -> None:
        """Do what must follow an update. It is called once a rollout, after its last minibatch, without gradients."""

    # What calls them.

    def run(self, network: nn.Module, batch: Mapping[str, Tensor] | Rollout) -> Output:
        """Run a network on some decisions, with the run's precision, and with their memory if it has one.

        Args:
            network: `self.network`, or another such as a copy of it.
            batch: A minibatch, a whole rollout, or any dict with `observations` and `masks`.

        Returns:
            The network's outputs, as `loss` gets them.
        """
        memory = batch["memory"] if "memory" in batch else None  # noqa: SIM401
        counts = batch.counts if isinstance(batch, Minibatch) else None
        if memory is not None and counts is not None:
            memory = memory[: counts[0]]
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._is_bfloat16):
            return run_network(network, batch["observations"], batch["masks"], memory, counts)

    def update(self, rollout: Rollout, minibatches: int) -> dict[str, float]:
        """Learn from a rollout, by calling the hooks. The trainer calls this.

        Args:
            rollout: The decisions to learn from.
            minibatches: The gradient steps in each epoch.

        Returns:
            The learning rate, and the mean of each metric.
        """
        settings, logged = self.settings, defaultdict(list)
        learning_rate = settings.learning_rate * (1 - self.progress)
        for group in self.optimizer.param_groups:
            group["lr"] = learning_rate
        prepared = hooks.prepare(self, rollout)
        for name, value in self._summarise(rollout, prepared).items():
            logged[name].append(value)
        self.train()
        for _ in range(settings.epochs):
            for batch in rollout.minibatches(prepared, minibatches, settings.sample_share):
                out = self.run(self.network, batch)
                if batch.repeats is not None:  # the network ran once for each row, and any loss may take plain means
                    rows = torch.repeat_interleave(batch.repeats)
                    batch, out = batch.select(rows), out.select(rows)
                loss, metrics = hooks.loss(self, batch, out)
                self._descend(loss)
                for name, value in metrics.items():
                    logged[name].append(value)
        hooks.after_update(self)
        workers.share_module(self)
        if isinstance(self.optimizer, SoapAndAdam):
            self.optimizer.share_state()
        means = [torch.stack(values).mean() for values in logged.values()]
        numbers = torch.stack(means).tolist() if means else []  # only now does it wait for a GPU
        return {"learning_rate": learning_rate, **dict(zip(logged, numbers, strict=True))}

    def _descend(self, loss: Tensor) -> None:
        """One gradient step, on the mean of the workers' gradients."""
        learning = [each for group in self.optimizer.param_groups for each in group["params"] if each.requires_grad]
        self.optimizer.zero_grad()
        loss.backward()
        gradients = []
        for parameter in learning:
            if parameter.grad is None:  # another worker's loss may have used it
                parameter.grad = torch.zeros_like(parameter)
            gradients.append(parameter.grad)
        workers.average(gradients)
        if self.settings.max_grad_norm:
            nn.utils.clip_grad_norm_(learning, self.settings.max_grad_norm, foreach=self.device.type != "mps")
        self.optimizer.step()

    def _summarise(self, rollout: Rollout, prepared: Mapping[str, Any]) -> dict[str, Tensor]:
        """Note the mean and the spread of all the workers' advantages, and say how well the values fit the returns."""
        rows = torch.as_tensor(rollout.learnt_rows(), device=self.device)
        if "advantages" in prepared:
            advantages = prepared["advantages"][rows]
            moments = torch.stack([advantages.mean(), advantages.square().mean()])
            workers.average([moments])
            self._advantage_mean = moments[0]
            self._advantage_spread = (moments[1] - moments[0] ** 2).clamp(min=0).sqrt() + 1e-8
        if "returns" not in prepared or prepared["returns"].shape != rollout["values"].shape:
            return {}
        returns, values = prepared["returns"][rows], rollout["values"][rows]
        return {"explained_variance": 1 - (returns - values).var(correction=0) / returns.var(correction=0)}


def moves_of(bot: Bot, games: Batch) -> Array:
    """What a bot would play in each game."""
    return np.asarray(bot.choose_rows(games, games.latest, np.arange(games.size)), np.int64)
