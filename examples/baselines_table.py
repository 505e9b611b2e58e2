"""Make the baselines table: search each method's rate, train it with several seeds, and score it.

    python examples/baselines_table.py --out runs/baselines

After a stop, the same command goes on, and loses only the run that was under way.
It needs the extras train, open-spiel and tournament.
"""

import argparse
import dataclasses
import json
import math
import pkgutil
import re
import shutil
import sys
from pathlib import Path

from baselines_methods import METHODS, PLAYERS, Method, Trial
from baselines_report import draw_curves, game_table, games_of, stale_pages
from baselines_rows import FORMAT, Point, Protocol, Row, Run, Tried, read_rows
from threadpoolctl import threadpool_limits

from florentine import baselines, envs, training
from florentine.baselines.arena.measures.parsing import build
from florentine.baselines.arena.measures.suite import load_suite
from florentine.baselines.arena.reports.pages import write_page
from florentine.envs.util.files import write_whole
from florentine.envs.util.parsed import read_json
from florentine.training.ppo.divergence import DivergedError

SEARCH_SEED, SEARCH_SHARE = 100, 0.15  # a trial of a rate gets this share of a run's minutes
RATE_FACTOR, MOST_RATES = 3, 5
OWN_DEALS = 777  # the seed of the games that choose a rate and draw the curves, which are not the suite's


