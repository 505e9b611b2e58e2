"""What a bot is, the packaged ones, and finding one by its name."""

from florentine.envs.core.old_paths import keep_old_names

keep_old_names(__name__)
