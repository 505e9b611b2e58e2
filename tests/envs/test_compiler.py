"""Our way of compiling computes what Python does."""

import numba
import numpy as np
import pytest

from florentine.envs.engine import compiler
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


def test_a_helper_is_translated_once_for_all_kinds_of_integer_and_caller():
    @jit
    def double(number):
        return 2 * number

    @inlined
    def through(number):
        return double(number)

    assert numba.njit(lambda: double(1) + double(np.int32(2)) + through(3))() == 12
    assert len(compiler._helpers[double]) == 1


def test_a_helper_may_print_and_raise(capsys):
    @jit
    def complain(number):
        print("seat", number)
        raise ValueError("no such seat")

    with pytest.raises(ValueError, match="no such seat"):
        kernel()(lambda number: complain(number))(9)
    assert capsys.readouterr().out == "seat 9\n"


def test_a_helper_that_calls_itself_is_refused_by_name():
    @jit
    def forever(number):
        return forever(number)

    with pytest.raises(numba.TypingError, match="forever calls itself"):
        kernel()(lambda number: forever(number))(1)
