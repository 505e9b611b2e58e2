"""Whatever learns. Importing this needs no torch; calling `train` does."""

from florentine.envs.core.old_paths import keep_old_names
from florentine.training.ppo.advantages import seat_advantages
from florentine.training.runs.launch import Training, resume, train
from florentine.training.settings import Settings

keep_old_names(__name__)

__all__ = ["Settings", "Training", "resume", "seat_advantages", "train"]
