"""A convolutional network over the boards of the `raw` encoder, which are planes [channels, rows, columns].

From this folder: florentine train princes --encoder raw --network board_convolution:BoardConvolution
"""

import torch
from torch import nn

CHANNELS, WIDTH = 8, 128


class BoardConvolution(nn.Module):
    """Each board goes through two convolutions, and then joins the other fields."""

    def __init__(self, game):
        super().__init__()
        self.describe = game.describe
        fields = game.layout.fields
        boards = {name: field.shape for name, field in fields.items() if len(field.shape) == 3}
        if not boards:
            raise ValueError("this observation has no board; try princes or florence with --encoder raw")
        self.boards = nn.ModuleDict({name: convolutions(shape[0]) for name, shape in boards.items()})
        self.others = [name for name in fields if name not in boards and name != "history"]
        size = sum(fields[name].size for name in self.others)
        size += sum(CHANNELS * rows * columns for _, rows, columns in boards.values())
        self.trunk = nn.Sequential(nn.Linear(size, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU())
        self.policy, self.value = nn.Linear(WIDTH, game.num_actions), nn.Linear(WIDTH, 1)

    def forward(self, observations):
        fields = self.describe(observations)
        parts = [layers(fields[name]) for name, layers in self.boards.items()]
        parts += [fields[name][..., None] for name in self.others]
        hidden = self.trunk(torch.cat([part.flatten(1) for part in parts], dim=1))
        return self.policy(hidden), self.value(hidden)[:, 0]


def convolutions(planes):
    return nn.Sequential(
        nn.Conv2d(planes, CHANNELS, 1), nn.ReLU(), nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1), nn.ReLU()
    )
