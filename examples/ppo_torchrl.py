"""TorchRL's PPO on the PettingZoo env: one actor plays every seat."""

from argparse import Namespace
from collections.abc import Callable

import torch
from tensordict import TensorDict
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss

from florentine.baselines import PolicyBot, evaluate
from florentine.baselines.networks.finite import best_actions
from florentine.envs.aec import GameEnv
from florentine.scripts.recipes import RecipeParser
from florentine.training.adapters.torchrl import GROUP, decisions, wrap

ROLLOUT, MINIBATCH, EPOCHS = 1024, 256, 4
OBSERVATION = ("observation", "observation")

parser = RecipeParser(__doc__, steps=20_000)


def layers(inputs: int, outputs: int) -> MLP:
    return MLP(inputs, outputs, num_cells=[128, 128], activation_class=torch.nn.ReLU)


def train(options: Namespace) -> Callable:
    torch.manual_seed(options.seed)
    game = options.game
    logits = TensorDictModule(layers(game.observation_size, game.num_actions), [OBSERVATION], ["logits"])
    keys = {"logits": "logits", "mask": "action_mask"}
    actor = ProbabilisticActor(logits, in_keys=keys, distribution_class=MaskedCategorical, return_log_prob=True)
    critic = ValueOperator(layers(game.observation_size, 1), [OBSERVATION])
    loss = ClipPPOLoss(actor, critic, entropy_coeff=0.01, normalize_advantage=True)
    optimizer = torch.optim.Adam(loss.parameters(), 1.5e-3)

    def play(step: TensorDict) -> TensorDict:
        actor(step[GROUP])
        return step

    env = wrap(GameEnv(game.rules, **options.env_keywords), options.seed)
    collector = Collector(env, play, frames_per_batch=ROLLOUT, trust_policy=True)
    for _, rollout in zip(range(0, options.steps, ROLLOUT), collector, strict=False):
        rollout["next", GROUP, "reward"] = rollout["next", GROUP, "reward"] * options.scale
        # This credits the rewards on idle rows before it drops them. Filtering by "mask" first would lose them.
        moves = decisions(rollout, critic, gamma=1.0, gae_lambda=0.7)
        for _ in range(EPOCHS):
            for rows in torch.randperm(len(moves)).split(MINIBATCH):
                losses = loss(moves[rows])
                optimizer.zero_grad()
                (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
                optimizer.step()
    collector.shutdown()
    return lambda observations, masks: best_actions(logits.module(torch.as_tensor(observations)), masks)


if __name__ == "__main__":
    options = parser.read()
    bot = PolicyBot(train(options), "TorchRL")
    for rival in options.against:
        print(evaluate(options.game, bot, rival, options.games, options.seed))