def write_json(path, contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    with write_whole(path) as file:
        file.write(json.dumps(dataclasses.asdict(contents)).encode() + b"\n")


def run_once(method, trial, options, only_last=False):
    """Train, and play each checkpoint against the field. A finished trial is read back, and any other begins anew."""
    if (done := trial.out / "trial.json").exists():
        return build(Run, read_json(done))
    shutil.rmtree(trial.out, ignore_errors=True)
    checkpoints = method.train(trial)
    (part,) = load_suite(options.suite).choose(trial.game)
    game, field, curve = envs.load(trial.game, PLAYERS), list(part.field.values()), []
    for minutes, steps, bot in checkpoints[-1:] if only_last else checkpoints:
        played = baselines.evaluate(game, bot, field, options.curve_games, OWN_DEALS)
        score, lead = PLAYERS * played.win_share, played.mean_score - played.opponent_mean_score
        curve.append(Point(round(minutes, 3), steps, round(score, 3), round(lead, 3)))
    print(f"{trial.out}: {curve[-1]}", flush=True)
    run = Run(trial.seed, Path(checkpoints[-1].bot).relative_to(trial.out).as_posix(), tuple(curve))
    write_json(done, run)
    return run


def trial_in(folder, game, seed, rate, **length):
    ((unit, amount),) = length.items()
    return Trial(game, seed, rate, folder / f"rate-{rate:g}-seed-{seed}-{amount:.12g}-{unit}", **length)


def search_rate(method, game, folder, options):
    """Each rate's mean lead over the field, best first. While an outermost rate is best, the next is tried too."""
    middle, tried, waiting = method.rate or training.Settings(game).resolved().learning_rate, {}, [0, -1, 1]
    while waiting and len(tried) < MOST_RATES:
        power = waiting.pop(0)
        rate = min(float(f"{middle * RATE_FACTOR**power:.2g}"), 1.0)
        trial = trial_in(folder, game, SEARCH_SEED, rate, minutes=SEARCH_SHARE * options.minutes)
        tried[power] = Tried(rate, lead_after(method, trial, options))
        best = max(tried, key=lambda each: merit(tried[each]))
        waiting = waiting or [each for each in (best - 1, best + 1) if each not in tried]
    return tuple(sorted(tried.values(), key=merit, reverse=True))


def lead_after(method, trial, options):
    """None if the training diverged."""
    try:
        return run_once(method, trial, options, only_last=True).curve[-1].lead
    except DivergedError:
        return None


def merit(tried):
    return -math.inf if tried.lead is None else tried.lead


def make_row(method, game, folder, protocol, options, like):
    """`like` is an earlier row, whose rate and steps take the place of the search and the minutes."""
    search = like.search if like else search_rate(method, game, folder, options)
    rate = search[0].rate
    if like:
        lengths = {run.seed: {"steps": run.curve[-1].steps} for run in like.runs}
    else:
        lengths = {seed: {"minutes": protocol.minutes} for seed in range(protocol.seeds)}
    trials = [trial_in(folder, game, seed, rate, **length) for seed, length in lengths.items()]
    runs = tuple(run_once(method, trial, options) for trial in trials)
    bots = [trial.out / run.bot for trial, run in zip(trials, runs, strict=True)]
    score = baselines.score(game, bots, options.suite, players=PLAYERS)
    return Row(FORMAT, protocol, method.name, game, rate, search, runs, score)


def find_method(key):
    if key in METHODS:
        return METHODS[key]
    if ":" not in key:
        raise envs.FlorentineError(f"unknown method {key!r}; choose from {', '.join(METHODS)}, or module:attribute")
    try:
        method = pkgutil.resolve_name(key)
    except (ImportError, AttributeError, ValueError) as error:
        raise envs.FlorentineError(f"cannot load {key!r}: {error}") from None
    if not isinstance(method, Method):
        raise envs.FlorentineError(f"{key!r} must be a baselines_methods.Method")
    return method


def make_table(options):
    methods, folder = {key: find_method(key) for key in options.methods}, options.rows or options.out / "rows"
    protocol = Protocol(options.minutes, options.seeds, load_suite(options.suite).name)
    stale_pages(options.pages, list(read_rows(folder, protocol).values()))  # a fault shows before any training
    names = {(key, game): re.sub(r"[^\w-]", "-", f"{key}-{game}") for key in methods for game in options.games}
    earlier = read_rows(options.like, protocol) if options.like else {}
    if options.like and (missing := [name for name in names.values() if name not in earlier]):
        raise envs.FlorentineError(f"{options.like}: has no row {missing[0]}.json to repeat")

    for (key, game), name in names.items():
        path, runs = folder / f"{name}.json", options.out / name
        if path.exists():
            print(f"{path} is kept; if the method has changed, delete it and {runs}")
        else:
            write_json(path, make_row(methods[key], game, runs, protocol, options, earlier.get(name)))

    rows = list(read_rows(folder, protocol).values())
    draw_curves(rows, folder / "curves.png")
    for page, text in stale_pages(options.pages, rows).items():
        write_page(page, text)
    print(*(game_table(rows, game).text() for game in games_of(rows)), sep="\n\n")


def main(words=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    doc = f"of {', '.join(METHODS)}; or module:attribute of your own Method (default: all of ours)"
    parser.add_argument("--methods", nargs="+", default=list(METHODS), metavar="NAME", help=doc)
    parser.add_argument("--games", nargs="+", default=list(envs.GAMES), choices=list(envs.GAMES))
    parser.add_argument("--minutes", type=float, default=5.0, help="of processor time for each run (default: 5)")
    parser.add_argument("--seeds", type=int, default=3, help="runs of each method (default: 3)")
    parser.add_argument("--suite", default="v1", help="a suite's name or file (default: v1)")
    parser.add_argument("--curve-games", type=int, default=1000, help="for each checkpoint (default: 1000)")
    parser.add_argument("--out", type=Path, default="runs/baselines", help="for the runs (default: runs/baselines)")
    parser.add_argument("--rows", type=Path, help="for the rows and the picture (default: OUT/rows)")
    parser.add_argument("--like", type=Path, metavar="ROWS", help="repeat these rows by their rates and steps")
    parser.add_argument("--pages", nargs="+", type=Path, default=[], help="Markdown files whose tables to rewrite")
    options = parser.parse_args(words)
    if not (options.minutes >= 0.01 and 1 <= options.seeds < SEARCH_SEED and options.curve_games >= 1):
        parser.error(f"it needs at least 0.01 minutes, 1 to {SEARCH_SEED - 1} seeds and 1 game")
    sys.path.append(str(Path.cwd()))  # for your own method
    try:
        with threadpool_limits(1):
            make_table(options)
    except (envs.FlorentineError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("stopped; the same command goes on")


if __name__ == "__main__":
    main()
