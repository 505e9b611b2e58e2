"""A torch network to and from the files that play as bots: plain weights, or ONNX for any other network."""

import copy
import dataclasses
import json
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from florentine.baselines.networks.network import ONNX_NAME, load_network_bot
from florentine.baselines.networks.weights import FILE_NAME, NETWORKS, Design, pack_weights
from florentine.envs import Batch, FlorentineError, Game
from florentine.envs.engine.jit import Array
from florentine.training.networks.building import check_network
from florentine.training.networks.gru import Gru
from florentine.training.networks.mlp import Mlp
from florentine.training.networks.outputs import memory_size, run_network
from florentine.training.networks.sets import Sets
from florentine.training.settings import Settings, name_of

TRIAL_ROWS, TRACED_ROWS = 13, 5  # unlike, to show a network that has its batch size built in
TOLERANCE = 1e-3  # as a share of an output's largest number
PREFIX = "network."


class BotWriter:
    """Writes a network in training as a bot. Making one refuses a network that cannot be written."""

    def __init__(self, network: Any, game: Game, settings: Settings) -> None:
        self.network, self.game = network, game
        self.design = dataclasses.replace(settings.design(game), network=name_of(settings.network))
        self.exporter = None
        if settings.network not in NETWORKS:
            self.exporter = Exporter(network, game, self.design, settings.layers, settings.table_width)
        self.file_name = FILE_NAME if self.exporter is None else ONNX_NAME

    def contents(self) -> bytes:
        """The file, with the network's present weights."""
        if self.exporter is None:
            return pack_weights(self.game, self.network.arrays(), self.design)
        return self.exporter.contents()


def onnx_of(network: nn.Module, game: Game) -> bytes:
    """The ONNX file of any module. That of a packaged network says how it is made, so that a run can start from it."""
    if isinstance(network, nn.Module):
        network = copy.deepcopy(network).cpu().requires_grad_()
    check_network(network, game, name_of(network))
    kind = {Mlp: "mlp", Sets: "sets", Gru: "gru"}.get(type(network))
    if kind is None:
        return Exporter(
            network, game, Design(type(network).__name__, game.encoder_name, game.history), (), 0
        ).contents()
    body: Any = network.sets if kind == "gru" else network
    design = Design(kind, game.encoder_name, game.history, body.leave_out, norm=body.norm)
    return Exporter(network, game, design, body.layers, body.table_width).contents()


class Exporter:
    """Tracing takes seconds, so it is done once, and later weights are put into the same graph."""

    def __init__(self, network: nn.Module, game: Game, design: Design, layers: Any, table_width: int) -> None:
        from florentine.baselines.networks.onnx import FORMAT

        self.network, self.game, self.name = network, game, design.network
        about = {"format": FORMAT, "game": game.name, "version": game.version, **dataclasses.asdict(design)}
        self.about = about | {"layers": layers, "table_width": table_width}
        try:
            self.graph = _Graph(copy.deepcopy(network)).cpu().eval()
            self.model = self._trace()
            fault = _difference(self.graph, self.model.SerializeToString(), game)
        except Exception as error:  # whatever the user's code or the exporter raises
            cause = error.__cause__ or error
            fault = f"{type(cause).__name__}: {str(cause).strip().partition(chr(10))[0][:300]}"
        if fault:
            raise FlorentineError(
                f"the network {self.name} cannot be exported to ONNX, which its checkpoints play from ({fault}); "
                "in eval mode, forward must use torch's operators alone, for any batch size, "
                "with no chance and no branch on a tensor's value"
            )

    def contents(self) -> bytes:
        """The file, with the network's present weights."""
        from onnx import numpy_helper

        self.graph.network.load_state_dict(self.network.state_dict())
        tensors = self.graph.state_dict()
        for stored in self.model.graph.initializer:
            if stored.name in tensors:
                stored.CopyFrom(numpy_helper.from_array(tensors[stored.name].numpy(), stored.name))
        if _difference(self.graph, self.model.SerializeToString(), self.game):
            self.model = self._trace()  # the exporter has folded a weight into a constant
        return bytes(self.model.SerializeToString())

    def _trace(self) -> Any:
        from florentine.baselines.networks.onnx import ABOUT, INPUTS, every_part

        inputs = tuple(torch.from_numpy(each[:TRACED_ROWS]) for each in _trial_inputs(self.game, self.network))
        with _quiet():
            program = torch.onnx.export(
                self.graph,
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
    """Give a network the weights of a file of the same design."""
    played = load_network_bot(path, game, path.name).network
    try:
        if hasattr(played, "arrays"):
            network.load_arrays(played.arrays)
            return
        from onnx import load_model_from_string, numpy_helper

        stored = load_model_from_string(played.contents).graph.initializer
        weights = {each.name.removeprefix(PREFIX): torch.tensor(numpy_helper.to_array(each)) for each in stored}
        network.load_state_dict(weights, strict=False)  # the graph has other constants, and lacks unused weights
        fault = _difference(_Graph(copy.deepcopy(network)).cpu().eval(), played.contents, game)
    except RuntimeError as error:
        fault = " ".join(str(error).split())[:300]
    if fault:
        raise FlorentineError(f"{path}: holds a network of another shape than these settings make ({fault})")


class _Graph(nn.Module):
    """The inputs and outputs of a file. An illegal action gets the lowest logit, so the highest is the move."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, observation: Tensor, action_mask: Tensor, memory: Tensor | None = None) -> tuple[Tensor, ...]:
        logits, *others = run_network(self.network, observation, None, memory)
        return torch.where(action_mask, logits, torch.finfo(torch.float32).min), *others


def _trial_inputs(game: Game, network: nn.Module) -> list[Array]:
    """Positions from all through random games."""
    batch, seen = Batch(game, 1, seed=0), []
    batch.reset()
    for move in range(TRIAL_ROWS * 9):
        step = batch.step(batch.random_actions())
        if move % 9 == 0:
            seen.append((step.observation[0], step.action_mask[0]))
    memory = np.random.default_rng(0).uniform(-0.5, 0.5, (TRIAL_ROWS, memory_size(network))).astype(np.float32)
    return [*map(np.stack, zip(*seen, strict=True)), *([memory] if memory.size else [])]


@torch.no_grad()
def _difference(graph: _Graph, contents: bytes, game: Game) -> str | None:
    """How a file's outputs differ from torch's, if they do."""
    from florentine.baselines.networks.onnx import OnnxNetwork

    played, inputs = OnnxNetwork(contents, game), _trial_inputs(game, graph.network)
    for rows in (slice(None), slice(1)):
        given = [each[rows] for each in inputs]
        outputs = zip(
            ("logits", "values", "memory"), graph(*map(torch.tensor, given)), played.run(*given), strict=False
        )
        for name, expected, found in outputs:
            counted = given[1] if name == "logits" else slice(None)
            ours, theirs = expected.float().numpy()[counted], found[counted]
            if not (gap := np.abs(ours - theirs).max()) <= TOLERANCE * np.abs(ours).max() + 1e-5:
                return f"its {name} differ from torch's by {gap:.2g}"
    return None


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
