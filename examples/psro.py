"""PSRO: each round trains a reply to the tables that alpha-rank expects among the population so far.

    python examples/psro.py medici --rounds 4 --out runs/psro

It needs the extras train and open-spiel, and ends by drawing the population in OUT/population.png.
"""

import argparse
import dataclasses
from collections import Counter
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from open_spiel.python.egt import alpharank

from florentine import baselines, envs, training


def table_odds(win_shares):
    """How likely each way to seat the population is, with an axis for each seat."""
    odds = alpharank.compute(list(win_shares), use_inf_alpha=True, inf_alpha_eps=0.01)[2]
    return odds.reshape(win_shares.shape[1:])


def lineups(odds, population):
    """The rivals that a newcomer meets in a seat of such a table, clockwise, and their weights."""
    league = Counter()
    for table in np.argwhere(odds > odds.max() / 1000):
        for seat in range(odds.ndim):
            league[tuple(population[bot] for bot in np.roll(table, -seat)[1:])] += odds[*table]
    return dict(league)


def reply(settings, odds, population):
    """The settings for the next reply, which starts from the last. The gentle defaults would find nothing new."""
    fresh = settings.resolved()
    return dataclasses.replace(
        settings,
        against=lineups(odds, population),
        start_from=population[-1] if len(population) > 1 else None,
        learning_rate=fresh.learning_rate,
        entropy=fresh.entropy / 2,
        final_entropy=fresh.final_entropy,
    )


def draw(odds_by_round, win_shares, path):
    """Each member's share of the seats after each round, and its win share alone against copies of each other."""
    players, size = win_shares.shape[:2]
    names, shares = ["random", *(f"round {number}" for number in range(1, size))], np.zeros((size, size))
    for number, odds in enumerate(odds_by_round):
        for seats in np.indices(odds.shape):
            np.add.at(shares[:, number], seats, odds / players)
    alone = [[win_shares[0, own, *[rival] * (players - 1)] for rival in range(size)] for own in range(size)]

    figure = Figure(figsize=(10, 4), layout="tight")
    left, right = figure.subplots(1, 2)
    left.stackplot(range(size), shares, labels=names)
    left.set(title="Share of the seats, by alpha-rank", xlabel="round", xticks=range(size))
    left.legend(loc="upper left")
    figure.colorbar(right.imshow(alone, vmin=0, vmax=1))
    right.set_title("Win share of the row in seat 0, against the column")
    right.set_xticks(range(size), names)
    right.set_yticks(range(size), names)
    figure.savefig(path)


def main(words=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--steps", type=int, default=1_000_000, help="for each reply")
    parser.add_argument("--games", type=int, default=40, help="for each way to seat the population")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default="runs/psro")
    options = parser.parse_args(words)

    game, population = envs.load(options.game, options.players), ["random-v0"]
    odds_by_round = [np.ones([1] * game.players)]
    own = {"players": game.players, "steps": options.steps, "eval_games": 0, "final_games": 10 * options.games}
    for number in range(1, options.rounds + 1):
        settings = training.Settings(options.game, seed=options.seed + number, **own)
        result = training.train(reply(settings, odds_by_round[-1], population), options.out / f"round-{number}")
        print(result, end="\n\n")
        population.append(result.out)
        payoffs = baselines.payoffs(game, population, options.games, options.seed, keep=options.out / "games")
        odds_by_round.append(table_odds(payoffs.win_shares))
    print(payoffs)
    draw(odds_by_round, payoffs.win_shares, options.out / "population.png")


if __name__ == "__main__":
    main()
