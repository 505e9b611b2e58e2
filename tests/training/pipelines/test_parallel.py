"""The games through PettingZoo's conversion to its parallel API."""

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test
from pettingzoo.utils import turn_based_aec_to_parallel
from support import aec_module, every_game, every_table


# The test reports most faults as warnings, and passes a made-up option.
@every_table
@pytest.mark.filterwarnings("error", "ignore:reset ignores the unknown option 'options'")
def test_the_parallel_api_test(name, players):
    env = turn_based_aec_to_parallel(aec_module(name).raw_env(players=players))
    for seat, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seat)
    parallel_api_test(env, num_cycles=5000)
    assert env.unwrapped.game_state.is_over


@every_game
def test_parallel_rewards_add_up_to_the_scores(name):
    env, rng = turn_based_aec_to_parallel(aec_module(name).raw_env(reward="score")), np.random.default_rng(0)
    seen, _ = env.reset(seed=0)
    totals = np.array(env.unwrapped.game_state.scores, float)
    while env.agents:
        masks = {agent: own["action_mask"] for agent, own in seen.items() if own["action_mask"].any()}
        seen, paid, *_ = env.step({agent: rng.choice(np.flatnonzero(mask)) for agent, mask in masks.items()})
        totals += [paid[agent] for agent in env.possible_agents]
    assert totals.tolist() == env.unwrapped.game_state.scores
