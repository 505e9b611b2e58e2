"""Histories and stories keep secrets, and a past is never empty in silence."""

import gc
import pickle
from types import FunctionType, ModuleType

import numpy as np
import pytest
from support import mid_game, run_python

from florentine import envs
from florentine.envs.toolkit import Parsed


def princes_after_the_discards(rivals_swap_hands):
    """Two games that differ in the rivals' cards, and so in what the rivals give back."""
    game = envs.load("princes", history=8)
    deal = game.new_state(seed=1).to_record()["deal"]
    if rivals_swap_hands:
        deal["professions"][4:12] = deal["professions"][8:12] + deal["professions"][4:8]
    state = game.new_state(deal=deal)
    for _ in range(4):
        state.apply(state.legal_actions()[0])
    return state


def test_games_that_differ_in_a_rivals_secrets_look_the_same_even_when_pickled():
    one, other = princes_after_the_discards(False), princes_after_the_discards(True)
    assert one.player == 0 and one.history(1) != other.history(1) and one.story(1) != other.story(1)
    assert one.history(0) == other.history(0) == [one.moves[0], (1, "return ?"), (2, "return ?"), (3, "return ?")]
    assert one.story(0) == other.story(0) and np.array_equal(one.observe(0), other.observe(0))
    assert pickle.dumps(one.resample(5)) == pickle.dumps(other.resample(5))
    forks = [envs.Batch.from_states([state], seed=0, keep_history=True).take([0, 0]) for state in (one, other)]
    for fork in forks:
        fork.resample(5)
    assert np.array_equal(forks[0].observe(1), forks[1].observe(1))
    assert pickle.dumps(forks[0]) == pickle.dumps(forks[1])


def reachable(value):
    """All the data that an object refers to, leaving out its game and code."""
    if not isinstance(value, envs.Game | type | ModuleType | FunctionType):
        yield value.tobytes() if isinstance(value, np.ndarray) else value
        for each in gc.get_referents(value):
            yield from reachable(each)


def test_no_attribute_of_a_resampled_state_depends_on_the_true_secrets():
    twins = [princes_after_the_discards(swap).resample(5) for swap in (False, True)]
    one, other = ([each for each in reachable(twin) if isinstance(each, bytes | bytearray | int)] for twin in twins)
    assert one == other and len(one) > 4


def test_a_resampled_states_moves_are_true_where_nothing_is_secret_and_else_an_error():
    state = mid_game(envs.load("medici"))
    twin = state.resample(0)
    twin.apply(action := twin.legal_actions()[0])
    wanted = [*state.moves, (state.player, state.game.action_name(action))]
    assert twin.moves == twin.resample(1).moves == pickle.loads(pickle.dumps(twin)).moves == wanted
    with pytest.raises(envs.FlorentineError, match=r"use state\.history"):
        _ = princes_after_the_discards(False).resample(0).moves


def test_forced_moves_look_like_chosen_ones():
    state = envs.load("medici").new_state(seed=1)
    for action in ("stop", "bid 40"):  # nobody can bid more
        state.apply(action)
    assert state.moves == [(0, "stop"), (1, "bid 40")]
    assert state.history(2) == [*state.moves, (2, "pass"), (3, "pass"), (0, "pass")]
    assert "Seat 2 passes." in state.story(2)


def test_a_state_with_no_past_says_so():
    batch = envs.Batch(game := envs.load("medici"), 2, seed=0)
    batch.reset()
    state, longer = batch.state(0), game.with_encoder("features", 4)
    asks = [
        lambda: state.moves,
        state.history,
        state.story,
        state.resample(0).history,
        lambda: state.observe_as(longer),
    ]
    for ask in [*asks, lambda: batch.observe_as(longer, [0]), lambda: batch.take([0], keep_history=True)]:
        with pytest.raises(envs.FlorentineError, match="keep_history=True"):
            ask()


def test_a_story_is_right_after_another_line_of_the_same_game_was_told():
    state = envs.load("medici").new_state(seed=1)
    drawn, stopped = state.clone(), state.clone()
    drawn.apply("draw"), stopped.apply("stop")
    start = state.story(0)
    assert [each.story(0)[len(start)].split()[2] for each in (drawn, stopped, drawn)] == ["draws", "auctions", "draws"]
    assert state.story(0) == start


def test_a_long_chain_of_resamplings_keeps_the_past():
    state = envs.load("medici").new_state(seed=1)
    twin = state.resample(0)
    for seed in range(2000):
        twin = twin.resample(seed)
    assert twin.story() == state.story()


def test_histories_and_forks_are_the_same_without_the_jit(capsys):
    code = """
import zlib
from florentine import envs
batch = envs.Batch(envs.load("princes", history=5), 2, seed=0, keep_history=True)
batch.reset()
for _ in range(6):
    batch.step(batch.random_actions())
forks = batch.take([1, 1])
forks.resample(3)
step = forks.step(forks.random_actions())
print(step.observation[:, -10:], batch.state(0).history(2), zlib.crc32(forks.data))
"""
    exec(code)
    assert run_python("-W", "error", "-c", code, NUMBA_DISABLE_JIT="1") == capsys.readouterr().out


def test_a_state_pickled_by_release_0_1_keeps_its_record():
    state = mid_game(game := envs.load("medici"))
    dealt = np.zeros(1, game.rules.state)
    dealt["players"] = 4
    game.rules.read_deal(dealt[0], game.components[0], Parsed(state.to_record()["deal"], "deal"))
    moves = [(seat, game.action_id(name)) for seat, name in state.moves]
    old = envs.State.__new__(envs.State)
    old.__setstate__((game, state.data.tobytes(), state.action_mask().tobytes(), dealt.tobytes(), moves))
    assert old.to_record() == state.to_record() and old.history(0) == state.history(0)
