"""A score's rows as a picture."""

from typing import Any

from florentine.baselines.arena.measures.scores import FIELD, Score, score_cell
from florentine.baselines.arena.reports.figures import new_figure, save_figure, short_label
from florentine.envs.util.files import PathLike


def write_score_plot(result: Score, path: PathLike) -> None:
    """A strip for each game, with a panel for each table size. The packaged bots stand below the user's."""
    games = result.by_game or (result,)
    heights = [1.6 + 0.45 * len({row.against for row in each.rows}) for each in games]
    figure = new_figure(4.5 + 2.2 * max(2, *(len(each.players) for each in games)), 0.4 + sum(heights))
    title = f"Score {score_cell(result.score, result.interval)} in {result.suite_label()}"
    figure.suptitle(title, parse_math=False)
    colours = dict.fromkeys(bot.label() for each in games for bot in each.packaged)
    strips = figure.subfigures(len(games), height_ratios=heights, squeeze=False)[:, 0]
    for strip, each in zip(strips, games, strict=True):
        _draw_game(strip, each, {name: f"C{number}" for number, name in enumerate(colours)})
    save_figure(figure, path)


def _draw_game(strip: Any, result: Score, colours: dict[str, str]) -> None:
    lineups = list(dict.fromkeys(row.against for row in result.rows))
    panels = strip.subplots(1, len(result.players), sharey=True, squeeze=False)[0]
    bots = [(result, "black", 6), *((each, colours[each.label()], 3.5) for each in result.others())]
    for axes, players in zip(panels, result.players, strict=True):
        for place, (bot, colour, size) in enumerate(bots):
            rows = [row for row in bot.rows if row.players == players]
            heights = [line + 0.7 * (place + 0.5) / len(bots) - 0.35 for line in range(len(rows))]
            axes.hlines(heights, *zip(*(row.interval for row in rows), strict=True), color=colour, linewidth=1)
            axes.plot([row.score for row in rows], heights, "o", color=colour, markersize=size)
        axes.axvline(1, color="grey", linestyle="--", linewidth=1)
        axes.axhline(0.5, color="lightgrey", linewidth=1)
        axes.set(xlim=(0, None), ylim=(len(lineups) - 0.5, -0.5), xlabel="players × win share")
        axes.set_title(f"{result.game}, {players} players", fontsize="medium")
    labels = ["the field" if name == FIELD else f"only {short_label(name)}" for name in lineups]
    panels[0].set_yticks(range(len(lineups)), labels, parse_math=False)
    # A legend leaves out a label that starts with an underscore.
    names = [f" {short_label(bot.label())}" for bot, *_ in bots]
    legend = panels[-1].legend(panels[-1].lines[: len(bots)], names, loc="upper left", bbox_to_anchor=(1, 1))
    for text in legend.get_texts():
        text.set_parse_math(False)
