"""Some decisions as columns, and the ways to cut a rollout's decisions into such parts."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from florentine.envs import Batch
from florentine.envs.engine.jit import Array

LONGEST_SEQUENCE = 16  # of a seat's decisions, through which a memory's gradient flows
EVEN_PART = 0.3  # of a sample, which is spread evenly, so that no decision's weight is large


class Minibatch(dict[str, Tensor]):
    """Tensors by name, with a row for each decision.

    With a memory, the rows are sequences of one seat's decisions in one game, packed step by step.
    The first `counts[0]` rows start the sequences, longest first, the next `counts[1]` continue them, and so on.
    """

    counts: Sequence[int] | None = None
    repeats: Tensor | None = None  # in a weighted sample, how many decisions each row stands for
    fork_games: Callable[[], Batch] | None = None

    def games(self) -> Batch:
        """In the hook `act`, copy the games in which these decisions are to be made.

        Returns:
            An `envs.Batch` with a row for each decision. All that its mover cannot see is dealt afresh at each call.

        Raises:
            LookupError: It is called in another hook, by when the games have moved on.
        """
        if self.fork_games is None:
            raise LookupError("batch.games() works only in the hook act")
        return self.fork_games()

    def select(self, rows: Tensor) -> Minibatch:
        """Some rows, without weights.

        :meta private:
        """
        return Minibatch({name: column.index_select(0, rows) for name, column in self.items()})

    def __missing__(self, name: str) -> Tensor:
        hint = "; set needs_central = True to have it" if name == "central" else ""
        raise LookupError(f"there is no column {name!r}, only {', '.join(self)}{hint}")


def draw_sample(surprise: Tensor, share: float) -> Tensor:
    """For each decision, how many it stands for in a sample of about this share; 0 if it is left out.

    One that is drawn with the probability 1 / n counts n times, so a mean over the sample estimates that over all.
    """
    relative = surprise / surprise.mean().clamp(min=1e-12)
    odds = (1 / (share * (EVEN_PART + (1 - EVEN_PART) * relative))).round().clamp(min=1)
    return odds.where(torch.rand(odds.shape, device=odds.device) * odds < 1, 0).long()


def shuffled_parts(rows: Array, count: int) -> list[Array]:
    return np.array_split(rows[torch.randperm(len(rows)).numpy()], count)


def shuffled_sequences(rows: Array, episodes: Array, count: int) -> list[tuple[Array, list[int]]]:
    """The rows of each part, packed as `Minibatch` describes, and its `counts`."""
    rows = rows[np.argsort(episodes[rows], kind="stable")]
    _, firsts, lengths = np.unique(episodes[rows], return_index=True, return_counts=True)
    longest = min(LONGEST_SEQUENCE, len(rows) // count)  # so that no part is empty
    starts = np.flatnonzero((np.arange(len(rows)) - firsts.repeat(lengths)) % longest == 0)
    lengths, parts = np.diff(starts, append=len(rows)), []
    for part in shuffled_parts(np.arange(len(starts)), count):
        chosen = part[np.argsort(-lengths[part], kind="stable")]
        steps = [starts[chosen[lengths[chosen] > step]] + step for step in range(lengths[chosen[0]])]
        parts.append((rows[np.concatenate(steps)], [len(step) for step in steps]))
    return parts
