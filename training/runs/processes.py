"""The processes of a run's other workers on this machine. The caller's own process is worker 0."""

import os
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from florentine.envs import FlorentineError
from florentine.envs.util.child_processes import module_command, same_imports
from florentine.envs.util.files import write_whole

# Threads that spin while they wait take the core from the one that they wait for, as soon as anything else runs.
NO_SPINNING = {"OMP_WAIT_POLICY": "PASSIVE", "KMP_BLOCKTIME": "0"}
DYING_SECONDS = 2  # from when a worker's connections close until it is seen to have ended


def launcher_rank() -> int | None:
    """This process's number, if torchrun started it."""
    return int(os.environ["RANK"]) if "TORCHELASTIC_RUN_ID" in os.environ else None


def no_spinning() -> dict[str, str]:
    """The variables that torch must be imported under, unless the user has chosen others."""
    return {name: os.environ.get(name, value) for name, value in NO_SPINNING.items()}


class LocalWorkers:
    """They run a module of ours, and never the caller's script, which therefore needs no `__main__` guard."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.processes: dict[int, subprocess.Popen[bytes]] = {}

    @contextmanager
    def running(self) -> Iterator[None]:
        """Start them before importing torch, so that all import it at once."""
        variables = same_imports() | no_spinning()
        with tempfile.TemporaryDirectory(prefix="florentine-", ignore_cleanup_errors=True) as meeting:
            self.meeting = Path(meeting)
            try:
                for rank in range(1, self.count):
                    words = module_command("florentine.training.runs.worker", meeting, rank, self.count)
                    # In its own session, a worker does not get the terminal's Ctrl-C.
                    self.processes[rank] = subprocess.Popen(
                        words, stdin=subprocess.PIPE, stdout=2, env=variables, start_new_session=True
                    )
                yield
            finally:
                self.stop()

    def stop(self) -> None:
        """On Windows the process may be only Python's launcher, and then it is the closed pipe that ends the worker."""
        for process in self.processes.values():
            with process:
                process.kill()

    def wait_until_ready(self) -> None:
        """torch would wait half an hour for a worker that died as it started."""
        while not all((self.meeting / f"{rank}.ready").exists() for rank in self.processes):
            self.check()
            time.sleep(0.02)

    def check(self, patient: bool = False) -> None:
        """Raise the error of a worker that has failed. When one is known to be lost, be `patient` for its cause."""
        deadline = time.monotonic() + (DYING_SECONDS if patient else 0)
        while not (causes := list(self._failures())) and time.monotonic() < deadline:
            time.sleep(0.02)
        if causes:
            raise FlorentineError(causes[0])

    def _failures(self) -> Iterator[str]:
        for rank, process in self.processes.items():
            status = process.poll()
            if (report := self.meeting / f"{rank}.failed").exists():
                yield f"worker {rank}: {report.read_text('utf-8')}"
            elif status == -9:
                yield f"worker {rank} died of signal 9, perhaps for want of memory"
            elif status is not None:
                how = f"of signal {-status}" if status < 0 else f"with exit status {status}"
                yield f"worker {rank} died {how}; its own output may say why"


def report_failure(meeting: Path, rank: int, cause: str) -> None:
    """In a worker, for worker 0 to find."""
    with write_whole(meeting / f"{rank}.failed") as file:
        file.write(cause.encode(errors="backslashreplace"))


def end_with_parent(meeting: Path) -> threading.Thread:
    """In a worker. Its standard input is a pipe from the parent, which closes however the parent ends."""
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(pipe, 1)
        shutil.rmtree(meeting, ignore_errors=True)
        os._exit(0)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    return watcher
