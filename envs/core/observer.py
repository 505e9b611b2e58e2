"""What states and batches need to make one `Game`'s observations."""

from functools import cached_property

from florentine.envs.core.encoders import Encoder
from florentine.envs.core.kernels.building import Kernels
from florentine.envs.core.rules import Encoding
from florentine.envs.engine.addresses import Address


class Observer:
    """Compiled code writes `compiled_size` numbers. If there is a `custom` encoder, it then transforms them."""

    def __init__(self, kernels: Kernels, encoding: Encoding, custom: Encoder | None, history: int) -> None:
        self.custom = custom
        self.compiled_size = encoding.layout.size + 2 * history
        self._kernels, self._encoding = kernels, encoding

    @cached_property
    def address(self) -> Address:
        """Of the compiled encoder. Asking for it compiles it."""
        return self._kernels.observe_address(self._encoding)
