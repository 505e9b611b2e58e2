"""The network that `train` fits. `baselines.network` plays the same one in NumPy."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from florentine.envs.core.rules import Rules
from florentine.envs.engine.jit import Array

MANY_NUMBERS = 20
REACHES = (2, 6, 18)


def _linear(inputs: int, outputs: int, gain: float) -> nn.Linear:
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
        self.own = _linear(inputs, len(names), 0.01)
        self.shared = nn.Parameter(torch.zeros(self.families.shape[1], inputs))

    def weight(self) -> Tensor:
        return torch.addmm(self.own.weight, self.families, self.shared)

    def forward(self, hidden: Tensor) -> Tensor:
        return nn.functional.linear(hidden, self.weight(), self.own.bias)


class TableHead(nn.Module):
    """Scores every row of one observation table with the same weights, for the actions linked to that row."""

    links: Tensor

    def __init__(self, rules: Rules, name: str, context: int, width: int) -> None:
        super().__init__()
        self.where, self.shape = rules.observation.slices[name], rules.observation.fields[name].shape
        links = [link for link in rules.links if link.field == name]
        roles = list(dict.fromkeys(link.role for link in links))
        width = min(width, 4 * self.shape[1])  # a narrow table needs few units
        self.row = _linear(self.shape[1], width, 2**0.5)
        self.context = _linear(context, width, 0.5)
        self.roles = _linear(width, len(roles), 0.01)
        matrix = torch.zeros(self.shape[0], len(roles), len(rules.actions))
        for link in links:
            matrix[link.row, roles.index(link.role), link.action] += 1
        self.register_buffer("links", matrix.flatten(0, 1))

    def forward(self, observations: Tensor, hidden: Tensor) -> Tensor:
        """Each row's score in each role, flat; `links` turns them into logits."""
        # Rows come first: with them in the middle, torch adds the context one number at a time.
        table = observations[:, self.where].unflatten(1, self.shape).transpose(0, 1).flatten(0, 1)
        rows = (self.row(table).unflatten(0, (self.shape[0], -1)) + self.context(hidden)).relu_()
        return self.roles(rows).transpose(0, 1).flatten(1)


class Network(nn.Module):
    """ReLU layers shared by policy and value, and a head for each table that the game links actions to."""

    def __init__(self, rules: Rules, layers: Sequence[int], table_width: int) -> None:
        super().__init__()
        sizes = [rules.observation.size, *layers]
        self.trunk = nn.ModuleList(_linear(sizes[index], sizes[index + 1], 2**0.5) for index in range(len(layers)))
        self.policy = PolicyLayer(sizes[-1], rules.actions)
        self.value = _linear(sizes[-1], 1, 0.1)
        linked = dict.fromkeys(link.field for link in rules.links) if table_width else {}
        self.tables = nn.ModuleDict({name: TableHead(rules, name, sizes[-1], table_width) for name in linked})

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of all the actions, and the value, of each observation."""
        hidden = observations
        for layer in self.trunk:
            hidden = layer(hidden).relu_()
        logits = self.policy(hidden)
        if self.tables:
            scores = torch.cat([head(observations, hidden) for head in self.tables.values()], dim=1)
            logits = torch.addmm(logits, scores, torch.cat([head.get_buffer("links") for head in self.tables.values()]))
        return logits, self.value(hidden)

    @torch.no_grad()
    def arrays(self) -> dict[str, Array]:
        """A copy of the weights as a weights file holds them, with the policy as one plain layer."""
        tensors = {name: tensor for name, tensor in self.state_dict().items() if not name.startswith("policy.")}
        tensors |= {"policy.weight": self.policy.weight(), "policy.bias": self.policy.own.bias.detach()}
        return {name: tensor.cpu().numpy().copy() for name, tensor in tensors.items()}

    def load_arrays(self, arrays: dict[str, Array]) -> None:
        tensors = {name.replace("policy.", "policy.own."): torch.from_numpy(array) for name, array in arrays.items()}
        self.load_state_dict({**tensors, "policy.shared": torch.zeros_like(self.policy.shared)})
