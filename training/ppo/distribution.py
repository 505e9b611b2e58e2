"""The policy's distribution, which is a softmax over the legal actions alone.

A CPU works on a list of those, since sweeps over all the actions would take longer than the network does.
"""

import math

import numpy as np
import torch
from torch import Tensor

from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import Array
from florentine.training.networks.legal import Legal, list_legal


def sample(logits: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
    """A legal action for each row, and its log probability. Each row must have one."""
    if masks.device.type != "cpu":
        actions = sample_densely(logits, masks)
        return actions, categorical(logits, masks).log_prob(actions)
    given = [each.detach().contiguous().numpy() for each in (logits.float(), masks, torch.rand(len(logits)))]
    actions, log_probabilities = torch.zeros(len(logits), dtype=torch.int64), torch.zeros(len(logits))
    room = np.zeros(masks.shape[1] + 1, np.int64), np.zeros(masks.shape[1])
    _draw(*given, *room, actions.numpy(), log_probabilities.numpy())
    return actions, log_probabilities


@kernel()
def _draw(
    logits: Array, masks: Array, draws: Array, legal: Array, sums: Array, actions: Array, log_probabilities: Array
) -> None:
    for row in range(len(masks)):
        count = 0
        for action in range(masks.shape[1]):  # without a branch, which would be mispredicted
            legal[count] = action
            count += masks[row, action]
        highest, total = -math.inf, 0.0
        for place in range(count):
            highest = max(highest, logits[row, legal[place]])
        for place in range(count):
            total += math.exp(logits[row, legal[place]] - highest)
            sums[place] = total
        place = 0
        while place < count - 1 and sums[place] <= draws[row] * total:
            place += 1
        actions[row] = legal[place]
        log_probabilities[row] = logits[row, legal[place]] - highest - math.log(total)


def log_probability_and_entropy(logits: Tensor, masks: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
    """Each row's log probability of its action, which must be legal, and its entropy."""
    if (legal := list_legal(masks)) is None:
        policy = categorical(logits, masks)
        return policy.log_prob(actions), policy.entropy()
    shifted, odds, totals = _softmax(logits, legal)
    played = torch.searchsorted(legal.places, torch.arange(len(logits)) * logits.shape[1] + actions)
    mean_logits = torch.zeros_like(totals).scatter_add(0, legal.rows, odds * shifted) / totals
    return shifted.gather(0, played) - totals.log(), totals.log() - mean_logits


def categorical(logits: Tensor, masks: Tensor) -> torch.distributions.Categorical:
    """Under the empty mask of a finished game, every action is as likely as the next."""
    filling = torch.where(masks.any(-1, keepdim=True), -1e9, 0.0)
    return torch.distributions.Categorical(logits=logits.float().where(masks, filling), validate_args=False)


def sample_densely(logits: Tensor, masks: Tensor) -> Tensor:
    """By the highest noisy logit among the legal ones. On some devices `multinomial` can draw an impossible action."""
    noise = -(-torch.rand(logits.shape, device=logits.device).log()).log()
    noisy = (logits.detach().float() + noise).clamp(min=torch.finfo(torch.float32).min)  # above the illegal ones
    return noisy.where(masks, -math.inf).argmax(-1)


def _softmax(logits: Tensor, legal: Legal) -> tuple[Tensor, Tensor, Tensor]:
    """The legal logits less their row's highest, the exponentials of those, and each row's sum of them."""
    listed = logits.flatten().gather(0, legal.places)
    highest = listed.new_full([len(logits)], -math.inf).scatter_reduce_(0, legal.rows, listed.detach(), "amax")
    shifted = listed - highest.take(legal.rows)
    odds = shifted.clamp(min=-60).exp()  # smaller numbers are denormal, on which a CPU is very slow
    return shifted, odds, torch.zeros_like(highest).scatter_add(0, legal.rows, odds)
