"""Double DQN in self-play, with a replay buffer and a target network.

From this folder: florentine train medici --algorithm dqn:Dqn --envs 128 --rollout 16 \
    --minibatch 512 --learning-rate 0.003
"""

import copy

import torch
from torch import nn

from florentine import training


def q_values(out, masks):
    """A dueling head. The best move has the highest logit, so the run's bot plays it."""
    advantages = out.logits.where(masks, 0)
    values = out.values[:, None] + advantages - (advantages.sum(1) / masks.sum(1).clamp(min=1))[:, None]
    return values.masked_fill(~masks, -torch.inf)


class Dqn(training.PPO):
    """A worker keeps its last `capacity` transitions. After an update, the target moves `pace` of the way."""

    def setup(self, epsilon=0.05, capacity=50_000, pace=0.5):
        self.epsilon, self.capacity, self.pace = epsilon, capacity, pace
        self.target = copy.deepcopy(self.network).requires_grad_(False)
        self.replay, self.stored = {}, 0

    def act(self, batch, out):
        masks = batch["masks"]
        explores = torch.rand(len(masks), 1, device=self.device) < self.epsilon
        liking = torch.rand_like(out.logits).where(explores, out.logits)
        return {"actions": liking.masked_fill(~masks, -torch.inf).argmax(1)}

    def prepare(self, rollout):
        new = {name: column[-self.capacity :] for name, column in rollout.transitions().items()}
        places = (self.stored + torch.arange(len(new["actions"]))) % self.capacity
        for name, column in new.items():
            if name not in self.replay:
                self.replay[name] = column.new_zeros(self.capacity, *column.shape[1:])
            self.replay[name][places] = column
        self.stored += len(places)
        if not self.stored:
            return {"targets": rollout["values"]}

        # These take the place of the rollout's own columns, so there must be as many.
        drawn = torch.randint(min(self.stored, self.capacity), [len(rollout["actions"])])
        old = {name: column[drawn] for name, column in self.replay.items()}
        after = {"observations": old["next_observations"], "masks": old["next_masks"]}
        best = q_values(self.run(self.network, after), after["masks"]).argmax(1, keepdim=True)
        worth = q_values(self.run(self.target, after), after["masks"]).gather(1, best)[:, 0]
        targets = old["rewards"] + self.settings.gamma * worth.masked_fill(old["dones"], 0)
        return {name: old[name] for name in ("observations", "masks", "actions")} | {"targets": targets}

    def loss(self, batch, out):
        played = q_values(out, batch["masks"]).gather(1, batch["actions"][:, None])[:, 0]
        error = nn.functional.smooth_l1_loss(played, batch["targets"])
        return error, {"q_loss": error, "q_value": played.mean()}

    def after_update(self):
        for slow, fast in zip(self.target.parameters(), self.network.parameters(), strict=True):
            slow.lerp_(fast, self.pace)
