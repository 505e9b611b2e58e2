"""The task of a worker that `LocalWorkers` starts."""

import os
import threading
import traceback
from contextlib import suppress
from pathlib import Path

from florentine.envs import FlorentineError
from florentine.training.ppo.workers import LostWorkerError
from florentine.training.runs.joining import join_locally
from florentine.training.runs.trainer import follow


def work(meeting: Path, rank: int, count: int) -> str:
    """Returns why it failed. Otherwise it keeps its connections open until worker 0 ends it."""
    os.dup2(2, 1)  # the standard output is for worker 0's result
    try:
        join_locally(meeting, rank, count)
        with suppress(LostWorkerError):  # the worker that failed has the cause
            follow()
    except (FlorentineError, MemoryError) as error:
        return str(error)
    except KeyboardInterrupt:
        return "interrupted"
    except BaseException as error:
        traceback.print_exc()
        return f"{type(error).__name__}: {error}"
    threading.Event().wait()
    raise AssertionError("nothing sets that event")
