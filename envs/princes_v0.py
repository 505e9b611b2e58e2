"""The Princes of Florence as a PettingZoo env. An illegal action forfeits in `env()`, and raises in `raw_env()`."""

from functools import partial

from florentine.envs.aec import GameEnv

__all__ = ["env", "raw_env"]

raw_env = partial(GameEnv, "princes", version=0)
env = partial(raw_env, illegal="forfeit")
