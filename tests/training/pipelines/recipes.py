"""Running a recipe as its user would, while watching what its library learns from."""

import io
import re
import runpy
import sys
from contextlib import redirect_stdout
from unittest.mock import patch

import numpy as np
import pytest
from support import ROOT

from florentine import envs
from florentine.scripts.recipes import POINTS


def run_recipe(library, name, steps, *words):
    """Train on the `score` reward, most of which arrives on other seats' moves. Returns the mean score."""
    path = str(ROOT / "examples" / f"ppo_{library}.py")
    words = [name, "--steps", steps, "--reward", "score", "--against", "random", "--games", 8, *words]
    with patch.object(sys, "argv", [path, *map(str, words)]), redirect_stdout(io.StringIO()) as out:
        runpy.run_path(path, run_name="__main__")
    assert f"games of {name}-v0\nwin share" in out.getvalue() and "against 3 x random-v0, " in out.getvalue()
    return float(re.search(r"mean score (\S+)", out.getvalue())[1])


def check_learning(library, steps, *words):
    """In Medici, the trained agent scores far more than the same network did before."""
    before, after = (run_recipe(library, "medici", each, "--games", 100, *words) for each in (0, steps))
    assert after > before + 10


def watch(monkeypatch, owner, attribute, note):
    """A list that gets `note(*arguments)` before each call of a function or method."""
    notes, real = [], getattr(owner, attribute)

    def watched(*arguments, **keywords):
        notes.append(note(*arguments, **keywords))
        return real(*arguments, **keywords)

    monkeypatch.setattr(owner, attribute, watched)
    return notes


def joined(notes):
    """Notes that are tuples of arrays, as one tuple of arrays that are joined in time."""
    return [np.concatenate(column) for column in zip(*notes, strict=True)]


def true_return(name, score):
    return pytest.approx((score - envs.load(name).new_state(seed=0).scores[0]) / POINTS, abs=1e-3)


def finished_games(ends):
    """The column and the rows of each game that ends, in `ends` of shape [steps, games]."""
    games = []
    for column, flags in enumerate(ends.T):
        stops = np.flatnonzero(flags) + 1
        games += [(column, np.arange(start, stop)) for start, stop in zip([0, *stops], stops, strict=False)]
    assert len(games) >= 2
    return games


def check_legal(masks, actions):
    assert actions.size
    assert masks.reshape(actions.size, -1)[np.arange(actions.size), actions.ravel().astype(int)].all()


def check_one_seat(name, rewards, ends, scores):
    """All are [steps, games]. `scores` counts where a game ends."""
    for column, rows in finished_games(ends):
        assert rewards[rows, column].sum() == true_return(name, scores[rows[-1], column])


def check_every_seat(name, seats, returns, ends, scores):
    """With no discount and no bootstrapping, the return of a seat's first decision is that of its whole game."""
    for column, rows in finished_games(ends):
        for seat, score in enumerate(scores[rows[-1], column]):
            assert returns[rows[seats[rows, column] == seat][0], column] == true_return(name, score)
