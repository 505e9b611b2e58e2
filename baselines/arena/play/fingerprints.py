"""Telling whether a game and a bot are still those of some kept games, mostly by playing them again."""

import hashlib
import inspect
import json
from pathlib import Path
from typing import Any

import numpy as np

from florentine.baselines.arena.play.chunks import Match, play_in_batch
from florentine.baselines.bots.base import Bot, PolicyBot
from florentine.baselines.bots.packaged import names_packaged
from florentine.baselines.bots.registry import BotLike, weights_path
from florentine.baselines.bots.users import UserBot
from florentine.baselines.networks.network import bot_file
from florentine.envs import Batch, Game
from florentine.envs.core.seeds import deal_seeds

RANDOM_GAMES, MOST_RANDOM_MOVES = 64, 2000
TRIAL_DEALS = 4  # of a quick bot; others play one


def checksum(value: Any) -> str:
    """Of plain JSON values."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def game_fingerprint(game: Game) -> str:
    """A digest of all that some random games show, which covers the rules and the encoder."""
    batch, total = Batch(game, RANDOM_GAMES, seed=0, reward="score", copy=False), hashlib.sha256()
    step, has_ended = batch.reset(), np.zeros(RANDOM_GAMES, np.bool_)
    for _ in range(MOST_RANDOM_MOVES):
        for array in step:
            total.update(array.tobytes())
        has_ended |= step.done
        if has_ended.all():
            break
        step = batch.step(batch.random_actions())
    return total.hexdigest()[:32]


def bot_fingerprint(given: BotLike, bot: Bot, game: Game, on_error: str, move_seconds: float | None) -> str:
    """A packaged bot is known by its name, a file by its bytes, and any other bot by its moves and its source."""
    if isinstance(given, str) and names_packaged(given, game):
        return bot.name
    if path := weights_path(given):
        return file_digest(bot_file(path))
    own = bot.player if isinstance(bot, UserBot) else bot
    if isinstance(stated := getattr(own, "fingerprint", None), str):
        return checksum(stated)
    return checksum([_source(own), _trial_moves(given, bot, game, on_error, move_seconds)])


def _trial_moves(given: BotLike, bot: Bot, game: Game, on_error: str, move_seconds: float | None) -> list[Any]:
    """Random rivals lead it into all kinds of positions. A bot that says it is slow takes one seat, and others half."""
    lineup = np.minimum(np.arange(game.players), 1) if bot.deals_at_once else np.arange(game.players) % 2
    deals = TRIAL_DEALS if bot.is_batched and not bot.deals_at_once else 1
    trial = Match(np.tile(lineup, (deals, 1)), deal_seeds(0, deals), 0)
    _, batch = play_in_batch([given, "random-v0"], trial, game, on_error, move_seconds)
    return [batch.state(row).moves for row in range(batch.size)]


def _source(own: Any) -> str:
    """The text of its class or its policy, which also shows a change that matters only in rare positions."""
    code = own.policy if type(own) is PolicyBot else own
    code = code if inspect.isroutine(code) else type(code)
    if str(code.__module__).startswith("florentine."):  # ours may be rewritten, and play the same
        return ""
    try:
        return inspect.getsource(code)
    except (OSError, TypeError):  # typed at a prompt, or built in
        return ""
