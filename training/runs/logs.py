"""A run's CSV, TensorBoard log and plot. All are made from its checkpoints, so they never show lost work."""

import csv
import io
from pathlib import Path

from matplotlib.figure import Figure
from torch.utils.tensorboard import SummaryWriter

from florentine.envs.core.files import write_whole

Row = dict[str, float]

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


def write_csv(path: Path, rows: list[Row]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(
        {name: value if name == "steps" else f"{value:.6g}" for name, value in row.items()} for row in rows
    )
    with write_whole(path) as file:
        file.write(text.getvalue().encode())


def write_events(folder: Path, rows: list[Row]) -> None:
    with SummaryWriter(str(folder), purge_step=int(rows[0]["steps"])) as writer:
        for row in rows:
            for name in row.keys() & COLUMNS[1:]:
                writer.add_scalar(name, row[name], int(row["steps"]), row["clock"])


def write_plot(path: Path, rows: list[Row], title: str, players: int) -> None:
    measured = [row for row in rows if "eval/win_share" in row]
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
