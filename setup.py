"""The four folders install as one namespace package, which pyproject.toml alone cannot find."""

from setuptools import find_packages, setup

FOLDERS = ("envs", "baselines", "training", "scripts")

setup(packages=[f"florentine.{name}" for name in find_packages() if name.partition(".")[0] in FOLDERS])
