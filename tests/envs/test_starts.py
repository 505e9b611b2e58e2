"""Starting a batch or an env from given positions, and what a central critic sees."""

import numpy as np
import pytest
from support import every_game, mid_game, random_game

from florentine import envs
from florentine.envs import medici_v0


@every_game
def test_central_holds_each_seat_clockwise_from_the_mover_and_zeros_for_absent_seats(name):
    batch = envs.Batch(game := envs.load(name, history=3), 4, seed=0, players=[4, 3])
    batch.reset()
    for _ in range(25):
        batch.step(batch.random_actions())
    central = batch.central()
    assert central.shape == (4, 4 * game.observation_size) and central.dtype == np.float32
    for row, seen in enumerate(central.reshape(4, 4, -1)):
        state, players = batch.state(row), batch.table_sizes[row]
        assert np.array_equal(seen[:players], [state.observe((state.player + k) % players) for k in range(players)])
        assert not seen[players:].any()


@every_game
@pytest.mark.parametrize("copy", [True, False])
def test_rows_start_from_copies_of_states_and_the_other_rows_go_on(name, copy):
    plain = envs.load(name)
    states = [mid_game(plain, 1), mid_game(plain, 2, 40)]
    records = [state.to_record() for state in states]
    batch = envs.Batch(game := plain.with_encoder("raw", 5), 3, seed=0, copy=copy, keep_history=True)
    batch.reset()
    twins = [states[0].with_game(game), batch.state(1), states[1].with_game(game)]
    step = batch.reset(states=states, rows=[0, 2])
    assert batch.seeds[0] == -1 < batch.seeds[1]
    for _ in range(5):
        assert np.array_equal(step.observation, [twin.observe() for twin in twins])
        assert np.array_equal(step.action_mask, [twin.action_mask() for twin in twins])
        step = batch.step(actions := batch.random_actions())
        for twin, action in zip(twins, actions, strict=True):
            twin.apply(action)
    assert [batch.state(row).to_record() for row in range(3)] == [twin.to_record() for twin in twins]
    assert [state.to_record() for state in states] == records


def test_each_start_from_a_state_is_followed_by_another_deal():
    game = envs.load("medici")
    *_, last, _ = (state.clone() for state in random_game(game, 0))
    batch, seeds = envs.Batch(game, 1, seed=0), set()
    for _ in range(3):
        step = batch.reset(states=[last])
        while not step.done[0]:
            step = batch.step(batch.random_actions())
        seeds.add(batch.seeds[0])
    assert len(seeds) == 3 and min(seeds) >= 0


def test_wrong_states_are_refused_and_change_nothing():
    *_, over = random_game(game := envs.load("medici"), 0)
    batch, good = envs.Batch(game, 2, seed=0), game.new_state(5)
    batch.reset()
    before = batch.data.tobytes(), batch.seeds.tolist()
    for wrong, message in [
        ([good], "list of 2 states"),
        (good, "list of 2 states"),
        ([good, "a state"], "must be an envs.State"),
        ([good, over], "is over"),
        ([good, game.with_players(3).new_state()], "3 players"),
        ([good, envs.load("princes").new_state()], "princes"),
    ]:
        with pytest.raises(envs.FlorentineError, match=message):
            batch.reset(states=wrong)
    assert (batch.data.tobytes(), batch.seeds.tolist()) == before


def test_an_env_plays_on_from_a_copy_of_a_state():
    state, env = mid_game(envs.load("medici")), medici_v0.env(history=4)
    moves = state.moves
    env.reset(options={"state": state})
    assert env.game_state == state and env.agent_selection == f"player_{state.player}"
    assert np.array_equal(env.last()[0]["observation"], state.observe_as(env.game))
    env.step(state.legal_actions()[0])
    assert state.moves == moves == env.game_state.moves[:-1]
    with pytest.raises(envs.FlorentineError, match="not both"):
        env.reset(options={"state": state, "deal": state.to_record()["deal"]})


def test_an_unknown_option_of_reset_gets_a_warning_at_the_callers_line():
    with pytest.warns(UserWarning, match="unknown option 'states' .did you mean 'state'") as caught:
        medici_v0.env().reset(options={"states": []})
    assert caught[0].filename == __file__


@every_game
def test_an_unknown_entry_of_a_deal_is_refused(name):
    game = envs.load(name)
    deal = game.new_state(0).to_record()["deal"]
    with pytest.raises(envs.FlorentineError, match="deal has an unknown entry 'florins'; it takes"):
        game.new_state(deal={**deal, "florins": [1, 2, 3, 4]})
