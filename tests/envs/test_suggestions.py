import pytest

from florentine.envs.util.checks import suggestion

CHOICES = ["draw", "pass", "build park", "build lake", "heuristic", "--bot", "--games", "seat a", "seat b"]
CHOICES += [f"bid {number}" for number in range(1, 100)]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("drwa", "draw"), ("bid5", "bid 5"), ("bdi 17", "bid 17"), ("Build prak", "build park"), ("--gams", "--games")],
)
def test_a_misspelling_gets_the_word_that_was_meant(typed, meant):
    assert suggestion(typed, CHOICES) == f" (did you mean {meant!r}?)"


@pytest.mark.parametrize(
    "typed", ["bid five", "bid", "bid 500", "bid -5", "bid 5.5", "bid 5k", "build tower", "build", "--out", "seat", ""]
)
def test_another_number_or_word_or_a_tie_gets_no_suggestion(typed):
    assert suggestion(typed, CHOICES) == ""
