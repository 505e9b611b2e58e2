"""`sets`: the trunk gets the sum of each table's encoded rows, in place of the flat table."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from florentine.baselines.networks.inputs import split_inputs
from florentine.envs import Game
from florentine.training.networks.mlp import Mlp
from florentine.training.networks.tables import HistoryPool, TablePool


class Sets(Mlp):
    """What one row teaches holds for the others, and the trunk has few inputs, which keeps SOAP cheap."""

    flat: Tensor

    def __init__(
        self, game: Game, layers: Sequence[int], table_width: int, leave_out: Sequence[str], norm: str
    ) -> None:
        flat, pooled, has_history = split_inputs(game, leave_out, pooling=table_width > 0)
        super().__init__(game, layers, table_width, len(flat) + table_width * (len(pooled) + has_history), norm)
        self.leave_out = tuple(leave_out)
        self.register_buffer("flat", torch.from_numpy(flat), persistent=False)
        self.pools = nn.ModuleDict({name: TablePool(rows, table_width) for name, rows in pooled.items()})
        self.history = HistoryPool(game, table_width) if has_history else None

    def trunk_inputs(self, observations: Tensor, scaled: Tensor) -> Tensor:
        parts = [scaled.index_select(1, self.flat), *(pool(scaled) for pool in self.pools.values())]
        if self.history is not None:
            parts.append(self.history(observations))
        return torch.cat(parts, dim=1)
