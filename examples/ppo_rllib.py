"""RLlib's multi-agent PPO on the PettingZoo env: one module plays every seat. It runs here or on a Ray cluster."""

from argparse import Namespace
from collections.abc import Callable

from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module import RLModuleSpec

from florentine.baselines import PolicyBot, evaluate
from florentine.scripts.recipes import RecipeParser
from florentine.training.adapters.ray import connect
from florentine.training.adapters.rllib import MaskedModule, MultiAgentGame

parser = RecipeParser(__doc__, steps=100_000)
parser.add_argument("--address", help="HOST:PORT of a Ray cluster's head (default: start a node on 127.0.0.1)")
parser.add_argument("--runners", type=int, default=0, help="env runner processes (default: sample in this one)")


def configure(options: Namespace) -> PPOConfig:
    keywords = {"game": options.game.rules.full_name, **options.env_keywords, "reward_scale": options.scale}
    return (
        PPOConfig()
        # RLlib's check of an env plays illegal moves.
        .environment(MultiAgentGame, env_config=keywords, disable_env_checking=True)
        .multi_agent(policies={"shared"}, policy_mapping_fn=lambda agent, episode, **_: "shared")
        .rl_module(rl_module_spec=RLModuleSpec(module_class=MaskedModule, model_config={"hidden": [128, 128]}))
        .env_runners(num_env_runners=options.runners, num_envs_per_env_runner=8)
        .fault_tolerance(restart_failed_env_runners=True)
        .training(
            train_batch_size_per_learner=2048,
            minibatch_size=256,
            num_epochs=3,
            lr=1.5e-3,
            gamma=1.0,
            lambda_=0.7,
            clip_param=0.2,
            vf_loss_coeff=0.5,
            entropy_coeff=0.01,
            use_kl_loss=False,
            grad_clip=0.5,
        )
        .debugging(seed=options.seed)
    )


def train(options: Namespace) -> Callable:
    with connect(options.address, options.runners):
        algorithm, steps = configure(options).build_algo(), 0
        while steps < options.steps:
            steps = algorithm.train().get("num_env_steps_sampled_lifetime", steps)
        module = algorithm.get_module("shared")
        algorithm.stop()
    return module.best_actions


if __name__ == "__main__":
    options = parser.read()
    bot = PolicyBot(train(options), "RLlib")
    for rival in options.against:
        print(evaluate(options.game, bot, rival, options.games, options.seed))
