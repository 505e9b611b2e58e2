"""Draws what a budget of steps buys, from docs/results/budgets.csv: `make pictures`."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

if __name__ == "__main__":
    runs = pd.read_csv(Path(__file__).parents[1] / "results" / "budgets.csv")
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    panels = figure.subplots(1, runs.game.nunique(), sharex=True, sharey=True)
    for axes, (game, own) in zip(panels, runs.groupby("game", sort=False), strict=True):
        errors = own.win_share - own.low, own.high - own.win_share
        axes.errorbar(own.steps, own.win_share, errors, marker="o", markersize=4, linewidth=1)
        for run in own.itertuples():
            axes.annotate(run.run, (run.steps, run.win_share), (4, -10), textcoords="offset points", fontsize="small")
        axes.axhline(0.25, color="grey", linestyle="--", linewidth=1)
        axes.set(title=game.title(), xscale="log", xlabel="steps", xlim=(1e6, 2e8), ylim=(0, 0.8))
        axes.yaxis.set_major_formatter("{x:.0%}")
    panels[0].set_ylabel("win share against heuristic-v0")
    figure.savefig(path := Path(__file__).with_suffix(".png"), dpi=110)
    print(path)
