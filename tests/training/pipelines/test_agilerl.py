"""The AgileRL recipe."""

import gymnasium
import pytest
from pipelines.recipes import check_legal, check_one_seat, finished_games, joined, run_recipe, watch
from support import every_game

pytest.importorskip("agilerl")

from agilerl import rollouts
from agilerl.algorithms import PPO

from florentine.baselines.gym.vector import SingleSeatVectorEnv
from florentine.training.adapters.agilerl import collect_rollouts


def columns(agent, *keys):
    return [agent.rollout_buffer.buffer[key].numpy().copy() for key in keys]


@every_game
def test_it_is_given_legal_moves_and_true_rewards(monkeypatch, name):
    steps, real = [], SingleSeatVectorEnv.step

    def step(env, actions):
        *_, ends, _, info = result = real(env, actions)
        steps.append(([ends], [info.get("final_info", info)["score"]]))
        return result

    monkeypatch.setattr(SingleSeatVectorEnv, "step", step)
    buffers = watch(monkeypatch, PPO, "learn", lambda agent: columns(agent, "rewards", "action_masks", "actions"))
    run_recipe("agilerl", name, 16_384, "--opponent", "random")
    rewards, masks, actions = joined(buffers)
    check_legal(masks, actions)
    check_one_seat(name, rewards, *joined(steps))


@pytest.mark.parametrize("collect", [collect_rollouts, rollouts.collect_rollouts], ids=["ours", "theirs"])
def test_a_result_reaches_every_move_of_its_game_only_through_the_adapter(collect):
    env = gymnasium.make_vec("florentine/Medici-v0", 4, opponent="random", autoreset_mode="SameStep")
    env.reset(seed=0)
    spaces = env.single_observation_space, env.single_action_space
    agent = PPO(*spaces, num_envs=4, learn_step=400, gamma=1.0, gae_lambda=1.0)
    collect(agent, env)
    rewards, ends, returns = columns(agent, "rewards", "dones", "returns")
    errors = [abs(returns[rows, game] - rewards[rows[-1], game]).max() for game, rows in finished_games(ends)]
    assert (max(errors) < 1e-4) == (collect is collect_rollouts)
