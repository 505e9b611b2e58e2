"""A central critic: the advantages come from a value that sees every seat's secrets. The policy sees only its own.

From this folder: florentine train princes --algorithm central_critic:Central --hyperparameters width=128
"""

from torch import nn

from florentine import training


class Central(training.PPO):
    """The network's own value learns the same returns, so that `assess` and `expert` still work with the run."""

    needs_central = True

    def setup(self, width=64):
        inputs = self.game.players * self.game.observation_size
        self.critic = nn.Sequential(
            nn.Linear(inputs, width), nn.LayerNorm(width), nn.ReLU(), nn.Linear(width, 1), nn.Flatten(0)
        )

    def prepare(self, rollout):
        values = self.critic(rollout["central"])
        advantages, returns = rollout.advantages(self.settings.gamma, self.settings.gae_lambda, values)
        return {"advantages": advantages, "returns": returns}

    def loss(self, batch, out):
        loss, metrics = super().loss(batch, out)
        error = nn.functional.mse_loss(self.critic(batch["central"]), batch["returns"])
        return loss + self.settings.value_weight * error, metrics | {"central_loss": error}
