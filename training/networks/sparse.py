"""The compiled layers as torch functions, for a CPU.

`tables.py` and `layers.py` hold the plain forms, which other devices and ONNX use.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from florentine.baselines.networks import loops
from florentine.baselines.networks.compiled_sets import Legal, Links, legal_of
from florentine.envs.engine.jit import Array
from florentine.envs.engine.vectors import LANES
from florentine.training.networks import gradients


def list_legal(observations: Tensor, masks: Tensor | None) -> Legal | None:
    """None where the loops do not apply."""
    plain = observations.device.type == "cpu" and observations.dtype == torch.float32
    if masks is None or not plain or observations.requires_grad or torch.is_autocast_enabled("cpu"):
        return None
    return legal_of(*arrays(masks))


def arrays(*tensors: Tensor) -> list[Array]:
    return [tensor.detach().contiguous().numpy() for tensor in tensors]


def _padded(*tensors: Tensor) -> list[Array]:
    """With zeros up to whole vectors."""
    width = tensors[0].shape[1]
    if width % LANES == 0:
        return arrays(*tensors)
    padded = [_zeros(tensor.shape[0], width + -width % LANES) for tensor in tensors]
    for array, tensor in zip(padded, tensors, strict=True):
        array[:, :width] = tensor.detach().numpy()
    return padded


def _zeros(*shape: int) -> Array:
    """Torch aligns them to cache lines, and NumPy does not."""
    return torch.zeros(shape).numpy()


def _cut(width: int, *padded: Array) -> list[Tensor]:
    return [torch.from_numpy(array[:, :width]) for array in padded]


class Pool(torch.autograd.Function):
    """The sum over a table's rows of `relu(row @ weight.T + places)`. The table starts at `start` in an observation."""

    @staticmethod
    def forward(context: Any, observations: Tensor, start: int, weight: Tensor, places: Tensor) -> Tensor:
        context.inputs = (
            start,
            *arrays(observations),
            np.arange(weight.shape[1], dtype=np.uint32),
            *_padded(weight.T, places),
        )
        loops.pool(*context.inputs, sums := _zeros(observations.shape[0], context.inputs[-1].shape[1]))
        return _cut(len(weight), sums)[0]

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor | None, ...]:
        by_inputs = [_zeros(*each.shape) for each in context.inputs[-2:]]
        gradients.pool_backward(*context.inputs, *_padded(slopes), *by_inputs)
        by_weight, by_places = _cut(slopes.shape[1], *by_inputs)
        return None, None, by_weight.T, by_places


class LegalLinear(torch.autograd.Function):
    """`hidden @ weight.T + bias` for the legal actions, and 0 for the others."""

    @staticmethod
    def forward(context: Any, legal: Legal, hidden: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        context.inputs, context.width = (*legal, *_padded(hidden, weight)), hidden.shape[1]
        loops.legal_linear(*context.inputs, *arrays(bias, logits := torch.zeros(len(hidden), len(bias))))
        return logits

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor | None, ...]:
        by_inputs, by_bias = [_zeros(*each.shape) for each in context.inputs[-2:]], torch.zeros(slopes.shape[1])
        gradients.legal_linear_backward(*context.inputs, *arrays(slopes), *by_inputs, *arrays(by_bias))
        return None, *_cut(context.width, *by_inputs), by_bias


class Score(torch.autograd.Function):
    """Adds `roles @ relu(row @ weight.T + shift) + role_bias` to the logits of the legal actions linked to each row."""

    @staticmethod
    def forward(context: Any, logits: Tensor, legal: Legal, links: Links, *tensors: Tensor) -> Tensor:
        observations, weight, shift, roles, role_bias = tensors
        listed = np.arange(weight.shape[1], dtype=np.uint32)[None].repeat(links.rows, axis=0)
        context.inputs = (
            links.start,
            *arrays(observations),
            *legal,
            *links[2:],
            listed,
            *_padded(weight.T, shift, roles),
        )
        context.rows, context.width = links.rows, len(weight)
        loops.score(*context.inputs, *arrays(role_bias), *_room(context), *arrays(logits))
        context.mark_dirty(logits)
        return logits

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor | None, ...]:
        by_inputs = [_zeros(*each.shape) for each in context.inputs[-3:]]
        by_role_bias, room = torch.zeros(len(by_inputs[-1])), [*_room(context), *_room(context)]
        gradients.score_backward(*context.inputs, *arrays(slopes), *room, *by_inputs, *arrays(by_role_bias))
        by_weight, by_shift, by_roles = _cut(context.width, *by_inputs)
        return slopes, None, None, None, by_weight.T, by_shift, by_roles, by_role_bias


def _room(context: Any) -> tuple[Array, Array]:
    """For a vector and a number for each row."""
    return _zeros(context.rows, context.inputs[-1].shape[1]), np.full(context.rows, -1)
