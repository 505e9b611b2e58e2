"""A torch network to and from the files that play as bots: plain weights, or ONNX for any other network."""

import dataclasses
import json
import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from florentine.baselines.networks.loading import load_network_bot
from florentine.baselines.networks.network import ONNX_NAME
from florentine.baselines.networks.numpy_network import Network
from florentine.baselines.networks.weights import FILE_NAME, NETWORKS, Design, pack_weights
from florentine.envs import FlorentineError, Game
from florentine.envs.engine.jit import Array
from florentine.training.networks.building import check_network
from florentine.training.networks.gru import Gru
from florentine.training.networks.mlp import Mlp
from florentine.training.networks.outputs import run_network
from florentine.training.networks.sets import Sets
from florentine.training.networks.trials import ROUNDING, UNCHANGED, Trial, cpu_copy
from florentine.training.settings import Settings, name_of

TRACED_ROWS = 5  # unlike the trial's, to show a network that has its batch size built in
PREFIX = "network"  # of the names of a network's tensors in its ONNX file


class BotWriter:
    """Writes a network in training as a bot. Making one refuses a network that cannot be written."""

    def __init__(self, network: Any, game: Game, settings: Settings) -> None:
        design = dataclasses.replace(settings.design(game), network=name_of(settings.network))
        self._writer: WeightsWriter | OnnxWriter
        if settings.network in NETWORKS:
            self.file_name, self._writer = FILE_NAME, WeightsWriter(network, game, design)
        else:
            self.file_name = ONNX_NAME
            self._writer = OnnxWriter(network, game, design, settings.layers, settings.table_width)
        self.contents()

    def contents(self) -> bytes:
        """The file, which plays as the network now does.

        Raises:
            FlorentineError: The network's outputs are not finite, or no file gives the same.
        """
        return self._writer.contents()


def onnx_of(network: nn.Module, game: Game) -> bytes:
    """The ONNX file of any module. That of a packaged network says how it is made, so that a run can start from it."""
    thawed = cpu_copy(network).requires_grad_() if isinstance(network, nn.Module) else network
    check_network(thawed, game, name_of(network))  # as for training, which refuses frozen weights
    kind = {Mlp: "mlp", Sets: "sets", Gru: "gru"}.get(type(network))
    if kind is None:
        design = Design(type(network).__name__, game.encoder_name, game.history)
        return OnnxWriter(network, game, design, (), 0).contents()
    body: Any = network.sets if kind == "gru" else network
    design = Design(kind, game.encoder_name, game.history, body.leave_out, norm=body.norm)
    return OnnxWriter(network, game, design, body.layers, body.table_width).contents()


class WeightsWriter:
    """For `mlp` and `sets`, which play without ONNX Runtime."""

    def __init__(self, network: Mlp, game: Game, design: Design) -> None:
        self.network, self.game, self.design, self.trial = network, game, design, Trial(game, network)

    def contents(self) -> bytes:
        expected, arrays = self.trial.outputs(self.network), self.network.arrays()
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise FlorentineError("the network has NaN or infinite weights, so it is not saved")
        found = Network(self.game, arrays, self.design).forward(*self.trial.inputs)
        if fault := self.trial.difference(expected, found, ROUNDING):
            raise FlorentineError(
                f"the network {self.design.network} has been changed in more than its weights, so a file of those "
                f"plays otherwise ({fault}); make the change in a network of your own"
            )
        return pack_weights(self.game, arrays, self.design)


