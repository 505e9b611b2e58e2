"""Noticing that training has run into numbers that are not finite."""

import torch
from torch import Tensor

from florentine.envs import Batch, FlorentineError
from florentine.training.networks.outputs import Output, memory_size
from florentine.training.ppo.algorithm import PPO
from florentine.training.ppo.devices import upload
from florentine.training.ppo.minibatch import Minibatch

TRIAL_GAMES = 32


class DivergedError(FlorentineError):
    """Nothing that was learnt since the last checkpoint may be saved."""


def check_outputs(out: Output, masks: Tensor) -> None:
    """Only the logits of legal actions count."""
    if not out.logits.sum().isfinite() and not out.logits[masks].isfinite().all():  # a sum is far quicker
        raise DivergedError("the network's logits are no longer finite numbers")
    for name in ("values", "memory"):
        if name in out and not out[name].isfinite().all():
            raise DivergedError(f"the network's {name} output is no longer finite")


@torch.no_grad()
def check_algorithm(algorithm: PPO) -> None:
    """Its weights and buffers, and what the network makes of some new games."""
    tensors = [each for weight in algorithm.parameters() for each in (weight, weight.grad) if each is not None]
    if not torch.stack([tensor.isfinite().all() for tensor in tensors]).all():
        raise DivergedError("the weights or their gradients are no longer finite numbers")
    for name, buffer in algorithm.named_buffers():
        if buffer.isnan().any():  # an infinite one may be meant, as in a mask
            raise DivergedError(f"the buffer {name} holds NaN")
    step = Batch(algorithm.game, TRIAL_GAMES, seed=0).reset()
    trial = Minibatch(upload({"observations": step.observation, "masks": step.action_mask}, algorithm.device))
    if size := memory_size(algorithm.network):
        trial["memory"] = torch.zeros(TRIAL_GAMES, size, device=algorithm.device)
    check_outputs(algorithm.eval().run(algorithm.network, trial), trial["masks"])
