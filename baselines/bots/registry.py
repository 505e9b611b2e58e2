"""Finding a bot by its name."""

from __future__ import annotations

import copy
import importlib
import os
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from florentine.baselines.bots.base import (
    UNNAMED,
    WAYS_TO_PLAY,
    Bot,
    BotLike,
    PolicyBot,
    RandomBot,
    can_play,
    is_factory,
    own_attribute,
)
from florentine.baselines.bots.expert import ExpertBot, load_network_at
from florentine.baselines.bots.novice import NoviceBot
from florentine.baselines.bots.packaged import (
    PACKAGED,
    TAKES_BUDGET,
    find_packaged,
    read_name,
    weights_of,
    wrong_number,
)
from florentine.baselines.bots.search import SearchBot
from florentine.baselines.bots.users import BatchedUserBot, UserBot, playing_owner, wrap_player
from florentine.baselines.heuristics.script import HeuristicBot
from florentine.baselines.networks.network import network_digest
from florentine.baselines.text.bot import TextBot
from florentine.envs import FlorentineError, Game
from florentine.envs.util.checks import check_seed, quote, suggestion, tidy
from florentine.envs.util.files import user_path

# These are handed true states, since they use only what the mover knows. So is a subclass that plays as they do.
SCRIPTED = (RandomBot, NoviceBot, HeuristicBot, SearchBot)
TRUSTED = (*SCRIPTED, ExpertBot, PolicyBot, TextBot, UserBot, BatchedUserBot)
HEURISTIC = "heuristic"  # a game's newest


def load_bot(name: str | os.PathLike[str], game: Game, seed: int | None = 0) -> Any:
    """Make a bot from its name. Every function and command that takes a bot reads a name in this way.

    A measurement calls a `module:attribute` again for each chunk of games, so cache what is slow to load, and draw any
    chance from the seed.

    Args:
        name: It is tried first as a packaged bot, such as `heuristic`, `search-v0:200`, `expert@PATH` or
            `sample:0.5@PATH`. A bare name means the newest version, and is refused if a run in the working folder has
            it too. Next it is tried as the path of a training run, a checkpoint, a weights file or an ONNX file.
            Last it is tried as `module:attribute`, which is imported, and called with `(game, seed)`. A bare
            `expert@PATH` is v1, not the newest.
        game: The game that it is to play, from `envs.load`.
        seed: Of the bot's own chance. None takes one from the system.

    Returns:
        A bot with a `name`, and `act(state)` that gives an action's id. A network also has `assess`. For
        `module:attribute`, it is whatever the call returned.

    Raises:
        FlorentineError: There is no such bot, or its file is damaged or is for another game.
    """
    seed = check_seed(seed)
    check_game(game)
    if can_play(name) or is_factory(name):
        raise FlorentineError(f"load_bot takes a name or a path, not {quote(name)}, which needs no loading")
    if not isinstance(name, str | os.PathLike):
        why = "; a method that it has only through __getattr__ does not count" if hasattr(name, "act") else ""
        raise FlorentineError(f"a bot must be a name, a path or an object with {WAYS_TO_PLAY}, not {quote(name)}{why}")
    if isinstance(name, str) and (packaged := find_packaged(name, game, seed)):
        return packaged
    text = os.fspath(name)
    if path := bot_path(text):
        return load_network_at(path, game)
    if re.fullmatch(r"\w[\w.]*:(?!\d)\w[\w.]*", text.strip()):
        return _imported(text.strip(), game, seed)
    raise FlorentineError(_why_unknown(text))


def check_game(game: object) -> Game:
    if not isinstance(game, Game):
        raise FlorentineError(f"game must come from envs.load, not {quote(game)}")
    return game


def _why_unknown(text: str) -> str:
    if found := re.fullmatch(r"(.+): *(\d*\.?\d+)", text.strip()):
        network = "PATH" if tidy(found[1]) == "sample" else found[1]
        if network == "PATH" or bot_path(network):
            return f"unknown bot {quote(text)}; to draw a network's moves, write sample:{found[2]}@{network}"
    if re.search(r"[/\\]|\.npz$", text):
        return f"{text}: there is no such training run or weights file"
    names = [*PACKAGED, *(f"{bot}:N" for bot in sorted(TAKES_BUDGET)), "sample@PATH"]
    return (
        f"unknown bot {quote(text)}{suggestion(text.partition(':')[0], PACKAGED)}; choose from {', '.join(names)}, "
        "the path of a training run or of its weights, or module:attribute"
    )


