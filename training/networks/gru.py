"""`gru`: `sets`, with a memory between its trunk and its heads."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from florentine.envs import Game
from florentine.training.networks.outputs import Output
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
        self, observations: Tensor, memory: Tensor, *, masks: Tensor | None = None, counts: Sequence[int] | None = None
    ) -> Output:
        """As `sets`, with the next `memory`. With `counts` the rows are sequences, packed as `Minibatch` describes."""
        scaled, hidden = self.sets.encode(observations)
        memories = []
        for step in [hidden] if counts is None else hidden.split(list(counts)):
            memory = self.cell(step, memory[: step.shape[0]])
            memories.append(memory)
        after = torch.cat(memories)
        return Output(**self.sets.decode(scaled, hidden + self.recall(after), masks), memory=after)
