"""The optimizer: Muon for the hidden layers, and Adam for the rest."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9


class MuonAdam(torch.optim.Adam):
    """`torch.optim.Muon` always works in bfloat16, which crawls on most laptops, and cannot share one optimizer."""

    def __init__(self, matrices: Iterable[Tensor], others: Iterable[Tensor], lr: float) -> None:
        super().__init__([{"params": list(others)}, {"params": list(matrices)}], lr=lr, eps=1e-5, fused=True)
        self.dtype = torch.float32

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:
        group = self.param_groups[1]
        for matrix in group["params"]:
            state = self.state[matrix]
            if not state:  # Adam expects a step count when it loads a state
                state.update(step=torch.zeros(()), momentum=torch.zeros_like(matrix))
            state["momentum"].lerp_(matrix.grad, 1 - MOMENTUM)
            update = _orthogonalise(matrix.grad.lerp(state["momentum"], MOMENTUM).to(self.dtype))
            # This scale gives updates the size of Adam's, so that one learning rate serves both.
            matrix.add_(update, alpha=-0.2 * group["lr"] * max(matrix.shape) ** 0.5)
            matrix.grad = None  # so that Adam passes it by
        super().step()


def _orthogonalise(update: Tensor) -> Tensor:
    """Push the singular values towards 1, by the quintic Newton-Schulz iteration of Jordan and others (2024)."""
    tall = update.shape[0] > update.shape[1]
    wide = (update.T if tall else update) / (update.norm() + 1e-7)
    for _ in range(5):
        gram = wide @ wide.T
        wide = torch.addmm(wide, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), wide, beta=3.4445)
    return wide.T if tall else wide
