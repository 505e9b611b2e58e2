"""Joining the workers of a run in torch's process group."""

import ctypes
import os
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path

from torch import distributed

from florentine.envs import FlorentineError
from florentine.envs.util.checks import first_line
from florentine.envs.util.child_processes import environment
from florentine.training.ppo import workers
from florentine.training.runs import machines
from florentine.training.runs.processes import LocalWorkers, launcher_rank

INTERFACE = "GLOO_SOCKET_IFNAME"
LOOPBACK = {"darwin": "lo0", "win32": "Loopback Pseudo-Interface 1"}.get(sys.platform, "lo")
# A worker may be paused for any time, and its death is noticed in other ways. This is 2**31 milliseconds, or nearly.
PATIENCE = timedelta(days=24)
MEETING_TIME = timedelta(minutes=10)  # for the last of torchrun's workers to begin
LEAVING_SECONDS = 2

_lifelines: list[socket.socket] = []  # of torchrun's group


@contextmanager
def joined(local: LocalWorkers | None) -> Iterator[None]:
    """As worker 0 with `local` workers, or as any of torchrun's, whose group is kept for the script's next run."""
    if launcher_rank() is not None or local is None:
        with _joined_by_torchrun():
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
    _join(distributed.FileStore(str(meeting / "store"), count), rank, count, os.environ.get(INTERFACE, LOOPBACK))


@contextmanager
def _joined_locally(local: LocalWorkers) -> Iterator[None]:
    local.wait_until_ready()
    try:
        with workers.watching(local.check):
            join_locally(local.meeting, 0, local.count)
            yield
    except workers.LostWorkerError:
        local.check(patient=True)
        raise
    finally:
        local.stop()
        _leave()


@contextmanager
def _joined_by_torchrun() -> Iterator[None]:
    try:
        with workers.watching(partial(machines.check_lifelines, _lifelines)):
            if not distributed.is_initialized():
                _join_machines()
            yield
    except workers.LostWorkerError:
        # The group is never freed, since that waits for its last collective, and so Python could not exit.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(distributed.group.WORLD))
        raise


def _join_machines() -> None:
    """Left to itself, gloo listens at the address of the host's name, which Debian and Ubuntu make 127.0.1.1."""
    try:
        store, rank, count = next(distributed.rendezvous("env://", timeout=MEETING_TIME))
        store = distributed.PrefixStore(f"florentine/{os.environ.get('TORCHELASTIC_RESTART_COUNT')}", store)
        interface = os.environ.get(INTERFACE)
        if count > int(os.environ["LOCAL_WORLD_SIZE"]):
            address = machines.own_address(store, rank, count)
            _lifelines[:] = machines.connect_lifelines(store, rank, count, address)
            interface = interface or machines.interface_of(address)
    except (RuntimeError, OSError) as error:
        raise FlorentineError(
            f"the machines cannot meet ({first_line(error)}); see whether another has failed, or a firewall parts them"
        ) from error
    _join(store, rank, count, interface or LOOPBACK)


def _join(store: distributed.Store, rank: int, count: int, interface: str) -> None:
    """In a thread, since torch would wait as patiently for a worker that has died."""
    done, failures, hook = threading.Event(), [], sys.excepthook

    def join() -> None:
        try:
            for name in interface.split(","):  # after a failure of the next call, this process could join no group
                distributed.ProcessGroupGloo.create_device(interface=name)
            distributed.init_process_group("gloo", store=store, rank=rank, world_size=count, timeout=PATIENCE)
        except Exception as error:
            failures.append(error)
        done.set()

    with environment({INTERFACE: interface}):
        threading.Thread(target=join, daemon=True).start()
        workers.wait_for(done)
    sys.excepthook = hook  # torch wraps it once more in each run
    if failures:
        raise FlorentineError(
            f"the workers cannot connect on the interface {interface!r} ({first_line(failures[0])}); "
            f"name another in {INTERFACE}, or train with one worker"
        ) from failures[0]


def _leave() -> None:
    """In a thread, since it waits for a collective that is under way, and one with a lost worker may never end."""
    if distributed.is_initialized():
        leaving = threading.Thread(target=distributed.destroy_process_group, daemon=True)
        leaving.start()
        leaving.join(LEAVING_SECONDS)
