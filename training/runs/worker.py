"""The program of a worker that `LocalWorkers` starts."""

import signal
import sys
import traceback
from pathlib import Path

from florentine.envs import FlorentineError
from florentine.training.runs.processes import end_with_parent, report_failure


def main(meeting: Path, rank: int, count: int) -> None:
    """It ends when worker 0 closes its pipe, and no sooner, even after a failure."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends a terminal's Ctrl-C here too
    watcher = end_with_parent(meeting)
    try:
        _work(meeting, rank, count)
    except (FlorentineError, MemoryError) as error:
        report_failure(meeting, rank, str(error))
    except BaseException as error:
        traceback.print_exc()
        report_failure(meeting, rank, f"{type(error).__name__}: {error}")
    watcher.join()


def _work(meeting: Path, rank: int, count: int) -> None:
    # These are slow, so they wait until the parent is watched.
    from florentine.training.ppo.workers import LostWorkerError
    from florentine.training.runs.joining import join_locally
    from florentine.training.runs.trainer import follow

    (meeting / f"{rank}.ready").touch()
    join_locally(meeting, rank, count)
    try:
        follow()
    except LostWorkerError:
        return  # the worker that failed has the cause


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
