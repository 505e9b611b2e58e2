"""The engine's fast paths agree with plain ones: packed masks, threads and playouts."""

import multiprocessing
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest
from support import every_game

from florentine import envs
from florentine.envs.core.threads import in_slices
from florentine.envs.engine import masks
from florentine.envs.engine.jit import OPTIONS


@numba.njit(**OPTIONS)
def list_legal(mask, packed, out):
    masks.pack(mask[0], packed[0])
    count = masks.count_legal(packed[0].words)
    for skip in range(count):
        out[skip] = masks.nth_legal(packed[0].words, skip)
    if count == 1:
        out[0] = masks.only_legal(packed[0].words)
    return count


@pytest.mark.parametrize("actions", [5, 128, 131])
def test_a_packed_mask_lists_the_same_actions_with_and_without_the_jit(actions):
    rng, out = np.random.default_rng(actions), np.zeros(actions, np.int64)
    mask, packed = (np.zeros(1, dtype) for dtype in masks.mask_dtypes(actions))
    for density in (0, 0.02, 0.5, 1):
        mask["legal"] = legal = rng.random(actions) < density
        for function in (list_legal, getattr(list_legal, "py_func", list_legal)):
            assert out[: function(mask, packed, out)].tolist() == np.flatnonzero(legal).tolist()
        allowed = [masks.is_legal(packed[0].words, action) for action in range(-70, actions + 70)]
        assert allowed == [False] * 70 + legal.tolist() + [False] * 70


def started(threads, name="medici", size=203):
    batch = envs.Batch(envs.load(name), size, seed=5, reward="lead", threads=threads, copy=False)
    batch.reset()
    return batch


def played(batch, steps=150):
    """A checksum of every step, of which each third moves only some rows."""
    seen = []
    for number in range(steps):
        rows = np.arange(number % 7, batch.size, 2) if number % 3 == 0 else None
        actions = batch.random_actions()
        step = batch.step(actions if rows is None else actions[rows], rows)
        seen.append([zlib.crc32(array) for array in step])
    return seen, batch.data.tobytes()


@pytest.fixture
def slices(monkeypatch):
    """The thread and the number of rows of each slice that is stepped."""
    seen = []

    def spy(work, rows, threads):
        def noted(first, last):
            seen.append((threading.get_ident(), last - first))
            work(first, last)

        in_slices(noted, rows, threads)

    monkeypatch.setattr("florentine.envs.core.positions.in_slices", spy)
    return seen


def rows_stepped_by_the_pool(slices, callers):
    return sum(rows for thread, rows in slices if thread not in callers) / sum(rows for _, rows in slices)


@every_game
def test_threads_share_the_rows_and_change_nothing(name, slices):
    shared = played(started(4, name))
    assert rows_stepped_by_the_pool(slices, {threading.get_ident()}) > 0.6
    assert shared == played(started(1, name))


def test_several_python_threads_step_batches_of_their_own(slices):
    expected, callers = played(started(1)), set()
    slices.clear()
    with ThreadPoolExecutor(3, initializer=lambda: callers.add(threading.get_ident())) as pool:
        assert all(result == expected for result in pool.map(lambda _: played(started(2)), range(3)))
    assert 0.45 < rows_stepped_by_the_pool(slices, callers) < 0.55


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_batch_goes_on():
    batch, context = started(2), multiprocessing.get_context("fork")
    played(batch, 5)
    here, there = context.Pipe()
    child = context.Process(target=lambda: there.send(played(batch)), daemon=True)
    child.start()
    assert here.poll(60) and here.recv() == played(batch)
    child.join()


@every_game
def test_a_playout_ends_as_random_steps_do_and_moves_no_game(name):
    quick, slow = started(1, name, size=1), started(1, name, size=1)
    before = quick.state(0)
    ends, steps = quick.play_out(), 1
    while not (step := slow.step(slow.random_actions())).done[0]:
        steps += 1
    assert quick.state(0) == before and ends.decisions.tolist() == [steps]
    assert np.array_equal(ends.final_scores, step.final_scores) and np.array_equal(ends.win_shares, step.win_shares)
