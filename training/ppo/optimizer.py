"""SOAP for a network's matrices, and Adam for the rest."""

from collections.abc import Iterable
from typing import Any

import torch
from pytorch_optimizer import SOAP
from torch import Tensor, distributed

BETAS = (0.9, 0.99)
SOAP_SETTINGS: dict[str, Any] = {"shampoo_beta": 0.98, "weight_decay": 0.0, "precondition_frequency": 30}
LONGEST_SIDE = 512  # a longer side of a matrix is not preconditioned, since the cost grows with its square
FEWEST_NUMBERS = 128  # on a smaller matrix, SOAP's many calls cost more than it gains
WARM_UP = 20  # steps


def make_optimizer(name: str, parameters: Iterable[Tensor], rate: float) -> torch.optim.Optimizer:
    if name == "adam":
        return torch.optim.Adam(parameters, rate, eps=1e-5, fused=True)
    return SoapAndAdam(list(parameters), rate)


class SoapAndAdam(torch.optim.Optimizer):
    """The two as one optimiser, which is all that Stable-Baselines3 saves."""

    def __init__(self, parameters: list[Tensor], rate: float) -> None:
        matrices = [each for each in parameters if _suits_soap(each)]
        others = [each for each in parameters if not _suits_soap(each)]
        self._soap = SOAP([{"params": matrices}], rate, BETAS, max_precondition_dim=LONGEST_SIDE, **SOAP_SETTINGS)
        self._adam = torch.optim.Adam([{"params": others}], rate, BETAS, eps=1e-8, fused=True)
        self._shares, self._rank = [matrices], 0
        super().__init__([*self._soap.param_groups, *self._adam.param_groups], {})

    def share_out(self) -> None:
        """Give each worker its own matrices to update. Otherwise all would repeat the costly part of a step."""
        self._shares, self._rank = [[] for _ in range(distributed.get_world_size())], distributed.get_rank()
        for matrix in sorted(self.param_groups[0]["params"], key=_cost, reverse=True):
            min(self._shares, key=lambda share: sum(map(_cost, share))).append(matrix)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        soap, adam = self.param_groups
        steps = soap.get("step", 0)
        warmth = min((steps + 1) / WARM_UP, 1)
        for part, group in ((self._soap, {**soap, "params": self._shares[self._rank]}), (self._adam, adam)):
            part.param_groups, part.state = [{**group, "lr": group["lr"] * warmth}], self.state
            part.step()
        soap["step"] = steps + 1
        if len(self._shares) > 1 and soap["params"]:
            self._exchange_matrices()

    def gather_state(self) -> None:
        """Give the first worker, which saves the run, the state of every matrix. All workers must call it."""
        if len(self._shares) > 1:
            states: list[Any] = [None] * len(self._shares)
            own = [self.state[matrix] for matrix in self._shares[self._rank]] if self._rank else []
            distributed.gather_object(own, None if self._rank else states)
            for share, state in zip(self._shares[1:], states[1:], strict=True):
                self.state.update(zip(share, state or [], strict=False))

    def _exchange_matrices(self) -> None:
        own = set(self._shares[self._rank])
        matrices = self.param_groups[0]["params"]
        flat = torch.cat([(matrix if matrix in own else torch.zeros_like(matrix)).flatten() for matrix in matrices])
        distributed.all_reduce(flat)
        for matrix, values in zip(matrices, flat.split([matrix.numel() for matrix in matrices]), strict=True):
            matrix.copy_(values.view_as(matrix))


def _suits_soap(parameter: Tensor) -> bool:
    return sum(side > 1 for side in parameter.shape) > 1 and parameter.numel() >= FEWEST_NUMBERS


def _cost(matrix: Tensor) -> int:
    """Multiplications in a step, and as many again as its calls take."""
    return matrix.numel() * sum(side for side in matrix.shape if side <= LONGEST_SIDE) + 1_500_000
