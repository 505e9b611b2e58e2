"""Stock MaskablePPO in self-play, on the batched Gymnasium env. The baselines table uses it."""

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv

from florentine import baselines
from florentine.training.sb3.stock import RECIPE

ENVS = 512


class BatchedEnv(VecEnv):
    """The batched env as Stable-Baselines3 takes it, with the reward of our own trainer."""

    def __init__(self, settings, rival):
        name, self.settings = f"florentine/{settings.game.title()}-v{settings.version}", settings
        keywords = {"players": settings.players[0], "reward": "lead", "illegal": "raise", "autoreset_mode": "SameStep"}
        self.env = gymnasium.make_vec(name, ENVS, opponent=rival, **keywords)
        super().__init__(ENVS, self.env.single_observation_space, self.env.single_action_space)

    def reset(self):
        observations, info = self.env.reset(seed=self.settings.seed)
        self.scores = info["score"]
        return observations

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, leads, dones, _, info = self.env.step(self.actions)
        last = info.get("final_info", info)  # before the finished games were dealt anew
        points, self.scores = last["score"] - self.scores, info["score"]
        rewards = last["win_share"] + self.settings.lead_weight * leads + self.settings.score_weight * points
        return observations, rewards.astype(np.float32), dones, [{} for _ in dones]

    def close(self):
        self.env.close()

    def env_method(self, name, *arguments, indices=None):
        return getattr(self.env, name)(*arguments)

    def get_attr(self, name, indices=None):
        return [getattr(self.env, name)] * ENVS

    def set_attr(self, name, value, indices=None):
        setattr(self.env, name, value)

    def env_is_wrapped(self, wrapper, indices=None):
        return [False] * ENVS


class Network(torch.nn.Module):
    """A policy of Stable-Baselines3 as the module that `export` takes."""

    def __init__(self, policy):
        super().__init__()
        self.trunk, self.policy, self.value = policy.mlp_extractor, policy.action_net, policy.value_net

    def logits(self, observations):
        return self.policy(self.trunk.forward_actor(observations))

    def forward(self, observations):
        return self.logits(observations), self.value(self.trunk.forward_critic(observations))[:, 0]


def make_model(settings, learning_rate):
    """It learns in one seat, and its live policy plays the others. The settings give the game, reward and seed."""

    @torch.no_grad()
    def rival(observations, masks):
        logits = network.logits(torch.tensor(observations)).masked_fill(~torch.tensor(masks), -torch.inf)
        sums = logits.softmax(1).cumsum(1)  # torch.multinomial would take longer than the network
        return (sums < (1 - torch.rand(len(sums), 1)) * sums[:, -1:]).sum(1)

    model = MaskablePPO(
        "MlpPolicy",
        BatchedEnv(settings, baselines.PolicyBot(rival, "itself")),
        learning_rate,
        **RECIPE | {"n_steps": 16},  # it has many more envs
        policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        seed=settings.seed,
        device="cpu",
    )
    network = Network(model.policy)
    return model
