"""Layers that treat every row of an observation's table with the same weights."""

import torch
from torch import Tensor, nn

from florentine.baselines.networks.compiled_sets import links_of
from florentine.baselines.networks.inputs import PooledRows
from florentine.envs import Game
from florentine.training.networks import sparse
from florentine.training.networks.layers import linear


class TablePool(nn.Module):
    """Encodes each row, with a learnt shift for its place in the table, and adds them up."""

    def __init__(self, rows: PooledRows, width: int) -> None:
        super().__init__()
        self.rows = rows
        self.weight = linear(rows.columns, width, 2**0.5).weight
        self.places = nn.Parameter(0.1 * torch.randn(rows.count, width))

    def forward(self, observations: Tensor, compiled: bool) -> Tensor:
        if compiled:
            sums = sparse.Pool.apply(observations, self.rows.start, self.weight, self.places)
        else:
            sums = (self.rows.of(observations) @ self.weight.T + self.places).relu().sum(1)
        return sums * self.rows.scale


class HistoryPool(nn.Module):
    """The same for the `history` field, whose numbers name movers and actions."""

    def __init__(self, game: Game, width: int) -> None:
        super().__init__()
        self.where = game.layout.slices["history"]
        movers, actions = game.layout.high[self.where][:2].astype(int).tolist()
        self.movers = nn.Parameter(0.3 * torch.randn(movers + 1, width))
        self.actions = nn.Parameter(0.1 * torch.randn(actions + 1, width))
        self.places = nn.Parameter(0.3 * torch.randn(game.history, width))

    def forward(self, observations: Tensor) -> Tensor:
        movers, actions = observations[:, self.where].long().unflatten(1, (-1, 2)).unbind(2)
        entries = nn.functional.embedding(movers, self.movers) + nn.functional.embedding(actions, self.actions)
        return (entries + self.places).relu().sum(1) * len(self.places) ** -0.5


class TableHead(nn.Module):
    """Scores each row for the actions that are linked to it."""

    links: Tensor

    def __init__(self, game: Game, name: str, context: int, width: int) -> None:
        super().__init__()
        self.where, self.shape = game.layout.slices[name], game.layout.fields[name].shape
        links = [link for link in game.links if link.field == name]
        roles = list(dict.fromkeys(link.role for link in links))
        width = min(width, 4 * self.shape[1])  # a narrow table needs few units
        self.row = linear(self.shape[1], width, 2**0.5)
        self.context = linear(context, width, 0.5)
        self.roles = linear(width, len(roles), 0.01)
        matrix = torch.zeros(self.shape[0], len(roles), game.num_actions)
        for link in links:
            matrix[link.row, roles.index(link.role), link.action] += 1
        self.register_buffer("links", matrix.flatten(0, 1))
        self.listed = links_of(game, name, self.links.numpy())

    def forward(self, logits: Tensor, observations: Tensor, hidden: Tensor, legal: sparse.Legal | None) -> Tensor:
        """The logits with the scores added: given the legal actions, only theirs."""
        if legal is not None:
            shift = nn.functional.linear(hidden, self.context.weight, self.context.bias + self.row.bias)
            weights = self.row.weight, shift, self.roles.weight, self.roles.bias
            return sparse.Score.apply(logits, legal, self.listed, observations, *weights)
        rows = self.row(observations[:, self.where].unflatten(1, self.shape)) + self.context(hidden)[:, None]
        return torch.addmm(logits, self.roles(rows.relu()).flatten(1), self.links)
