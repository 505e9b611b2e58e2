"""Batches for search: made from states, forked and resampled."""

import pickle
import tomllib

import numpy as np
import pytest
from support import every_game, mid_game, random_game

from florentine import envs


def assert_shows(step, states):
    assert np.array_equal(step.observation, [state.observe(state.player or 0) for state in states])
    assert np.array_equal(step.action_mask, [state.action_mask() for state in states])
    assert step.player.tolist() == [-1 if state.is_over else state.player for state in states]


@every_game
@pytest.mark.parametrize("copy", [True, False])
@pytest.mark.parametrize("rows", [[2, 0, 0, 2, 0, 0], [1, 2]])
def test_forks_resample_and_step_as_states_do_and_leave_their_source_alone(name, copy, rows):
    game = envs.load(name, history=6)
    states = [mid_game(game, 1), mid_game(game.with_players(3), 2, 40), mid_game(game, 3, 60)]
    batch = envs.Batch.from_states(states, seed=0, copy=copy, keep_history=True)
    assert_shows(batch.latest, states)
    forks = batch.take(rows)
    twins = [states[row].resample(seed) for seed, row in enumerate(rows)]
    assert_shows(forks.resample(seeds=range(len(rows))), twins)
    for _ in range(12):
        actions = forks.random_actions()
        for twin, action in zip(twins, actions, strict=True):
            twin.apply(action)
        assert_shows(forks.step(actions), twins)
    for fork, (row, twin) in enumerate(zip(rows, twins, strict=True)):
        assert forks.state(fork) == twin
        assert forks.state(fork).history(states[row].player) == twin.history(states[row].player)
    assert [batch.state(row).to_record() for row in range(3)] == [state.to_record() for state in states]
    assert_shows(batch.latest, states)


def test_one_seed_deals_each_row_differently_and_again_the_same():
    batch = envs.Batch.from_states([mid_game(envs.load("medici"))], seed=0)
    first, second, third = (batch.take([0] * 20) for _ in range(3))
    assert not np.array_equal(first.random_actions(), second.random_actions())
    first.resample(1), second.resample(1), third.resample(2)
    assert first.data.tobytes() == second.data.tobytes() != third.data.tobytes()
    assert len({row.tobytes() for row in first.data}) == 20 and (first.seeds == -1).all()
    assert np.array_equal(first.play_out().final_scores, second.play_out().final_scores)


def test_a_finished_game_waits_in_a_fork_until_it_is_reset():
    *_, over = random_game(game := envs.load("medici"), 0)
    forks = envs.Batch.from_states([over, mid_game(game)], seed=0, keep_history=True).take([0, 1])
    assert forks.resample(0).player[0] == -1 and forks.scores[0].tolist() == over.scores
    assert forks.step(forks.random_actions()[1:], rows=[1]).player[0] == -1
    forks.reset(rows=[0])
    assert forks.state(0) == game.new_state(seed=forks.seeds[0]) and forks.state(0).moves == []


def test_a_fork_can_observe_and_pay_in_another_way():
    batch = envs.Batch(game := envs.load("medici"), 2, seed=0, keep_history=True, copy=False)
    batch.reset()
    batch.step([game.action_id("stop")] * 2)
    view = game.with_encoder("raw", 3)
    forks = batch.take([1], game=view, reward="score", keep_history=False)
    assert np.array_equal(forks.latest.observation[0], batch.state(1).observe_as(view)) and not forks.keep_history
    assert forks.step([game.action_id("bid 40")]).rewards.sum() == -40


def test_what_a_batch_hands_out_is_not_shared():
    batch = envs.Batch(envs.load("medici"), 3, seed=0)
    steps = [batch.reset(), batch.latest, batch.step(batch.random_actions()[:1], [0]), batch.latest]
    forks = batch.take([0, 1])
    arrays = [array for step in [*steps, forks.resample(0), forks.latest, batch.latest] for array in step]
    assert not any(np.shares_memory(one, other) for place, one in enumerate(arrays) for other in arrays[:place])


def test_nothing_done_to_a_batchs_arrays_misleads_its_kernels():
    batch = envs.Batch(envs.load("medici"), 4, seed=0, copy=False, keep_history=True)
    step, buffers = batch.reset(), []
    step.observation.shape, step.player[:] = (2, 2, -1), 10**6
    assert batch.step(batch.random_actions()) is step and envs.replay(batch.state(3).to_record()) == batch.state(3)
    pickled = pickle.dumps(batch, 5, buffer_callback=buffers.append)
    frozen = [buffer.raw().tobytes() for buffer in buffers]
    twin = pickle.loads(pickled, buffers=frozen)
    assert_shows(twin.step(twin.random_actions()), [twin.state(row) for row in range(4)])
    assert frozen == [buffer.raw().tobytes() for buffer in buffers]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda batch: batch.take([]), "number of rows"),
        (lambda batch: batch.take([2]), "from 0 to 1"),
        (lambda batch: batch.take([-1]), "from 0 to 1"),
        (lambda batch: batch.take([[0], [0, 1]]), "whole numbers"),
        (lambda batch: batch.take([True, False]), "whole numbers"),
        (lambda batch: batch.take([0], game=envs.load("princes")), "cannot be observed as"),
        (lambda batch: batch.resample(seeds=[1]), "2 whole numbers"),
        (lambda batch: batch.resample(1, seeds=[1, 2]), "not both"),
        (lambda batch: batch.from_states([]), "one or more states"),
        (lambda batch: batch.from_states(batch.state(0)), "one or more states"),
        (lambda batch: batch.from_states([batch.state(0), envs.load("princes").new_state()]), "differ only in players"),
    ],
)
def test_a_wrong_fork_is_refused(call, message):
    batch = envs.Batch(envs.load("medici"), 2, seed=0)
    batch.reset()
    with pytest.raises(envs.FlorentineError, match=message):
        call(batch)


def test_batches_without_a_seed_share_no_chance():
    game = envs.load("medici")
    assert not set(envs.Batch(game, 8).seeds) & set(envs.Batch(game, 8).seeds)
    first, second = (envs.Batch.from_states([game.new_state(seed=1)] * 64).random_actions() for _ in range(2))
    assert first.tolist() != second.tolist()


def test_states_with_other_components_are_told_apart():
    game = envs.load("medici")
    components = tomllib.loads(game.packaged_components.read_text("utf-8").replace("gold = 10", "gold = 12"))
    states = [each.new_state(seed=1) for each in (game, envs.load("medici", components=components))]
    with pytest.raises(envs.FlorentineError, match="have other components"):
        envs.Batch.from_states(states)
