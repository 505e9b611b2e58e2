"""What the workers of one run exchange through `torch.distributed`. With a single process, nothing."""

import dataclasses
from collections.abc import Iterable

import torch
from torch import Tensor, distributed

from florentine.training.settings import Settings


def worker_count() -> int:
    return distributed.get_world_size() if distributed.is_available() and distributed.is_initialized() else 1


def worker_settings(settings: Settings) -> Settings:
    """With this worker's share of the games, and at least one."""
    count = worker_count()
    return dataclasses.replace(settings, envs=_share(settings.envs, count, distributed.get_rank() if count > 1 else 0))


def total_envs(settings: Settings) -> int:
    return sum(_share(settings.envs, worker_count(), rank) for rank in range(worker_count()))


def add_up(numbers: Tensor) -> Tensor:
    if worker_count() > 1:
        distributed.all_reduce(numbers)
    return numbers


def average_gradients(parameters: Iterable[Tensor]) -> None:
    """In one message. A parameter that has no gradient here may have one in another worker."""
    if worker_count() > 1:
        learning = [each for each in parameters if each.requires_grad]
        flat = torch.cat([(torch.zeros_like(each) if each.grad is None else each.grad).flatten() for each in learning])
        means = add_up(flat).div_(worker_count()).split([each.numel() for each in learning])
        for parameter, mean in zip(learning, means, strict=True):
            parameter.grad = mean.view_as(parameter)


def _share(total: int, count: int, rank: int) -> int:
    return max((total + count - 1 - rank) // count, 1)
