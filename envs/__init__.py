"""The games. Nothing here chooses a move."""

from florentine.envs.animation import write_gif
from florentine.envs.core.batch import Batch, Step
from florentine.envs.core.errors import FlorentineError, IllegalActionError
from florentine.envs.core.game import Game
from florentine.envs.core.state import State
from florentine.envs.datasets import Transitions, records_to_arrays
from florentine.envs.games import GAMES, load
from florentine.envs.pictures import picture
from florentine.envs.record_files import read_placed_records, read_records
from florentine.envs.record_lines import write_records
from florentine.envs.records import replay
from florentine.envs.registries import register_games

register_games()

__all__ = [
    "GAMES",
    "Batch",
    "FlorentineError",
    "Game",
    "IllegalActionError",
    "State",
    "Step",
    "Transitions",
    "load",
    "picture",
    "read_placed_records",
    "read_records",
    "records_to_arrays",
    "replay",
    "write_gif",
    "write_records",
]
