"""An auxiliary head: the trunk also learns to predict the reward that every seat is about to get.

From this folder: florentine train florence --algorithm auxiliary_head:Forecast --hyperparameters weight=0.5
"""

import numpy as np
from torch import nn

from florentine import training


class Forecast(training.PPO):
    """`discount` is for each move, whoever makes it. The sums stop at the rollout's end, so keep it well below 1."""

    def setup(self, weight=0.2, discount=0.9):
        self.weight, self.discount = weight, discount
        self.head = nn.Linear(self.settings.layers[-1], self.game.players)

    def prepare(self, rollout):
        coming, later = np.zeros_like(rollout.rewards), 0.0  # [steps, games, players]
        for step in reversed(range(len(coming))):
            later = coming[step] = rollout.rewards[step] + self.discount * later * ~rollout.dones[step, :, None]
        # An observation shows the seats clockwise from the mover, so the head's outputs are in that order too.
        clockwise = (rollout.seats[:, :, None] + np.arange(self.game.players)) % self.game.players
        return super().prepare(rollout) | {"coming": rollout.by_decision(np.take_along_axis(coming, clockwise, 2))}

    def loss(self, batch, out):
        loss, metrics = super().loss(batch, out)
        error = nn.functional.mse_loss(self.head(out.hidden.float()), batch["coming"])
        return loss + self.weight * error, metrics | {"forecast_loss": error}
