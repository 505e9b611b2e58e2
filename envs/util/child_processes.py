"""The one way to start worker processes, and the environment that they start with."""

import multiprocessing
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from tqdm import tqdm

from florentine.envs.util.signals import holding_warnings


@contextmanager
def worker_pool(count: int, variables: Mapping[str, str], scratch: str | None = None) -> Iterator[Executor]:
    """Run some workers for a `with` block, and kill them after it.

    They import what this process can, but never run its script, which therefore needs no `__main__` guard. They leave
    Ctrl-C to this process, and end with it however it ends.

    Args:
        count: How many. They start with the first task.
        variables: Their environment variables, beside those of this process.
        scratch: A temporary folder for them to delete if this process is killed.
    """
    import loky  # not sooner, since most processes start no worker

    # An entry that is no folder, such as that of an editable install, is a name which an import hook must recognise.
    path = [os.path.abspath(entry) if os.path.exists(entry or ".") else entry for entry in sys.path]  # noqa: PTH100, PTH110

    def follow_parent(pipe: Connection) -> None:
        """As a nested function it is sent by value, so it runs before the slow import of this package."""

        def watch() -> None:
            with suppress(EOFError, BrokenPipeError):
                pipe.recv_bytes()
            if scratch:
                shutil.rmtree(scratch, ignore_errors=True)
            os._exit(1)

        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.path[:] = path  # loky's own copy misses a notebook's change of folder
        tqdm.set_lock(threading.RLock())  # its usual lock is a semaphore, which a killed process would leak
        threading.Thread(target=watch, daemon=True).start()

    # A daemon, such as a worker of Dask or of a Pool, may have no children lest they outlive it. These cannot.
    multiprocessing.current_process().daemon = False
    # With a safe path, no file in the working folder can stand in for a module.
    variables = {"PYTHONPATH": os.pathsep.join(path), "PYTHONSAFEPATH": "1", **variables}
    reader, writer = multiprocessing.Pipe(duplex=False)
    with reader, writer:
        initializer = loky.wrap_non_picklable_objects(follow_parent, keep_wrapper=False)
        with holding_warnings():  # this starts loky's helper process, which a warning to the whole job must not kill
            pool = loky.ProcessPoolExecutor(count, initializer=initializer, initargs=(reader,), env=variables)
        try:
            yield pool
        finally:
            pool.shutdown(kill_workers=True)


@contextmanager
def environment(variables: Mapping[str, str]) -> Iterator[None]:
    """Set some variables for a while."""
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)
