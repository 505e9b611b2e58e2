"""The processes of a run's other workers on this machine. The caller's own process is worker 0."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from florentine.envs import FlorentineError
from florentine.envs.core.child_processes import module_command, same_imports

LOOPBACK = {"darwin": "lo0", "win32": "Loopback Pseudo-Interface 1"}.get(sys.platform, "lo")
# Threads that spin while they wait take the core from the one that they wait for, as soon as anything else runs.
NO_SPINNING = {"OMP_WAIT_POLICY": "PASSIVE", "KMP_BLOCKTIME": "0"}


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
        with tempfile.TemporaryDirectory(prefix="florentine-") as meeting:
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
                for process in self.processes.values():
                    with process:
                        process.kill()

    def wait_until_ready(self) -> None:
        """torch would wait half an hour for a worker that died as it started."""
        while all(process.poll() is None for process in self.processes.values()):
            if all((self.meeting / f"{rank}.ready").exists() for rank in self.processes):
                return
            time.sleep(0.02)
        raise FlorentineError(self.failure())

    def failure(self) -> str:
        """Why the workers lost touch. One that only lost touch itself exits with 0."""
        for rank, process in self.processes.items():
            if (report := self.meeting / f"{rank}.failed").exists():
                return f"worker {rank}: {report.read_text('utf-8')}"
            with suppress(subprocess.TimeoutExpired):
                if (status := process.wait(2 / self.count)) < 0:
                    return f"worker {rank} died of signal {-status}" + ", perhaps for want of memory" * (status == -9)
                if status:
                    return f"worker {rank} died with exit status {status}"
        return "a worker exited or stopped answering"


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
