"""Whatever learns. Importing this needs no torch; calling `train` does."""

from florentine.training.advantages import seat_advantages
from florentine.training.runs import Training, resume, train
from florentine.training.settings import Settings

__all__ = ["Settings", "Training", "resume", "seat_advantages", "train"]
