"""A run's CSV, TensorBoard log and plot, which grow as it trains. Resuming cuts them back to its checkpoint."""

import csv
import io
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from matplotlib.figure import Figure
from torch.utils.tensorboard import SummaryWriter

from florentine.baselines.notices import notice
from florentine.envs import FlorentineError
from florentine.envs.util.files import write_whole, writing
from florentine.training.runs.measuring import HEURISTIC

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
    "eval/heuristic_win_share",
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

    def __init__(self, folder: Path, title: str, players: int, rows: Iterable[Row]) -> None:
        """`rows` are those of the checkpoints so far."""
        self.folder, self.title, self.players = folder, title, players
        self._rows = list(rows)
        self._columns = list(dict.fromkeys([*COLUMNS, *(name for row in self._rows for name in _logged(row))]))
        self._is_csv_whole = False
        self._drawn = -float(PLOT_SECONDS)
        self._failed: set[str] = set()
        self._events: SummaryWriter | None = None
        self._write_csv()
        with self._trying(EVENTS):
            self._open_events()

    def add(self, row: Row) -> None:
        self._rows.append(row)
        if new := [name for name in _logged(row) if name not in self._columns]:
            self._columns, self._is_csv_whole = self._columns + new, False
        self._write_csv()
        if EVENTS not in self._failed:  # its thread has ended
            with self._trying(EVENTS):
                self._add_events([row])
        if "eval/win_share" in row and time.monotonic() - self._drawn > PLOT_SECONDS:
            self._draw()

    def close(self, may_write: bool) -> None:
        if self._events is not None:
            with suppress(OSError):
                self._events.close()
        if may_write:
            if not self._is_csv_whole:
                self._write_csv()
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

    def _write_csv(self) -> None:
        """Append the last row. If others are missing too, as when Excel had the file open, write it anew."""
        path, text = self.folder / CSV, io.StringIO()
        can_append, self._is_csv_whole = self._is_csv_whole and path.exists(), False
        writer = csv.DictWriter(text, self._columns, lineterminator="\n")
        with self._trying(CSV):
            if can_append:
                writer.writerow(_cells(self._rows[-1]))
                with path.open("ab") as file:
                    file.write(text.getvalue().encode())
            else:
                if path.exists():
                    path.open("ab").close()  # fails at once under Excel, where a rename would be tried for seconds
                writer.writeheader()
                writer.writerows(map(_cells, self._rows))
                with write_whole(path) as file:
                    file.write(text.getvalue().encode())
            self._is_csv_whole = True

    def _open_events(self) -> None:
        rows = self._rows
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
        if measured := [row for row in self._rows if "eval/win_share" in row]:
            stride = len(measured) // PLOT_POINTS + 1
            with self._trying(PLOT):
                _write_plot(self.folder / PLOT, measured[::-stride][::-1], self.title, self.players)
            self._drawn = time.monotonic()


def _logged(row: Row) -> list[str]:
    return [name for name in row if name not in ("steps", "clock")]


def _cells(row: Row) -> dict[str, object]:
    return {"steps": row["steps"]} | {name: f"{row[name]:.6g}" for name in _logged(row)}


def _write_plot(path: Path, measured: list[Row], title: str, players: int) -> None:
    minutes = [row["minutes"] for row in measured]
    share, low, high = ([100 * row[f"eval/{name}"] for row in measured] for name in ("win_share", "low", "high"))
    figure = Figure(figsize=(7, 4), layout="tight")
    axes = figure.add_subplot(xlabel="minutes of training", ylabel="win share, %")
    axes.set_title(title, parse_math=False)
    axes.fill_between(minutes, low, high, alpha=0.25, label="95% interval")
    axes.plot(minutes, share, marker=".")
    axes.axhline(100 / players, color="grey", linestyle="--", label="even")
    if "eval/heuristic_win_share" in measured[-1]:
        axes.axhline(100 * measured[-1]["eval/heuristic_win_share"], color="tab:red", linestyle=":", label=HEURISTIC)
    axes.set(xlim=(0, None), ylim=(0, 100))
    axes.legend(loc="upper left")
    with write_whole(path) as file:
        figure.savefig(file, format="png")
