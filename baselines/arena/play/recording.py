"""Playing games for their records."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from florentine.baselines.arena.play.league import League, Rivals
from florentine.baselines.arena.play.seating import Seating
from florentine.baselines.bots.base import Bot, as_list
from florentine.baselines.bots.packaged import default_bot
from florentine.baselines.bots.registry import check_game, seat_bot
from florentine.baselines.text.bot import TextBot
from florentine.envs import FlorentineError, Game
from florentine.envs.core.seeds import deal_seeds
from florentine.envs.engine.seed_kernels import seed_after
from florentine.envs.util.checks import check_integer, check_seed

MOST_GAMES = 10**12


def play_records(
    game: Game,
    bots: Rivals | None = None,
    games: int = 100,
    seed: int = 0,
    *,
    rotate: bool = False,
) -> Iterator[dict[str, Any]]:
    """Play games between bots, one at a time, for their records.

    Args:
        game: The game, from `envs.load`.
        bots: One bot, or several in seat order, the last of which fills the seats that are left. Or a dict from
            bots to weights, by which each seat is drawn for each game; a key that is a tuple names every seat. By
            default the game's newest heuristic plays.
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
    check_game(game)
    bots = default_bot(game) if bots is None else bots
    league = League(bots, [game.players], has_agent=False) if isinstance(bots, Mapping | League) else None
    named = as_list(bots) if league is None else league.bots
    if league is None and not 1 <= len(named) <= game.players:
        raise FlorentineError(f"a table of {game.players} takes from 1 to {game.players} bots, not {len(named)}")
    first_deal, *seeds, draws = deal_seeds(seed, 2 + len(named)).tolist()
    seated = [seat_bot(bot, game, own) for bot, own in zip(named, seeds, strict=True)]
    if league is None:
        lineup = seated + seated[-1:] * (game.players - len(seated))
        return _stream(game, itertools.repeat(lineup, games), first_deal, rotate)
    drawn = (league.draw([game.players], draws ^ number)[0] for number in range(games))
    return _stream(game, ([seated[bot] for bot in each] for each in drawn), first_deal, rotate)


def _stream(game: Game, lineups: Iterable[list[Bot]], deal: int, rotate: bool) -> Iterator[dict[str, Any]]:
    for number, lineup in enumerate(lineups):
        turn = number % game.players if rotate else 0
        table = [lineup[seat - turn] for seat in range(game.players)]
        state = game.new_state(seed=deal)
        exchanges: list[dict[str, Any]] = []
        seated = [bot.writing_to(exchanges) if isinstance(bot, TextBot) else bot for bot in table]
        Seating(dict(enumerate(seated))).play(state)
        record = {**state.to_record(), "bots": [bot.name for bot in table]}
        yield record | {"exchanges": exchanges} if exchanges else record
        deal = seed_after(deal)
