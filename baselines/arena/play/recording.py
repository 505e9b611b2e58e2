"""Playing games for their records."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from florentine.baselines.arena.play.seating import Seating
from florentine.baselines.bots.base import Bot, as_list
from florentine.baselines.bots.registry import HEURISTIC, BotLike, seat_bot
from florentine.baselines.text.bot import TextBot
from florentine.envs import FlorentineError, Game
from florentine.envs.core.seeds import deal_seeds
from florentine.envs.engine.seed_kernels import seed_after
from florentine.envs.util.checks import check_integer, check_seed

MOST_GAMES = 10**12


def play_records(
    game: Game,
    bots: BotLike | Sequence[BotLike] = HEURISTIC,
    games: int = 100,
    seed: int = 0,
    *,
    rotate: bool = False,
) -> Iterator[dict[str, Any]]:
    """Play games between bots, one at a time, for their records.

    Args:
        game: The game, from `envs.load`.
        bots: One bot, or several in seat order, the last of which fills the seats that are left.
        games: How many to play.
        seed: Decides the deals and the bots' chance. With one seed, a longer run starts with the games of a shorter
            one.
        rotate: Move every bot one seat on after each game.

    Yields:
        Each game's record as it ends, with the name of each seat's bot under `bots`.

    Raises:
        BotError: A bot raised or played an illegal move.
        FlorentineError: An argument is wrong.
    """
    seed, games = check_seed(seed), check_integer("games", games, 1, MOST_GAMES)
    named = as_list(bots)
    if not 1 <= len(named) <= game.players:
        raise FlorentineError(f"a table of {game.players} takes from 1 to {game.players} bots, not {len(named)}")
    first_deal, *seeds = deal_seeds(seed, 1 + len(named)).tolist()
    table = [seat_bot(bot, game, own) for bot, own in zip(named, seeds, strict=True)]
    table += table[-1:] * (game.players - len(table))
    return _stream(game, table, games, first_deal, rotate)


def _stream(game: Game, table: list[Bot], games: int, deal: int, rotate: bool) -> Iterator[dict[str, Any]]:
    for _ in range(games):
        state = game.new_state(seed=deal)
        exchanges: list[dict[str, Any]] = []
        seated = [bot.writing_to(exchanges) if isinstance(bot, TextBot) else bot for bot in table]
        Seating(dict(enumerate(seated))).play(state)
        record = {**state.to_record(), "bots": [bot.name for bot in table]}
        yield record | {"exchanges": exchanges} if exchanges else record
        deal = seed_after(deal)
        if rotate:
            table = table[-1:] + table[:-1]
