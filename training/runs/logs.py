"""A run's CSV, TensorBoard log and plot, which grow as it trains. Resuming cuts them back to its checkpoint."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from torch.utils.tensorboard import SummaryWriter

from florentine.baselines.notices import notice
from florentine.envs import FlorentineError
from florentine.envs.util.files import write_whole, writing
from florentine.training.ppo.hooks import METRIC_NAME

Row = dict[str, float]

CSV, EVENTS, PLOT = "progress.csv", "tensorboard", "win_share.png"
MOST_EVENT_FILES = 8  # there is one for each start, and TensorBoard holds them all open
PLOT_SECONDS = 30  # between two drawings, at least
PLOT_POINTS = 500  # at most, so that a drawing takes no longer as the run goes on
COLUMNS = (
    "steps",
    "minutes",
    "steps_per_second",
    "eval/win_share",
    "eval/low",
    "eval/high",
    "eval/score",
    "rollout/games",
    "rollout/score",
    "rollout/win_share",
    "train/entropy",
    "train/approx_kl",
    "train/clip_fraction",
    "train/explained_variance",
    "train/policy_gradient_loss",
    "train/value_loss",
    "train/imitation_loss",
    "train/learning_rate",
    "seconds/engine",
    "seconds/acting",
    "seconds/advantages",
    "seconds/update",
)


class Logs:
    """The checkpoints hold every row too, so a log that cannot be written gets a notice, and the run goes on."""

    def __init__(self, folder: Path, title: str, players: int) -> None:
        self.folder, self.title, self.players = folder, title, players
        self._columns = list(COLUMNS)  # and then the metrics of a user's algorithm
        self._unwritten: list[Row] = []  # to the CSV
        self._csv: tuple[list[str], int] | None = None  # its columns and its size, once it is this start's own
        self._events: SummaryWriter | None = None
        self._measured: list[Row] = []
        self._drawn = -float(PLOT_SECONDS)
        self._failed: set[str] = set()

    @contextmanager
    def opened(self, rows: list[Row]) -> Iterator[None]:
        """`rows` are those of the checkpoints so far."""
        self._measured = [row for row in rows if "eval/win_share" in row]
        self._write_csv(rows)
        with _quiet_event_writer():
            with self._trying(EVENTS):
                self._open_events(rows)
            try:
                yield
            finally:
                if self._events is not None:
                    with suppress(OSError):
                        self._events.close()
                if self.folder.is_dir():
                    self._write_csv([])
                    self._draw()

    def add(self, row: Row) -> None:
        self._write_csv([row])
        if EVENTS not in self._failed:  # its thread has ended
            with self._trying(EVENTS):
                self._add_events([row])
        if "eval/win_share" in row:
            self._measured.append(row)
            if time.monotonic() - self._drawn > PLOT_SECONDS:
                self._draw()

    @contextmanager
    def _trying(self, name: str) -> Iterator[None]:
        try:
            with writing(self.folder / name):
                yield
        except FlorentineError as error:
            if name not in self._failed:
                notice(f"{error}; the run goes on, and its checkpoints keep every row")
            self._failed.add(name)

    def _write_csv(self, rows: list[Row]) -> None:
        """Rows wait while it cannot be written, as when Excel has it open."""
        self._unwritten += rows
        names = (name for row in rows for name in _logged(row))
        self._columns = list(dict.fromkeys([*self._columns, *names]))
        with self._trying(CSV):
            path, lines = self.folder / CSV, "".join(_line(row, self._columns) for row in self._unwritten).encode()
            if self._csv == (self._columns, path.exists() and path.stat().st_size):
                with path.open("ab") as file:
                    file.write(lines)
            else:
                if path.exists():
                    path.open("ab").close()  # fails at once under Excel, where a rename would be tried for seconds
                older = self._older_lines(path)
                with write_whole(path) as file:
                    file.write(",".join(self._columns).encode() + b"\n" + older + lines)
            self._unwritten, self._csv = [], (self._columns, path.stat().st_size)

    def _older_lines(self, path: Path) -> bytes:
        """The whole lines that this start has written, with room for new columns."""
        if self._csv is None or not path.exists():
            return b""
        columns, size = self._csv
        padding = b"," * (len(self._columns) - len(columns))
        return b"".join(line + padding + b"\n" for line in path.read_bytes()[:size].splitlines()[1:])

    def _open_events(self, rows: list[Row]) -> None:
        files = list((self.folder / EVENTS).glob("events.out.tfevents.*"))
        if 0 < len(files) < MOST_EVENT_FILES:
            first_lost = int(rows[-1]["steps"]) + 1 if rows else 0
            self._events = SummaryWriter(str(self.folder / EVENTS), purge_step=first_lost)
            return
        for path in files:
            path.unlink()
        self._events = SummaryWriter(str(self.folder / EVENTS), purge_step=0)
        self._add_events(rows)

    def _add_events(self, rows: Iterable[Row]) -> None:
        assert self._events is not None
        for row in rows:
            for name in _logged(row):
                self._events.add_scalar(name, row[name], int(row["steps"]), row["clock"])
        self._events.flush()

    def _draw(self) -> None:
        if self._measured:
            stride = len(self._measured) // PLOT_POINTS + 1
            with self._trying(PLOT):
                _write_plot(self.folder / PLOT, self._measured[::-stride][::-1], self.title, self.players)
            self._drawn = time.monotonic()


@contextmanager
def _quiet_event_writer() -> Iterator[None]:
    """TensorBoard's thread would print a failed write as a traceback. The next call to the writer raises it too."""
    before = threading.excepthook

    def report(failure: Any) -> None:
        if not (isinstance(failure.exc_value, OSError) and type(failure.thread).__module__.startswith("tensorboard.")):
            before(failure)

    threading.excepthook = report
    try:
        yield
    finally:
        threading.excepthook = before


def _logged(row: Row) -> list[str]:
    return [name for name in row if name not in ("steps", "clock") and METRIC_NAME.fullmatch(name)]


def _line(row: Row, columns: list[str]) -> str:
    return ",".join([str(row["steps"]), *(f"{row[name]:.6g}" if name in row else "" for name in columns[1:])]) + "\n"


def _write_plot(path: Path, measured: list[Row], title: str, players: int) -> None:
    minutes = [row["minutes"] for row in measured]
    share, low, high = ([100 * row[f"eval/{name}"] for row in measured] for name in ("win_share", "low", "high"))
    figure = Figure(figsize=(7, 4), layout="tight")
    axes = figure.add_subplot(xlabel="minutes of training", ylabel="win share, %")
    axes.set_title(title, parse_math=False)
    axes.fill_between(minutes, low, high, alpha=0.25, label="95% interval")
    axes.plot(minutes, share, marker=".")
    axes.axhline(100 / players, color="grey", linestyle="--", label="even")
    axes.set(xlim=(0, None), ylim=(0, 100))
    axes.legend(loc="upper left")
    with write_whole(path) as file:
        figure.savefig(file, format="png")
