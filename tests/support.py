"""What many tests share."""

import importlib
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from florentine import envs
from florentine.envs.games import find_rules

ROOT = Path(__file__).parent.parent


def _player_counts(name):
    try:
        return find_rules(name).player_counts
    except (ImportError, AttributeError):
        return [4]  # so that the game's own tests fail, and not the collection of all the others


needs_links = pytest.mark.skipif(sys.platform == "win32", reason="symbolic links need a privilege on Windows")
every_game = pytest.mark.parametrize("name", envs.GAMES)
every_table = pytest.mark.parametrize(
    ("name", "players"), [(name, players) for name in envs.GAMES for players in _player_counts(name)]
)


def aec_module(name):
    return importlib.import_module(f"florentine.envs.{name}_v0")


def random_game(game, seed):
    """Every state of one random game, the finished one last. It is one object, moved on each time."""
    state, rng = game.new_state(seed=seed), random.Random(seed)
    while not state.is_over:
        yield state
        legal = state.legal_actions()
        state.apply(legal[int(rng.random() * len(legal))])
    yield state


def mid_game(game, seed=0, moves=25):
    for number, state in enumerate(random_game(game, seed)):
        if number == moves:
            return state
    raise AssertionError("the game ended too soon")


def run_python(*arguments, cwd=None, **variables):
    """The output of another Python process, which must succeed."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env={**os.environ, **variables},
        cwd=cwd,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
