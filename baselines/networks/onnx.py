"""An ONNX file as a bot. The file may be a stranger's, so it is checked before ONNX Runtime sees it."""

import dataclasses
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from florentine.baselines.networks.finite import check_finite
from florentine.baselines.networks.network import NetworkBot, observed_game, softmax
from florentine.baselines.networks.weights import MOST_BYTES, Design, read_design
from florentine.envs import Batch, FlorentineError, Game, State
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import quote
from florentine.envs.util.extras import needs_extra
from florentine.envs.util.parsed import Parsed

# Unless this is set before ONNX Runtime loads, it makes a device id and reports to Microsoft.
_wants_telemetry = os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1") == "0"
with needs_extra("onnx"):
    import onnx
    import onnxruntime
if not _wants_telemetry:
    onnxruntime.disable_telemetry_events()  # for Windows builds that ignore the variable, and if it was loaded before

FORMAT = 1
ABOUT = "florentine"  # the key of our metadata, whose value is a JSON object
INPUTS = ("observation", "action_mask", "memory")
VALUES = ("value", "values")
DOMAINS = ("", "ai.onnx", "ai.onnx.ml", "com.microsoft")
FLOATS = {"tensor(float)": np.float32, "tensor(double)": np.float64, "tensor(float16)": np.float16}
TYPES = FLOATS | {f"tensor({name})": np.dtype(name) for name in ("bool", "int8", "uint8", "int32", "int64")}
MOST_FIXED_ROWS = MOST_MEMORY = 65_536


