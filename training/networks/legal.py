"""The legal actions of many decisions, as one list."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor


class Legal(NamedTuple):
    """An entry for each legal action, decision by decision."""

    places: Tensor  # in the flattened masks
    rows: Tensor

    def actions(self, width: int) -> Tensor:
        return self.places - self.rows * width


def list_legal(masks: Tensor | None) -> Legal | None:
    """A tenth of the actions are legal, so a CPU gains by listing them. A GPU would stop for it, so gets None."""
    if masks is None or masks.device.type != "cpu":
        return None
    places = np.flatnonzero(masks.numpy())  # several times as fast as torch's nonzero
    return Legal(torch.from_numpy(places), torch.from_numpy(places // masks.shape[1]))
