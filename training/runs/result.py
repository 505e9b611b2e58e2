"""What a run has come to, and how that is told."""

from __future__ import annotations

import math
import shlex
from dataclasses import dataclass

from florentine.baselines import Evaluation
from florentine.envs.util.checks import printable

LONGER = 3  # times as long, which is what a run that is below the heuristic is told to try


@dataclass(frozen=True)
class Training:
    """What a run has come to. `print` shows a summary.

    Attributes:
        out: The run's folder, which is also a bot.
        steps: The decisions learnt from so far, over all the workers and before any resuming too.
        minutes: The time trained so far. It leaves out importing, compiling, the final evaluation, and all but a minute
            of any time that the machine slept.
        finished: False if a signal or a callback stopped the run.
        evaluation: The final games, against `eval_opponent` or else at tables drawn from the suite's field. There, its
            `win_share` times its `players` is the score at that table size. None if the run is unfinished or
            `final_games` is 0.
        signal: The number of the signal that stopped the run, or None. Ctrl-C does not raise, so a script that loops
            over runs should check this.
        heuristic: What `heuristic-v0` gets in the same games, if they are against the field.
        start: What the network of `start_from` gets in the same games, if there is one.
    """

    out: str
    steps: int
    minutes: float
    finished: bool
    evaluation: Evaluation | None
    signal: int | None = None
    heuristic: Evaluation | None = None
    start: Evaluation | None = None

    def __str__(self) -> str:
        done = printable(f"{self.steps:,} steps in {self.minutes:.1f} minutes, saved in {self.out}")
        if not self.finished:
            return f"Stopped after {done}; go on with --resume."
        if self.evaluation is None:
            return done
        if self.heuristic is not None:
            return "\n".join([done, *map(printable, self._against_the_field(self.evaluation, self.heuristic))])
        lines = [done, str(self.evaluation)]
        if self.start is not None:
            before, after = self.start.win_share, self.evaluation.win_share
            lines.append(f"On these deals, training took the win share from {before:.1%} to {after:.1%}.")
        return "\n".join(lines)

    def _against_the_field(self, own: Evaluation, heuristic: Evaluation) -> list[str]:
        players, out = own.players, shlex.quote(self.out)
        score, low, high = (players * share for share in (own.win_share, *own.interval))
        lines = [
            f"{own.describe_games()}, at tables of {players} drawn from the suite's field",
            f"score {score:.2f} (95% interval {low:.2f} to {high:.2f}; even is 1), a win share of {own.win_share:.1%}",
            f"{heuristic.agent} scores {players * heuristic.win_share:.2f} in the same games",
        ]
        if self.start is not None:
            lines.append(f"Training took the score from {players * self.start.win_share:.2f} to {score:.2f}.")
        if own.win_share < heuristic.win_share:
            more = f"florentine train {own.game} --out {out} --resume --minutes {math.ceil(LONGER * self.minutes)}"
            lines.append(f"The run is still below the heuristic. To train it for longer: {more}")
        return [*lines, f"For the suite's own deals: florentine score {own.game} {out} --players {players}"]
