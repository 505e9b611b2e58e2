"""What every worker of a run is given."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from florentine.baselines.bots.base import BotLike
from florentine.baselines.networks.loading import load_network_bot
from florentine.baselines.networks.network import NetworkBot, bot_file
from florentine.envs import Game, State
from florentine.training.settings import Settings

# With the run's seed, each of these starts a generator of its own.
TRAINING_STREAM, CURVE_STREAM, FINAL_STREAM, PAST_STREAM = range(4)


class BotFile(NamedTuple):
    """A network's weights or ONNX file, in a form that can be sent."""

    name: str
    contents: bytes

    @classmethod
    def read(cls, path: Path) -> "BotFile":
        """From a file, a run or a checkpoint."""
        return cls(path.stem + bot_file(path).suffix, bot_file(path).read_bytes())

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="florentine-") as folder:
            (path := Path(folder, self.name)).write_bytes(self.contents)
            yield path

    def load(self, game: Game) -> NetworkBot:
        with self.on_disk() as path:
            return load_network_bot(path, game, path.stem)


class Job(NamedTuple):
    """All that a worker needs, since it may share no disk with worker 0."""

    game: Game
    settings: Settings  # resolved
    rivals: Sequence[Any] = ()  # the entries of `against`, with their files loaded
    opponents: Sequence[BotLike] = ()  # that the run is measured against
    has_field: bool = False  # whether those are a suite's field
    starts: Sequence[State] = ()
    start: BotFile | None = None  # of `start_from`
    code: dict[str, Any] | None = None  # from `portable.unimportable`
    state: dict[str, Any] | None = None  # of the last checkpoint
    steps: int = 0  # taken before
    minutes: float = 0.0
