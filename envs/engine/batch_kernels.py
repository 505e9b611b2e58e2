"""Moved to seed_kernels.py."""

from florentine.envs.engine.seed_kernels import seed_after as seed_after
