"""Compiled code computes what Python does, and compiling leaves the process as it was."""

import gc
import sys

import numba
import numpy as np
import pytest

from florentine.envs.engine import cache
from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import inlined, jit, record_dtype

BOARD = record_dtype(tiny=(np.int8, 3), grid=(3, 4), weights=(np.float32, (2, 2, 2)))
STEPS = np.array([[1, 2], [3, 4]])


@jit
def add(first, second=10):
    return first + second


@inlined
def mix(board, row, flags):
    board.grid[row, -1] += add(board.tiny[-1]) + add(second=STEPS[row, 0], first=board.grid[0, row])
    board.weights[1, row, 0] = board.grid[row][3] / 4
    board.grid[:, 1][row] = 7
    flags[row] = not flags[0]


@kernel()
def mix_first(boards, row, flags):
    mix(boards[0], row, flags)


@pytest.mark.parametrize("row", [0, 1, -1, -2])
def test_indices_defaults_and_keywords_mean_what_they_do_in_python(row):
    results = []
    for function in (mix_first, getattr(mix_first, "py_func", mix_first)):
        boards, flags = np.zeros(1, BOARD), np.zeros(2, np.bool_)
        boards["tiny"], boards["grid"] = [1, 2, -3], np.arange(12).reshape(3, 4)
        function(boards, row, flags)
        results.append((boards.tobytes(), flags.tolist()))
    assert results[0] == results[1]


def test_a_helper_may_print_and_raise(capsys):
    @jit
    def complain(number):
        print("seat", number)
        raise ValueError("no such seat")

    with pytest.raises(ValueError, match="no such seat"):
        kernel()(lambda number: complain(number))(9)
    assert capsys.readouterr().out == "seat 9\n"


@pytest.mark.parametrize("on_terminal", [True, False])
def test_only_a_terminal_is_shown_what_is_compiling(capsys, monkeypatch, tmp_path, on_terminal):
    monkeypatch.setattr(cache, "folders", lambda: [tmp_path])
    monkeypatch.setattr(sys.stderr, "isatty", lambda: on_terminal)

    def count_coins():
        return add(1)

    assert kernel("shown")(count_coins)() == 11
    shown = capsys.readouterr().err
    if on_terminal:
        assert "Compiling shown; later runs load it" in shown and "count_coins of shown" in shown
    else:
        assert shown == ""


def test_a_failed_compilation_leaves_the_settings_of_numba_and_python_as_they_were():
    before = numba.config.LOOP_VECTORIZE, gc.isenabled()
    with pytest.raises(numba.TypingError):
        kernel("broken")(lambda number: number.no_such_field)(1)
    assert (numba.config.LOOP_VECTORIZE, gc.isenabled()) == before
