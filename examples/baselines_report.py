"""The rows that baselines_table.py has stored, as tables and as a picture."""

import json
import re
from statistics import fmean

import numpy as np
from matplotlib.figure import Figure

from florentine import envs
from florentine.baselines.arena.measures.scores import score_cell
from florentine.baselines.arena.measures.tables import Table, share_cell
from florentine.envs.util.files import write_whole

FORMAT = 1
BLOCK = re.compile(r"(<!-- baselines: (headline|games) -->\n).*?(<!-- end -->)", re.DOTALL)


def read_rows(folder, protocol):
    """By name, in the order of the games. All must have been made as `protocol` says, or they would not compare."""
    rows = {}
    for path in sorted(folder.glob("*.json")):
        try:
            row = rows[path.stem] = json.loads(path.read_bytes())
            number, made = row["format"], row["protocol"]
        except (ValueError, KeyError, TypeError):
            raise envs.FlorentineError(f"{path}: is no row of a baselines table") from None
        if number != FORMAT:
            raise envs.FlorentineError(f"{path}: has format {number}, and this release reads {FORMAT}")
        if made != protocol:
            raise envs.FlorentineError(f"{path}: was made with {made}, not {protocol}; choose another folder")
    return dict(sorted(rows.items(), key=lambda item: list(envs.GAMES).index(item[1]["game"])))


def cells(score):
    return [
        score_cell(score["score"], score["interval"]),
        share_cell(score["ahead"], score["ahead_interval"]),
        score_cell(score["worst"], score["worst_interval"]),
    ]


def game_table(rows, game):
    own = sorted((row for row in rows if row["game"] == game), key=lambda row: -row["score"]["score"])
    lines = []
    for row in own:
        steps = fmean(run["curve"][-1]["steps"] for run in row["runs"])
        lines.append([row["method"], *cells(row["score"]), f"{steps / 1e6:.3g}M", f"{row['rate']:g}"])
    for bot in own[0]["score"]["packaged"]:
        lines.append([bot["agents"][0], f"{bot['score']:.2f}", f"{bot['ahead']:.1%}", f"{bot['worst']:.2f}", "", ""])
    notes = [f"{row['method']}: {note}" for row in own for note in row["score"]["notes"]]
    caption = "; ".join([own[0]["score"]["game"], *notes])
    return Table(caption, ["", "score", "ahead", "worst", "steps", "rate"], lines)


def headline_table(rows):
    games, by_method = list(dict.fromkeys(row["game"] for row in rows)), {}
    for row in rows:
        by_method.setdefault(row["method"], {})[row["game"]] = row["score"]
    best_first = sorted(by_method.items(), key=lambda item: -fmean(each["score"] for each in item[1].values()))
    lines = [[name, *(cells(own[game])[0] if game in own else "-" for game in games)] for name, own in best_first]
    caption = "Score at four seats after {minutes:g} minutes of one core, with 95% intervals over {seeds} seeds"
    return Table(caption.format(**rows[0]["protocol"]), ["", *games], lines)


def filled(text, rows):
    """A page with each block from `<!-- baselines: KIND -->` to `<!-- end -->` rewritten."""
    games = dict.fromkeys(row["game"] for row in rows)
    tables = {"headline": [headline_table(rows)], "games": [game_table(rows, game) for game in games]}
    texts = {kind: "".join(f"{table.markdown()}\n\n" for table in own) for kind, own in tables.items()}
    return BLOCK.sub(lambda block: block[1] + texts[block[2]] + block[3], text)


def fill_page(page, rows):
    text = filled(page.read_text("utf-8"), rows)
    with write_whole(page) as file:
        file.write(text.encode())


def draw_curves(rows, path):
    """A line is the mean of a method's seeds, and its band goes from the lowest of them to the highest."""
    games, methods = list(dict.fromkeys(row["game"] for row in rows)), sorted({row["method"] for row in rows})
    figure, lines = Figure(figsize=(max(4 * len(games), 8), 6.5), dpi=100, layout="constrained"), {}
    panels = figure.subplots(2, len(games), sharex=True, squeeze=False)
    for row in rows:
        colour, curves = f"C{methods.index(row['method'])}", [run["curve"] for run in row["runs"]]
        minutes = [point["minutes"] for point in curves[0]]
        for axes, name in zip(panels[:, games.index(row["game"])], ("score", "lead"), strict=True):
            seeds = [np.interp(minutes, *np.transpose([(p["minutes"], p[name]) for p in own])) for own in curves]
            (lines[row["method"]],) = axes.plot(minutes, np.mean(seeds, axis=0), ".-", color=colour)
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
