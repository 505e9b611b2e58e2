"""Deep Monte Carlo, as in DouZero: play ε-greedily, and fit each move's value to what the rest of its game paid.

From this folder: florentine train medici --algorithm deep_monte_carlo:MonteCarlo --envs 128 \
    --minibatch 1024 --learning-rate 0.003
"""

import torch
from torch import nn

from florentine import training


def q_values(out, masks):
    """The position's value plus each move's advantage. The best has the highest logit, which the run's bot plays."""
    advantages = out.logits.where(masks, 0)
    return out.values[:, None] + advantages - (advantages.sum(1) / masks.sum(1))[:, None]


class MonteCarlo(training.PPO):
    """A decision waits in memory until its game is over, so the longer the games, the fewer `envs` fit."""

    def setup(self, epsilon=0.05):
        self.epsilon, self.waiting = epsilon, {}

    def act(self, batch, out):
        masks = batch["masks"]
        explores = torch.rand(len(masks), 1, device=self.device) < self.epsilon
        liking = torch.rand_like(out.logits).where(explores, out.logits)
        return {"actions": liking.masked_fill(~masks, -torch.inf).argmax(1)}

    def prepare(self, rollout):
        new = rollout.transitions() | {"episodes": rollout["episodes"][rollout.finished]}
        names = "observations", "masks", "actions", "rewards", "dones", "episodes"
        rows = {name: torch.cat([self.waiting.get(name, new[name][:0]), new[name]]) for name in names}
        is_over = torch.isin(rows["episodes"], rows["episodes"][rows["dones"]])
        self.waiting = {name: column[~is_over] for name, column in rows.items()}
        if not is_over.any():
            return {"targets": torch.full_like(rollout["values"], torch.nan)}

        over = is_over.nonzero()[:, 0]
        episodes, order = rows["episodes"][over].sort(stable=True)  # each seat's game is now whole, and in order
        over = over[order]
        paid = nn.functional.pad(rows["rewards"][over].cumsum(0), (1, 0))
        returns = paid[torch.searchsorted(episodes, episodes, right=True)] - paid[:-1]

        # These take the place of the rollout's own columns, so there must be as many.
        drawn = torch.randperm(max(len(over), len(rollout["actions"])))[: len(rollout["actions"])] % len(over)
        return {name: rows[name][over[drawn]] for name in names[:3]} | {"targets": returns[drawn]}

    def loss(self, batch, out):
        played = q_values(out, batch["masks"]).gather(1, batch["actions"][:, None])[:, 0]
        error = (played - batch["targets"]).where(batch["targets"].isfinite(), 0).square().mean()
        return error, {"q_loss": error}
