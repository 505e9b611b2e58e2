"""The program of a worker that `LocalWorkers` starts."""

import os
import sys
import traceback
from pathlib import Path

from florentine.envs import FlorentineError
from florentine.training.runs.processes import end_with_parent


def main(meeting: Path, rank: int, count: int) -> None:
    watcher = end_with_parent(meeting)
    from florentine.training.runs import group  # slow, so only once the parent is watched

    (meeting / f"{rank}.ready").touch()
    try:
        group.join_locally(meeting, rank, count)
        group.follow()
    except BaseException as error:
        if group.is_lost_touch(error):
            watcher.join(1)  # if it is the parent that died, the watcher tidies up
        else:
            if not isinstance(error, FlorentineError):
                traceback.print_exc()
            cause = str(error) if isinstance(error, FlorentineError) else f"{type(error).__name__}: {error}"
            (meeting / f"{rank}.failed").write_text(cause, "utf-8")
    sys.stdout.flush()
    os._exit(0)  # at once, since the others learn of a failure when this process's connections close


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
