"""The operations on whole rows agree with plain NumPy, with and without the JIT."""

import numpy as np
import pytest

from florentine.envs.engine.cache import kernel
from florentine.envs.engine.rows import mark_members, members_between


@kernel()
def fill(numbers, marks):
    mark_members(marks, members_between(numbers, -1, 3), members_between(numbers, 2, 5))


@pytest.mark.parametrize("kind", [np.int8, np.int32])
@pytest.mark.parametrize("size", [16, 21, 32, 49, 63])
def test_rows(kind, size):
    numbers = np.random.default_rng(size).integers(-4, 6, size).astype(kind)
    for function in (fill, getattr(fill, "py_func", fill)):
        marks = np.ones(size, np.float32)
        function(numbers, marks)
        assert marks.tolist() == [((-1 <= number < 3) + (2 <= number < 5)) / 2 for number in numbers.tolist()]
