"""How a packaged network takes an observation apart, in torch and in NumPy alike."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from florentine.envs import Batch, Game
from florentine.envs.engine.jit import Array

SEATS = "players"  # the table whose first row is the observer's own
SAMPLE_GAMES, SAMPLE_MOVES = 32, 400


class PooledRows(NamedTuple):
    """The rows of a table that are encoded and added up."""

    start: int
    count: int  # type: ignore[assignment]
    columns: int

    @property
    def scale(self) -> float:
        return float(self.count**-0.5)

    def of(self, observations: Any) -> Any:
        return observations[:, self.start : self.start + self.count * self.columns].reshape(-1, *self[1:])


class Inputs(NamedTuple):
    flat: Array  # the indices of the numbers that go straight to the trunk
    pooled: dict[str, PooledRows]
    has_history: bool


def split_inputs(game: Game, leave_out: Sequence[str], pooling: bool) -> Inputs:
    """Every table of more than one column is pooled, but for the observer's own row of `players`."""
    flat: list[int] = []
    pooled, has_history = {}, False
    for name, field in game.layout.fields.items():
        start, stop = game.layout.slices[name].start, game.layout.slices[name].stop
        if name in leave_out:
            continue
        if pooling and game.history and name == "history":
            has_history = True
        elif pooling and field.columns and min(field.shape) > 1:
            rows, columns = field.shape
            own = 1 if name == SEATS else 0  # rows that are not pooled
            flat += range(start, start + own * columns)
            pooled[name] = PooledRows(start + own * columns, rows - own, columns)
        else:
            flat += range(start, stop)
    return Inputs(np.array(flat, np.int64), pooled, has_history)


def input_scale(game: Game) -> Array | None:
    """What brings each number near 1, judged by random games. `features` alone comes that way already."""
    if game.encoder_name == "features" and not game.history:
        return None
    batch = Batch(game, SAMPLE_GAMES, seed=0, copy=False)
    squares, counts = np.zeros((2, game.observation_size))
    seen = batch.reset().observation
    for _ in range(SAMPLE_MOVES):
        squares += np.square(seen, dtype=np.float64).sum(axis=0)
        counts += np.count_nonzero(seen, axis=0)
        seen = batch.step(batch.random_actions()).observation
    for name, field in game.layout.fields.items():
        if not field.columns:
            continue
        for totals in (squares, counts):
            rows = totals[game.layout.slices[name]].reshape(field.shape)
            rows[:] = rows.sum(axis=0)  # the rows share their weights, so they share their scale
    return (1 / np.sqrt(np.maximum(squares / np.maximum(counts, 1), 1))).astype(np.float32)
