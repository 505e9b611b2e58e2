"""Telling whether a bot is still the one that played some kept games."""

import copy
import hashlib
import random
import sys
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from florentine.baselines.arena.seating import Seating
from florentine.baselines.bots.base import Bot, PolicyBot, RandomBot
from florentine.baselines.bots.packaged import find_packaged
from florentine.baselines.bots.registry import BotLike, weights_path
from florentine.baselines.bots.users import UserBot
from florentine.baselines.networks.weights import FILE_NAME
from florentine.envs import Game

TRIAL_MOVES = 60
GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)  # drawing from one changes no bot
PLAIN = (str, bytes, int, float, complex, type(None))


def fingerprint(given: BotLike, bot: Bot, game: Game) -> str:
    """A digest of a file's bytes, of a packaged bot's moves, or of a user's code and data."""
    own = bot.player if isinstance(bot, UserBot) else bot
    is_packaged = isinstance(given, str) and find_packaged(given, game, 0) is not None
    path = None if is_packaged and "@" not in str(given) else weights_path(given)
    if path is not None:
        files = [path] if path.is_file() else [*path.glob(FILE_NAME)] or sorted(path.glob("*.onnx"))
        return digest([file.read_bytes() for file in files])
    if is_packaged:
        return digest([bot.name, _trial(bot, game)])
    return digest([stated if isinstance(stated := getattr(own, "fingerprint", None), str) else own])


def _trial(bot: Bot, game: Game) -> list[int]:
    """Its choices in the first positions of one random game."""
    state, rival = game.new_state(seed=0), RandomBot(0)
    choices: list[int] = []
    seating = Seating(dict.fromkeys(range(game.players), copy.copy(bot)))
    while not state.is_over and len(choices) < TRIAL_MOVES:
        choices.append(seating.choose(state, seed=0))
        state.apply(rival.choose(state))
    return choices


def digest(thing: Any) -> str:
    """It is the same in every process, which that of a pickle is not."""
    total, left, seen = hashlib.sha256(), [thing], {}
    while left:
        thing = left.pop()
        if isinstance(thing, PLAIN):
            total.update(thing if isinstance(thing, bytes) else ascii(thing).encode())
            total.update(b"\0")
        elif isinstance(thing, tuple) or id(thing) not in seen:
            seen[id(thing)] = thing  # held, so that no later object gets its id
            parts = _parts(thing)
            left += [*parts, len(parts)]
    return total.hexdigest()


def _parts(thing: Any) -> list[Any]:
    if type(thing) in (list, tuple):
        return list(thing)
    if isinstance(thing, set | frozenset):
        return sorted(map(digest, thing))
    if isinstance(thing, np.ndarray):
        return [thing.shape, thing.tolist() if thing.dtype.hasobject else thing.tobytes()]
    if isinstance(thing, Game):
        return [repr(thing), thing.components.tobytes(), thing.encoder]
    if type(thing) is PolicyBot:  # without what it caches as it plays
        return [thing.policy, thing.memory, thing.encoder, thing.history]
    if isinstance(thing, CodeType):
        return [thing.co_code, thing.co_consts, thing.co_names]
    if isinstance(thing, MethodType):
        return [thing.__func__, thing.__self__]
    if isinstance(thing, FunctionType | type | ModuleType):
        return [thing.__name__, *([] if _is_library(thing) else _code_parts(thing))]
    if isinstance(thing, GENERATORS):
        return []
    if isinstance(thing, property | staticmethod | classmethod):
        return [thing.fget if isinstance(thing, property) else thing.__func__]
    if hasattr(type(thing), "detach") and hasattr(type(thing), "tolist"):  # a tensor's pickle holds its address
        return [np.array(thing.tolist())]
    try:
        if "__wrapped__" in getattr(thing, "__dict__", ()):  # a cached or compiled function
            return [thing.__wrapped__]
        return [list(part) if isinstance(part, Iterator) else part for part in thing.__reduce_ex__(2)]
    except Exception:  # a lock, a connection, or anything else that has no contents to tell
        return [type(thing)]


def _code_parts(thing: FunctionType | type | ModuleType) -> list[Any]:
    if isinstance(thing, FunctionType):
        used = [thing.__globals__.get(name) for name in _names(thing.__code__)]
        cells = [cell.cell_contents for cell in thing.__closure__ or () if "empty" not in repr(cell)]
        return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, cells, used]
    members: Mapping[str, Any] = vars(thing)
    own = {name: each for name, each in members.items() if callable(each) or not name.startswith(("__", "_abc"))}
    return [getattr(thing, "__bases__", ()), own]


def _names(code: CodeType) -> list[str]:
    inner = (name for each in code.co_consts if isinstance(each, CodeType) for name in _names(each))
    return [*code.co_names, *inner]


def _is_library(thing: FunctionType | type | ModuleType) -> bool:
    module = thing.__name__ if isinstance(thing, ModuleType) else str(thing.__module__)
    file = str(getattr(sys.modules.get(module), "__file__", ""))
    is_ours = module.partition(".")[0] in {"florentine", *sys.stdlib_module_names} - {"__main__"}
    return is_ours or (module != "__main__" and any(folder in file for folder in ("site-packages", "dist-packages")))
