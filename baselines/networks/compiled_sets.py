"""`sets` for playing: its weights laid out once for the compiled loops, with NumPy's products for the trunk."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from florentine.baselines.networks import loops
from florentine.baselines.networks.inputs import Inputs
from florentine.envs import FlorentineError, Game
from florentine.envs.engine.jit import Array
from florentine.envs.engine.vectors import LANES


class Legal(NamedTuple):
    """The legal actions of game `g` are `actions[ends[g] : ends[g + 1]]`."""

    actions: Array
    ends: Array


class Links(NamedTuple):
    """A table's place in the observation, and the (row, role) pairs `pairs[ends[a] : ends[a + 1]]` of action `a`."""

    start: int
    rows: int
    pairs: Array
    ends: Array


def legal_of(masks: Array) -> Legal:
    legal = Legal(np.empty(masks.size + 1, np.uint32), np.empty(len(masks) + 1, np.int64))
    loops.list_legal(masks, *legal)
    return legal


def links_of(game: Game, table: str, matrix: Array) -> Links:
    """`matrix` counts the links of each row's roles to each action."""
    rows = game.layout.fields[table].shape[0]
    counts = matrix.T.reshape(game.num_actions, rows, -1).astype(np.int64)
    listed = np.argwhere(counts).repeat(counts[counts != 0], axis=0)
    ends = np.searchsorted(listed[:, 0], np.arange(game.num_actions + 1))
    return Links(game.layout.slices[table].start, rows, np.ascontiguousarray(listed[:, 1:], np.uint32), ends)


class CompiledSets:
    """The arrays must have passed `Network.check`."""

    def __init__(
        self,
        game: Game,
        arrays: dict[str, Array],
        inputs: Inputs,
        layers: Sequence[int],
        table_width: int,
        tables: Sequence[str],
        normalised: bool,
    ) -> None:
        self._game, self._arrays, self._inputs, self._normalised = game, arrays, inputs, normalised
        self._pools = [
            (rows, _padded(arrays[f"pools.{name}.weight"].T), _padded(arrays[f"pools.{name}.places"]))
            for name, rows in inputs.pooled.items()
        ]
        self._pool_width = table_width
        self._trunk = [
            (_padded(arrays[f"trunk.{layer}.weight"].T), _padded(arrays[f"trunk.{layer}.bias"]), width)
            for layer, width in enumerate(layers)
        ]
        self._policy = _padded(arrays["policy.weight"]), np.array(arrays["policy.bias"], np.float32)
        self._heads = [_Head(game, name, arrays) for name in tables]

    def forward(self, observations: Array, masks: Array | None) -> tuple[Array, Array]:
        game, arrays, count = self._game, self._arrays, len(observations)
        masks = np.ones((count, game.num_actions), np.bool_) if masks is None else masks
        if np.shape(observations) != (count, game.observation_size) or np.shape(masks) != (count, game.num_actions):
            raise FlorentineError(
                f"the network takes observations [n, {game.observation_size}] and masks [n, {game.num_actions}], "
                f"not {list(np.shape(observations))} and {list(np.shape(masks))}"
            )
        scaled = _plain(observations * arrays["scale"] if "scale" in arrays else observations)
        hidden = self._trunk_inputs(observations, scaled)
        for weight, bias, width in self._trunk:
            units = hidden @ weight
            loops.activate(units, bias, width, self._normalised)
            hidden = units[:, :width]
        legal, logits = legal_of(_plain(masks, np.bool_)), np.zeros(masks.shape, np.float32)
        loops.legal_linear(*legal, _padded(hidden), *self._policy, logits)
        for head in self._heads:
            head.add_scores(scaled, hidden, legal, logits)
        return logits, hidden @ arrays["value.weight"][0] + arrays["value.bias"]

    def _trunk_inputs(self, observations: Array, scaled: Array) -> Array:
        parts = [scaled.take(self._inputs.flat, axis=1)]
        for rows, weight, places in self._pools:
            sums = np.zeros((len(scaled), places.shape[1]), np.float32)
            loops.pool(rows.start, scaled, np.empty(rows.columns, np.uint32), weight, places, sums)
            parts.append(sums[:, : self._pool_width] * rows.scale)
        if self._inputs.has_history:
            history, arrays = self._game.describe(observations)["history"], self._arrays
            if not ((history >= 0) & (history < [len(arrays["history.movers"]), len(arrays["history.actions"])])).all():
                raise FlorentineError("the history of an observation must hold the numbers of movers and actions")
            history = history.astype(np.int64)
            entries = arrays["history.movers"][history[..., 0]] + arrays["history.actions"][history[..., 1]]
            parts.append(np.maximum(entries + arrays["history.places"], 0).sum(axis=1) * self._game.history**-0.5)
        return np.concatenate(parts, axis=1, dtype=np.float32)


class _Head:
    """Scores a table's rows for the legal actions that are linked to them."""

    def __init__(self, game: Game, table: str, arrays: dict[str, Array]) -> None:
        own = {name.removeprefix(f"tables.{table}."): array for name, array in arrays.items()}
        self._links, self._weight = links_of(game, table, own["links"]), _padded(own["row.weight"].T)
        self._context, self._bias = _padded(own["context.weight"].T), _padded(own["context.bias"] + own["row.bias"])
        self._roles = _padded(own["roles.weight"]), np.array(own["roles.bias"], np.float32)

    def add_scores(self, scaled: Array, hidden: Array, legal: Legal, logits: Array) -> None:
        start, rows, *links = self._links
        shift = hidden @ self._context
        shift += self._bias
        listed = np.empty(len(self._weight), np.uint32)
        room = np.empty((rows, len(self._bias)), np.float32), np.full(rows, -1)
        loops.score(start, scaled, *legal, *links, listed, self._weight, shift, *self._roles, *room, logits)


def _padded(array: Array) -> Array:
    """With zeros up to whole vectors."""
    if missing := -array.shape[-1] % LANES:
        array = np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, missing)])
    return _plain(array)


def _plain(array: Array, dtype: type = np.float32) -> Array:
    """Any other kind of array would compile the loops again."""
    return np.require(array, dtype, ["C_CONTIGUOUS", "WRITEABLE"])
