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
        self.register_buffer("flat", torch.from_numpy(flat), persistent=False)
        self.pools = nn.ModuleDict({name: TablePool(rows, table_width) for name, rows in pooled.items()})
        self.history = HistoryPool(game, table_width) if has_history else None

    def trunk_inputs(self, observations: Tensor, scaled: Tensor, compiled: bool) -> Tensor:
        flat = torch.from_numpy(scaled.numpy().take(self.flat.numpy(), 1)) if compiled else scaled[:, self.flat]
        parts = [flat, *(pool(scaled, compiled) for pool in self.pools.values())]
        return torch.cat(parts if self.history is None else [*parts, self.history(observations)], dim=1)
