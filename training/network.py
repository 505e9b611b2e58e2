"""The network that `train` fits. `baselines.network` plays the same one in NumPy."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from florentine.envs.core.rules import Rules


def _linear(inputs: int, outputs: int, gain: float) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


class TableHead(nn.Module):
    """Scores every row of one observation table with the same weights, for the actions linked to that row."""

    links: Tensor

    def __init__(self, rules: Rules, name: str, context: int, width: int) -> None:
        super().__init__()
        self.where, self.shape = rules.observation.slices[name], rules.observation.fields[name].shape
        links = [link for link in rules.links if link.field == name]
        roles = list(dict.fromkeys(link.role for link in links))
        self.row = _linear(self.shape[1], width, 2**0.5)
        self.context = _linear(context, width, 0.5)
        self.roles = _linear(width, len(roles), 0.01)
        matrix = torch.zeros(self.shape[0], len(roles), len(rules.actions))
        for link in links:
            matrix[link.row, roles.index(link.role), link.action] += 1
        self.register_buffer("links", matrix.flatten(0, 1))

    def forward(self, observations: Tensor, hidden: Tensor) -> Tensor:
        """Each row's score in each role, flat; `links` turns them into logits."""
        rows = self.row(observations[:, self.where].reshape(-1, self.shape[1])).unflatten(0, (-1, self.shape[0]))
        return self.roles((rows + self.context(hidden)[:, None]).relu_()).flatten(1)


class Network(nn.Module):
    """ReLU layers shared by policy and value, and a head for each table that the game links actions to."""

    def __init__(self, rules: Rules, layers: Sequence[int], table_width: int) -> None:
        super().__init__()
        sizes = [rules.observation.size, *layers]
        self.trunk = nn.ModuleList(_linear(sizes[index], sizes[index + 1], 2**0.5) for index in range(len(layers)))
        self.policy = _linear(sizes[-1], len(rules.actions), 0.01)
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
            logits = torch.addmm(logits, scores, torch.cat([head.links for head in self.tables.values()]))
        return logits, self.value(hidden)
