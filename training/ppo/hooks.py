"""Calling the hooks of a user's algorithm, so that a wrong one gets a message that names it."""

import inspect
import re
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from florentine.baselines.notices import notice
from florentine.envs import FlorentineError
from florentine.envs.util.checks import quote, suggestion
from florentine.training.networks.outputs import Output
from florentine.training.ppo import workers
from florentine.training.ppo.devices import plain_memory_errors
from florentine.training.ppo.rollout import Minibatch, Rollout

HOOKS = ("setup", "prepare", "loss", "after_update")
METRIC_NAME = re.compile(r"\w[\w./-]*")


def setup(algorithm: Any, hyperparameters: Mapping[str, Any]) -> None:
    signature = inspect.signature(algorithm.setup)
    try:
        signature.bind(**hyperparameters)
    except TypeError as error:
        taken = ", ".join(signature.parameters) or "none"
        raise _wrong(algorithm, "setup", f"{error}; it takes these hyperparameters: {taken}") from None
    _note_misspelt_hooks(type(algorithm))
    _call(algorithm, "setup", **hyperparameters)


@torch.no_grad()
def prepare(algorithm: Any, rollout: Rollout) -> dict[str, Tensor]:
    columns, rows = _call(algorithm, "prepare", rollout), len(rollout["actions"])
    if not isinstance(columns, Mapping):
        raise _wrong(algorithm, "prepare", f"must return a dict of columns, not {quote(columns)}")
    tensors = {}
    for name, column in columns.items():
        if not isinstance(column, Tensor | np.ndarray) or column.shape[:1] != (rows,):
            found = f"the shape {list(column.shape)}" if hasattr(column, "shape") else quote(column)
            raise _wrong(algorithm, "prepare", f"must give {name!r} a row for each of {rows} decisions, not {found}")
        tensor = torch.as_tensor(column).detach()
        tensors[name] = (tensor.float() if tensor.dtype == torch.float64 else tensor).to(algorithm.device)
    if "advantages" in tensors and tensors["advantages"].ndim != 1:  # it would broadcast, and learn nonsense
        raise _wrong(algorithm, "prepare", f"must give 'advantages' the shape [{rows}]")
    return tensors


def loss(algorithm: Any, batch: Minibatch, out: Output) -> tuple[Tensor, dict[str, Tensor]]:
    answer = _call(algorithm, "loss", batch, out)
    if not isinstance(answer, tuple | list) or len(answer) != 2 or not isinstance(answer[1], Mapping):
        raise _wrong(algorithm, "loss", f"must return the loss and a dict of metrics, not {quote(answer)}")
    total, metrics = answer
    if not isinstance(total, Tensor) or total.numel() != 1 or not total.requires_grad:
        found = f"one of the shape {list(total.shape)}" if isinstance(total, Tensor) else quote(total)
        raise _wrong(algorithm, "loss", f"must return a tensor of one number that has a gradient, not {found}")
    return total, {name: _metric(algorithm, name, value) for name, value in metrics.items()}


@torch.no_grad()
def after_update(algorithm: Any) -> None:
    _call(algorithm, "after_update")


def _metric(algorithm: Any, name: Any, value: Any) -> Tensor:
    if not isinstance(name, str) or not METRIC_NAME.fullmatch(name):
        raise _wrong(algorithm, "loss", f"must name a metric with letters, digits and _ . / -, not {quote(name)}")
    if isinstance(value, int | float | np.number):
        return torch.full((), float(value), device=algorithm.device)
    if not isinstance(value, Tensor) or value.numel() != 1:
        raise _wrong(algorithm, "loss", f"must give the metric {name!r} as one number, not {quote(value)}")
    return value.detach().reshape(()).to(algorithm.device, torch.float32)


def _call(algorithm: Any, hook: str, /, *arguments: Any, **keywords: Any) -> Any:
    try:
        with plain_memory_errors():
            return getattr(algorithm, hook)(*arguments, **keywords)
    except MemoryError:
        raise
    except Exception as error:
        own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == hook]
        place = f" at line {own[0].lineno} of {Path(own[0].filename).name}" if own else ""
        raise _wrong(algorithm, hook, f"raised {type(error).__name__}{place}: {error}") from error


def _wrong(algorithm: Any, hook: str, fault: str) -> FlorentineError:
    return FlorentineError(f"{type(algorithm).__name__}.{hook} {fault}")


def _note_misspelt_hooks(kind: type) -> None:
    unused = [hook for hook in HOOKS if sum(hook in vars(base) for base in kind.__mro__) == 1]
    for name, member in vars(kind).items():
        is_method = inspect.isfunction(member) and not name.startswith("_")
        if is_method and name not in (*HOOKS, "update") and (hint := suggestion(name, unused)) and not workers.rank():
            notice(f"{kind.__name__}.{name} is no hook, so the trainer never calls it{hint}")
