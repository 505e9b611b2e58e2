"""Trial positions, on which a saved network must give what the live one gives."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from florentine.envs import Batch, FlorentineError, Game
from florentine.envs.engine.jit import Array
from florentine.training.networks.outputs import UNPACKED, memory_size, run_network

POSITIONS, MOVES_APART = 64, 7
# Both are shares of an output's largest number.
ROUNDING = 1e-3  # by which two libraries may differ
UNCHANGED = 1e-5  # within which an earlier form of a network still stands for it


class Trial:
    """Positions from all through random games. `inputs` are their observations, masks and, if needed, memories."""

    def __init__(self, game: Game, network: nn.Module) -> None:
        batch, observations, masks = Batch(game, 1, seed=0), [], []
        batch.reset()
        for _ in range(POSITIONS):
            for _ in range(MOVES_APART):
                step = batch.step(batch.random_actions())
            observations.append(step.observation[0])
            masks.append(step.action_mask[0])
        self.inputs = [np.stack(observations), np.stack(masks)]
        if size := memory_size(network):
            self.inputs.append(np.random.default_rng(0).uniform(-0.5, 0.5, (POSITIONS, size)).astype(np.float32))

    def outputs(self, network: nn.Module) -> list[Array]:
        """The logits, values and any memory that a module gives in eval mode, which must be finite."""
        if any(weight.device.type != "cpu" for weight in network.parameters()):
            network = cpu_copy(network)  # a GPU may round far more coarsely
        observations = torch.tensor(self.inputs[0])
        memory = torch.tensor(self.inputs[2]) if memory_size(network) else None
        with _undisturbed(network):
            outputs = [each.float().numpy() for each in run_network(network.eval(), observations, None, memory)]
        for name, output in zip(UNPACKED, outputs, strict=False):
            if not np.isfinite(output).all():
                raise FlorentineError(f"the network gives NaN or infinite {name}, so it is not saved")
        return outputs

    def difference(self, expected: Sequence[Array], found: Sequence[Array], tolerance: float) -> str | None:
        """How the outputs for the first positions differ from the expected ones, if they do."""
        for name, ours, theirs in zip(UNPACKED, expected, found, strict=False):
            counted = self.inputs[1][: len(theirs)] if name == "logits" else slice(None)
            gap = np.abs(ours[: len(theirs)][counted] - theirs[counted]).max()
            if not gap <= tolerance * (np.abs(ours).max() + 0.01):
                return f"its {name} differ from the module's by {gap:.2g}"
        return None


def cpu_copy(network: nn.Module) -> nn.Module:
    """A whole copy, with all that a `state_dict` leaves out."""
    with _CopyingToCpu():
        return copy.deepcopy(network).cpu()


class _CopyingToCpu(TorchFunctionMode):
    """`Module.cpu` passes over tensors in plain attributes, and `deepcopy` refuses those that `forward` has made."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is Tensor.__deepcopy__:
            return args[0].detach().to("cpu", copy=True)
        return func(*args, **kwargs or {})


@contextmanager
def _undisturbed(network: nn.Module) -> Iterator[None]:
    """Keeps each part's mode, and torch's random state."""
    modes = {module: module.training for module in network.modules()}
    try:
        with torch.no_grad(), torch.random.fork_rng(devices=[]):
            yield
    finally:
        for module, mode in modes.items():
            module.train(mode)
