"""The pasts of the games of a batch that keeps them."""

import numpy as np

from florentine.envs.core.kernels.history import ENTRY, entry_of
from florentine.envs.core.past import Origin
from florentine.envs.engine.jit import Array


class Transcripts:
    """For each row, the decisions so far, and their origin unless that is the row's seed."""

    def __init__(self, size: int) -> None:
        self.origins = np.full(size, None, object)
        self._entries = np.zeros((size, 64), ENTRY)
        self._lengths = np.zeros(size, np.int64)

    def decisions(self, row: int) -> bytes:
        return self._entries[row, : self._lengths[row]].tobytes()

    def add(self, rows: Array, movers: Array, actions: Array) -> None:
        lengths = self._lengths[rows]
        self._make_room(lengths.max(initial=0) + 1)
        self._entries[rows, lengths] = entry_of(movers, actions)  # type: ignore[arg-type]
        self._lengths[rows] = lengths + 1

    def clear(self, rows: Array) -> None:
        self._lengths[rows], self.origins[rows] = 0, None

    def set(self, row: int, origin: Origin | None, decisions: bytes) -> None:
        entries = np.frombuffer(decisions, ENTRY)
        self._make_room(len(entries))
        self._entries[row] = 0
        self._entries[row, : len(entries)], self._lengths[row], self.origins[row] = entries, len(entries), origin

    def take(self, rows: Array) -> "Transcripts":
        taken = Transcripts(0)
        taken.origins, taken._entries, taken._lengths = self.origins[rows], self._entries[rows], self._lengths[rows]
        return taken

    def _make_room(self, length: int) -> None:
        if length > self._entries.shape[1]:
            self._entries = np.pad(self._entries, ((0, 0), (0, length)))
