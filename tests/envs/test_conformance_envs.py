"""What every listed game must do as a PettingZoo env, a Gymnasium env and a batch."""

import copy
import pickle
import random

import gymnasium
import numpy as np
import pytest
from conforming import all_games, all_tables, all_views, example_game, gym_id  # noqa: F401
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils.conversions import turn_based_aec_to_parallel
from support import every_game

from florentine import envs
from florentine.envs.aec import GameEnv

REWARDS = ["win", "rank", "score", "lead"]
# The checkers play unmasked moves, and give advice that does not hold for masked observations.
checker = pytest.mark.filterwarnings("ignore::UserWarning")


def aec_env(name, **keywords):
    return GameEnv(name, illegal="forfeit", **keywords)


def gym_env(name, **keywords):
    return gymnasium.make(gym_id(envs.load(name).rules), **{"opponent": "random", **keywords})


def true_returns(state, reward):
    """Worked out from the finished game alone."""
    players = state.game.players
    change = np.subtract(state.scores, state.game.new_state(deal=state.to_record()["deal"]).scores)
    standings = state.tally().standings[:players]
    places = [np.mean([i for i, v in enumerate(sorted(standings)[::-1]) if v == own]) for own in standings]
    return {
        "win": (players * np.array(state.win_shares) - 1) / (players - 1),
        "rank": 1 - 2 * np.array(places) / (players - 1),
        "score": change,
        "lead": change - (change.sum() - change) / (players - 1),
    }[reward]


def choose(mask, rng):
    return rng.choice(np.flatnonzero(mask))


@checker
@all_tables
def test_pettingzoos_checks(name, players):
    api_test(aec_env(name, players=players), num_cycles=150)
    seed_test(lambda: aec_env(name, players=players), num_cycles=30)


@checker
@all_tables
def test_gymnasiums_check(name, players):
    for dict_observation in (False, True):
        check_env(gym_env(name, players=players, dict_observation=dict_observation).unwrapped)


@checker
@all_views
def test_both_libraries_checks_with_every_encoder(name, view):
    api_test(aec_env(name, **view), num_cycles=50)
    check_env(gym_env(name, **view).unwrapped, skip_render_check=True)


@all_views
def test_states_and_batches_observe_alike_through_their_own_encoder_and_another(name, view):
    plain, game = envs.load(name), envs.load(name, **view)
    batch, other = envs.Batch(game, 3, seed=1), envs.Batch(plain, 3, seed=1, keep_history=True)
    step, _, finished = batch.reset(), other.reset(), 0
    state = game.new_state(seed=batch.seeds[2])
    while finished < 2:
        assert np.array_equal(step.observation, other.observe_as(game, [0, 1, 2]))
        assert np.array_equal(step.observation[2], state.observe())
        assert np.array_equal(batch.observe(1)[2], state.observe(1))
        if step.action_mask[0, 0]:
            assert np.array_equal(other.state(2).observe_as(game), batch.state(2).observe())
            assert other.state(2) == state and other.state(2).to_record() == state.to_record()
        actions = batch.random_actions()
        step, _ = batch.step(actions), other.step(actions)
        state.apply(actions[2])
        if state.is_over:
            state, finished = game.new_state(seed=batch.seeds[2]), finished + 1


@all_games
def test_nothing_that_the_aec_env_hands_out_changes_later(name):
    env, rng = turn_based_aec_to_parallel(aec_env(name, reward="score")), random.Random(0)
    aec, handed = env.aec_env, []
    answer = env.reset(seed=0)
    while env.agents:
        held = [answer, aec.last(), aec.infos, aec.rewards, aec.terminations, aec.truncations, aec.agents]
        handed.append((held, pickle.dumps(held)))
        mover = aec.agent_selection
        answer = env.step({mover: choose(answer[0][mover]["action_mask"], rng)})
    assert all(pickle.dumps(held) == saved for held, saved in handed)


@checker
@all_tables
def test_stable_baselines_check(name, players):
    pytest.importorskip("stable_baselines3.common.env_checker").check_env(gym_env(name, players=players))


@all_tables
@pytest.mark.parametrize("reward", REWARDS)
def test_state_batch_and_aec_agree_and_rewards_add_up_to_the_return(name, players, reward):
    game = envs.load(name, players)
    batch = envs.Batch(game, 1, seed=players, reward=reward)
    step, seed = batch.reset(), int(batch.seeds[0])
    state, env = game.new_state(seed=seed), aec_env(name, players=players, reward=reward)
    env.reset(seed=seed)
    returns = dict.fromkeys(env.possible_agents, 0.0)
    for agent in env.agent_iter():
        seen, paid, over, _, info = env.last()
        returns[agent] += paid
        assert list(info) == ["score", "win_share", "illegal_action"]
        assert info["score"] == state.scores[env.possible_agents.index(agent)]
        if over:
            assert not seen["action_mask"].any()
            env.step(None)
            continue
        assert agent == f"player_{state.player}" == f"player_{step.player[0]}"
        assert seen["observation"].tobytes() == state.observe().tobytes() == step.observation[0].tobytes()
        assert seen["action_mask"].tobytes() == state.action_mask().tobytes() == step.action_mask[0].tobytes()
        actions = batch.random_actions()
        step = batch.step(actions)
        state.apply(actions[0])
        env.step(actions[0])
        assert step.done[0] == state.is_over
        assert np.allclose(step.rewards[0], list(env.rewards.values()), atol=1e-4)
    assert list(returns.values()) == pytest.approx(true_returns(state, reward))
    assert step.final_scores[0].tolist() == state.scores
    assert step.win_shares[0].tolist() == pytest.approx(state.win_shares)
    assert batch.state(0) == game.new_state(seed=batch.seeds[0]) != game.new_state(seed=seed)


