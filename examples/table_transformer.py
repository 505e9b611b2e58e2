"""A transformer over the rows of a game's tables, for any game.

From this folder: florentine train florence --network table_transformer:TableTransformer
"""

import torch
from torch import nn

WIDTH, HEADS, DEPTH = 32, 2, 1


class TableTransformer(nn.Module):
    """Each row of a table is a token, and one more token holds the rest of the observation."""

    def __init__(self, game):
        super().__init__()
        self.describe = game.describe
        fields = game.layout.fields
        self.tables = [name for name, field in fields.items() if field.columns and name != "history"]
        self.others = [name for name, field in fields.items() if not field.columns]
        self.rows = nn.ModuleList(nn.Linear(fields[name].shape[1], WIDTH) for name in self.tables)
        self.rest = nn.Linear(sum(fields[name].size for name in self.others), WIDTH)
        tokens = 1 + sum(fields[name].shape[0] for name in self.tables)
        self.places = nn.Parameter(0.1 * torch.randn(tokens, WIDTH))
        layer = nn.TransformerEncoderLayer(WIDTH, HEADS, 2 * WIDTH, dropout=0.0, batch_first=True, norm_first=True)
        self.transformer = nn.TransformerEncoder(layer, DEPTH, enable_nested_tensor=False)
        self.trunk = nn.Sequential(nn.Flatten(), nn.Linear(tokens * WIDTH, 128), nn.ReLU())
        self.policy, self.value = nn.Linear(128, game.num_actions), nn.Linear(128, 1)

    def forward(self, observations):
        fields = self.describe(observations)
        rest = torch.cat([fields[name][..., None].flatten(1) for name in self.others], dim=1)
        rows = [embed(fields[name]) for name, embed in zip(self.tables, self.rows, strict=True)]
        hidden = self.trunk(self.transformer(torch.cat([self.rest(rest)[:, None], *rows], dim=1) + self.places))
        return self.policy(hidden), self.value(hidden)[:, 0]
