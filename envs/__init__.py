"""The games. Nothing here chooses a move."""

from florentine.envs.core.batch import Batch, Step
from florentine.envs.core.encoders import Encoder
from florentine.envs.core.game import Game
from florentine.envs.core.registry import game_names
from florentine.envs.core.rules import Rules
from florentine.envs.core.state import State
from florentine.envs.games import GAMES, load, register, register_installed
from florentine.envs.records.datasets import Transitions, records_to_arrays
from florentine.envs.records.events import events
from florentine.envs.records.reading import read_placed_records, read_records
from florentine.envs.records.replaying import replay
from florentine.envs.records.writing import write_records
from florentine.envs.render.gif import write_gif
from florentine.envs.render.pictures import picture, svg
from florentine.envs.util.errors import FlorentineError, IllegalActionError

register_installed()

__all__ = [
    "GAMES",
    "Batch",
    "Encoder",
    "FlorentineError",
    "Game",
    "IllegalActionError",
    "Rules",
    "State",
    "Step",
    "Transitions",
    "events",
    "game_names",
    "load",
    "picture",
    "read_placed_records",
    "read_records",
    "records_to_arrays",
    "register",
    "replay",
    "svg",
    "write_gif",
    "write_records",
]
