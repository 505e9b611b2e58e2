"""sb3-contrib's MaskablePPO in one seat of the Gymnasium env, against bots."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

from florentine.baselines import PolicyBot, evaluate
from florentine.scripts.recipes import RecipeParser

ROLLOUT = 4096

parser = RecipeParser(__doc__, steps=300_000, single_seat=True)
parser.add_argument("--workers", type=int, default=0, help="processes, with an env each (default: 32 envs in this one)")


def make_env(options: Namespace) -> gymnasium.Env:
    env = gymnasium.make(options.env_id, **options.env_keywords, opponent=options.opponent, illegal="raise")
    return gymnasium.wrappers.TransformReward(env, lambda reward: reward * options.scale)


def train(options: Namespace) -> Callable:
    makers = [partial(make_env, options)] * (options.workers or 32)
    env = SubprocVecEnv(makers, start_method="spawn") if options.workers else DummyVecEnv(makers)
    model = MaskablePPO(
        "MlpPolicy",
        env,
        learning_rate=lambda left: 2e-3 * max(left, 0),
        n_steps=ROLLOUT // env.num_envs,
        batch_size=512,
        n_epochs=2,
        gamma=1.0,
        gae_lambda=0.8,
        ent_coef=0.02,
        policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        seed=options.seed,
    )
    # To evaluate while it learns, use sb3-contrib's MaskableEvalCallback: the stock EvalCallback ignores masks.
    model.learn(options.steps)
    env.close()
    return lambda observations, masks: model.predict(observations, action_masks=masks, deterministic=True)[0]


if __name__ == "__main__":
    options = parser.read()
    bot = PolicyBot(train(options), "sb3-contrib")
    for rival in options.against:
        print(evaluate(options.game, bot, rival, options.games, options.seed))
