"""Calling the hooks of a user's algorithm, so that a wrong one gets a message that names it."""

import inspect
import re
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np
import torch
from torch import Tensor

from florentine.envs import FlorentineError
from florentine.envs.util.checks import quote, suggestion
from florentine.training.networks.outputs import Output
from florentine.training.ppo.devices import as_column, plain_memory_errors
from florentine.training.ppo.minibatch import Minibatch
from florentine.training.ppo.rollout import Rollout

HOOKS = ("setup", "act", "prepare", "loss", "after_update")
GIVEN = ("observations", "masks", "seats", "episodes", "central", "memory")  # the columns that the trainer fills
METRIC_NAME = re.compile(r"\w[\w./-]*")


def setup(algorithm: Any, hyperparameters: Mapping[str, Any]) -> None:
    signature = inspect.signature(algorithm.setup)
    try:
        signature.bind(**hyperparameters)
    except TypeError as error:
        taken = ", ".join(signature.parameters) or "none"
        raise _wrong(algorithm, "setup", f"{error}; it takes these hyperparameters: {taken}") from None
    _refuse_misspelt_hooks(type(algorithm))
    _call(algorithm, "setup", **hyperparameters)


def act(algorithm: Any, batch: Minibatch, out: Output) -> dict[str, Tensor]:
    """The collector turns gradients off."""
    masks = batch["masks"]
    columns = _columns(algorithm, "act", _call(algorithm, "act", batch, out), len(masks))
    actions = columns.get("actions")
    if actions is None or actions.ndim != 1 or actions.is_floating_point() or actions.dtype == torch.bool:
        raise _wrong(algorithm, "act", f"must give 'actions' as {len(masks)} whole numbers, not {quote(actions)}")
    if taken := [name for name in GIVEN if name in columns]:
        raise _wrong(algorithm, "act", f"cannot replace the column {taken[0]!r}; give yours another name")
    for name in ("log_probabilities", "values"):
        if name in columns and columns[name].ndim != 1:
            raise _wrong(algorithm, "act", f"must give {name!r} the shape [{len(masks)}]")
    actions = columns["actions"] = actions.long()
    existing = actions.clamp(0, masks.shape[1] - 1)
    is_legal = masks.gather(1, existing[:, None])[:, 0] & (existing == actions)
    if not is_legal.all():
        row = int(is_legal.int().argmin())
        raise _wrong(algorithm, "act", f"chose the action {int(actions[row])} in row {row}, whose mask forbids it")
    return columns


def check_like(algorithm: Any, name: str, rows: Tensor, column: Tensor) -> None:
    """Storing them would otherwise round or broadcast them."""
    if rows.shape[1:] != column.shape[1:] or rows.dtype != column.dtype:
        found, before = (f"{each.dtype} {list(each.shape[1:])}" for each in (rows, column))
        raise _wrong(algorithm, "act", f"must give {name!r} alike at every move, not as {before} and then as {found}")


@torch.no_grad()
def prepare(algorithm: Any, rollout: Rollout) -> dict[str, Tensor]:
    rows = len(rollout["actions"])
    tensors = _columns(algorithm, "prepare", _call(algorithm, "prepare", rollout), rows)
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


def _columns(algorithm: Any, hook: str, columns: Any, rows: int) -> dict[str, Tensor]:
    if not isinstance(columns, Mapping):
        raise _wrong(algorithm, hook, f"must return a dict of columns, not {quote(columns)}")
    for name, column in columns.items():
        if not isinstance(column, Tensor | np.ndarray) or column.shape[:1] != (rows,):
            found = f"the shape {list(column.shape)}" if hasattr(column, "shape") else quote(column)
            raise _wrong(algorithm, hook, f"must give {name!r} a row for each of {rows} decisions, not {found}")
    return {name: as_column(column, algorithm.device) for name, column in columns.items()}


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


def _refuse_misspelt_hooks(kind: type) -> None:
    """A method that is named much like a hook, and that no other method uses, would silently never run."""
    own = kind.__mro__[: kind.__mro__.index(torch.nn.Module) - 1]  # the classes that build on PPO
    methods = {name: each for base in own for name, each in vars(base).items() if inspect.isfunction(each)}
    used = {name for method in methods.values() for name in _names_in(inspect.unwrap(method).__code__)}
    for name in sorted(methods.keys() - used):
        if not name.startswith("_") and name not in (*HOOKS, "update") and (hint := suggestion(name, HOOKS)):
            raise FlorentineError(
                f"{kind.__name__}.{name} is no hook, so the trainer never calls it{hint}; "
                "if it is a method of your own, start its name with an underscore"
            )


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
