"""Whatever plays without learning: bots, trained weights, and the arena that measures them."""

from florentine.baselines.arena import BotError
from florentine.baselines.bots import PolicyBot
from florentine.baselines.evaluation import Evaluation, evaluate
from florentine.baselines.recording import play_records
from florentine.baselines.registry import load_bot
from florentine.baselines.tournaments import Tournament, tournament

__all__ = ["BotError", "Evaluation", "PolicyBot", "Tournament", "evaluate", "load_bot", "play_records", "tournament"]
