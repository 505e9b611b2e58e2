"""After `florentine compile`, nothing is left to compile."""

import importlib.util

import numba
import pytest
from support import run_python

from florentine.envs.engine import cache

AFTERWARDS = """
import gc, sys
from numba.core.dispatcher import Dispatcher
from florentine import baselines, envs
from florentine.baselines.bots.packaged import packaged_bots
from florentine.envs import medici_v0
from florentine.envs.engine import cache
from florentine.scripts.main import main

assert main(["compile", "Medici"]) == 0
ready = len(cache.used)
kernels = [each for each in gc.get_objects() if isinstance(each, Dispatcher) and hasattr(each.py_func, "game")]
print("unused:", *(kernel.__name__ for kernel in kernels if not kernel.overloads))

game = envs.load("medici", 5, encoder="raw", history=4)
batch = envs.Batch(game, 40, seed=0, reward="lead", threads=2, keep_history=True)
batch.reset()
batch.step(batch.random_actions()[:3], [0, 1, 2])
batch.take([1, 1]).resample(1)
state = batch.state(0)
state.story(0)
for bot in packaged_bots(game):
    baselines.load_bot(bot, game).act(state)
env = medici_v0.env()
env.reset(seed=0), env.reset(), env.last()
assert main(["evaluate", "medici", "pretrained", "--games", "4"]) == 0
if sys.argv[1:]:
    from florentine import training

    for network in ("sets", "mlp", "gru"):
        sizes = dict(steps=256, envs=16, rollout=16, minibatch=64, eval_games=4, final_games=4)
        training.train(training.Settings.for_game("medici", network=network, **sizes), f"{sys.argv[1]}/{network}")
print("later:", cache.used[ready:])
"""


def test_no_kernel_is_wanted_afterwards_that_the_command_did_not_make(tmp_path):
    lines = run_python("-c", AFTERWARDS, *[tmp_path] * bool(importlib.util.find_spec("torch"))).splitlines()
    assert lines[0].startswith("medici-v0: ready in") and any(line.startswith("The cache is in") for line in lines)
    assert "later: []" in lines
    (unused,) = (line.split()[1:] for line in lines if line.startswith("unused:"))
    # `score` is for links, of which Medici has none. A cached kernel holds its own copy of `play` and `observe`.
    assert set(unused) <= {"score", "play", "observe"}


def test_an_unknown_game_is_refused_before_any_work(florentine):
    status, out, error = florentine("compile", "medici", "prince")
    assert (status, out) == (1, "") and "did you mean 'princes'" in error


def test_a_cache_that_cannot_be_written_is_refused_before_any_work(florentine, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setattr(cache, "folders", lambda: [tmp_path / "file/cache"])
    status, out, error = florentine("compile")
    assert (status, out) == (1, "") and "NUMBA_CACHE_DIR" in error and str(tmp_path) in error


def test_a_kernel_that_was_not_saved_is_an_error(monkeypatch):
    monkeypatch.setattr(cache, "used", [OSError("No space left on device")])
    with pytest.raises(OSError, match="No space left"):
        cache.saved_in()


def test_without_the_jit_it_says_so(florentine, monkeypatch):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", True)
    assert "NUMBA_DISABLE_JIT" in florentine("compile")[2]
