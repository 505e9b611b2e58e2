"""Tianshou's PPO in one seat of the Gymnasium env, against bots. Its multi-agent path would lose rewards."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial

import gymnasium
import numpy as np
import torch
from tianshou.algorithm import PPO
from tianshou.algorithm.modelfree.reinforce import DiscreteActorPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory, LRSchedulerFactoryLinear
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OnPolicyTrainerParams
from tianshou.utils.net.common import Net

from florentine.baselines import PolicyBot, evaluate
from florentine.baselines.networks.finite import best_actions
from florentine.scripts.recipes import RecipeParser
from florentine.training.adapters.tianshou import Critic, MaskedActor

ENVS, ROLLOUT = 32, 4096

parser = RecipeParser(__doc__, steps=200_000, single_seat=True)


def make_env(options: Namespace) -> gymnasium.Env:
    keywords = {**options.env_keywords, "opponent": options.opponent}
    env = gymnasium.make(options.env_id, **keywords, illegal="raise", dict_observation=True)
    return gymnasium.wrappers.TransformReward(env, lambda reward: reward * options.scale)


def train(options: Namespace) -> Callable:
    torch.manual_seed(options.seed)
    np.random.seed(options.seed)  # noqa: NPY002 (Tianshou shuffles with it)
    env = DummyVectorEnv([partial(make_env, options)] * ENVS)
    env.seed(options.seed)
    body = Net(state_shape=options.game.observation_size, hidden_sizes=[128, 128])
    actor = MaskedActor(preprocess_net=body, action_shape=options.game.num_actions)
    if options.steps:
        schedule = {"max_epochs": 1, "epoch_num_steps": options.steps, "collection_step_num_env_steps": ROLLOUT}
        algorithm = PPO(
            policy=DiscreteActorPolicy(actor=actor, action_space=env.action_space[0]),
            critic=Critic(preprocess_net=body),
            optim=AdamOptimizerFactory(lr=2e-3).with_lr_scheduler_factory(LRSchedulerFactoryLinear(**schedule)),
            gamma=1.0,
            gae_lambda=0.8,
            ent_coef=0.02,
            max_grad_norm=0.5,
            max_batchsize=ROLLOUT,
        )
        collector = Collector(algorithm, env, VectorReplayBuffer(ROLLOUT, ENVS))
        updates = {"batch_size": 512, "update_step_num_repetitions": 2, "verbose": False, "show_progress": False}
        algorithm.run_training(OnPolicyTrainerParams(training_collector=collector, **schedule, **updates))
    return lambda seen, masks: best_actions(actor({"observation": seen, "action_mask": masks})[0], masks)


if __name__ == "__main__":
    options = parser.read()
    bot = PolicyBot(train(options), "Tianshou")
    for rival in options.against:
        print(evaluate(options.game, bot, rival, options.games, options.seed))