class OnnxNetwork:
    """A graph with the inputs `observation` and, if it wants them, `action_mask` and `memory`."""

    def __init__(self, contents: bytes, game: Game) -> None:
        model = parse_model(contents)
        self.contents = model.SerializeToString()  # what was checked, and no byte that the parser passed over
        self.game, self.design, self.layers, self.table_width = _read_about(model, game)
        self._open()
        self._check_inputs()
        self._outputs = self._find_outputs()
        start = Batch(self.game, 2, seed=0).reset()
        self.run(start.observation, start.action_mask)

    def run(self, observations: Array, masks: Array, memory: Array | None = None) -> tuple[Array, Array, Array]:
        """The logits, the values (NaN if it gives none) and the next memory. By default, the memory is zeros.

        Raises:
            FlorentineError: The graph fails, or an output has the wrong shape or is not finite.
        """
        count = len(observations)
        memory = np.zeros((count, *self.memory_shape), np.float32) if memory is None else memory
        wanted = {"logits": (self.game.num_actions,), "value": (), "memory": self.memory_shape}
        results = {part: np.full((count, *shape), np.nan, np.float32) for part, shape in wanted.items()}
        given = dict(zip(INPUTS, (observations, masks, memory), strict=True))
        size = self._rows or max(count, 1)  # of one call
        for start in range(0, count, size):
            rows = np.arange(start, start + size).clip(max=count - 1)  # a fixed size is filled with the last row
            feed = {name: given[name][rows].astype(TYPES[each.type]) for name, each in self._inputs.items()}
            for (part, name), result in zip(self._outputs.items(), self._ask(feed), strict=True):
                if np.shape(result) not in ((size, *wanted[part]), (size, *(wanted[part] or [1]))):
                    shape, found = ["n", *wanted[part]], list(np.shape(result))
                    raise FlorentineError(
                        f"the output {quote(name)} must be {_show(shape)}, not {found} for n = {size}"
                    )
                results[part][start : start + size] = result.reshape(size, *wanted[part])[: count - start]
        check_finite(masks, **{part: results[part] for part in self._outputs})
        return results["logits"], results["value"], results["memory"]

    def forward(self, observations: Array, masks: Array | None = None) -> tuple[Array, Array]:
        every = np.ones((len(observations), self.game.num_actions), np.bool_)
        return self.run(observations, every if masks is None else masks)[:2]

    def __call__(self, observations: Array, masks: Array, memory: Array | None = None) -> Any:
        logits, _, after = self.run(observations, masks, memory)
        actions = np.where(masks, logits, -np.inf).argmax(axis=1)
        return actions if memory is None else (actions, after)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_session", "_inputs")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._open()

    def _open(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # more would spin beside the workers
        options.add_session_config_entry("session.load_model_format", "ONNX")  # its other format is not checked
        options.log_severity_level = 4  # errors are raised as well
        try:
            self._session = onnxruntime.InferenceSession(self.contents, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no base
            raise FlorentineError(f"ONNX Runtime cannot load it: {_brief(error)}") from None
        self._inputs = {each.name: each for each in self._session.get_inputs()}

    def _ask(self, feed: dict[str, Array]) -> list[Array]:
        try:
            return list(self._session.run(list(self._outputs.values()), feed))
        except Exception as error:
            shapes = ", ".join(f"{name} {list(array.shape)}" for name, array in feed.items())
            raise FlorentineError(f"the network fails on {shapes}: {_brief(error)}") from None

    def _check_inputs(self) -> None:
        game, inputs = self.game, self._inputs
        if "observation" not in inputs or inputs.keys() - INPUTS:
            raise FlorentineError(
                f"has the inputs {quote(list(inputs))}, but must have 'observation', "
                "and may have 'action_mask' and 'memory'"
            )
        for name, size in (("observation", game.observation_size), ("action_mask", game.num_actions)):
            shape = inputs[name].shape if name in inputs else []
            if shape and (len(shape) != 2 or (isinstance(shape[1], int) and shape[1] != size)):
                raise FlorentineError(
                    f"the input {name!r} is {_show(shape)}, but must be [n, {size}] for {game.name} "
                    f"with the encoder {game.encoder_name} and history {game.history}"
                )
        for name, each in inputs.items():
            types = TYPES if name == "action_mask" else FLOATS
            if each.type not in types:
                raise FlorentineError(f"the input {name!r} is a {each.type}, but must be one of {', '.join(types)}")
        self.has_memory = "memory" in inputs
        self.memory_shape = shape = tuple(inputs["memory"].shape[1:]) if self.has_memory else (0,)
        is_fixed = all(isinstance(size, int) for size in shape)
        if self.has_memory and not (shape and is_fixed and 0 < np.prod(shape, dtype=float) <= MOST_MEMORY):
            found = _show(inputs["memory"].shape)
            raise FlorentineError(f"the input 'memory' is {found}, but must be [n, 1 to {MOST_MEMORY:,} numbers]")
        fixed = {each.shape[0] for each in inputs.values() if each.shape and isinstance(each.shape[0], int)}
        if len(fixed) > 1 or not all(0 < rows <= MOST_FIXED_ROWS for rows in fixed):
            raise FlorentineError(
                f"the inputs must share one batch size up to {MOST_FIXED_ROWS:,}, not {sorted(fixed)}"
            )
        self._rows = max(fixed, default=0)

    def _find_outputs(self) -> dict[str, str]:
        """Exporters rename an output that is called `memory` like the input, so it may be the one that is left."""
        types = {each.name: each.type for each in self._session.get_outputs()}
        if "logits" not in types:
            raise FlorentineError(f"has the outputs {quote(list(types))}, but must have 'logits'")
        outputs = {"logits": "logits"}
        if values := [name for name in VALUES if name in types]:
            outputs["value"] = values[0]
        if self.has_memory:
            others = [name for name in types if name not in ("logits", *VALUES)]
            memories = [name for name in others if "memory" in name] or others
            if len(memories) != 1:
                raise FlorentineError(f"has the input 'memory', so it needs 'next_memory' among {quote(list(types))}")
            outputs["memory"] = memories[0]
        for name in outputs.values():
            if types[name] not in FLOATS:
                raise FlorentineError(f"the output {quote(name)} is a {types[name]}, not one of {', '.join(FLOATS)}")
        return outputs


class RecurrentBot(NetworkBot):
    """Plays a network that has a memory, which starts each game as zeros."""

    def assess(self, state: State) -> tuple[Array, float]:
        if state.is_over or (memory := self.memory_at(state)) is None:
            return super().assess(state)
        probabilities, values = self.assess_many(self.observe(state)[None], state.action_mask()[None], memory[None])
        return probabilities[0], float(values[0])

    def assess_many(
        self, observations: ArrayLike, masks: ArrayLike, memory: ArrayLike | None = None
    ) -> tuple[Array, Array]:
        """Without a `memory` for each row, it assesses them as if each were its seat's first decision."""
        seen, legal = self.check_inputs(observations, masks)
        if memory is not None and np.shape(memory) != (shape := (len(seen), *self.network.memory_shape)):
            raise FlorentineError(f"{self.name} takes a memory of shape {list(shape)}, not {list(np.shape(memory))}")
        logits, values, _ = self.network.run(seen, legal, None if memory is None else np.asarray(memory))
        return softmax(logits, legal), values


def load_onnx_bot(path: Path, game: Game, name: str) -> NetworkBot:
    with _reading(path) as contents:
        network = OnnxNetwork(contents, game)
    if network.has_memory:
        return RecurrentBot(network, name, np.zeros(network.memory_shape, np.float32))
    return NetworkBot(network, name)


def read_onnx_about(path: Path) -> Parsed:
    with _reading(path) as contents:
        return Parsed(_about(parse_model(contents)).value, f"{path}: the metadata {ABOUT}")


@contextmanager
def _reading(path: Path) -> Iterator[bytes]:
    """Its errors name the file."""
    try:
        if not path.is_file() or path.stat().st_size > MOST_BYTES:
            raise FlorentineError("must be an ONNX file of at most 1 GiB")
        yield path.read_bytes()
    except (FlorentineError, OSError) as error:
        raise FlorentineError(f"{path}: {error}") from None


def parse_model(contents: bytes) -> "onnx.ModelProto":
    """A model that needs nothing outside itself."""
    try:
        model = onnx.load_model_from_string(contents)
    except Exception as error:  # protobuf's
        raise FlorentineError(f"is damaged or is no ONNX file: {error}") from None
    if not model.graph.output:
        raise FlorentineError("is damaged or is no ONNX file: it holds no graph")
    model.DiscardUnknownFields()
    own = {(function.domain, function.name) for function in model.functions}
    for part in every_part(model):
        if isinstance(part, onnx.TensorProto) and (part.external_data or part.data_location != part.DEFAULT):
            raise FlorentineError(
                f"keeps the tensor {quote(part.name)} as external data, and no other file is ever read; "
                "save it as one file, for instance with torch.onnx.export(..., external_data=False)"
            )
        # EPContext names a file of compiled code.
        if isinstance(part, onnx.NodeProto) and (
            part.op_type == "EPContext" or (part.domain not in DOMAINS and (part.domain, part.op_type) not in own)
        ):
            raise FlorentineError(f"uses the operator {quote(part.op_type)} of {quote(part.domain)}, which is refused")
    return model


def every_part(message: Any) -> Iterator[Any]:
    """A protobuf message and all those inside it, so that no place for a tensor or a graph is overlooked."""
    yield message
    for field, value in message.ListFields():
        if field.message_type is not None:
            for inner in [value] if hasattr(value, "ListFields") else value:
                yield from every_part(inner)


def _about(model: "onnx.ModelProto") -> Parsed:
    text = next((entry.value for entry in model.metadata_props if entry.key == ABOUT), "{}")
    try:
        return Parsed(json.loads(text), f"the metadata {ABOUT}")
    except (ValueError, RecursionError) as error:
        raise FlorentineError(f"the metadata {ABOUT} is not JSON: {error}") from None


def _read_about(model: "onnx.ModelProto", game: Game) -> tuple[Game, Design, tuple[int, ...], int]:
    """The game as it is observed, the design, and the layers. A file that says nothing gets the game as loaded."""
    about = _about(model)
    loaded = {"game": game.name, "version": game.version, "encoder": game.encoder_name, "history": game.history}
    values = {"format": FORMAT, **vars(Design()), "network": "", "layers": [], "table_width": 0, **loaded}
    values |= {name: entry.value for name, entry in about.fields().items()}
    parts = Parsed(values, about.path).fields()
    parts["format"].check_format(FORMAT)
    made_for = f"{parts['game'].text()}-v{parts['version'].integer(0, 999)}"
    if made_for != game.rules.full_name:
        raise FlorentineError(f"holds a network for {quote(made_for)}, not {game.rules.full_name!r}")
    design = read_design(Parsed(values | {"network": Design.network}, about.path))  # here it may be any network
    design = dataclasses.replace(design, network=parts["network"].text())
    layers, table_width = tuple(parts["layers"].integers(1, 2**31, 0, 256)), parts["table_width"].integer(0, 2**31)
    return observed_game(game, design.encoder, design.history), design, layers, table_width


def _show(shape: Any) -> str:
    return f"[{', '.join(str(size) if isinstance(size, int) else 'n' for size in shape)}]"


def _brief(error: Exception) -> str:
    return " ".join(str(error).split())[:500]
