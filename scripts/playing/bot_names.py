"""The names under which a saved game keeps its bots."""

import os
import re

from florentine.baselines.bots.base import Bot
from florentine.baselines.bots.packaged import PACKAGED
from florentine.envs.util.checks import printable, tidy


def loadable_name(given: str, bot: Bot) -> str:
    """Return the name that loads a bot again.

    A packaged bot's own name pins its version. One made by a user's code may call itself anything.

    Args:
        given: The name that it was loaded by.
        bot: What that loaded.
    """
    return given.strip() if names_code(given) else bot.name


def names_code(name: str) -> bool:
    """Return whether loading the bot of this name could import a module, as `mine:make` does."""
    last = name.rpartition("@")[2]
    return ":" in last and not re.search(r"[/\\]", last) and not _is_packaged(last)  # a path can have a colon too


def _is_packaged(name: str) -> bool:
    """Whether a name with no `@` is a packaged bot's, as `search-v0:100` is."""
    match = re.fullmatch(r"([a-z-]+?)(?:-v[0-9]+)?(:[0-9]{1,18})?", tidy(name).replace(" ", ""))
    return match is not None and match[1] in PACKAGED


def identity(name: str) -> tuple[str, ...]:
    """Return what all spellings of a bot's name share, such as `run`, `run/` and `./run`. No file is looked at."""
    return tuple(part if _is_packaged(part) or names_code(part) else _full_path(part) for part in name.split("@"))


def _full_path(name: str) -> str:
    # Path.resolve would touch the disk, and Path.expanduser raises on an unknown user.
    path = os.path.expanduser(printable(name.strip()))  # noqa: PTH111
    return os.path.normcase(os.path.abspath(path))  # noqa: PTH100
