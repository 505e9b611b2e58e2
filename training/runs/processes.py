"""The processes of a run's other workers on this machine. The caller's own process is worker 0."""

import importlib
import os
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path

from florentine.envs import FlorentineError
from florentine.envs.util.child_processes import worker_pool
from florentine.envs.util.portable import pack

WORKER = "florentine.training.runs.worker"  # it imports torch, so only the workers import it
# Threads that spin while they wait take the core from the one that they wait for, as soon as anything else runs.
NO_SPINNING = {"OMP_WAIT_POLICY": "PASSIVE", "KMP_BLOCKTIME": "0"}
DYING_SECONDS = 2  # from when a worker's connections close until it is seen to have ended

_training = threading.RLock()


def launcher_rank() -> int | None:
    """This process's number, if torchrun started it."""
    return int(os.environ["RANK"]) if "TORCHELASTIC_RUN_ID" in os.environ else None


def no_spinning() -> dict[str, str]:
    """The variables that torch must be imported under, unless the user has chosen others."""
    return {name: os.environ.get(name, value) for name, value in NO_SPINNING.items()}


def pack_job(job: object) -> bytes:
    try:
        return pack(job)
    except Exception as error:  # whatever the user's objects raise
        raise FlorentineError(
            f"the game, network, algorithm or rivals cannot be sent to a worker ({error}) unless a module defines them"
        ) from error


class LocalWorkers:
    """Each has one task, which ends only if the worker fails."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pools = ExitStack()
        self._imports: list[Future[None]] = []
        self._tasks: dict[int, Future[str]] = {}

    @contextmanager
    def running(self) -> Iterator[None]:
        """Start them before importing torch, so that all import it at once."""
        with (
            _one_run_a_process(),
            tempfile.TemporaryDirectory(prefix="florentine-", ignore_cleanup_errors=True) as meeting,
            self._pools,
        ):
            self.meeting = Path(meeting)
            for rank in range(1, self.count):
                # A pool of its own, since a pool does not say which of its workers died.
                pool = self._pools.enter_context(worker_pool(1, no_spinning(), meeting))
                self._imports.append(pool.submit(_import_worker))
                self._tasks[rank] = pool.submit(_work, self.meeting, rank, self.count)
            yield

    def stop(self) -> None:
        self._pools.close()

    def wait_until_ready(self) -> None:
        """In short waits, because on Windows Ctrl-C interrupts no wait for a lock."""
        while wait(self._imports, 0.2).not_done:
            self.check()

    def check(self, patient: bool = False) -> None:
        """Raise the error of a worker that has failed. When one is known to be lost, be `patient` for its cause."""
        ended = wait(self._tasks.values(), DYING_SECONDS if patient else 0, FIRST_COMPLETED).done
        for rank, task in self._tasks.items():
            if task in ended:
                try:
                    cause = task.result()
                except BrokenExecutor as error:
                    raise FlorentineError(f"worker {rank} crashed or was killed, perhaps for want of memory") from error
                raise FlorentineError(f"worker {rank}: {cause}")


@contextmanager
def _one_run_a_process() -> Iterator[None]:
    if not _training.acquire(blocking=False):
        raise FlorentineError(
            "another thread of this process is training, and two runs would share torch's random numbers and threads; "
            "give each run a process of its own"
        )
    try:
        yield
    finally:
        _training.release()


def _import_worker() -> None:
    importlib.import_module(WORKER)


def _work(meeting: Path, rank: int, count: int) -> str:
    return str(importlib.import_module(WORKER).work(meeting, rank, count))