@all_tables
@pytest.mark.parametrize("reward", REWARDS)
def test_a_single_seats_rewards_add_up_to_its_return(name, players, reward):
    env, rng = gym_env(name, players=players, reward=reward), random.Random(0)
    (_, info), total, over = env.reset(seed=players), 0.0, False
    while not over:
        assert np.array_equal(info["action_mask"], env.unwrapped.action_masks())
        _, paid, over, _, info = env.step(choose(info["action_mask"], rng))
        total += paid
    state, seat = env.unwrapped.game_state, env.unwrapped.seat
    assert total == pytest.approx(true_returns(state, reward)[seat])
    assert (info["score"], info["win_share"]) == (state.scores[seat], state.win_shares[seat])


@all_tables
def test_options_survive_a_seeded_reset(name, players):
    options = dict.fromkeys(envs.load(name).options, True)
    dealt = envs.load(name, players, **options).new_state(seed=4)
    env, single = aec_env(name, players=players, **options), gym_env(name, players=players, **options)
    env.reset(seed=4)
    single.reset(seed=4)
    assert env.unwrapped.game_state == dealt
    for key in ("players", "options", "deal"):
        assert single.unwrapped.game_state.to_record()[key] == dealt.to_record()[key]


@all_tables
def test_an_aec_env_copied_or_pickled_mid_game_goes_on(name, players):
    env, rng = aec_env(name, players=players, reward="score"), random.Random(0)
    env.reset(seed=2)
    for _ in range(20):
        env.step(choose(env.last()[0]["action_mask"], rng))
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    for _ in env.agent_iter():
        seen, *rest = env.last()
        action = None if rest[1] else choose(seen["action_mask"], rng)
        env.step(action)
        for twin in twins:
            assert list(twin.last()[1:]) == rest
            twin.step(action)
    for each in (env, *twins):
        each.reset()
    assert all(twin.unwrapped.game_state == env.unwrapped.game_state for twin in twins)


@every_game
def test_a_gymnasium_env_copied_or_pickled_mid_game_goes_on(name):
    env, rng = gym_env(name, opponent=["random", "heuristic"], reward="lead"), random.Random(0)
    _, info = env.reset(seed=2)
    for _ in range(5):
        *_, over, _, info = env.step(choose(info["action_mask"], rng))
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    while not over:
        action = choose(info["action_mask"], rng)
        _, paid, over, _, info = env.step(action)
        assert all(twin.step(action)[1:3] == (paid, over) for twin in twins)
    assert all(twin.unwrapped.game_state == env.unwrapped.game_state for twin in twins)


@all_games
def test_a_batch_does_not_depend_on_threads_and_pickles_mid_game(name):
    batches = [envs.Batch(envs.load(name), 97, seed=1, reward="lead", threads=threads) for threads in (1, 3)]
    for batch in batches:
        batch.reset()
    for number in range(400):
        if number == 30:
            batches += [pickle.loads(pickle.dumps(batches[1])), copy.deepcopy(batches[1])]
        first, *others = (batch.step(batch.random_actions()) for batch in batches)
        assert all(np.array_equal(a, b) for other in others for a, b in zip(first, other, strict=True))


@all_games
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_vector_env_pays_each_game_its_return(name, mode):
    env = gymnasium.make_vec(gym_id(envs.load(name).rules), 6, opponent="random", reward="score", autoreset_mode=mode)
    start, rng = envs.load(name).new_state(seed=0).scores[0], random.Random(0)
    (seen, info), totals, finished = env.reset(seed=0), np.zeros(6), 0
    while finished < 12:
        assert seen in env.observation_space
        actions = [choose(mask, rng) if mask.any() else 0 for mask in info["action_mask"]]
        seen, paid, over, _, info = env.step(actions)
        totals += paid
        last = info.get("final_info", info)
        assert totals[over].tolist() == (last["score"][over] - start).tolist()
        assert not last["illegal_action"].any()
        assert info["action_mask"].any(axis=1).tolist() == (~over | (mode == "SameStep")).tolist()
        totals[over], finished = 0, finished + over.sum()
