"""Game records: reading, writing and replaying them, and turning them into arrays."""

from florentine.envs.core.old_paths import keep_old_names

keep_old_names(__name__)
