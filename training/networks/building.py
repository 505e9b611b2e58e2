"""Making the network that a run's settings, or a weights file, describe."""

import pkgutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from florentine.baselines.networks.network import load_network
from florentine.envs import Batch, FlorentineError, Game
from florentine.envs.core.checks import check_name, quote
from florentine.training.networks.gru import Gru
from florentine.training.networks.mlp import Mlp
from florentine.training.networks.sets import Sets

MOST_MEMORY = 65_536
TRIAL_SIZES = (3, 1)  # a network that squeezes its output fails on a single row


def build_network(
    game: Game,
    network: str | Callable[[Game], Any],
    layers: Sequence[int],
    table_width: int,
    leave_out: Sequence[str],
    norm: str,
) -> nn.Module:
    if network == "mlp":
        return Mlp(game, layers, table_width, norm=norm)
    if network in ("sets", "gru"):
        fields = [check_name("field to leave out", name, game.layout.fields) for name in leave_out]
        return (Sets if network == "sets" else Gru)(game, layers, table_width, fields, norm)
    name = network if isinstance(network, str) else getattr(network, "__name__", quote(network))
    try:
        module = (pkgutil.resolve_name(network) if isinstance(network, str) else network)(game)
    except Exception as error:
        raise FlorentineError(
            f"cannot make the network {name} by calling it with (game): {type(error).__name__}: {error}"
        ) from error
    try:
        _check(module, game)
    except FlorentineError as error:
        raise FlorentineError(f"the network {name} {error}") from error.__cause__
    return module


def from_weights(path: Path, game: Game) -> Mlp:
    """The torch form of a weights file."""
    played = load_network(path, game)
    design = played.design
    network = build_network(
        played.game, design.network, played.layers, played.table_width, design.leave_out, design.norm
    )
    assert isinstance(network, Mlp)
    try:
        network.load_arrays(played.arrays)
    except RuntimeError as error:
        raise FlorentineError(f"{path}: holds a network that the trainer does not make: {error}") from None
    return network


def memory_size(network: nn.Module) -> int:
    return getattr(network, "memory_size", None) or 0


def _check(network: Any, game: Game) -> None:
    if not isinstance(network, nn.Module):
        raise FlorentineError(f"must be a torch.nn.Module, not {quote(network)}")
    size = memory_size(network)
    if not isinstance(size, int) or not 0 <= size <= MOST_MEMORY:
        raise FlorentineError(f"must have a memory_size from 1 to {MOST_MEMORY:,}, or none, not {quote(size)}")
    was_training = network.training
    for rows in TRIAL_SIZES:
        _check_outputs(network.eval(), game, rows, size)
    network.train(was_training)


def _check_outputs(network: nn.Module, game: Game, rows: int, size: int) -> None:
    shapes = {"logits": [rows, game.num_actions], "values": [rows]} | ({"memory": [rows, size]} if size else {})
    given = f"observations {[rows, game.observation_size]}" + f" and memory {[rows, size]}" * bool(size)
    expected = f"given {given}, forward must return " + ", ".join(f"{name} {shape}" for name, shape in shapes.items())
    inputs = [torch.from_numpy(Batch(game, rows).reset().observation), torch.zeros(rows, size)]
    try:
        outputs = network(*inputs[: 1 + bool(size)])
    except Exception as error:
        raise FlorentineError(f"raised {type(error).__name__}: {error}; {expected}") from error
    parts = outputs if isinstance(outputs, tuple | list) else [outputs]
    found = [list(part.shape) if isinstance(part, Tensor) else type(part).__name__ for part in parts]
    if found != list(shapes.values()):
        raise FlorentineError(f"returns {', '.join(map(str, found))}; {expected}")
    if not all(part.is_floating_point() and part.isfinite().all() for part in parts):
        raise FlorentineError("must return finite floating-point numbers; the trainer masks the logits itself")
    if torch.is_grad_enabled() and not parts[0].requires_grad:
        raise FlorentineError("has no parameter that its logits depend on, so it cannot learn")
