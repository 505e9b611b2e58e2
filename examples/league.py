"""Train one network for all table sizes in a league of its own past, other seeds and exploiters.

    python examples/league.py princes --minutes 90 --out runs/league

That made Princes' pretrained-v3. No packaged bot takes part, so the suite's field is new to it.
After a stop, the same command goes on. It needs the extra train.
"""

import argparse
import sys
from pathlib import Path

from florentine import envs, training

# The other seeds want different things, so they come to play in different styles.
STYLES = {
    "lead": {"lead_weight": 0.1, "score_weight": 0.0},
    "score": {"lead_weight": 0.0, "score_weight": 0.1},
    "mixed": {"lead_weight": 0.06, "score_weight": 0.03},
    "greedy": {"lead_weight": 0.02, "score_weight": 0.06},
}
EXPLOITERS = 4
SEED_SHARE, EXPLOITER_SHARE = 3 / 90, 2 / 90  # of the minutes, for each; the main run has the rest
MAIN = {
    "layers": (192, 192),
    "table_width": 48,
    "envs": 1024,
    "minibatch": 8192,
    "learning_rate": 0.007,
    "entropy": 0.09,
    "final_entropy": 0.01,
    "past": 4,
    "quirks": 2.5,
    "self_play": 0.4,
    "checkpoints": 30,
}
EXPLOITER = {"learning_rate": 0.003, "entropy": 0.04, "final_entropy": 0.01, "checkpoints": 1}


def go_on(folder, **settings):
    """Begin a run or go on with it."""
    result = training.resume(folder, **settings)
    if result.signal:
        sys.exit("stopped; the same command goes on")
    print(f"{folder}: {result.steps:,} steps in {result.minutes:.1f} minutes", flush=True)


def train_league(game, minutes, seed, out):
    """Returns the main run's folder."""
    sizes = tuple(envs.load(game).rules.player_counts)
    common = {"game": game, "players": sizes, "clock": "cpu", "workers": 1, "eval_games": 0, "final_games": 0}
    league = []
    for number, (style, rewards) in enumerate(STYLES.items(), 1):
        folder = out / f"seed-{style}"
        go_on(folder, **common, **rewards, minutes=SEED_SHARE * minutes, seed=seed + number, checkpoints=4)
        # A beginner lets lots go cheaply that no trained rival does, and the main run must learn to take them.
        league += [min((folder / "checkpoints").iterdir()), folder]

    main_run, main_minutes = out / "main", minutes * (1 - len(STYLES) * SEED_SHARE - EXPLOITERS * EXPLOITER_SHARE)
    own = common | MAIN | {"minutes": main_minutes, "seed": seed}
    for number in range(1, EXPLOITERS + 1):
        folder, until = out / f"exploiter-{number}", main_minutes * number / (EXPLOITERS + 1)
        if (folder / "settings.json").exists():
            go_on(folder)  # with its own copy of the main run as it then was
        else:
            go_on(main_run, **own, against=league, callbacks=[lambda metrics, until=until: metrics["minutes"] < until])
            aim = {"start_from": main_run, "against": [main_run], "seed": seed + len(STYLES) + number}
            go_on(folder, **common, **EXPLOITER, **aim, minutes=EXPLOITER_SHARE * minutes)
        league.append(folder)
    go_on(main_run, **own, against=league)
    return main_run


def main(words=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("--minutes", type=float, default=90.0, help="of processor time, in all (default: 90)")
    parser.add_argument("--seed", type=int, default=300, help="the other runs have the next ones (default: 300)")
    parser.add_argument("--out", type=Path, default="runs/league")
    options = parser.parse_args(words)
    try:
        print(f"The network is {train_league(options.game, options.minutes, options.seed, options.out)}")
    except envs.FlorentineError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
