"""A tournament as a spreadsheet and as a picture."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from florentine.baselines.arena.measures.results import game_label
from florentine.baselines.arena.measures.tournaments import Tournament
from florentine.baselines.arena.reports.figures import new_figure, save_figure, short_label
from florentine.envs.util.checks import printable
from florentine.envs.util.files import PathLike, check_target, write_whole

FORMAT = 1
COLUMNS = ("format", "game", "players", "measure", "bot", "opponent", "seat", "games", "value", "low", "high")
# Names that start with a letter, and that a spreadsheet still reads as a truth value or a date.
NOT_TEXT = re.compile(
    r"(true|false)\s*|((mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+(\d+\W*)?)?"
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|(sept?|nov|dec)(ember)?|oct(ober)?)"
    r"\W*\d[\W\d]*([ap]m)?",
    re.IGNORECASE,
)


def write_csv(result: Tournament, path: PathLike) -> None:
    """Write a tournament as a spreadsheet, with one figure and its interval in each row.

    A name that a spreadsheet could take for a formula, a number, a truth value or an English date, such as `=cmd`,
    `TRUE` or `Jan-5`, gets an apostrophe in front.

    Args:
        result: From `tournament`.
        path: The file. It may replace an earlier table, but never a record, weights or code.

    Raises:
        FlorentineError: The file cannot be written, or holds something that would be lost.
    """
    check_target(path)
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows((FORMAT, game_label(result), result.players, *row) for row in _figures(result))
    with write_whole(path) as file:
        file.write(text.getvalue().encode(errors="backslashreplace"))


def _figures(result: Tournament) -> Iterator[tuple[Any, ...]]:
    for cell in result.table:
        yield "win_share", _text(cell.agent), _text(cell.opponent), None, cell.games, cell.win_share, *cell.interval
    for each in result.ratings:
        yield "rating", _text(each.bot), _text(result.anchor), None, result.mixed_games, each.rating, *each.interval
    for seat in result.seats:
        yield "seat_win_share", None, None, seat.seat, result.mixed_games, seat.win_share, *seat.interval


def _text(name: str) -> str:
    """An apostrophe stops a spreadsheet from reading a name as a formula, a number, a date or a truth value."""
    name = printable(name, lines=True)
    is_text = (name[:1].isalpha() and not NOT_TEXT.fullmatch(name)) or name.startswith(("/", "./", "../", "~", "_"))
    return name if is_text else f"'{name}"


def write_plot(result: Tournament, path: PathLike) -> None:
    """Draw a tournament's table and ratings side by side, with the best bot on top.

    Args:
        result: From `tournament`.
        path: A `.png`, `.svg` or `.pdf` file.

    Raises:
        FlorentineError: It has another suffix, cannot be written, or holds something that would be lost.
    """
    bots = len(result.bots)
    table_width = 0.9 * bots if result.table else 0
    figure = new_figure(7 + table_width, 2.4 + 0.55 * bots)
    figure.suptitle(f"{game_label(result)}, {result.players} players, with 95% intervals")
    if result.table:
        table, ratings = figure.subplots(1, 2, sharey=True, width_ratios=[table_width, 4])
        _draw_table(table, result)
    else:
        ratings = figure.subplots()
        ratings.invert_yaxis()
    _draw_ratings(ratings, result)
    figure.axes[0].set_yticks(range(bots), [short_label(each.bot) for each in result.ratings], parse_math=False)
    save_figure(figure, path)


def _draw_table(axes: Any, result: Tournament) -> None:
    from matplotlib.colors import TwoSlopeNorm

    names = [each.bot for each in result.ratings]
    shares = np.full((len(names), len(names)), np.nan)
    for cell in result.table:
        row, column, (low, high) = names.index(cell.agent), names.index(cell.opponent), cell.interval
        shares[row, column] = cell.win_share
        axes.text(column, row, f"{cell.win_share:.0%}\n{100 * low:.0f}–{100 * high:.0f}", ha="center", va="center")
    axes.imshow(shares, cmap="RdBu", norm=TwoSlopeNorm(1 / result.players, 0, 1), alpha=0.55, aspect="auto")
    labels = [short_label(name) for name in names]
    axes.set_xticks(range(len(names)), labels, rotation=25, ha="right", parse_math=False)
    axes.set_title(f"win share alone against {result.players - 1} × the column", fontsize="medium")


def _draw_ratings(axes: Any, result: Tournament) -> None:
    """An arrowhead marks an interval that is open on that side."""
    for row, each in enumerate(result.ratings):
        low, high = each.interval
        ends = [each.rating if end is None else end for end in (low, high)]
        axes.plot(ends, [row, row], color="C0")
        axes.plot(each.rating, row, "<" if low is None else ">" if high is None else "o", color="C0")
    axes.axvline(0, color="grey", linestyle="--", linewidth=1)
    axes.set_title("rating at mixed tables", fontsize="medium")
    axes.set_xlabel(f"Elo above {short_label(result.anchor)}", parse_math=False)
