"""How alike do some networks play? Seat them at one table, and count where they agree and where their points come from.

    python examples/playing_styles.py medici rival-a rival-b rival-c pretrained-v2

It needs pandas.
"""

import argparse

import numpy as np
import pandas as pd

from florentine import baselines, envs


def play(game: envs.Game, names: list[str], games: int, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every network's move at each decision, and all the points. The networks move one seat on in each game."""
    bots = [baselines.load_bot(name, game) for name in names]
    batch = envs.Batch(game, games, seed, redeal=False, keep_history=True)
    step, moves = batch.reset(), []
    while len(rows := np.flatnonzero(step.player >= 0)):
        moves.append(np.stack([bot.choose_rows(batch, step, rows) for bot in bots], axis=1))
        movers = (step.player[rows] + rows) % len(bots)
        step = batch.step(moves[-1][np.arange(len(rows)), movers], rows)
    records = (batch.state(row).to_record() for row in range(games))
    points = pd.DataFrame(event for event in envs.events(records) if "source" in event)
    points["bot"] = np.array(names)[(points.seat + points.game) % len(names)]
    return pd.DataFrame(np.concatenate(moves), columns=names), points


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("networks", nargs="+", help="one for each seat, and none with a memory")
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    names = options.networks
    moves, points = play(envs.load(options.game, len(names)), names, options.games, options.seed)
    print(f"The same move, in percent of {len(moves):,} decisions")
    print(pd.DataFrame({name: moves.eq(moves[name], axis=0).mean() * 100 for name in names}).round(1).to_string())
    print("\nMean points by source")
    by_source = points.pivot_table("points", "source", "bot", aggfunc="sum", fill_value=0, margins=True)
    print((by_source[names] / options.games).round(1).to_string())


if __name__ == "__main__":
    main()
