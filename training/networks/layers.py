"""The plain layers, and the policy layer in which like actions learn together."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor, nn

MANY_NUMBERS = 20
REACHES = (2, 6, 18)


def linear(inputs: int, outputs: int, gain: float) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


def action_families(names: Sequence[str]) -> Tensor:
    """How much each action belongs to each family, [actions, families], read from the actions' names.

    Actions that start with the same words are a family. Among many numbered ones, such as bids, so are neighbours.
    """
    words = [name.split() for name in names]
    starts = Counter(tuple(name[:length]) for name in words for length in range(1, len(name)))
    families = []
    for start in (start for start, count in starts.items() if count > 1):
        members = torch.tensor([tuple(name[: len(start)]) == start for name in words])
        families.append(members.float())
        numbers = torch.tensor([int(name[-1]) if name[-1].isdigit() else -1 for name in words]).where(members, -1)
        if (numbers >= 0).sum() >= MANY_NUMBERS:
            for reach in REACHES:
                for middle in range(0, min(int(numbers.max()), 16 * reach) + 1, reach):
                    families.append((-(((numbers - middle) / reach) ** 2) / 2).exp() * (numbers >= 0))
    matrix = torch.stack(families, dim=1) if families else torch.zeros(len(names), 1)
    return matrix * (matrix > 0.01)


class PolicyLayer(nn.Module):
    """A linear layer in which an action's weights are its own plus its families', so like actions learn together."""

    families: Tensor

    def __init__(self, inputs: int, names: Sequence[str]) -> None:
        super().__init__()
        self.register_buffer("families", action_families(names), persistent=False)
        self.own = linear(inputs, len(names), 0.01)
        self.shared = nn.Parameter(torch.zeros(self.families.shape[1], inputs))

    def weight(self) -> Tensor:
        return torch.addmm(self.own.weight, self.families, self.shared)

    def forward(self, hidden: Tensor) -> Tensor:
        return nn.functional.linear(hidden, self.weight(), self.own.bias)
