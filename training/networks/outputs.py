"""What a network returns, and the one way in which the trainer calls any network."""

import inspect
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

UNPACKED = ("logits", "values", "memory")


class Output(tuple[Tensor, ...]):
    """A network's outputs by name, as `out.logits` or `out["logits"]`.

    As a tuple it is `(logits, values)`, with the next `memory` as a third if the network has one.
    """

    logits: Tensor
    values: Tensor
    memory: Tensor
    hidden: Tensor

    def __new__(cls, **outputs: Any) -> "Output":
        output = super().__new__(cls, [outputs[name] for name in UNPACKED if name in outputs])
        vars(output).update(outputs)
        return output

    def __getitem__(self, key: Any) -> Any:
        return vars(self)[key] if isinstance(key, str) else super().__getitem__(key)

    def __contains__(self, name: object) -> bool:
        return name in vars(self)

    def select(self, rows: Tensor | slice) -> "Output":
        """The outputs for some rows. One that has no row for each decision, such as a penalty, stays whole.

        :meta private:
        """
        selected = dict(vars(self))
        for name, each in vars(self).items():
            if isinstance(each, Tensor) and each.shape[:1] == self.logits.shape[:1]:
                selected[name] = each[rows] if isinstance(rows, slice) else each.index_select(0, rows)
        return Output(**selected)

    def __getnewargs_ex__(self) -> tuple[tuple[()], dict[str, Any]]:
        return (), vars(self)


def by_name(returned: Any) -> dict[str, Any]:
    """What a network's `forward` returned, which is a tuple or a dict."""
    if isinstance(returned, Output):
        return dict(vars(returned))
    if isinstance(returned, Mapping):
        return dict(returned)
    return dict(zip(UNPACKED, returned, strict=False))


def memory_size(network: nn.Module) -> int:
    """How many numbers a network remembers for each seat; 0 if it has no memory."""
    return getattr(network, "memory_size", None) or 0


def run_network(
    network: Any,
    observations: Tensor,
    masks: Tensor | None = None,
    memory: Tensor | None = None,
    counts: Sequence[int] | None = None,
) -> Output:
    """The outputs for some decisions, with float32 logits and values.

    With a memory, `counts` packs the rows into sequences as `Minibatch` describes, which start from `memory`.
    """
    forward = inspect.getattr_static(network, "forward")
    keywords = {"masks": masks} if _takes(forward, "masks") else {}
    if memory is None:
        outputs = by_name(network(observations, **keywords))
    elif counts is None:
        outputs = by_name(network(observations, memory, **keywords))
    elif _takes(forward, "counts"):
        outputs = by_name(network(observations, memory, counts=counts, **keywords))
    else:
        outputs = _step_by_step(network, observations, masks, memory, counts)
    return Output(**outputs | {"logits": outputs["logits"].float(), "values": outputs["values"].float()})


def _step_by_step(
    network: nn.Module, observations: Tensor, masks: Tensor | None, memory: Tensor, counts: Sequence[int]
) -> dict[str, Tensor]:
    steps, start = [], 0
    for count in counts:
        rows = slice(start, start + count)
        steps.append(run_network(network, observations[rows], None if masks is None else masks[rows], memory[:count]))
        memory, start = steps[-1].memory, rows.stop
    return {name: torch.cat([torch.atleast_1d(step[name]) for step in steps]) for name in vars(steps[0])}


@cache
def _takes(forward: Any, keyword: str) -> bool:
    return inspect.isfunction(forward) and keyword in inspect.signature(forward).parameters
