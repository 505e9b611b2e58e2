"""Magnetic mirror descent: a penalty on the policy's divergence from a slow copy of itself, against cycling.

From this folder: florentine train princes --algorithm magnetic_mirror_descent:Mirror --hyperparameters weight=0.2
"""

import copy

from florentine import training

EVERY = 8  # the penalty is estimated from every eighth row, since on all it would halve the trainer's pace


def log_policy(logits, masks):
    return logits.masked_fill(~masks, -1e9).log_softmax(1)


class Mirror(training.PPO):
    """After each update, the magnet moves the share `pace` of the way to the network."""

    def setup(self, weight=0.1, pace=0.05):
        self.weight, self.pace = weight, pace
        self.magnet = copy.deepcopy(self.network).requires_grad_(False)

    def loss(self, batch, out):
        loss, metrics = super().loss(batch, out)
        some = {name: column[::EVERY].contiguous() for name, column in batch.items()}
        ours = log_policy(out.logits[::EVERY], some["masks"])
        magnets = log_policy(self.run(self.magnet, some).logits, some["masks"])
        divergence = (ours.exp() * (ours - magnets)).sum(1).mean()
        return loss + self.weight * divergence, metrics | {"magnet_kl": divergence}

    def after_update(self):
        for slow, fast in zip(self.magnet.parameters(), self.network.parameters(), strict=True):
            slow.lerp_(fast, self.pace)
