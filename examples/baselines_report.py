"""The rows that baselines_table.py has stored, as tables and as a picture."""

from statistics import fmean

import numpy as np
from matplotlib.figure import Figure

from florentine.baselines.arena.measures.tables import Table
from florentine.baselines.arena.reports.pages import changed_pages
from florentine.envs.util.checks import check_name
from florentine.envs.util.files import write_whole


def games_of(rows):
    return list(dict.fromkeys(row.game for row in rows))


def game_table(rows, game):
    own = sorted((row for row in rows if row.game == game), key=lambda row: (-row.score.score, -row.score.ahead))
    lines = []
    for row in own:
        steps = fmean(run.curve[-1].steps for run in row.runs)
        lines.append([row.method, *row.score.cells(), f"{steps / 1e6:.3g}M", f"{row.rate:g}"])
    lines += [[bot.label(), *bot.cells(), "", ""] for bot in own[0].score.packaged]
    notes = [f"{row.method}: {note}" for row in own for note in row.score.notes]
    return Table("; ".join([own[0].score.game, *notes]), ["", "score", "ahead", "worst", "steps", "rate"], lines)


def headline_table(rows):
    games, by_method, protocol = games_of(rows), {}, rows[0].protocol
    for row in rows:
        by_method.setdefault(row.method, {})[row.game] = row.score
    # By the first game, since a mean would flatter a method that has not run on the hardest.
    best_first = sorted(by_method.items(), key=lambda item: -item[1][games[0]].score if games[0] in item[1] else 0)
    lines = [[name, *(own[game].cells()[0] if game in own else "-" for game in games)] for name, own in best_first]
    caption = f"Score at four seats after {protocol.minutes:g} minutes of one core"
    return Table(f"{caption}, with 95% intervals over {protocol.seeds} seeds", ["", *games], lines)


def stale_pages(pages, rows):
    """The new text of each page whose blocks `baselines: games` and `baselines: headline` do not show these rows."""

    def tables(kind):
        if check_name("kind of table", kind, ["games", "headline"]) == "headline" and rows:
            return [headline_table(rows)]
        return [game_table(rows, game) for game in games_of(rows)]

    return changed_pages(pages, "baselines", tables)


def draw_curves(rows, path):
    """A line is the mean of a method's seeds, and its band goes from the lowest of them to the highest."""
    games, methods = games_of(rows), sorted({row.method for row in rows})
    figure, lines = Figure(figsize=(max(4 * len(games), 8), 6.5), dpi=100, layout="constrained"), {}
    panels = figure.subplots(2, len(games), sharex=True, squeeze=False)
    for row in rows:
        colour, curves = f"C{methods.index(row.method)}", [run.curve for run in row.runs]
        minutes = [point.minutes for point in curves[0]]
        for axes, name in zip(panels[:, games.index(row.game)], ("score", "lead"), strict=True):
            seeds = [np.interp(minutes, [p.minutes for p in own], [getattr(p, name) for p in own]) for own in curves]
            (lines[row.method],) = axes.plot(minutes, np.mean(seeds, axis=0), ".-", color=colour)
            axes.fill_between(minutes, np.min(seeds, axis=0), np.max(seeds, axis=0), color=colour, alpha=0.15, lw=0)
    for game, (top, bottom) in zip(games, panels.T, strict=True):
        top.set(title=game.title(), ylim=(0, None))
        bottom.set(xlabel="minutes of one core", xlim=(0, None))
        for axes, even in ((top, 1), (bottom, 0)):
            axes.axhline(even, color="grey", linestyle="--", linewidth=1)
    panels[0, 0].set_ylabel("score against the field")
    panels[1, 0].set_ylabel("points more than the mean rival")
    for text in figure.legend(lines.values(), lines, loc="outside lower center", ncols=4).get_texts():
        text.set_parse_math(False)
    with write_whole(path) as file:
        figure.savefig(file, format="png")
