"""`florentine compile`: compile the games now, so that no later run has to wait."""

import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from florentine import envs
from florentine.baselines import evaluate, load_bot
from florentine.baselines.bots.packaged import versions_of
from florentine.envs.engine import cache
from florentine.envs.engine.seed_kernels import seed_after
from florentine.envs.games import find_rules
from florentine.envs.util.checks import printable
from florentine.envs.util.extras import MissingExtraError, needs_extra


def add_arguments(parser: ArgumentParser) -> None:
    doc = f"from {', '.join(envs.game_names())} (default: all)"
    parser.add_argument("games", nargs="*", metavar="GAME", help=doc)


def run(arguments: Namespace) -> None:
    if not cache.is_compiling():
        raise envs.FlorentineError("NUMBA_DISABLE_JIT is set, so nothing can be compiled")
    every_rules = dict.fromkeys(map(find_rules, arguments.games or envs.game_names()))
    with _saving():
        cache.check_writable()
    for rules in every_rules:
        start, game = time.perf_counter(), envs.load(rules, rules.player_counts[0])
        for encoder in ("features", "raw") if rules.raw else ("features",):
            _play(game.with_encoder(encoder))
        _seat_bots(game)
        trains = _train(game)
        print(f"{rules.full_name}: ready in {time.perf_counter() - start:.1f} s", flush=True)
    if not trains:
        print("The kernels of `florentine train` were left out, since the 'train' extra is not installed.")
    with _saving():
        folders = cache.saved_in()
    print(f"The cache is in {printable(' and '.join(map(str, folders)))}")


@contextmanager
def _saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"the cache cannot be written: {error}; set NUMBA_CACHE_DIR to a folder that can"
        raise envs.FlorentineError(message) from error


def _play(game: envs.Game) -> None:
    """A kernel compiles when it is first called, so this calls them all."""
    state = game.new_state(seed=seed_after(0))
    state.observe()
    state.tally()
    state.history(0)
    state.resample(0)
    batch = envs.Batch(game, 1, seed=0)
    batch.reset()
    batch.reset()
    batch.step(batch.random_actions())
    batch.play_out()
    batch.resample(0)
    batch.observe(0)


def _seat_bots(game: envs.Game) -> None:
    for name in versions_of("heuristic", game) + versions_of("pretrained", game):
        evaluate(game, name, name, games=game.players)
    for name in versions_of("search", game):
        bot, state = load_bot(f"{name}:4", game), game.new_state(seed=0)
        while not state.is_over:  # it plays out only where the heuristic is in doubt
            state.apply(bot.act(state))


def _train(game: envs.Game) -> bool:
    from florentine.training import Settings, seat_advantages

    seat_advantages([[0]], [[[0.0]]], [[True]], [[0.0]], [0], [0.0])
    try:
        with needs_extra("train"):
            from florentine.training.runs.trainer import learn, lone_collector
    except MissingExtraError:
        return False
    sizes = {"players": game.players, "envs": 16, "rollout": 8, "minibatch": 128, "workers": 1}
    settings = Settings.for_game(game.rules.full_name, **sizes)
    learn(lone_collector(settings), 128)
    return True
