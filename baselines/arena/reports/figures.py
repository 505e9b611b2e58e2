"""What the pictures of all results share."""

from pathlib import Path
from typing import Any

from florentine.envs.util.checks import check_name
from florentine.envs.util.extras import import_extra
from florentine.envs.util.files import PathLike, check_target, write_whole

PLOT_KINDS = ("png", "svg", "pdf")
LONGEST_LABEL = 30


def plot_kind(path: PathLike) -> str:
    return check_name("kind of plot", Path(path).suffix.removeprefix("."), PLOT_KINDS)


def new_figure(width: float, height: float) -> Any:
    return import_extra("matplotlib.figure", "tournament").Figure((width, height), dpi=120, layout="constrained")


def save_figure(figure: Any, path: PathLike) -> None:
    kind = plot_kind(path)
    check_target(path)
    with write_whole(path) as file:
        figure.savefig(file, format=kind)


def short_label(name: str) -> str:
    shown = "".join(letter if letter.isprintable() else "?" for letter in name)
    return shown if len(shown) <= LONGEST_LABEL else f"…{shown[1 - LONGEST_LABEL :]}"
