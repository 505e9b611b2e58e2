"""Offline RL: a bot's games become a Minari dataset, from which d3rlpy's conservative Q-learning learns."""

import sys
from argparse import Namespace
from collections.abc import Callable

import d3rlpy
import gymnasium
import minari
import numpy as np
import torch
from minari.data_collector import EpisodeBuffer

from florentine import baselines, envs
from florentine.scripts.recipes import RecipeParser

BATCH = 256

parser = RecipeParser(__doc__, steps=1_000_000)
parser.add_argument("--dataset", required=True, help="a new Minari id, such as florentine/medici-v0")
parser.add_argument("--teacher", default="pretrained", help="the bot in every seat (default: pretrained)")
parser.add_argument("--records", type=int, default=500, help="its games (default: 500)")


def make_dataset(options: Namespace) -> None:
    """An episode for each seat of each game. Minari keeps it under MINARI_DATASETS_PATH, or in the home folder."""
    game = options.game
    # Another seed, so that these are not the deals of the evaluation.
    records = baselines.play_records(game, options.teacher, options.records, options.seed + 1)
    data = envs.records_to_arrays(records, options.reward, encoder=game.encoder, history=game.history)
    episodes = []
    for rows in np.split(np.arange(len(data.done)), np.flatnonzero(data.done)[:-1] + 1):
        episodes.append(
            EpisodeBuffer(
                observations=np.vstack([data.observation[rows], data.next_observation[rows[-1]]]),
                actions=data.action[rows],
                rewards=data.reward[rows],
                terminations=data.done[rows],
                truncations=np.zeros(len(rows), bool),
                infos={"action_mask": np.vstack([data.action_mask[rows], data.next_action_mask[rows[-1]]])},
            )
        )
    env = gymnasium.make(options.env_id, **options.env_keywords)
    minari.create_dataset_from_buffers(
        options.dataset,
        episodes,
        observation_space=env.observation_space,
        action_space=env.action_space,
        algorithm_name=data.bot[0],
        description=f"{options.records} games of {game.rules.full_name}, with the reward {options.reward}",
    )


def read_dataset(options: Namespace) -> d3rlpy.dataset.MDPDataset:
    """d3rlpy's own `get_minari` keeps each episode's last observation, and so pairs later actions with wrong ones."""
    episodes = list(minari.load_dataset(options.dataset))
    return d3rlpy.dataset.MDPDataset(
        observations=np.concatenate([episode.observations[:-1] for episode in episodes]),
        actions=np.concatenate([episode.actions for episode in episodes]),
        rewards=np.concatenate([episode.rewards for episode in episodes]) * options.scale,
        terminals=np.concatenate([episode.terminations for episode in episodes]),
        action_size=options.game.num_actions,  # some actions may never have been played
    )


def train(options: Namespace) -> Callable:
    d3rlpy.seed(options.seed)
    dataset, updates = read_dataset(options), options.steps // BATCH
    # d3rlpy knows no masks. This algorithm keeps down the values of the actions that were never played in a position.
    config = d3rlpy.algos.DiscreteCQLConfig(batch_size=BATCH, gamma=1.0, learning_rate=1e-3, target_update_interval=200)
    learner = config.create()
    learner.build_with_dataset(dataset)
    if updates:
        logs = d3rlpy.logging.NoopAdapterFactory()
        learner.fit(dataset, updates, updates, logger_adapter=logs, show_progress=sys.stderr.isatty())

    def policy(observations: np.ndarray, masks: np.ndarray) -> torch.Tensor:
        values = learner.impl.q_function[0](torch.as_tensor(observations)).q_value
        if not values.isfinite().all():
            raise ValueError("training has diverged")
        return values.masked_fill(~torch.as_tensor(masks), -torch.inf).argmax(-1)

    return policy


if __name__ == "__main__":
    options = parser.read()
    if options.dataset in minari.list_local_datasets():
        parser.error(f"the dataset {options.dataset} already exists")
    try:
        make_dataset(options)
    except ValueError as error:  # florentine's and Minari's
        parser.error(str(error))
    bot = baselines.PolicyBot(train(options), "d3rlpy")
    for rival in options.against:
        print(baselines.evaluate(options.game, bot, rival, options.games, options.seed))
