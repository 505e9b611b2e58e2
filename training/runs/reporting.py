"""Telling the user of each update, by a progress bar and by callbacks."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from tqdm import tqdm

from florentine.envs import FlorentineError
from florentine.envs.util.checks import quote
from florentine.training.runs.job import Job
from florentine.training.runs.measuring import HEURISTIC
from florentine.training.settings import name_of

Callback = Callable[[dict[str, float]], Any]

LOG_SECONDS = 10  # between two progress bars in a file
SHAPE = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


def check_callbacks(callbacks: Any) -> list[Callback]:
    found = list(callbacks) if isinstance(callbacks, Iterable) else [callbacks]
    if not all(map(callable, found)):
        raise FlorentineError(f"callbacks must be functions that take the metrics, not {quote(callbacks)}")
    return found


@contextmanager
def reporting(job: Job, show_progress: bool, callbacks: Sequence[Callback]) -> Iterator[Callable[[Any], bool]]:
    """Gives a function that takes an update's row, and returns whether the callbacks let the run go on."""
    bar: Any = None  # it opens with the first update, so that no refusal comes after it
    standing = ""

    def report(row: dict[str, float]) -> bool:
        nonlocal bar, standing
        if bar is None:
            initial = job.settings.progress(job.steps, job.minutes)
            pace = {} if sys.stderr.isatty() else {"mininterval": LOG_SECONDS, "maxinterval": LOG_SECONDS}
            bar = tqdm(desc="training", total=1.0, initial=initial, bar_format=SHAPE, disable=not show_progress, **pace)
            bars.enter_context(bar)
        if "eval/win_share" in row:
            standing = _standing(job, row)
        bar.set_postfix_str(f"{row['steps']:,} steps{standing}", refresh=False)
        bar.update(job.settings.progress(row["steps"], row["minutes"]) - bar.n)
        answers = [callback({name: row[name] for name in row if name != "clock"}) for callback in callbacks]
        return not any(answer is False or answer is np.False_ for answer in answers)

    with ExitStack() as bars:
        yield report


def _standing(job: Job, row: dict[str, float]) -> str:
    if not job.has_field:
        return f", wins {row['eval/win_share']:.0%} against {name_of(job.opponents[0])}"
    own, theirs = (job.settings.measured_players * row[f"eval/{name}"] for name in ("win_share", "heuristic_win_share"))
    return f", score {own:.2f} beside {HEURISTIC}'s {theirs:.2f}"
