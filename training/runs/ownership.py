"""Keeping two live runs out of one folder, on any disk.

Where the disk has locks, the second run is refused. Many network disks have none, or none that reach other machines.
So a run also writes its own id into the folder, and stops when it no longer finds it there.
"""

import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from florentine.envs import FlorentineError
from florentine.envs.util.files import writing

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

LOCK, OWNER = ".lock", ".owner"
SETTLING_SECONDS = 1.0  # without a lock, for another run to finish what it is writing


class Ownership:
    """`shown` is the folder as the user gave it."""

    def __init__(self, folder: Path, shown: str) -> None:
        self.folder, self.shown, self.id = folder, shown, secrets.token_hex(8)

    @contextmanager
    def held(self) -> Iterator[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / LOCK).open("ab") as lock:
            try:
                _lock(lock.fileno())
                wait = 0.0
            except (BlockingIOError, PermissionError):
                raise FlorentineError(f"{self.shown}: another process is training in this folder") from None
            except OSError:  # the disk has no locks
                wait = SETTLING_SECONDS
            try:
                with writing(self.folder / OWNER):
                    (self.folder / OWNER).write_text(self.id, "ascii")  # NFS would show a renamed file only later
                time.sleep(wait)
                self.check()
                yield
            finally:
                with suppress(OSError):
                    if self.is_held():
                        (self.folder / OWNER).unlink()
                with suppress(OSError):
                    _unlock(lock.fileno())  # closing would not do it while a forked process lives

    def is_held(self) -> bool:
        try:
            return (self.folder / OWNER).read_bytes() == self.id.encode()
        except (FileNotFoundError, NotADirectoryError):
            return False

    def check(self) -> None:
        """Call it before each write."""
        if self.is_held():
            return
        if (self.folder / LOCK).exists():
            raise FlorentineError(
                f"{self.shown}: another process has taken over this folder, so this run stops unsaved"
            )
        raise FlorentineError(
            f"{self.shown}: was moved or deleted while the run trained; "
            "go on from its last checkpoint with --resume, and with --out naming its new place"
        )


def _lock(file: int) -> None:
    if sys.platform == "win32":
        msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
    else:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _unlock(file: int) -> None:
    if sys.platform == "win32":
        msvcrt.locking(file, msvcrt.LK_UNLCK, 1)
    else:
        fcntl.flock(file, fcntl.LOCK_UN)
