import numpy as np
import pytest
from support import run_python

from florentine.envs import FlorentineError
from florentine.training import seat_advantages

# One game slot, three seats.   seat, value, rewards after the move, done
MOVES = [
    (0, 0.5, [0, 0, 0], False),
    (0, 1.0, [1, 0, 0], False),  # seat 0 moves twice running
    (1, 2.0, [2, 0, 0], False),  # and is paid on seat 1's move
    (2, 0.0, [4, -1, 3], True),  # the game's end closes every seat
    (1, 1.0, [0, 1, 0], False),
    (0, 2.0, [0, 2, 0], False),
    (1, 4.0, [1, 5, 0], False),  # the rollout ends with seat 0 to move, valued at 6
]


def rollout():
    seats, values, rewards, dones = (np.array(column)[:, None] for column in zip(*MOVES, strict=True))
    return {"seats": seats, "rewards": rewards, "dones": dones, "values": values, "last_seats": [0], "last_values": [6]}


def test_advantages_match_a_case_worked_by_hand():
    advantages, returns = seat_advantages(**rollout(), gamma=0.5, gae_lambda=0.5)
    expected = [
        (0 + 0.5 * 1.0 - 0.5) + 0.25 * 6,
        1 + 2 + 4 - 1.0,
        -1 - 2.0,
        3 - 0.0,
        (1 + 2 + 0.5 * 4.0 - 1.0) + 0.25 * 0,  # bootstraps from the row that gets no advantage
        1 + 0.5 * 6 - 2.0,
        0,  # no successor in sight
    ]
    assert advantages[:, 0].tolist() == expected
    assert returns[:, 0].tolist() == [2.0, 7.0, -1.0, 3.0, 5.0, 4.0, 4.0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"last_seats": [3]}, "last_seats must be from 0 to 2"),
        ({"values": np.zeros(7)}, r"values must have the shape \[7, 1\]"),
        ({"rewards": np.zeros((7, 1))}, "steps, games, players"),
    ],
)
def test_arrays_that_do_not_fit_are_refused(change, message):
    with pytest.raises(FlorentineError, match=message):
        seat_advantages(**rollout() | change)


def test_advantages_need_no_torch():
    code = "import sys; from florentine.training import seat_advantages; print('torch' in sys.modules)"
    assert run_python("-c", code).strip() == "False"
