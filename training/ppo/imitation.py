"""`--imitate`: a run's first steps copy a scripted bot."""

import functools
from typing import Any

from torch import Tensor, nn

from florentine.baselines import load_bot
from florentine.training.networks.outputs import Output
from florentine.training.ppo import distribution
from florentine.training.ppo.algorithm import PPO, moves_of
from florentine.training.ppo.minibatch import Minibatch

TEACHER = "heuristic-v0"


def imitating(algorithm: Any) -> type[PPO]:
    """The same algorithm, but its first loss is the cross-entropy to the teacher's moves. The learner still plays."""

    class Imitating(algorithm):
        @functools.wraps(algorithm.setup)  # its signature names the hyperparameters
        def setup(self, **hyperparameters: Any) -> None:
            self._imitated = load_bot(TEACHER, self.game)
            super().setup(**hyperparameters)

        def act(self, batch: Minibatch, out: Output) -> dict[str, Any]:
            columns: dict[str, Any] = super().act(batch, out)
            if self.steps_taken >= self.settings.imitate:
                return columns
            return {**columns, "imitated_actions": moves_of(self._imitated, batch.games())}

        def loss(self, batch: Minibatch, out: Output) -> tuple[Tensor, dict[str, Tensor]]:
            if self.steps_taken >= self.settings.imitate:
                return super().loss(batch, out)
            copied, _ = distribution.log_probability_and_entropy(out.logits, batch["masks"], batch["imitated_actions"])
            value_loss = nn.functional.mse_loss(out.values, batch["returns"])
            return -copied.mean() + self.settings.value_weight * value_loss, {"imitation_loss": -copied.mean()}

    Imitating.__name__ = algorithm.__name__  # for messages
    return Imitating
