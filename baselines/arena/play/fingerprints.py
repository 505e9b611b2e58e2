"""What a game and a bot are known by, so that kept games are never taken for those of another."""

import hashlib
import json
from typing import Any

from florentine.baselines.bots.base import Bot, BotLike, own_attribute
from florentine.baselines.bots.packaged import names_packaged
from florentine.baselines.bots.registry import weights_path
from florentine.baselines.bots.users import UserBot
from florentine.envs import GAMES, Encoder, FlorentineError, Game, load
from florentine.envs.engine.cache import fingerprints_of
from florentine.envs.util.checks import quote


def checksum(value: Any) -> str:
    """Of plain JSON values."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def bot_fingerprint(given: BotLike, bot: Bot, game: Game) -> str:
    """A packaged bot is known by its name, a file by its bytes, and any other bot by what its user says."""
    if isinstance(given, str) and names_packaged(given, game):
        return bot.name
    if weights_path(given) and bot.made_of:
        return bot.made_of
    return _stated(bot.player if isinstance(bot, UserBot) else bot, f"the bot {quote(bot.name)}")


def game_fingerprint(game: Game) -> str:
    """Of what is the user's own in a game: its rules and its encoder. It is empty if both are packaged."""
    parts = []
    if game.name not in GAMES or game.rules is not load(game.name).rules:
        parts.append(_code_of(game))
    if isinstance(encoder := game.encoder, Encoder):
        parts += [_stated(encoder, f"the encoder {quote(encoder.name)}"), encoder.base]
    return checksum(parts) if parts else ""


def _code_of(game: Game) -> str:
    """As the cache of compiled code knows it: by all the functions and constants that the rules reach."""
    rules = game.rules
    functions = rules.shuffle, rules.start, rules.mark_legal, rules.apply, rules.standing, rules.resample, rules.seen_as
    observing = rules.observe, rules.raw and rules.raw.observe, rules.observation.dtype
    reached = functions, observing, rules.state, rules.history_names, game.components

    def whole() -> object:
        return reached

    return fingerprints_of(whole)[whole]


def _stated(thing: object, label: str) -> str:
    if not isinstance(stated := own_attribute(thing, "fingerprint"), str):
        raise FlorentineError(
            f"games cannot be kept for {label}, since a change in its code would go unnoticed; give it a `fingerprint` "
            "attribute, a string that you change with it. A packaged bot or a file needs none if you pass its name"
        )
    return checksum(stated)
