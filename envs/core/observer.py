"""What states and batches need to make one `Game`'s observations."""

from florentine.envs.core.encoders import Encoder
from florentine.envs.core.kernels.building import build_observing_kernels
from florentine.envs.core.rules import Encoding, Rules


class Observer:
    """The kernels write `compiled_size` numbers. If there is a `custom` encoder, it then transforms them."""

    def __init__(self, rules: Rules, encoding: Encoding, custom: Encoder | None, history: int) -> None:
        self.kernels = build_observing_kernels(rules, encoding)
        self.compiled_size = encoding.layout.size + 2 * history
        self.custom = custom
