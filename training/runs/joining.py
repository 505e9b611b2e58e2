"""Joining the workers of a run in torch's process group."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from torch import distributed

from florentine.envs import FlorentineError
from florentine.envs.util.child_processes import environment
from florentine.training.ppo import workers
from florentine.training.runs.processes import LocalWorkers, launcher_rank

INTERFACE = "GLOO_SOCKET_IFNAME"
LOOPBACK = {"darwin": "lo0", "win32": "Loopback Pseudo-Interface 1"}.get(sys.platform, "lo")
MEETING_TIME = timedelta(minutes=1)  # for workers that are all ready
LEAVING_SECONDS = 2


@contextmanager
def joined(local: LocalWorkers | None) -> Iterator[None]:
    """As worker 0 with `local` workers, or as any of torchrun's, whose group is kept for the script's next run."""
    if launcher_rank() is not None or local is None:
        if not distributed.is_initialized():
            distributed.init_process_group("gloo")
        yield
    elif distributed.is_initialized():
        raise FlorentineError("torch.distributed is already in use in this process, so train in another")
    elif local.count == 1:
        yield
    else:
        with _joined_locally(local):
            yield


def join_locally(meeting: Path, rank: int, count: int) -> None:
    """They meet through a file, since torch's TCP store listens on every interface."""
    interface = os.environ.get(INTERFACE, LOOPBACK)
    try:
        with environment({INTERFACE: interface}):
            store = distributed.FileStore(str(meeting / "store"), count)
            store.set_timeout(MEETING_TIME)
            distributed.init_process_group("gloo", store=store, rank=rank, world_size=count)
    except RuntimeError as error:
        raise FlorentineError(
            f"the workers cannot connect on the interface {interface!r} ({str(error).splitlines()[0]}); "
            f"name another in {INTERFACE}, or train with --workers 1"
        ) from error


@contextmanager
def _joined_locally(local: LocalWorkers) -> Iterator[None]:
    local.wait_until_ready()
    join_locally(local.meeting, 0, local.count)
    try:
        with workers.watching(local.check):
            yield
    except workers.LostWorkerError:
        local.check(patient=True)
        raise
    finally:
        local.stop()
        # It waits for a collective that is under way, and off Linux one with a dead worker never ends.
        leaving = threading.Thread(target=distributed.destroy_process_group, daemon=True)
        leaving.start()
        leaving.join(LEAVING_SECONDS)
