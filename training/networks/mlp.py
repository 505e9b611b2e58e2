"""`mlp`: ReLU layers over the whole observation. `baselines.networks.numpy_network` plays the same network in NumPy."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from florentine.baselines.networks.inputs import input_scale
from florentine.envs import Game
from florentine.envs.engine.jit import Array
from florentine.training.networks.layers import PolicyLayer, linear
from florentine.training.networks.legal import list_legal
from florentine.training.networks.outputs import Output
from florentine.training.networks.tables import TableHead


class Mlp(nn.Module):
    """A trunk that policy and value share, and a head for each table that the game links actions to.

    Given the masks, it may leave the logits of illegal actions unfinished, which is much faster on a CPU.
    """

    scale: Tensor | None
    leave_out: tuple[str, ...] = ()

    def __init__(
        self, game: Game, layers: Sequence[int], table_width: int, inputs: int | None = None, norm: str = "none"
    ) -> None:
        super().__init__()
        self.layers, self.table_width, self.norm = tuple(layers), table_width, norm
        sizes = [inputs or game.observation_size, *layers]
        self.trunk = nn.ModuleList(linear(*pair, 2**0.5) for pair in pairwise(sizes))
        self.policy = PolicyLayer(sizes[-1], game.rules.actions)
        self.value = linear(sizes[-1], 1, 0.1)
        linked = dict.fromkeys(link.field for link in game.links) if table_width else {}
        self.tables = nn.ModuleDict({name: TableHead(game, name, sizes[-1], table_width) for name in linked})
        scale = input_scale(game)
        self.register_buffer("scale", None if scale is None else torch.from_numpy(scale))

    def forward(self, observations: Tensor, *, masks: Tensor | None = None) -> Output:
        """The `logits` of all the actions, the `values`, and the trunk's output `hidden`."""
        scaled, hidden = self.encode(observations)
        return Output(**self.decode(scaled, hidden, masks))

    def encode(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """The scaled observations, and the trunk's output."""
        scaled = observations if self.scale is None else observations * self.scale
        hidden = self.trunk_inputs(observations, scaled)
        for layer in self.trunk:
            hidden = layer(hidden)
            if self.norm == "layer":  # without it, half the units die at the rates that SOAP allows
                hidden = nn.functional.layer_norm(hidden, hidden.shape[1:])
            hidden = hidden.relu_()
        return scaled, hidden

    def trunk_inputs(self, observations: Tensor, scaled: Tensor) -> Tensor:
        return scaled

    def decode(self, scaled: Tensor, hidden: Tensor, masks: Tensor | None) -> dict[str, Tensor]:
        logits, legal = self.policy(hidden), list_legal(masks) if self.tables else None
        for head in self.tables.values():
            logits = head(logits, scaled, hidden, legal)
        return {"logits": logits, "values": self.value(hidden)[:, 0], "hidden": hidden}

    @torch.no_grad()
    def arrays(self) -> dict[str, Array]:
        """A copy of the weights as a weights file holds them, with the policy as one plain layer."""
        tensors = {name: tensor for name, tensor in self.state_dict().items() if not name.startswith("policy.")}
        tensors |= {"policy.weight": self.policy.weight(), "policy.bias": self.policy.own.bias.detach()}
        return {name: tensor.cpu().numpy().copy() for name, tensor in tensors.items()}

    def load_arrays(self, arrays: dict[str, Array]) -> None:
        tensors = {
            name.replace("policy.", "policy.own.", 1): torch.from_numpy(np.array(array))
            for name, array in arrays.items()
        }
        self.load_state_dict({**tensors, "policy.shared": torch.zeros_like(self.policy.shared)})