def bot_path(bot: BotLike) -> str | None:
    """The name, if it is that of a file or folder that exists."""
    text = os.fspath(bot) if isinstance(bot, str | os.PathLike) else ""
    # Path.exists raises on a long name.
    found = (path for path in (text, text.strip()) if path and os.path.exists(user_path(path)))  # noqa: PTH110
    return next(found, None)


def existing_path(bot: BotLike) -> Path | None:
    """The same as a path."""
    name = bot_path(bot)
    return user_path(name) if name else None


def weights_path(bot: BotLike) -> Path | None:
    """The file or run that a bot's name holds: all of it, or the PATH of `expert@PATH` or `sample@PATH`."""
    return existing_path(bot) or (existing_path(bot.partition("@")[2]) if isinstance(bot, str) else None)


def bot_files(name: str) -> list[str]:
    """What a bot of this name is read from, which no output may replace."""
    if path := weights_path(name):
        return [str(path)]
    module = name.strip().partition(":")[0].replace(".", "/")
    return [f"{folder or '.'}/{module}.py" for folder in sys.path] if ":" in name else []


def made_of(bot: BotLike, game: Game) -> str | None:
    """The sha256 of the file of a bot's network, or else its versioned name as a packaged bot, or else None.

    So `search-v0:50` is made of `search-v0`, and `sample@PATH` of the same as `PATH`. No bot is loaded or imported.
    """
    if not isinstance(bot, str | os.PathLike):
        return bot.made_of if isinstance(bot, Bot) else None
    if isinstance(bot, str) and (parts := read_name(bot, game)):
        weights = weights_of(bot, game)
        return network_digest(weights) if weights else f"{parts.bot}-v{parts.version}"
    path = existing_path(bot)
    return network_digest(path) if path else None


def seat_bot(bot: BotLike, game: Game, seed: int) -> Bot:
    """A bot that can be given true states: a trusted one as it is, and any other behind resampling."""
    remake: Callable[[int], Any] | None = None
    if can_play(bot):
        name = str(own_attribute(bot, "name") or type(bot).__name__)
    elif is_factory(bot):
        name = str(getattr(bot, "__name__", type(bot).__name__))
        remake = partial(_made, bot, name, game)
    else:
        name, remake = str(bot).strip(), partial(load_bot, bot, game)  # type: ignore[arg-type]
    player: Any = bot if remake is None else remake(seed)
    if isinstance(player, PolicyBot):
        player.view_of(game)  # an encoder that the game lacks is refused now, and not at the first move
    if not any(playing_owner(player) is kind for kind in TRUSTED):
        return wrap_player(player, name, seed, remake)
    if remake is not None and player.name == UNNAMED:  # or two such bots could not be told apart
        player = copy.copy(player)
        player.name = name
    return player


def runs_users_code(bot: Bot) -> bool:
    """Whether a seated bot could remember one game in another. A `PolicyBot` is a function of what it observes."""
    if type(bot) is ExpertBot:
        return bot.network_path is None
    return type(bot) not in SCRIPTED and not isinstance(bot, PolicyBot)


def _imported(name: str, game: Game, seed: int) -> Any:
    module, _, attribute = name.partition(":")
    try:
        factory = importlib.import_module(module)
        for part in attribute.split("."):
            factory = getattr(factory, part)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and error.name == module and tidy(module) in PACKAGED:
            raise wrong_number(tidy(module), tidy(module), attribute) from None
        raise _not_made(name, error) from error
    return _made(factory, name, game, seed)


def _made(factory: Any, name: str, game: Game, seed: int) -> Any:
    try:
        player = factory(game, seed)
    except (Exception, SystemExit) as error:
        raise _not_made(name, error) from error
    if not can_play(player):
        raise FlorentineError(f"{name} must return an object with its own {WAYS_TO_PLAY}, not {quote(player)}")
    return player


def _not_made(name: str, error: BaseException) -> FlorentineError:
    return FlorentineError(
        f"cannot make the bot {name} by calling it with (game, seed): {type(error).__name__}: {error}"
    )
