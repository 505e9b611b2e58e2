"""AgileRL's PPO in one seat of the batched Gymnasium env, against bots. AgileRL takes no AEC env."""

from argparse import Namespace
from collections.abc import Callable

import gymnasium
import numpy as np
import torch
from agilerl.algorithms import PPO

from florentine.baselines import PolicyBot, evaluate
from florentine.baselines.networks.finite import best_actions
from florentine.scripts.recipes import RecipeParser
from florentine.training.adapters.agilerl import collect_rollouts

ENVS, ROLLOUT, LEARNING_RATE = 128, 4096, 2e-3

parser = RecipeParser(__doc__, steps=700_000, single_seat=True)


def train(options: Namespace) -> Callable:
    torch.manual_seed(options.seed)
    np.random.seed(options.seed)  # noqa: NPY002 (AgileRL shuffles with it)
    keywords = {**options.env_keywords, "opponent": options.opponent}
    # Under the default autoreset, AgileRL would learn from a step between games, in which no action is legal.
    env = gymnasium.make_vec(options.env_id, ENVS, **keywords, illegal="raise", autoreset_mode="SameStep")
    env = gymnasium.wrappers.vector.TransformReward(env, lambda rewards: rewards * options.scale)
    layer = {"hidden_size": [128], "layer_norm": False}
    agent = PPO(
        env.single_observation_space,
        env.single_action_space,
        net_config={"latent_dim": 128, "encoder_config": dict(layer), "head_config": dict(layer)},
        num_envs=ENVS,
        learn_step=ROLLOUT,
        batch_size=512,
        update_epochs=2,
        lr=LEARNING_RATE,
        gamma=1.0,
        gae_lambda=0.8,
        ent_coef=0.02,
    )
    observations, info = env.reset(seed=options.seed)
    ended, scores = np.zeros(ENVS), np.zeros(ENVS)
    for done in range(0, options.steps, ROLLOUT):
        for group in agent.optimizer.optimizer.param_groups:
            group["lr"] = LEARNING_RATE * (1 - done / options.steps)
        _, observations, ended, scores, info = collect_rollouts(
            agent, env, last_obs=observations, last_done=ended, last_scores=scores, last_info=info
        )
        agent.learn()

    def policy(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        logits = agent.actor.head_net.wrapped(agent.actor.extract_features(torch.as_tensor(observations)))
        return best_actions(logits, masks)

    return policy


if __name__ == "__main__":
    options = parser.read()
    bot = PolicyBot(train(options), "AgileRL")
    for rival in options.against:
        print(evaluate(options.game, bot, rival, options.games, options.seed))
