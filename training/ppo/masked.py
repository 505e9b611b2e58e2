"""The distribution over legal actions.

A tenth of the actions are legal, so on a CPU a compiled loop over those beats torch's sweeps over them all, which
would take longer than the network does. Other devices get the same results from plain torch.
"""

import math
from typing import Any

import torch
from torch import Tensor

from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import Array, jit

_entry = kernel()


def sample(logits: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
    """A legal action for each row, and its log chance."""
    if logits.device.type != "cpu":
        chances = dense_distribution(logits, masks)
        actions = chances.sample()
        return actions, chances.log_prob(actions)
    actions, logs = torch.empty(len(logits), dtype=torch.int64), torch.empty(len(logits))
    draws = torch.rand(len(logits), dtype=torch.float64)
    _sample(*_arrays(logits.float(), masks, draws, *_workspace(masks), actions, logs))
    return actions, logs


def log_chance_and_entropy(logits: Tensor, masks: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
    if logits.device.type != "cpu":
        chances = dense_distribution(logits, masks)
        return chances.log_prob(actions), chances.entropy()
    return _Sparse.apply(logits, masks, actions)


def dense_distribution(logits: Tensor, masks: Tensor) -> torch.distributions.Categorical:
    return torch.distributions.Categorical(logits=logits.float().masked_fill(~masks, -1e9), validate_args=False)


class _Sparse(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, logits: Tensor, masks: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
        if actions.shape != (len(logits),) or actions.min() < 0 or actions.max() >= logits.shape[1]:
            raise ValueError(f"actions must be {len(logits)} ids from 0 to {logits.shape[1] - 1}")
        logs, entropy = torch.empty(len(logits)), torch.empty(len(logits))
        # Only the legal entries are written, so most of this memory is never touched.
        legal, chances = torch.empty(masks.numel() + 1, dtype=torch.int32), torch.empty(masks.numel() + 1)
        ends = torch.empty(len(logits), dtype=torch.int64)
        _forward(*_arrays(logits.float(), masks, actions, legal, chances, ends, logs, entropy))
        context.save_for_backward(actions, legal, chances, ends, entropy)
        context.shape = logits.shape
        return logs, entropy

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor, None, None]:
        gradient = torch.zeros(context.shape)
        _backward(*_arrays(*context.saved_tensors, *slopes, gradient))
        return gradient, None, None


def _arrays(*tensors: Tensor) -> list[Array]:
    return [tensor.detach().contiguous().numpy() for tensor in tensors]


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
) -> None:
    for row in range(len(logits)):
        count, normaliser = _softmax(logits[row], masks[row], legal, chances)
        index, draw = 0, draws[row] - chances[0]
        while draw >= 0 and index < count - 1:
            index += 1
            draw -= chances[index]
        actions[row] = legal[index]
        logs[row] = logits[row, legal[index]] - normaliser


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
