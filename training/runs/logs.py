"""A run's CSV, TensorBoard log and plot, which grow as it trains. Resuming cuts them back to its checkpoint."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib.figure import Figure
from torch.utils.tensorboard import SummaryWriter

from florentine.envs.core.files import write_whole, writing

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
    def __init__(self, folder: Path, title: str, players: int) -> None:
        self.folder, self.title, self.players = folder, title, players
        self._measured: list[Row] = []
        self._drawn = -float(PLOT_SECONDS)

    @contextmanager
    def opened(self, rows: list[Row]) -> Iterator[None]:
        """`rows` are those of the checkpoints so far."""
        with write_whole(self.folder / CSV) as file:
            file.write("".join([",".join(COLUMNS) + "\n", *map(_line, rows)]).encode())
        self._measured = [row for row in rows if "eval/win_share" in row]
        files = list((self.folder / EVENTS).glob("events.out.tfevents.*"))
        afresh = not 0 < len(files) < MOST_EVENT_FILES
        for path in files if afresh else []:
            path.unlink()
        first_lost = int(rows[-1]["steps"]) + 1 if rows and not afresh else 0
        with SummaryWriter(str(self.folder / EVENTS), purge_step=first_lost) as self._events:
            for row in rows if afresh else []:
                self._add_events(row)
            try:
                yield
            finally:
                self._draw()

    def add(self, row: Row) -> None:
        with writing(self.folder / CSV), (self.folder / CSV).open("ab") as file:
            file.write(_line(row).encode())
        with writing(self.folder / EVENTS):
            self._add_events(row)
            self._events.flush()
        if "eval/win_share" in row:
            self._measured.append(row)
            if time.monotonic() - self._drawn > PLOT_SECONDS:
                self._draw()

    def _add_events(self, row: Row) -> None:
        for name in row.keys() & COLUMNS[1:]:
            self._events.add_scalar(name, row[name], int(row["steps"]), row["clock"])

    def _draw(self) -> None:
        if self._measured:
            spaced = self._measured[:: -(len(self._measured) // PLOT_POINTS + 1)][::-1]
            _write_plot(self.folder / PLOT, spaced, self.title, self.players)
            self._drawn = time.monotonic()


def _line(row: Row) -> str:
    return ",".join([str(row["steps"]), *(f"{row[name]:.6g}" if name in row else "" for name in COLUMNS[1:])]) + "\n"


def _write_plot(path: Path, measured: list[Row], title: str, players: int) -> None:
    minutes = [row["minutes"] for row in measured]
    share, low, high = ([100 * row[f"eval/{name}"] for row in measured] for name in ("win_share", "low", "high"))
    figure = Figure(figsize=(7, 4), layout="tight")
    axes = figure.add_subplot(title=title, xlabel="minutes of training", ylabel="win share, %")
    axes.fill_between(minutes, low, high, alpha=0.25, label="95% interval")
    axes.plot(minutes, share, marker=".")
    axes.axhline(100 / players, color="grey", linestyle="--", label="even")
    axes.set(xlim=(0, None), ylim=(0, 100))
    axes.legend(loc="upper left")
    with write_whole(path) as file:
        figure.savefig(file, format="png")
