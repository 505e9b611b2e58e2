"""What a designer would ask of many games: what lots sell for, and where winners and losers get their points.

    python examples/designer_report.py medici princes florence --out report

It needs pandas and matplotlib.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from florentine import baselines, envs

CHUNK = 50  # games that a process plays at a time
KINDS = ("sale", "start", "award", "payment", "result")
FEWEST_SALES = 20  # for a point on the picture


def play(name: str, players: int, network: str, games: int, first: int) -> pd.DataFrame:
    """The sales, points and results of one chunk of games. A batch is far quicker than `play_records`."""
    game, size = envs.load(name, players), min(CHUNK, games - first)
    bot, batch = baselines.load_bot(network, game), envs.Batch(game, size, seed=first, redeal=False, keep_history=True)
    step = batch.reset()
    while len(rows := np.flatnonzero(step.player >= 0)):
        probabilities, _ = bot.assess_many(batch.observe_as(bot.network.game, rows), step.action_mask[rows])
        step = batch.step(probabilities.argmax(axis=1), rows)
    records = (batch.state(row).to_record() for row in range(size))
    events = pd.DataFrame(event for event in envs.events(records) if event["kind"] in KINDS)
    return events.assign(game=events.game + first)


def draw_prices(events: pd.DataFrame, axes: Axes) -> pd.DataFrame:
    """Medici: the median price of a lot by its worth, with the middle half of the prices as a band."""
    sales = events[events.kind == "sale"]
    table = sales.groupby(["round", "worth"]).price.describe()[["count", "25%", "50%", "75%"]]
    for day, prices in table[table["count"] >= min(FEWEST_SALES, table["count"].max())].groupby("round"):
        worth = prices.index.get_level_values("worth")
        [line] = axes.plot(worth, prices["50%"], marker="o", label=f"day {day}")
        axes.fill_between(worth, prices["25%"], prices["75%"], color=line.get_color(), alpha=0.15, linewidth=0)
    axes.set(xlabel="the lot's worth: the sum of its cards", ylabel="price in florins: median and middle half")
    axes.locator_params(integer=True)
    axes.legend()
    return table["50%"].unstack("round").add_prefix("median price on day ")


def draw_sources(events: pd.DataFrame, axes: Axes) -> pd.DataFrame:
    """The mean points of a winner and of a loser from each source."""
    points = events.pivot_table("points", ["game", "seat"], "source", aggfunc="sum", fill_value=0)
    has_won = events[events.kind == "result"].set_index(["game", "seat"]).win_share > 0
    table = points.groupby(has_won.map({True: "winners", False: "losers"})).mean().T.rename_axis(columns=None)
    table = table[table.any(axis="columns")].sort_values("winners")
    table.plot.barh(ax=axes, xlabel="mean points in a game", ylabel="", legend="reverse", width=0.8)
    for bars in axes.containers:
        axes.bar_label(bars, fmt="%.1f", padding=2)
    axes.margins(x=0.1)
    axes.get_legend().set_loc("lower right")
    return table[::-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="+", metavar="game")
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--network", default="pretrained", help="a packaged network, or a run of your own")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--workers", type=int, help="processes (default: one for each core)")
    parser.add_argument(
        "--out",
        type=lambda text: Path(text).expanduser(),
        default="report",
        help="the pictures' folder (default: report)",
    )
    options = parser.parse_args()
    if options.games < 1:
        parser.error("--games must be 1 or more")
    try:
        games = [envs.load(name, options.players) for name in options.names]
        bots = [baselines.load_bot(options.network, game) for game in games]
        options.out.mkdir(parents=True, exist_ok=True)
        pool = ProcessPoolExecutor(options.workers, get_context("spawn"))
    except (ValueError, OSError) as error:
        parser.error(str(error))
    if not hasattr(bots[0], "assess_many"):
        parser.error(f"{options.network} is no network")

    with pool:
        for name, game, bot in zip(options.names, games, bots, strict=True):
            job = partial(play, name, options.players, options.network, options.games)
            events = pd.concat(pool.map(job, range(0, options.games, CHUNK)), ignore_index=True)
            title = f"{game.rules.title}: {options.games:,} games of {bot.name}, {game.players} players"
            figure, draw = Figure((8, 5), layout="constrained"), draw_prices if game.name == "medici" else draw_sources
            table = draw(events, figure.add_subplot(title=title))
            figure.savefig(path := options.out / f"{game.name}.png")
            print(title, table.round(1).to_string(), f"The picture is {path}.\n", sep="\n")


if __name__ == "__main__":
    main()
