"""Whatever learns. Importing this needs no torch; `PPO` does, and so does calling `train` or `make_network`."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from florentine.envs.util.extras import import_extra
from florentine.training.own_loop import make_network
from florentine.training.ppo.advantages import seat_advantages
from florentine.training.runs.launch import resume, train
from florentine.training.runs.result import Training
from florentine.training.settings import Settings

if TYPE_CHECKING:
    from florentine.training.ppo.algorithm import PPO

__all__ = ["PPO", "Settings", "Training", "make_network", "resume", "seat_advantages", "train"]
if find_spec("torch") is None:
    __all__.remove("PPO")  # so that `import *` works without torch


def __getattr__(name: str) -> Any:
    if name == "PPO":
        return import_extra("florentine.training.ppo.algorithm", "train").PPO
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
