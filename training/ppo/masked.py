"""The distribution over legal actions.

A tenth of the actions are legal, so on a CPU a compiled loop over those beats torch's sweeps over them all, which
would take longer than the network does. Other devices, and anything unusual, get the same results from plain torch.
"""

import math
from typing import Any

import torch
from torch import Tensor

from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import Array, jit
from florentine.training.networks.sparse import arrays

_entry = kernel()


def sample(logits: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
    """A legal action for each row, and its log chance."""
    if _suits_loop(logits, masks) and not (logits.requires_grad and torch.is_grad_enabled()):
        actions, logs = torch.empty(len(logits), dtype=torch.int64), torch.empty(len(logits))
        draws = torch.rand(len(logits), dtype=torch.float64)
        if _sample(*arrays(logits, masks, draws, *_workspace(masks), actions, logs)):
            return actions, logs
    actions = dense_sample(logits, masks)
    return actions, dense_distribution(logits, masks).log_prob(actions)


def log_chance_and_entropy(logits: Tensor, masks: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
    if _suits_loop(logits, masks) and actions.shape == (len(logits),) and masks.gather(1, actions[:, None]).all():
        return _Sparse.apply(logits, masks, actions)
    chances = dense_distribution(logits, masks)
    return chances.log_prob(actions), chances.entropy()


def dense_distribution(logits: Tensor, masks: Tensor) -> torch.distributions.Categorical:
    """Under the empty mask of a finished game, every action is as likely as the next."""
    filling = torch.where(masks.any(-1, keepdim=True), -1e9, 0.0)
    return torch.distributions.Categorical(logits=logits.float().where(masks, filling), validate_args=False)


def dense_sample(logits: Tensor, masks: Tensor) -> Tensor:
    """By the highest noisy logit among the legal ones. On some devices `multinomial` can draw a chance of zero."""
    noise = -(-torch.rand(logits.shape, device=logits.device).log()).log()
    return (logits.detach().float() + noise).nan_to_num().where(masks, -math.inf).argmax(-1)


def _suits_loop(logits: Tensor, masks: Tensor) -> bool:
    plain = logits.device.type == "cpu" and logits.dtype == torch.float32 and masks.dtype == torch.bool
    return plain and logits.ndim == 2 and masks.shape == logits.shape


class _Sparse(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, logits: Tensor, masks: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
        logs, entropy = torch.empty(len(logits)), torch.empty(len(logits))
        # Only the legal entries are written, so most of this memory is never touched.
        legal, chances = torch.empty(masks.numel() + 1, dtype=torch.int32), torch.empty(masks.numel() + 1)
        ends = torch.empty(len(logits), dtype=torch.int64)
        _forward(*arrays(logits, masks, actions, legal, chances, ends, logs, entropy))
        context.save_for_backward(actions, legal, chances, ends, entropy)
        context.shape = logits.shape
        return logs, entropy

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor, None, None]:
        gradient = torch.zeros(context.shape)
        _backward(*arrays(*context.saved_tensors, *slopes, gradient))
        return gradient, None, None


def _workspace(masks: Tensor) -> tuple[Tensor, Tensor]:
    return torch.empty(masks.shape[1] + 1, dtype=torch.int32), torch.empty(masks.shape[1] + 1)


@jit
def _softmax(logits: Array, mask: Array, legal: Array, chances: Array) -> tuple[int, float]:
    """List the legal actions and their chances. Returns how many they are, and the log of the normaliser."""
    count = 0
    for action in range(len(mask)):  # without a branch, which would be mispredicted
        legal[count] = action
        count += mask[action]
    top, total = -math.inf, 0.0
    for index in range(count):
        top = max(top, logits[legal[index]])
    for index in range(count):
        chances[index] = math.exp(max(logits[legal[index]] - top, -60.0))
        total += chances[index]
    for index in range(count):
        chances[index] /= total
    return count, top + math.log(total)


@_entry
def _sample(
    logits: Array, masks: Array, draws: Array, legal: Array, chances: Array, actions: Array, logs: Array
) -> bool:
    """False if a row has no legal action."""
    for row in range(len(logits)):
        count, normaliser = _softmax(logits[row], masks[row], legal, chances)
        if not count:
            return False
        index, draw = 0, draws[row] - chances[0]
        while draw >= 0 and index < count - 1:
            index += 1
            draw -= chances[index]
        actions[row] = legal[index]
        logs[row] = logits[row, legal[index]] - normaliser
    return True


@_entry
def _forward(
    logits: Array, masks: Array, actions: Array, legal: Array, chances: Array, ends: Array, logs: Array, entropy: Array
) -> None:
    start = 0
    for row in range(len(logits)):
        count, normaliser = _softmax(logits[row], masks[row], legal[start:], chances[start:])
        mean = 0.0
        for index in range(start, start + count):
            mean += chances[index] * (logits[row, legal[index]] - normaliser)
        logs[row], entropy[row] = logits[row, actions[row]] - normaliser, -mean
        start = ends[row] = start + count


@_entry
def _backward(
    actions: Array,
    legal: Array,
    chances: Array,
    ends: Array,
    entropy: Array,
    by_log: Array,
    by_entropy: Array,
    out: Array,
) -> None:
    for row in range(len(out)):
        for index in range(ends[row - 1] if row else 0, ends[row]):
            chance = chances[index]
            out[row, legal[index]] = -chance * (by_log[row] + by_entropy[row] * (math.log(chance) + entropy[row]))
        out[row, actions[row]] += by_log[row]
