"""The check that every network's outputs pass before a move is made from them."""

from typing import Any

import numpy as np

from florentine.baselines.bots.base import as_array
from florentine.envs import FlorentineError
from florentine.envs.engine.jit import Array


def check_finite(masks: Array, logits: Array, value: Array | None = None, memory: Array | None = None) -> None:
    """The logit of an illegal action may be anything."""
    outputs = {"logit of a legal action": logits[np.asarray(masks, np.bool_)], "value": value, "memory": memory}
    for name, output in outputs.items():
        if output is not None and not np.isfinite(output).all():
            raise FlorentineError(
                f"the network gives a {name} that is NaN or infinite, so it cannot play; its training may have diverged"
            )


def best_actions(logits: Any, masks: Any) -> Array:
    """The legal action with the highest logit in each row, of arrays or tensors. A bare `argmax` would pick a NaN."""
    logits, masks = as_array(logits), as_array(masks)
    check_finite(masks, logits)
    return np.where(masks, logits, -np.inf).argmax(axis=1)
