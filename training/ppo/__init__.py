"""PPO with one policy in many seats."""

from florentine.envs.core.old_paths import keep_old_names

keep_old_names(__name__)
