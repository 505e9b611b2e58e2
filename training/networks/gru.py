"""`gru`: `sets`, with a memory between its trunk and its heads."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from florentine.envs import Game
from florentine.training.networks import sparse
from florentine.training.networks.sets import Sets

MEMORY_SIZE = 64


class Gru(nn.Module):
    """The memory is added to the trunk's output, so that the network starts as `sets` does and learns as soon."""

    memory_size = MEMORY_SIZE

    def __init__(
        self, game: Game, layers: Sequence[int], table_width: int, leave_out: Sequence[str], norm: str
    ) -> None:
        super().__init__()
        self.sets = Sets(game, layers, table_width, leave_out, norm)
        self.cell = nn.GRUCell(layers[-1], MEMORY_SIZE)
        self.recall = nn.Linear(MEMORY_SIZE, layers[-1], bias=False)

    def forward(
        self, observations: Tensor, memory: Tensor, *, masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        return self.unroll(observations, memory, [observations.shape[0]], masks)

    def unroll(
        self, observations: Tensor, memory: Tensor, counts: Sequence[int], masks: Tensor | None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Many decisions of each seat, packed as `Minibatch` describes. Only the cell has to run step by step."""
        legal = sparse.list_legal(observations, masks)
        scaled, hidden = self.sets.encode(observations, legal is not None)
        memories = []
        for step in hidden.split(list(counts)) if len(counts) > 1 else [hidden]:
            memory = self.cell(step, memory[: step.shape[0]])
            memories.append(memory)
        return *self.sets.decode(scaled, hidden + self.recall(torch.cat(memories)), legal), memory
