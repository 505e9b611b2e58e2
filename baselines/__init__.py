"""Whatever plays without learning: bots, trained weights, and the arena that measures them."""

from florentine.baselines.arena.measures.comparison import Comparison, compare
from florentine.baselines.arena.measures.evaluation import Evaluation, evaluate
from florentine.baselines.arena.measures.payoff_arrays import Payoffs, payoffs
from florentine.baselines.arena.measures.scores import Score
from florentine.baselines.arena.measures.scoring import score
from florentine.baselines.arena.measures.tournaments import Tournament, tournament
from florentine.baselines.arena.play.recording import play_records
from florentine.baselines.arena.play.seating import BotError
from florentine.baselines.bots.base import PolicyBot
from florentine.baselines.bots.expert import ExpertBot
from florentine.baselines.bots.packaged import packaged_bots
from florentine.baselines.bots.registry import load_bot
from florentine.baselines.text.answers import read_move
from florentine.baselines.text.bot import TextBot
from florentine.baselines.text.prompts import prompt, records_to_prompts

__all__ = [
    "BotError",
    "Comparison",
    "Evaluation",
    "ExpertBot",
    "Payoffs",
    "PolicyBot",
    "Score",
    "TextBot",
    "Tournament",
    "compare",
    "evaluate",
    "load_bot",
    "packaged_bots",
    "payoffs",
    "play_records",
    "prompt",
    "read_move",
    "records_to_prompts",
    "score",
    "tournament",
]
