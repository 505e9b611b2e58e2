"""The games in OpenSpiel."""

import pickle
import random
import runpy

import numpy as np
import pytest
from support import ROOT, every_game, every_table, run_python

from florentine import baselines, envs

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python.algorithms.ismcts import ISMCTSBot  # noqa: E402
from open_spiel.python.algorithms.mcts import RandomRolloutEvaluator  # noqa: E402

from florentine.training.adapters.open_spiel import SEED_BYTES, wrap  # noqa: E402


def dealt(name, seed, moves=0, **parameters):
    state, rng = pyspiel.load_game(f"florentine_{name}", parameters).new_initial_state(), random.Random(seed)
    for byte in seed.to_bytes(SEED_BYTES):
        assert state.is_chance_node()
        state.apply_action(byte)
    for _ in range(moves):
        state.apply_action(rng.choice(state.legal_actions()))
    return state


@every_table
def test_open_spiels_own_simulation_passes(name, players):
    game = pyspiel.load_game(f"florentine_{name}(players={players})")
    assert game.num_players() == players
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


@every_game
def test_chance_picks_the_seed_and_the_game_is_ours(name):
    theirs, ours, rng = dealt(name, 70_000, players=3), envs.load(name, 3).new_state(seed=70_000), random.Random(0)
    while not ours.is_over:
        assert (theirs.current_player(), theirs.legal_actions()) == (ours.player, ours.legal_actions())
        assert np.array_equal(theirs.observation_tensor(1), ours.observe(1))
        theirs.apply_action(action := rng.choice(ours.legal_actions()))
        ours.apply(action)
    assert theirs.is_terminal()
    assert theirs.returns() == ours.win_shares


def test_options_and_the_encoder_are_parameters():
    state = dealt("princes", 1, 5, open_money=True, encoder="raw", history=4)
    game = envs.load("princes", open_money=True, encoder="raw", history=4)
    for twin in (state, wrap(state.state), pickle.loads(pickle.dumps(wrap(state.state)))):
        assert twin.get_game().game == game
        assert len(twin.observation_tensor()) == game.observation_size
    with pytest.raises(envs.FlorentineError, match="players for princes"):
        pyspiel.load_game("florentine_princes(players=9)")


def test_a_game_and_a_state_go_to_a_worker(tmp_path):
    name = "florentine_princes(encoder=raw,history=2,open_money=True,players=3)"
    state = dealt("princes", 1, 5, players=3, open_money=True, encoder="raw", history=2)
    (tmp_path / "sent").write_bytes(pickle.dumps([pyspiel.load_game(name), wrap(state.state).get_game(), state]))
    code = """
import pickle
*games, state = pickle.load(open("sent", "rb"))
print(*games, sum(state.observation_tensor()))
state = games.pop().new_initial_state().clone()
while not state.is_terminal():
    state.apply_action(state.legal_actions()[0])
print(round(sum(state.returns())))
"""
    *names, seen, shares = run_python("-c", code, cwd=tmp_path).split()
    assert names == [str(state.get_game())] * 2
    assert (float(seen), shares) == (sum(state.observation_tensor()), "1")


@every_game
def test_a_resampled_state_has_other_secrets_and_the_same_information_state(name):
    state = dealt(name, 2, 30)
    seat, rng = state.current_player(), random.Random(0)
    twin = state.resample_from_infostate(seat, pyspiel.UniformProbabilitySampler(0, 0.0, 1.0))
    assert twin.state != state.state
    assert twin.information_state_string(seat) == state.information_state_string(seat)
    for _ in range(10):
        twin.apply_action(rng.choice(twin.legal_actions()))
    assert len({twin.information_state_string(each) for each in range(4)}) == 4
    with pytest.raises(envs.FlorentineError, match="seat to move"):
        state.resample_from_infostate((seat + 1) % 4, rng.random)


@every_game
def test_a_seat_recalls_its_past_and_tells_its_own_moves_apart(name):
    state = dealt(name, 3, 20)
    seat, actions = state.current_player(), state.legal_actions()[:20]
    recalled = {state.child(action).information_state_string(seat) for action in actions}
    assert len(recalled) == len(actions)
    assert all("\n".join(state.state.story(seat)) in text for text in recalled)


def test_a_copy_moves_on_alone():
    state = dealt("medici", 4, 10)
    before = state.information_state_string()
    _, read = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(state.get_game(), state))
    for twin in (state.clone(), read):
        assert (twin.information_state_string(), twin.history()) == (before, state.history())
        twin.apply_action(twin.legal_actions()[0])
    assert state.information_state_string() == before


@every_game
def test_open_spiels_information_set_search_runs_as_it_comes(name):
    state = dealt(name, 5, 40, players=3)
    search = ISMCTSBot(state.get_game(), RandomRolloutEvaluator(), uct_c=1, max_simulations=30)
    assert search.step(state) in state.legal_actions()


def test_the_recipes_search_plays_in_evaluate_and_repeats_with_its_seed():
    search = runpy.run_path(str(ROOT / "examples/open_spiel_ismcts.py"))["InformationSetSearch"]
    game = envs.load("medici", 3)
    first, second = (baselines.evaluate(game, search(game, 0, simulations=3), "random", games=3) for _ in range(2))
    assert first == second
    assert first.games == 3


def test_it_needs_no_torch_and_python_exits_cleanly():
    code = """
import sys, pyspiel, florentine.training.adapters.open_spiel
print(pyspiel.load_game("florentine_medici").num_players(), "torch" in sys.modules)
"""
    assert run_python("-c", code).split() == ["4", "False"]
