"""Making the network that a run's settings describe."""

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from florentine.envs import Batch, FlorentineError, Game
from florentine.envs.util.checks import check_name, quote
from florentine.training.networks.gru import Gru
from florentine.training.networks.mlp import Mlp
from florentine.training.networks.outputs import UNPACKED, memory_size, run_network
from florentine.training.networks.sets import Sets
from florentine.training.networks.trials import cpu_copy
from florentine.training.settings import Settings

MOST_MEMORY = 65_536
TRIAL_SIZES = (3, 1)  # a network that squeezes its output fails on a single row


def network_for(settings: Settings, game: Game) -> nn.Module:
    return build_network(
        game, settings.network, settings.layers, settings.table_width, settings.leave_out, settings.norm
    )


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
    check_network(module, game, name)
    return module


def check_network(network: Any, game: Game, name: str) -> None:
    """Refuse a user's network that has the wrong outputs, with those that were expected."""
    try:
        _check(network, game)
    except FlorentineError as error:
        raise FlorentineError(f"the network {name} {error}") from error.__cause__


@torch.no_grad()
def check_modes_agree(network: nn.Module, game: Game, name: str) -> None:
    """Refuse a network that gives other logits in train mode than in eval mode, as with Dropout or BatchNorm."""
    twin, batch = cpu_copy(network), Batch(game, 16, seed=0)
    batch.reset()
    observations = torch.from_numpy(batch.step(batch.random_actions()).observation)
    memory = torch.zeros(batch.size, memory_size(twin)) if memory_size(twin) else None
    with torch.random.fork_rng(devices=[]):
        for weight in twin.parameters():
            if not weight.any():  # a layer that starts at zero would hide what comes before it
                weight.normal_(std=0.1)
        logits = [run_network(twin.train(mode), observations, None, memory).logits for mode in (False, True, False)]
    if max((logits[0] - other).abs().max() for other in logits[1:]) > 1e-3 * logits[0].abs().max():
        raise FlorentineError(
            f"the network {name} gives other logits when it learns than when it acts, as with Dropout or BatchNorm, "
            "which PPO would take for a change of policy; set any dropout to 0, use LayerNorm, and update running "
            "statistics in the algorithm's after_update"
        )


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
    given, inputs = (
        f"observations {[rows, game.observation_size]}",
        [torch.tensor(Batch(game, rows, seed=0).reset().observation)],
    )
    if size:
        given += f" and memory {[rows, size]}"
        inputs.append(torch.zeros(rows, size))
    expected = f"given {given}, forward must return " + ", ".join(f"{name} {shape}" for name, shape in shapes.items())
    try:
        outputs = network(*inputs)
    except Exception as error:
        raise FlorentineError(f"raised {type(error).__name__}: {error}; {expected}") from error
    if isinstance(outputs, Mapping):
        if not all(name in outputs for name in shapes):
            raise FlorentineError(f"returns a dict of {quote(list(outputs))}; {expected}")
        outputs = [outputs[name] for name in UNPACKED if name in outputs]
    parts = outputs if isinstance(outputs, tuple | list) else [outputs]
    found = [list(part.shape) if isinstance(part, Tensor) else type(part).__name__ for part in parts]
    if found != list(shapes.values()):
        raise FlorentineError(f"returns {', '.join(map(str, found))}; {expected}")
    if not all(part.is_floating_point() and part.isfinite().all() for part in parts):
        raise FlorentineError("must return finite floating-point numbers; the trainer masks the logits itself")
    if torch.is_grad_enabled() and not parts[0].requires_grad:
        raise FlorentineError("has no parameter that its logits depend on, so it cannot learn")
