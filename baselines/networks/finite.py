"""The check that every network's outputs pass before a move is made from them."""

import numpy as np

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
