"""Self-play PPO in plain torch on a Batch: one network plays every seat."""

from argparse import Namespace
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from florentine import envs
from florentine.baselines import PolicyBot, evaluate
from florentine.baselines.networks.finite import best_actions
from florentine.scripts.recipes import RecipeParser
from florentine.training import seat_advantages

GAMES, LENGTH = 64, 128  # of a rollout
MINIBATCH, EPOCHS = 1024, 2
LEARNING_RATE, CLIP, ENTROPY, GAE_LAMBDA = 2e-3, 0.2, 0.03, 0.8

parser = RecipeParser(__doc__, steps=2_000_000)


class Network(nn.Module):
    def __init__(self, game: envs.Game) -> None:
        super().__init__()
        self.body = nn.Sequential(nn.Linear(game.observation_size, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU())
        self.actor, self.critic = nn.Linear(128, game.num_actions), nn.Linear(128, 1)

    def forward(self, observations: Tensor | np.ndarray, masks: Tensor | np.ndarray) -> tuple[Tensor, Tensor]:
        """The log-probability of each action, and the value for the seat to move."""
        hidden = self.body(torch.as_tensor(observations))
        logits = self.actor(hidden).masked_fill(~torch.as_tensor(masks), -1e9)
        return logits.log_softmax(-1), self.critic(hidden).squeeze(-1)


@torch.no_grad()
def collect(network: Network, batch: envs.Batch, step: envs.Step, scale: float) -> tuple[list[Tensor], envs.Step]:
    """A rollout as flat columns, and the step to go on from."""
    rows = []
    for _ in range(LENGTH):
        log_probs, values = network(step.observation, step.action_mask)
        actions = log_probs.softmax(-1).multinomial(1)
        chosen = (step.observation, step.action_mask, actions, log_probs.gather(1, actions), values, step.player)
        step = batch.step(actions.squeeze(1).numpy())
        rows.append((*chosen, step.rewards * scale, step.done))
    observations, masks, actions, log_probs, values, seats, rewards, dones = map(np.stack, zip(*rows, strict=True))
    # The next row of a game is usually another seat's, so the usual GAE loop would credit the wrong player.
    _, last_values = network(step.observation, step.action_mask)
    advantages, returns = seat_advantages(seats, rewards, dones, values, step.player, last_values, 1.0, GAE_LAMBDA)
    columns = (observations, masks, actions, log_probs, advantages, returns)
    return [torch.as_tensor(column).flatten(0, 1) for column in columns], step


def learn(network: Network, optimizer: torch.optim.Optimizer, columns: list[Tensor]) -> None:
    for _ in range(EPOCHS):
        for rows in torch.randperm(GAMES * LENGTH).split(MINIBATCH):
            observations, masks, actions, old_log_probs, advantages, returns = (column[rows] for column in columns)
            log_probs, values = network(observations, masks)
            ratios = (log_probs.gather(1, actions) - old_log_probs).exp().squeeze(1)
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
            gain = torch.min(ratios * advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * advantages)
            entropy = -(log_probs.softmax(-1) * log_probs).sum(-1)
            loss = (0.5 * (values - returns) ** 2 - gain - ENTROPY * entropy).mean()
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 0.5)
            optimizer.step()


def train(options: Namespace) -> Callable:
    torch.manual_seed(options.seed)
    network = Network(options.game)
    optimizer = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    batch = envs.Batch(options.game, GAMES, options.seed, options.reward)
    step = batch.reset()
    for done in range(0, options.steps, GAMES * LENGTH):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - done / options.steps)
        columns, step = collect(network, batch, step, options.scale)
        learn(network, optimizer, columns)
    return lambda observations, masks: best_actions(network(observations, masks)[0], masks)


if __name__ == "__main__":
    options = parser.read()
    bot = PolicyBot(train(options), "plain torch")
    for rival in options.against:
        print(evaluate(options.game, bot, rival, options.games, options.seed))
