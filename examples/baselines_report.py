"""The rows that baselines_table.py has stored, as tables and as a picture."""

import re
from statistics import fmean

import numpy as np
from matplotlib.figure import Figure

from florentine import envs
from florentine.baselines.arena.measures.tables import Table
from florentine.envs.util.files import read_text, write_whole

MARK = re.compile(r"<!-- *baselines", re.IGNORECASE)
BLOCK = re.compile(r"(<!-- baselines: (headline|games) -->)(?:(?!<!--).)*(<!-- end -->)", re.DOTALL)
MOST_CHARACTERS = 10_000_000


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


def read_page(page):
    """Its text, once each of its marks is known to begin a whole block."""
    text = read_text(page, MOST_CHARACTERS)
    if "\N{REPLACEMENT CHARACTER}" in text:
        raise envs.FlorentineError(f"{page}: has letters that are not UTF-8, which would be lost; save it as UTF-8")
    if not 0 < len(BLOCK.findall(text)) == len(MARK.findall(text)):
        raise envs.FlorentineError(
            f"{page}: a table goes between a line <!-- baselines: games --> or <!-- baselines: headline --> "
            "and a line <!-- end -->"
        )
    return text


def filled(text, rows):
    """A page with each of its blocks rewritten."""
    tables = {"headline": [headline_table(rows)], "games": [game_table(rows, game) for game in games_of(rows)]}
    texts = {kind: "".join(f"{table.markdown()}\n\n" for table in own) for kind, own in tables.items()}
    return BLOCK.sub(lambda block: f"{block[1]}\n{texts[block[2]]}{block[3]}", text)


def fill_page(page, rows):
    text = filled(read_page(page), rows)
    with write_whole(page) as file:
        file.write(text.encode())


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
