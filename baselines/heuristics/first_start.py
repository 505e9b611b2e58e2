"""Compiling a game's scripts in other processes while this one compiles the game. Numba uses one core a process."""

import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress

import loky
import numpy as np

from florentine.baselines.bots.base import Bot
from florentine.baselines.heuristics.script import HeuristicBot
from florentine.envs import Batch, FlorentineError, Game, load
from florentine.envs.engine import cache
from florentine.envs.util.child_processes import module_command, same_imports


def compile_side_by_side(game: Game, bots: Sequence[Bot]) -> None:
    """Only at a game's very first start. Whatever another process fails to compile is compiled when it is used."""
    versions = {bot.version for bot in bots if isinstance(bot, HeuristicBot)}
    quiet = subprocess.DEVNULL
    with suppress(FlorentineError, OSError), ExitStack() as stack:
        if not versions or not cache.is_compiling() or cache.has_kernels(game.name) or loky.cpu_count() < 2:
            return
        cache.check_writable()
        helpers = []
        for version in versions:
            words = module_command(__name__, game.rules.full_name, version)
            helper = subprocess.Popen(words, stdin=quiet, stdout=quiet, stderr=quiet, env=same_imports())
            stack.callback(stack.enter_context(helper).kill)
            helpers.append(helper)
        Batch(game, 1).reset()
        for helper in helpers:
            helper.wait()


if __name__ == "__main__":
    undealt = Batch(load(sys.argv[1]), 1)
    HeuristicBot(undealt.game, version=int(sys.argv[2])).rate(undealt.game, undealt.data, undealt.legal, np.arange(0))
