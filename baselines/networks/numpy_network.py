"""`mlp` and `sets` without torch: the twins of those in `training.networks`, which explain the layers."""

from functools import cached_property
from typing import Any

import numpy as np

from florentine.baselines.networks.compiled_sets import CompiledSets
from florentine.baselines.networks.finite import check_finite
from florentine.baselines.networks.inputs import Inputs, split_inputs
from florentine.baselines.networks.loops import NORM_EPSILON
from florentine.baselines.networks.weights import Design
from florentine.envs import FlorentineError, Game
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import quote

MOST_LINKS = 16  # of one action to one role of a row


class Network:
    """`game` must be loaded with the encoder and the history that the design names."""

    def __init__(self, game: Game, arrays: dict[str, Array], design: Design) -> None:
        self.game, self.arrays, self.design = game, arrays, design
        depth = sum(f"trunk.{layer}.weight" in arrays for layer in range(len(arrays)))
        self.layers = tuple(np.size(arrays.get(f"trunk.{layer}.bias", ())) for layer in range(depth))
        self._tables = [name for name in game.layout.fields if f"tables.{name}.links" in arrays]
        shifts = [name for name in arrays if name.endswith((".places", ".context.bias")) and arrays[name].ndim]
        self.table_width = max((arrays[name].shape[-1] for name in shifts), default=0)
        self._inputs = Inputs(np.arange(game.observation_size), {}, False)
        if self.design.network == "sets":
            self._inputs = split_inputs(game, self.design.leave_out, pooling=self.table_width > 0)
        self._linked: dict[str, Array] = {}  # for each table, the actions that it scores

    def check(self) -> None:
        """Name the first array that does not fit. NumPy would broadcast some, and `forward` would skip others."""
        game, unused = self.game, dict(self.arrays)
        if "scale" in unused:
            _take(unused, "scale", game.observation_size)
        hidden = self._check_pools(unused)
        for layer in range(len(self.layers)):
            hidden = _take_layer(unused, f"trunk.{layer}", hidden)
        _take_layer(unused, "policy", hidden, game.num_actions)
        _take_layer(unused, "value", hidden, 1)
        for name in self._tables:
            shape = game.layout.fields[name].shape
            if len(shape) == 2:
                width = _take_layer(unused, f"tables.{name}.row", shape[1])
                _take_layer(unused, f"tables.{name}.context", hidden, width)
                roles = _take_layer(unused, f"tables.{name}.roles", width)
                _take(unused, f"tables.{name}.links", shape[0] * roles, game.num_actions)
                links = self.arrays[f"tables.{name}.links"]
                if self.design.network == "sets" and not np.isin(links, range(MOST_LINKS + 1)).all():
                    raise FlorentineError(f"the array 'tables.{name}.links' must hold counts from 0 to {MOST_LINKS}")
        if unused:
            raise FlorentineError(f"the array {quote(min(unused))} belongs to no whole layer or table")

    def forward(self, observations: Array, masks: Array | None = None) -> tuple[Array, Array]:
        """The logits of all the actions, and the values. Given masks, only the logits of legal actions are right.

        Raises:
            FlorentineError: An output is not finite.
        """
        logits, values = self._outputs(observations, masks)
        check_finite(np.ones(logits.shape, np.bool_) if masks is None else masks, logits, values)
        return logits, values

    def __call__(self, observations: Array, masks: Array) -> Array:
        """The most likely legal actions."""
        # Skipping rows changes how sums are rounded, and a released `mlp` must play as it did.
        logits, values = self._outputs(observations, None if self.design.network == "mlp" else masks)
        check_finite(masks, logits, values)
        return np.where(masks, logits, -np.inf).argmax(axis=1)

    def __getstate__(self) -> dict[str, Any]:
        """Without what it has cached."""
        return {name: value for name, value in vars(self).items() if name != "compiled"} | {"_linked": {}}

    @np.errstate(over="ignore", invalid="ignore")  # the outputs are checked
    def _outputs(self, observations: Array, masks: Array | None) -> tuple[Array, Array]:
        if self.design.network == "sets":
            return self.compiled.forward(observations, masks)
        hidden = scaled = observations * self.arrays["scale"] if "scale" in self.arrays else observations
        for layer in range(len(self.layers)):
            hidden = self._linear(f"trunk.{layer}", hidden)
            hidden = _relu(_layer_norm(hidden) if self.design.norm == "layer" else hidden)
        logits = self._linear("policy", hidden)
        for name in self._tables:
            self._add_scores(name, scaled, hidden, masks, logits)
        return logits, self._linear("value", hidden)[:, 0]

    @cached_property
    def compiled(self) -> CompiledSets:
        self.check()  # compiled loops trust the shapes
        normalised = self.design.norm == "layer"
        return CompiledSets(
            self.game, self.arrays, self._inputs, self.layers, self.table_width, self._tables, normalised
        )

    def _check_pools(self, unused: dict[str, Array]) -> int:
        """How many inputs the trunk has."""
        (flat, pooled, has_history), width = self._inputs, self.table_width
        for name, rows in pooled.items():
            _take(unused, f"pools.{name}.weight", width, rows.columns)
            _take(unused, f"pools.{name}.places", rows.count, width)
        if has_history:
            movers, actions = self.game.layout.high[self.game.layout.slices["history"]][:2].astype(int).tolist()
            for name, count in {"movers": movers + 1, "actions": actions + 1, "places": self.game.history}.items():
                _take(unused, f"history.{name}", count, width)
        return len(flat) + width * (len(pooled) + has_history)

    def _add_scores(self, name: str, scaled: Array, hidden: Array, masks: Array | None, logits: Array) -> None:
        layout, links = self.game.layout, self.arrays[f"tables.{name}.links"]
        if name not in self._linked:
            self._linked[name] = np.flatnonzero(links.any(axis=0))
        some = slice(None) if masks is None else np.flatnonzero(masks.take(self._linked[name], axis=1).any(axis=1))
        table = scaled[some, layout.slices[name]].reshape(-1, *layout.fields[name].shape)
        if len(table):
            rows = self._linear(f"tables.{name}.row", table)
            rows += self._linear(f"tables.{name}.context", hidden[some])[:, None]
            logits[some] += self._linear(f"tables.{name}.roles", _relu(rows)).reshape(len(rows), -1) @ links

    def _linear(self, name: str, inputs: Array) -> Array:
        weight = self.arrays[f"{name}.weight"]
        outputs = inputs.reshape(-1, inputs.shape[-1]) @ weight.T
        outputs += self.arrays[f"{name}.bias"]
        return outputs.reshape(*inputs.shape[:-1], len(weight))


def _relu(array: Array) -> Array:
    return np.maximum(array, 0, out=array)


def _layer_norm(rows: Array) -> Array:
    rows -= rows.mean(axis=1, keepdims=True)
    rows *= ((np.vecdot(rows, rows) / rows.shape[1] + NORM_EPSILON) ** -0.5)[:, None]
    return rows


def _take(arrays: dict[str, Array], name: str, *shape: int) -> None:
    if name not in arrays:
        raise FlorentineError(f"the array {name!r} is missing")
    if (found := arrays.pop(name).shape) != shape:
        raise FlorentineError(f"the array {name!r} has the shape {found}, not {shape}")


def _take_layer(arrays: dict[str, Array], name: str, inputs: int, outputs: int | None = None) -> int:
    """The layer's width, which is that of its bias unless `outputs` fixes it."""
    outputs = outputs or np.size(arrays.get(f"{name}.bias", ())) or 1
    _take(arrays, f"{name}.bias", outputs)
    _take(arrays, f"{name}.weight", outputs, inputs)
    return outputs
