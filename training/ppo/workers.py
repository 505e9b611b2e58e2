"""The collectives of `torch.distributed` that the workers of a run use. With a single worker, each does nothing.

Every worker must make the same calls in the same order.
"""

import json
import threading
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, distributed

from florentine.envs import FlorentineError

WATCH_SECONDS = 0.2

_watches: list[Callable[[], None]] = []


class LostWorkerError(FlorentineError):
    """A collective failed, so another worker has."""


def count() -> int:
    return distributed.get_world_size() if distributed.is_available() and distributed.is_initialized() else 1


def rank() -> int:
    return distributed.get_rank() if count() > 1 else 0


def shares(total: int) -> list[int]:
    """Each worker's part of a number of games, and at least one."""
    return [max(len(range(worker, total, count())), 1) for worker in range(count())]


@contextmanager
def watching(check: Callable[[], None]) -> Iterator[None]:
    """While a collective waits, call `check`, which raises if a worker has failed. Only on Linux would gloo notice."""
    _watches.append(check)
    try:
        yield
    finally:
        _watches.remove(check)


def wait_for(done: threading.Event) -> None:
    """Wait for something that needs the other workers, unless one of them fails."""
    while not done.wait(WATCH_SECONDS):
        for check in _watches:
            check()


def average(tensors: Sequence[Tensor]) -> None:
    """Replace each tensor by its mean over the workers, in one message."""
    if count() > 1:
        flat = _flatten(tensors)
        _wait(distributed.all_reduce, flat)
        _fill(tensors, flat.div_(count()))


def take_from_owners(tensors: Sequence[Tensor], own: Container[Tensor]) -> None:
    """Replace each tensor by that of the one worker that has it among its `own`, in one message."""
    if count() > 1 and tensors:
        flat = _flatten(tensor if tensor in own else torch.zeros_like(tensor) for tensor in tensors)
        _wait(distributed.all_reduce, flat)
        _fill(tensors, flat)


def share_module(module: torch.nn.Module) -> None:
    """Give every worker the first one's weights and buffers."""
    if count() > 1:
        tensors = [*module.parameters(), *module.buffers()]
        for kind in dict.fromkeys(tensor.dtype for tensor in tensors):
            alike = [tensor for tensor in tensors if tensor.dtype == kind]
            flat = _flatten(alike)
            _wait(distributed.broadcast, flat.view(torch.uint8), 0)
            _fill(alike, flat)


def share_bytes(contents: bytes = b"") -> bytes:
    """The first worker's `contents`."""
    if count() == 1:
        return contents
    size = torch.tensor([len(contents)])
    _wait(distributed.broadcast, size, 0)
    padded = _padded(b"" if rank() else contents, int(size) + 1)  # gloo takes no empty tensor
    _wait(distributed.broadcast, padded, 0)
    return padded[:-1].numpy().tobytes()


def gather(value: Any) -> list[Any]:
    """Every worker's `value`, which must be JSON."""
    if count() == 1:
        return [value]
    text = json.dumps(value).encode()
    size = torch.tensor([len(text)])
    _wait(distributed.all_reduce, size, distributed.ReduceOp.MAX)
    texts = [_padded(b"", int(size)) for _ in range(count())]
    _wait(distributed.all_gather, texts, _padded(text, int(size)))
    return [json.loads(each.numpy().tobytes()) for each in texts]


def _wait(collective: Callable[..., Any], *arguments: Any) -> None:
    try:
        work, done = collective(*arguments, async_op=True), threading.Event()
        work.get_future().add_done_callback(lambda _: done.set())
        wait_for(done)
        work.wait()
    except RuntimeError as error:
        raise LostWorkerError("another worker died or cannot be reached; its own output may say why") from error


def _flatten(tensors: Iterable[Tensor]) -> Tensor:
    """On the CPU, since gloo takes no tensor of an Apple GPU, and copies those of CUDA there itself."""
    return torch.cat([tensor.detach().flatten() for tensor in tensors]).cpu()


def _fill(tensors: Sequence[Tensor], flat: Tensor) -> None:
    parts = flat.to(tensors[0].device).split([tensor.numel() for tensor in tensors])
    for tensor, part in zip(tensors, parts, strict=True):
        tensor.detach().copy_(part.view(tensor.shape))


def _padded(contents: bytes, size: int) -> Tensor:
    return torch.from_numpy(np.frombuffer(bytearray(contents.ljust(size)), np.uint8))
