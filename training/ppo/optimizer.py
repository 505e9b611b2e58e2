"""SOAP for a network's matrices, and Adam for the rest."""

from collections.abc import Iterable
from typing import Any

import torch
from pytorch_optimizer import SOAP
from torch import Tensor

from florentine.training.ppo import workers

BETAS = (0.9, 0.99)
SOAP_SETTINGS: dict[str, Any] = {"shampoo_beta": 0.98, "weight_decay": 0.0, "precondition_frequency": 30}
LONGEST_SIDE = 512  # a longer side of a matrix is not preconditioned, since the cost grows with its square
FEWEST_NUMBERS = 128  # on a smaller matrix, SOAP's many calls cost more than it gains
WARM_UP = 20  # steps


def make_optimizer(name: str, parameters: Iterable[Tensor], rate: float) -> torch.optim.Optimizer:
    if name == "adam":
        return _Adam(parameters, rate, eps=1e-5, fused=True)
    return SoapAndAdam(list(parameters), rate)


class SoapAndAdam(torch.optim.Optimizer):
    """The two as one optimiser, which is all that Stable-Baselines3 saves."""

    def __init__(self, parameters: list[Tensor], rate: float) -> None:
        matrices = [each for each in parameters if _suits_soap(each)]
        others = [each for each in parameters if not _suits_soap(each)]
        self._soap = _Soap([{"params": matrices}], rate, BETAS, max_precondition_dim=LONGEST_SIDE, **SOAP_SETTINGS)
        self._adam = _Adam([{"params": others}], rate, BETAS, eps=1e-8, fused=True)
        self._own: list[Tensor] | None = None  # the matrices that this worker updates, if they are shared out
        super().__init__([*self._soap.param_groups, *self._adam.param_groups], {})

    def share_out(self) -> None:
        """Give each worker its own matrices to update. Otherwise all would repeat the costly part of a step."""
        shares: list[list[Tensor]] = [[] for _ in range(workers.count())]
        for matrix in sorted(self.param_groups[0]["params"], key=_cost, reverse=True):
            min(shares, key=lambda share: sum(map(_cost, share))).append(matrix)
        self._own = shares[workers.rank()]

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        soap, adam = self.param_groups
        steps = soap.get("step", 0)
        warmth = min((steps + 1) / WARM_UP, 1)
        # A matrix's first step makes its state, which every worker needs a place for.
        is_first = any(matrix.grad is not None and not self.state.get(matrix) for matrix in soap["params"])
        matrices = soap["params"] if self._own is None or is_first else self._own
        for part, group in ((self._soap, {**soap, "params": matrices}), (self._adam, adam)):
            part.param_groups, part.state = [{**group, "lr": group["lr"] * warmth}], self.state
            part.step()
        soap["step"] = steps + 1
        self._exchange({matrix: [matrix] for matrix in soap["params"]})

    def share_state(self) -> None:
        """Give every worker the state of every matrix, so that the first can save it whatever befalls the others."""
        self._exchange({matrix: _tensors(self.state.get(matrix, {})) for matrix in self.param_groups[0]["params"]})

    def _exchange(self, tensors: dict[Tensor, list[Tensor]]) -> None:
        """Each matrix's tensors become those of the worker that updates it."""
        if self._own is not None:
            own = {tensor for matrix in self._own for tensor in tensors[matrix]}
            workers.take_from_owners([tensor for each in tensors.values() for tensor in each], own)

    def __getstate__(self) -> dict[str, Any]:
        """torch would copy only the groups and their state."""
        return super().__getstate__() | {"_soap": self._soap, "_adam": self._adam, "_own": self._own}


class _Adam(torch.optim.Adam):
    """torch's asks CUDA whether a graph is being captured, which opens a context on GPU 0 even in a run on the CPU."""

    def _accelerator_graph_capture_health_check(self) -> None: ...

    def _cuda_graph_capture_health_check(self) -> None: ...  # its name in older releases


class _Soap(SOAP):
    """It finds its first bases on the CPU, whose `eigh` is safer with a singular matrix, and on Apple's GPUs all."""

    data_format, maximize = "channels_first", False  # which a copy would lose

    @staticmethod
    def get_orthogonal_matrix(mat: Any) -> list[Any]:
        device = next((each.device for each in mat if len(each)), torch.device("cpu"))
        return _moved(SOAP.get_orthogonal_matrix(_moved(mat, "cpu")), device)

    def get_orthogonal_matrix_qr(self, state: Any, max_precondition_dim: int = 10000, merge_dims: bool = False) -> Any:
        device = state["exp_avg_sq"].device
        copies = {name: _moved(state[name], _solver(device)) for name in ("exp_avg_sq", "GG", "Q")}
        bases = super().get_orthogonal_matrix_qr(copies, max_precondition_dim, merge_dims)
        state["exp_avg_sq"] = _moved(copies["exp_avg_sq"], device)  # it is sorted with the bases
        return _moved(bases, device)


def _solver(device: torch.device) -> torch.device:
    return torch.device("cpu") if device.type == "mps" else device


def _moved(state: Any, device: Any) -> Any:
    """SOAP keeps a tensor for each side of a matrix, or an empty list for a side that is too long."""
    return state.to(device) if isinstance(state, Tensor) else [_moved(each, device) for each in state]


def _tensors(state: dict[str, Any]) -> list[Tensor]:
    if not state:
        return []
    return [state["exp_avg"], state["exp_avg_sq"], *(side for side in state["GG"] + state["Q"] if len(side))]


def _suits_soap(parameter: Tensor) -> bool:
    return sum(side > 1 for side in parameter.shape) > 1 and parameter.numel() >= FEWEST_NUMBERS


def _cost(matrix: Tensor) -> int:
    """Multiplications in a step, and as many again as its calls take."""
    return matrix.numel() * sum(side for side in matrix.shape if side <= LONGEST_SIDE) + 1_500_000
