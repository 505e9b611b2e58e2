"""The workers of a run as one group. Worker 0 decides everything, and the others follow its calls."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from torch import distributed

from florentine.envs import FlorentineError
from florentine.envs.core.child_processes import environment
from florentine.training.runs.learner import Job, Learner
from florentine.training.runs.portable import pack
from florentine.training.runs.processes import LOOPBACK, LocalWorkers, launcher_rank
from florentine.training.runs.signals import caught_signals

LOST_UNDER_LAUNCHER = "another worker died or cannot be reached; its own output may say why"


class Group:
    """Worker 0's hold on all the workers, itself included."""

    def __init__(self, job: Job, alone: bool) -> None:
        self.alone = alone
        if not alone:
            _broadcast(pack(job))
        self.learner = Learner(job)
        self.signals: list[int] = []  # those that the other workers caught

    def call(self, method: Callable[..., Any], *arguments: Any) -> list[Any]:
        """Call a method of every worker's `Learner`, and return all the results."""
        if self.alone:
            return [method(self.learner, *arguments)]
        _broadcast(pack((method, arguments)))
        replies = _gather((method(self.learner, *arguments), []))
        self.signals = [number for _, signals in replies for number in signals]
        return [result for result, _ in replies]


@contextmanager
def leading(job: Job, local: LocalWorkers) -> Iterator[Group]:
    if launcher_rank() is None and distributed.is_initialized():
        raise FlorentineError("torch.distributed is already in use in this process, so train in another")
    if launcher_rank() is None and local.count == 1:
        yield Group(job, alone=True)
        return
    with _connection(local):
        yield Group(job, alone=False)
        _broadcast(None)


def follow_launcher() -> None:
    """All that is left to do for a worker of torchrun's other than worker 0."""
    with _connection(None):
        follow()


def follow() -> None:
    learner = Learner(pickle.loads(_broadcast(None)))
    with caught_signals() as signals, learner.threads():
        while (order := _broadcast(None)) is not None:
            method, arguments = pickle.loads(order)
            _gather((method(learner, *arguments), signals))


def join_locally(meeting: Path, rank: int, count: int) -> None:
    """They meet through a file, since torch's TCP store listens on every interface."""
    with environment({"GLOO_SOCKET_IFNAME": LOOPBACK}):
        store = distributed.FileStore(str(meeting / "store"), count)
        distributed.init_process_group("gloo", store=store, rank=rank, world_size=count)


def is_lost_touch(error: BaseException) -> bool:
    """Gloo raises a plain `RuntimeError`, which names its source file."""
    return isinstance(error, distributed.DistError) or (isinstance(error, RuntimeError) and "gloo" in str(error))


@contextmanager
def _connection(local: LocalWorkers | None) -> Iterator[None]:
    """A launcher's group is kept after a good end, for the script's next run."""
    keep = False
    try:
        if local is not None and launcher_rank() is None:
            local.wait_until_ready()
            join_locally(local.meeting, 0, local.count)
        elif not distributed.is_initialized():
            distributed.init_process_group("gloo")
        yield
        keep = launcher_rank() is not None
    except Exception as error:
        if is_lost_touch(error):
            raise FlorentineError(local.failure() if local and local.processes else LOST_UNDER_LAUNCHER) from error
        raise
    finally:
        if distributed.is_initialized() and not keep:
            distributed.destroy_process_group()


def _broadcast(message: bytes | None) -> Any:
    box = [message]
    distributed.broadcast_object_list(box, 0)
    return box[0]


def _gather(reply: Any) -> list[Any]:
    replies: list[Any] = [None] * distributed.get_world_size()
    distributed.gather_object(reply, None if distributed.get_rank() else replies, 0)
    return replies
