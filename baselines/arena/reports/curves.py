"""A comparison as a picture, with the learning curves of its runs."""

import csv
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from florentine.baselines.arena.measures.comparison import SIDES, Comparison
from florentine.baselines.arena.measures.intervals import student_t
from florentine.baselines.arena.measures.results import game_label
from florentine.baselines.arena.measures.runs import read_run
from florentine.baselines.arena.reports.figures import new_figure, save_figure, short_label
from florentine.baselines.bots.registry import BotLike, existing_path
from florentine.baselines.stored_runs import FIELD
from florentine.envs import FlorentineError
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import tidy
from florentine.envs.util.files import PathLike, open_text

COLUMNS = ("steps", "eval/win_share", "eval/low", "eval/high")  # of a run's progress.csv, and the rows of a curve
COLOURS = ("C0", "C1")  # of the two sides


def read_curves(bots: Iterable[BotLike]) -> list[Array]:
    """The curve of each bot that is a training run with a measured checkpoint, or a file in such a run."""
    paths = filter(None, map(existing_path, bots))
    files = [(path if path.is_dir() else path.parent) / "progress.csv" for path in paths]
    return [curve for file in files if file.exists() and (curve := _read_curve(file)).size]


def curve_opponents(bots: Iterable[BotLike]) -> list[str]:
    """Whom the runs' curves were measured against. Curves compare only if that is the same for all."""
    opponents = set()
    for run in filter(None, (read_run(existing_path(bot)) for bot in bots)):
        usual = "the suite's field" if run.pins.get(FIELD) else "heuristic-v0"
        opponents.update([pin.name for pin in run.pins.get("eval_opponent", [])] or [usual])
    return sorted(opponents)


def _read_curve(path: Path) -> Array:
    with open_text(path) as file:
        lines = file.readlines()
    try:
        header, *rows = csv.reader(line for line in lines if line.strip())
        places = [[tidy(name) for name in header].index(name) for name in COLUMNS]
        measured = [row for row in rows if len(row) > places[1] and row[places[1]].strip()]
        curve = np.array([[float(row[place]) for place in places] for row in measured]).reshape(-1, len(COLUMNS))
        if not np.isfinite(curve).all():
            raise ValueError("a number is not finite")
    except (ValueError, IndexError, csv.Error) as error:
        raise FlorentineError(
            f"{path}: must hold numbers in the comma-separated columns {', '.join(COLUMNS)}: {error}"
        ) from None
    return curve[curve[:, 0].argsort(kind="stable")].T


def mean_curve(curves: Sequence[Array]) -> Array:
    """The mean of several runs with its 95% interval, over the steps that they all cover. One run keeps its own.

    Copies of a run count once.
    """
    curves = list({curve.tobytes(): curve for curve in curves}.values())
    if len(curves) == 1:
        return curves[0]
    steps = np.unique(np.concatenate([curve[0] for curve in curves]))
    steps = steps[(steps >= max(curve[0, 0] for curve in curves)) & (steps <= min(curve[0, -1] for curve in curves))]
    shares = np.array([np.interp(steps, curve[0], curve[1]) for curve in curves])
    mean, half = shares.mean(axis=0), student_t(len(curves) - 1) * shares.std(axis=0, ddof=1) / len(curves) ** 0.5
    return np.array([steps, mean, np.maximum(mean - half, 0), np.minimum(mean + half, 1)])


def write_comparison_plot(result: Comparison, curves: Sequence[Sequence[Array]], path: PathLike) -> None:
    """`curves` holds `read_curves` of each side."""
    low, high = (100 * end for end in result.interval)
    figure = new_figure(11 if any(curves) else 7, max(4.5, 0.3 * (len(result.first) + len(result.second))))
    figure.suptitle(
        f"{game_label(result)}, {result.players} players: first less second is "
        f"{100 * result.difference:+.1f} points (95% interval {low:+.1f} to {high:+.1f})"
    )
    if any(curves):
        learning, final = figure.subplots(1, 2, width_ratios=[2, 1])
        _draw_curves(learning, result, curves)
    else:
        final = figure.subplots()
    _draw_results(final, result)
    save_figure(figure, path)


def _draw_curves(axes: Any, result: Comparison, curves: Sequence[Sequence[Array]]) -> None:
    for side, bots, runs, colour in zip(SIDES, (result.first, result.second), curves, COLOURS, strict=True):
        shared = os.path.commonprefix([each.agent for each in bots])  # noqa: RUF071
        label = f"{side}: {short_label(shared if len(bots) == 1 else f'{shared}*')}"
        if not runs:  # it keeps its place in the legend
            axes.plot([], [], color=colour, linestyle="none", label=f"{label}, no curve")
            continue
        count = str(len(runs)) if len(runs) == len(bots) else f"{len(runs)} of {len(bots)}"
        label += f", {count} run{'s' if len(bots) > 1 else ''}"
        steps, mean, low, high = mean_curve(runs)
        axes.fill_between(steps, 100 * low, 100 * high, color=colour, alpha=0.2, linewidth=0)
        axes.plot(steps, 100 * mean, color=colour, marker="o" if len(steps) == 1 else "", label=label)
        for run in runs:
            axes.plot(run[0], 100 * run[1], ".-", color=colour, linewidth=0.5, markersize=3, alpha=0.6)
    axes.axhline(100 / result.players, color="grey", linestyle="--", linewidth=1)
    axes.set(xlabel="steps", ylabel="win share at checkpoints, %", xlim=(0, None), ylim=(0, None))
    axes.set_title("each run, and each side's mean with its 95% band", fontsize="medium")
    for text in axes.legend().get_texts():
        text.set_parse_math(False)


def _draw_results(axes: Any, result: Comparison) -> None:
    results = [*result.first, *result.second]
    for row, each in enumerate(results):
        colour = COLOURS[0] if row < len(result.first) else COLOURS[1]
        axes.plot([100 * end for end in each.interval], [row, row], color=colour)
        axes.plot(100 * each.win_share, row, "o", color=colour)
    axes.axvline(100 / result.players, color="grey", linestyle="--", linewidth=1)
    axes.set_yticks(range(len(results)), [short_label(each.agent) for each in results], parse_math=False)
    axes.set(xlabel="win share, %", ylim=(len(results) - 0.5, -0.5))
    rivals = short_label(results[0].describe_rivals())
    axes.set_title(f"against {rivals}", fontsize="medium", parse_math=False)