class OnnxWriter:
    """Tracing takes seconds, so later weights are put into the same graph, as long as that plays as the network."""

    def __init__(self, network: nn.Module, game: Game, design: Design, layers: Sequence[int], table_width: int) -> None:
        from florentine.baselines.networks.onnx import FORMAT

        self.network, self.game, self.name, self.trial = network, game, design.network, Trial(game, network)
        about = {"format": FORMAT, "game": game.name, "version": game.version, **dataclasses.asdict(design)}
        self.about = about | {"layers": layers, "table_width": table_width}
        self.model: Any = None

    def contents(self) -> bytes:
        expected = self.trial.outputs(self.network)
        if self.model is not None:
            contents = self._with_present_weights()
            if not _onnx_difference(contents, self.game, self.trial, expected, UNCHANGED):
                return contents
        try:
            self.model = self._trace()
            contents = self.model.SerializeToString()
            fault = _onnx_difference(contents, self.game, self.trial, expected, ROUNDING)
        except Exception as error:  # whatever the user's code or the exporter raises
            cause = error.__cause__ or error
            fault = f"{type(cause).__name__}: {str(cause).strip().partition(chr(10))[0][:300]}"
        if fault:
            raise FlorentineError(
                f"the network {self.name} cannot be exported to ONNX, which its checkpoints play from ({fault}); "
                "in eval mode, forward must use torch's operators alone, for any batch size, "
                "with no chance and no branch on a tensor's value"
            )
        return contents

    def _with_present_weights(self) -> bytes:
        from onnx import numpy_helper

        tensors = _named_tensors(self.network)
        for stored in self.model.graph.initializer:
            if stored.name in tensors:
                stored.CopyFrom(numpy_helper.from_array(tensors[stored.name].numpy(force=True), stored.name))
        return bytes(self.model.SerializeToString())

    def _trace(self) -> Any:
        from florentine.baselines.networks.onnx import ABOUT, INPUTS, every_part

        inputs = tuple(torch.tensor(each[:TRACED_ROWS]) for each in self.trial.inputs)
        with _quiet(), torch.random.fork_rng(devices=[]):
            program = torch.onnx.export(
                _Graph(cpu_copy(self.network)).eval(),
                inputs,
                input_names=INPUTS[: len(inputs)],
                output_names=("logits", "value", "next_memory")[: len(inputs)],
                dynamic_shapes=tuple({0: "n"} for _ in inputs),
                dynamo=True,
                optimize=False,  # which keeps each weight under its own name
                verbose=False,
            )
        assert program is not None
        model = program.model_proto
        for part in list(every_part(model)):
            if hasattr(part, "metadata_props"):
                part.ClearField("metadata_props")  # stack traces, with the user's paths and lines of code
        model.metadata_props.add(key=ABOUT, value=json.dumps(self.about))
        return model


def load_into(network: Any, path: Path, game: Game) -> None:
    """Make a network play as a file of the same design does, or refuse the file."""
    played = load_network_bot(path, game, path.name).network
    try:
        if isinstance(played, Network):
            network.load_arrays(played.arrays)
            return
        _load_tensors(network, played.contents)
    except RuntimeError as error:
        cause = " ".join(str(error).split())[:300]
        raise FlorentineError(f"{path}: holds a network of another shape than these settings make ({cause})") from None
    check_plays_like(network, path, game)


def check_plays_like(network: nn.Module, path: Path, game: Game) -> None:
    """Refuse a network that was rebuilt from stored tensors, unless it gives what this ONNX file gives."""
    trial = Trial(game, network)
    if fault := _onnx_difference(path.read_bytes(), game, trial, trial.outputs(network), ROUNDING):
        raise FlorentineError(
            f"{path}: plays otherwise than the network does with its tensors ({fault}); either the network's code has "
            "changed, or it learns numbers that a file cannot give back, such as floats or NumPy arrays; "
            "keep those in tensors, with register_buffer"
        )


@torch.no_grad()
def _load_tensors(network: nn.Module, contents: bytes) -> None:
    """A graph has other constants as well, and lacks the tensors that no output depends on."""
    from onnx import load_model_from_string, numpy_helper

    tensors = _named_tensors(network)
    for stored in load_model_from_string(contents).graph.initializer:
        if (tensor := tensors.get(stored.name)) is not None:
            if tuple(stored.dims) != tensor.shape:
                raise RuntimeError(f"{stored.name} has the shape {list(stored.dims)}, not {list(tensor.shape)}")
            tensor.copy_(torch.tensor(numpy_helper.to_array(stored)))


def _named_tensors(network: nn.Module) -> dict[str, Tensor]:
    """Its parameters, buffers and plain attributes, by their names in its ONNX file."""
    tensors = {}
    for path, module in network.named_modules(prefix=PREFIX, remove_duplicate=False):
        own: dict[str, Any] = {"recurse": False, "remove_duplicate": False}
        for name, value in [*module.named_parameters(**own), *module.named_buffers(**own), *vars(module).items()]:
            if isinstance(value, Tensor):
                tensors[f"{path}.{name}"] = value
    return tensors


class _Graph(nn.Module):
    """The inputs and outputs of a file. An illegal action gets the lowest logit, so the highest is the move."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, observation: Tensor, action_mask: Tensor, memory: Tensor | None = None) -> tuple[Tensor, ...]:
        logits, *others = run_network(self.network, observation, None, memory)
        return torch.where(action_mask, logits, torch.finfo(torch.float32).min), *others


def _onnx_difference(
    contents: bytes, game: Game, trial: Trial, expected: Sequence[Array], tolerance: float
) -> str | None:
    """How a file's outputs differ from the expected ones, for all the positions or for one alone."""
    from florentine.baselines.networks.onnx import OnnxNetwork

    try:
        played = OnnxNetwork(contents, game)
        together, alone = played.run(*trial.inputs), played.run(*(each[:1] for each in trial.inputs))
    except FlorentineError as error:
        return str(error)
    return trial.difference(expected, together, tolerance) or trial.difference(expected, alone, tolerance)


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter warns of its own internals."""
    before = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
