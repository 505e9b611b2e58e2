"""A training run: its workers, checkpoints and logs."""

from florentine.envs.core.old_paths import keep_old_names

keep_old_names(__name__)
