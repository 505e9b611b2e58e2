"""Every way to seat some bots, as the array that a solver of games takes."""

from __future__ import annotations

import math
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, field

import numpy as np

from florentine.baselines.arena.measures.intervals import Z
from florentine.baselines.arena.measures.notes import component_notes
from florentine.baselines.arena.measures.results import game_fields, game_label
from florentine.baselines.arena.measures.tables import Table, html_lines
from florentine.baselines.arena.play.chunks import Match
from florentine.baselines.arena.play.matches import Entrants, PlayOptions
from florentine.baselines.arena.play.setups import MOST_GAMES, MOST_RIVALS
from florentine.baselines.bots.base import BotLike
from florentine.baselines.bots.registry import check_game
from florentine.envs import FlorentineError, Game
from florentine.envs.core.seeds import deal_seeds
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import check_integer, check_seed, printable, quote
from florentine.envs.util.files import PathLike


@dataclass(frozen=True, eq=False)
class Payoffs:
    """What each seat won in `payoffs`. `print` and a notebook show each bot alone against copies of each.

    Attributes:
        game: The game's name.
        version: The game's version.
        players: The seats at the table.
        options: The rule options that were on.
        components: A checksum of corrected components; empty for the packaged ones.
        bots: Their names, in the order of the arrays' axes.
        games: How many each cell of the arrays had at least.
        seed: As it was given.
        win_shares: `[players, bots, bots, ...]`, with an axis of bots for each seat. At a table of three,
            `win_shares[1, a, b, c]` is the win share of seat 1 when the bots a, b and c sit in seats 0, 1 and 2.
        mean_scores: The same for the final scores.
        errors: The moves of all the bots that failed, and were replaced.
        notes: What else a reader should know, such as that a network learnt with other components.
    """

    game: str
    version: int
    players: int
    options: tuple[str, ...]
    components: str
    bots: tuple[str, ...]
    games: int
    seed: int
    win_shares: Array = field(repr=False)
    mean_scores: Array = field(repr=False)
    errors: int = 0
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "\n".join([self._table().text(), *map(printable, self._remarks())])

    def _repr_html_(self) -> str:
        return self._table().html() + html_lines("\n".join(self._remarks()))

    def _table(self) -> Table:
        bots = range(len(self.bots))
        return Table(
            f"{game_label(self)}: win share of the row's bot alone against {self.players - 1} x the column's, "
            f"over all seats; even is {1 / self.players:.1%}",
            ["", *self.bots],
            [[self.bots[agent], *(f"{self._alone(agent, rival):.1%}" for rival in bots)] for agent in bots],
        )

    def _alone(self, agent: int, rival: int) -> float:
        seats = np.arange(self.players)
        return float(np.mean([self.win_shares[seat, *np.where(seats == seat, agent, rival)] for seat in seats]))

    def _remarks(self) -> list[str]:
        margin = 100 * Z * 0.5 / math.sqrt(self.games)
        lines = [f"each cell of win_shares has {self.games:,} games, and a 95% margin of up to {margin:.1f} points"]
        if self.errors:
            lines.append(f"{self.errors:,} failed moves were replaced at random")
        return [*lines, *self.notes]


def payoffs(
    game: Game,
    bots: Iterable[BotLike],
    games: int = 200,
    seed: int = 0,
    *,
    workers: int = 1,
    progress: bool = False,
    executor: Executor | None = None,
    on_error: str = "raise",
    move_seconds: float | None = None,
    keep: PathLike | None = None,
) -> Payoffs:
    """Play every way to seat some bots, each of which may take any number of seats.

    That is `games` times `len(bots) ** players` games, each with a deal of its own. OpenSpiel's
    `alpharank.compute` takes the result's `win_shares` as it is.

    Args:
        game: The game, from `envs.load`.
        bots: One or more.
        games: How many to play for each way to seat them.
        seed, workers, progress, executor, on_error, move_seconds, keep: As for `evaluate`. With `keep`, only the games
            of a bot that is added at the end of the list are new.

    Returns:
        Each seat's win share and mean score, by the bot in each seat.

    Raises:
        BotError: A bot raised, took too long or played an illegal move.
        FlorentineError: An argument is wrong, it would be more than ten million games, or `keep` holds the games of
            other rules or of a changed bot.
    """
    seed, games = check_seed(seed), check_integer("games", games, 1, MOST_GAMES)
    options = PlayOptions(workers, progress, executor, on_error, move_seconds, keep)
    entered = list(bots) if isinstance(bots, Iterable) and not isinstance(bots, str) else []
    if not 1 <= len(entered) <= MOST_RIVALS:
        raise FlorentineError(f"payoffs takes a list of 1 to {MOST_RIVALS} bots, not {quote(entered or bots)}")
    shape = (len(entered),) * check_game(game).players
    if (total := games * math.prod(shape)) > MOST_GAMES:
        raise FlorentineError(
            f"{len(entered)} bots in {game.players} seats would play {total:,} games, and the limit is {MOST_GAMES:,}"
        )
    entrants, seeds = Entrants(game, entered), deal_seeds(seed, len(entered)).tolist()
    matches = [_match_of(newest, game.players, games, own) for newest, own in enumerate(seeds)]
    outcomes = entrants.play(matches, seed, options)
    seating = np.concatenate([match.seating() for match in matches]).reshape(-1, game.players)
    cells = np.ravel_multi_index(tuple(seating.T), shape)

    def means(values: list[Array]) -> Array:
        by_seat = np.concatenate(values).reshape(-1, game.players).T
        return np.array([np.bincount(cells, own) / np.bincount(cells) for own in by_seat]).reshape(-1, *shape)

    return Payoffs(
        **game_fields(game),
        bots=tuple(entrants.names),
        games=games,
        seed=seed,
        win_shares=means([each.win_shares for each in outcomes]),
        mean_scores=means([each.scores for each in outcomes]),
        errors=sum(int(each.errors.sum()) for each in outcomes),
        notes=tuple(component_notes(game, entrants.seated)),
    )


def _match_of(newest: int, players: int, games: int, seed: int) -> Match:
    """The games in which one bot meets only those listed before it, so that a later bot changes none of them.

    A line-up moves through the seats, and so stands for all its rotations. Its games lie side by side, so that a chunk
    asks few bots about many games.
    """
    lineups, deals = [], []
    for lineup in np.ndindex((newest + 1,) * players):
        rotations = {lineup[turn:] + lineup[:turn] for turn in range(players)}
        if newest in lineup and lineup == min(rotations):
            lineups.append(lineup)
            deals.append(math.ceil(games * len(rotations) / players))
    bots_seed, first_deal = deal_seeds(seed, 2).tolist()
    repeated: Array = np.repeat(lineups, deals, axis=0)
    return Match(repeated, deal_seeds(first_deal, repeated.size).reshape(repeated.shape), bots_seed)
