"""Layers that treat every row of an observation's table with the same weights."""

import torch
from torch import Tensor, nn

from florentine.baselines.networks.inputs import PooledRows
from florentine.envs import Game
from florentine.training.networks.layers import linear
from florentine.training.networks.legal import Legal

UNLINKED = -1


def encode_rows(table: Tensor, weight: Tensor, shift: Tensor) -> Tensor:
    """`relu(row @ weight.T + shift)` of a table [n, rows, columns], as [rows, n, width], which needs no copy of it."""
    by_row = table.transpose(0, 1)
    return torch.baddbmm(shift, by_row, weight.T.expand(by_row.shape[0], -1, -1)).relu_()


class TablePool(nn.Module):
    """Encodes each row, with a learnt shift for its place in the table, and adds them up."""

    def __init__(self, rows: PooledRows, width: int) -> None:
        super().__init__()
        self.rows = rows
        self.weight = linear(rows.columns, width, 2**0.5).weight
        self.places = nn.Parameter(0.1 * torch.randn(rows.count, width))

    def forward(self, observations: Tensor) -> Tensor:
        return encode_rows(self.rows.of(observations), self.weight, self.places[:, None]).sum(0) * self.rows.scale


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
    row_of: Tensor
    role_of: Tensor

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
        row_of, role_of = torch.full((2, game.num_actions), UNLINKED)
        for link in links:
            role = roles.index(link.role)
            matrix[link.row, role, link.action] += 1
            row_of[link.action], role_of[link.action] = link.row, role
        self.register_buffer("links", matrix.flatten(0, 1))
        self.register_buffer("row_of", row_of.clone(), persistent=False)
        self.register_buffer("role_of", role_of.clone(), persistent=False)
        self.has_single_links = len({link.action for link in links}) == len(links)

    def forward(self, logits: Tensor, observations: Tensor, hidden: Tensor, legal: Legal | None) -> Tensor:
        """Add the scores to `logits`, in place. Given the legal actions, it may add only theirs."""
        table = observations[:, self.where].unflatten(1, self.shape)
        if legal is not None and self.has_single_links and len(legal.places) < len(table) * self.shape[0]:
            return self._score_legal(logits, table, hidden, legal)
        shift = nn.functional.linear(hidden, self.context.weight, self.context.bias + self.row.bias)
        scores = self.roles(encode_rows(table, self.row.weight, shift)).transpose(0, 1).flatten(1)
        return logits.addmm_(scores.to(logits.dtype), self.links.to(logits.dtype))

    def _score_legal(self, logits: Tensor, table: Tensor, hidden: Tensor, legal: Legal) -> Tensor:
        """Encode a row only for a legal action that is linked to it.

        In Princes that is 4 rows of 132, and a CPU trains 1.6 times as fast for it.
        """
        actions = legal.actions(logits.shape[1])
        linked = (self.row_of.take(actions) != UNLINKED).nonzero()[:, 0]
        decisions, actions = legal.rows.take(linked), actions.take(linked)
        rows = self.row(table[decisions, self.row_of.take(actions)]) + self.context(hidden).index_select(0, decisions)
        scores = self.roles(rows.relu_()).gather(1, self.role_of.take(actions)[:, None])
        return logits.put_(legal.places.take(linked), scores, accumulate=True)
