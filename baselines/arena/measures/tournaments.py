"""Every bot alone against copies of every other, and all of them together at mixed tables."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from florentine.baselines.arena.measures.evaluation import Evaluation, summarize
from florentine.baselines.arena.measures.intervals import share_interval
from florentine.baselines.arena.measures.notes import component_notes
from florentine.baselines.arena.measures.results import RESULT_FORMAT, game_fields, game_label
from florentine.baselines.arena.measures.tables import Table, html_lines, share_cell
from florentine.baselines.arena.play.chunks import Match, Outcome
from florentine.baselines.arena.play.matches import Entrants, PlayOptions
from florentine.baselines.arena.play.setups import drawn_match
from florentine.baselines.bots.registry import BotLike
from florentine.envs import FlorentineError, Game
from florentine.envs.core.seeds import deal_seeds
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import check_integer, check_seed, printable, quote
from florentine.envs.util.extras import import_extra
from florentine.envs.util.files import PathLike

MOST_BOTS = 32
MOST_GAMES = 100_000


@dataclass(frozen=True)
class Rating:
    """How a bot did at the mixed tables. With 400 more than a rival, it finishes ahead ten times as often."""

    bot: str
    rating: float
    interval: tuple[float | None, float | None]  # 95%; None on a side that the games do not bound
    seats: int  # how many it filled, over all the games
    win_share: float  # of one seat
    mean_score: float


@dataclass(frozen=True)
class Seat:
    """How a seat did at the mixed tables, where every bot fills each seat equally often."""

    seat: int
    win_share: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Tournament:
    """How the bots did in `tournament`. `print` and a notebook show its tables.

    Attributes:
        game: The game's name.
        version: The game's version.
        players: The seats at the table.
        bots: Their names, in the order entered.
        games: How many were played for each cell of `table`.
        mixed_games: How many were played at the mixed tables in all.
        seed: As it was given.
        table: An `Evaluation` of each bot alone against copies of each other one; empty with `ratings_only`.
        anchor: The bot that is rated 0: the oldest heuristic that takes part, or else the best bot.
        ratings: Best first, each `bot` with its `rating` and 95% `interval`, and its `seats`, `win_share` and
            `mean_score` at the mixed tables. A side of an interval that the games do not bound is None, as for a bot
            that always came last. Its rating then says only that it is far behind.
        seats: Each `seat` with its `win_share` and `interval` at the mixed tables.
        errors: The moves of all the bots that failed, and were replaced.
        errors_by_bot: Whose they were, in the order of `bots`.
        format: Of the result as JSON. One in format 1 lacks the fields below.
        options: The rule options that were on.
        components: A checksum of corrected components; empty for the packaged ones.
        notes: What else a reader should know, such as that a network learnt with other components.
    """

    game: str
    version: int
    players: int
    bots: tuple[str, ...]
    games: int
    mixed_games: int
    seed: int
    table: tuple[Evaluation, ...]
    anchor: str
    ratings: tuple[Rating, ...]
    seats: tuple[Seat, ...]
    errors: int = 0
    errors_by_bot: tuple[int, ...] = ()
    format: int = 1
    options: tuple[str, ...] = ()
    components: str = ""
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "\n\n".join([self._title(), *(table.text() for table in _tables(self)), *map(printable, self.notes)])

    def _repr_html_(self) -> str:
        tables = "".join(table.html() for table in _tables(self))
        return html_lines(self._title()) + tables + "".join(map(html_lines, self.notes))

    def _title(self) -> str:
        return f"{game_label(self)}, {self.players} players; all intervals are 95%"


def duel_table(bots: Sequence[str], duels: Sequence[Evaluation]) -> Table:
    """The duels are all at one table size. A bot that none of them is against gets no column."""
    cells = {(each.agent, each.opponent): share_cell(each.win_share, each.interval) for each in duels}
    players, games = duels[0].players, {each.games for each in duels}
    least = "at least " if len(games) > 1 else ""
    rivals = [bot for bot in bots if any(each.opponent == bot for each in duels)]
    return Table(
        f"Win share of the row's bot alone against {players - 1} x the column's, "
        f"{least}{min(games):,} games each; even is {1 / players:.1%}",
        ["", *rivals],
        [[agent, *(cells.get((agent, rival), "-") for rival in rivals)] for agent in bots],
    )


def _tables(result: Tournament) -> list[Table]:
    tables = [duel_table(result.bots, result.table)] if result.table else []
    tables += [
        Table(
            f"Ratings from {result.mixed_games:,} games at mixed tables, on the Elo scale with {result.anchor} at 0",
            ["", "rating", "interval", "win share", "mean score"],
            [
                [
                    each.bot,
                    f"{each.rating:+.0f}",
                    _rating_range(each),
                    f"{each.win_share:.1%}",
                    f"{each.mean_score:.1f}",
                ]
                for each in result.ratings
            ],
        ),
        Table(
            "Win share by seat at the mixed tables",
            [],
            [[f"seat {each.seat}", share_cell(each.win_share, each.interval)] for each in result.seats],
        ),
    ]
    if result.errors:
        rows = [[bot, f"{count:,}"] for bot, count in zip(result.bots, result.errors_by_bot, strict=True) if count]
        tables.append(Table("Failed moves that were replaced at random", [], rows))
    return tables


def tournament(
    game: Game,
    bots: Iterable[BotLike],
    games: int = 100,
    seed: int = 0,
    *,
    workers: int = 1,
    progress: bool = False,
    executor: Executor | None = None,
    on_error: str = "raise",
    move_seconds: float | None = None,
    keep: PathLike | None = None,
    ratings_only: bool = False,
) -> Tournament:
    """Play every bot alone against copies of every other, and rate them all at mixed tables.

    It needs the `tournament` extra. Each cell of the table has the deals of `evaluate` for the same `games` and `seed`.
    It has the same result too, unless a bot uses chance and the opponent comes before the agent in `bots`. But a bot
    that gets a fresh deal in each seat gets fresh ones in each cell too. At the mixed tables, each deal's line-up is
    drawn at random and rotated through the seats.

    Ratings are the strengths of the Plackett-Luce model of finishing orders, on the Elo scale: a bot 400 above another
    finishes ahead of it ten times as often as behind. The model is fitted to all the pairs of each finishing order,
    which admits ties and copies of a bot. A rating's interval is for its distance from the bot at 0, by a Bayesian
    bootstrap over whole deals, which runs a little narrow with only a few dozen. Ratings cannot show that A beats B, B
    beats C and C beats A; the table can.

    Args:
        game: The game, from `envs.load`.
        bots: From 2 to 32, each with a name of its own.
        games: How many to play for each cell, rounded up to whole deals. Each bot plays at least as many at the mixed
            tables.
        seed, workers, progress, executor, on_error, move_seconds, keep: As for `evaluate`. With `keep`, a bot that is
            added at the end of the list leaves the other cells as they are.
        ratings_only: Leave the table out, so that a slow bot plays only at the mixed tables.

    Returns:
        The table, the ratings, and each seat's win share.

    Raises:
        BotError: A bot raised, took too long or played an illegal move.
        FlorentineError: An argument is wrong, or `keep` holds the games of other rules or of a changed bot.
    """
    seed, games = check_seed(seed), check_integer("games", games, 1, MOST_GAMES)
    options = PlayOptions(workers, progress, executor, on_error, move_seconds, keep)
    entrants = _enter(game, bots)
    import_extra("choix", "tournament")  # before the games are played, not after
    names, rng = entrants.names, np.random.default_rng(seed)
    pairs = [] if ratings_only else list(itertools.permutations(range(len(names)), 2))
    rounds = math.ceil(games / game.players)
    lineups = mixed_lineups(len(names), game.players, rounds, rng)
    *_, bots_seed, first_deal = deal_seeds(seed, 5).tolist()
    mixed = entrants.kept_secret(Match(lineups, deal_seeds(first_deal, len(lineups)), bots_seed))
    duels = [
        entrants.kept_secret(drawn_match(game.players, agent, [opponent], rounds, seed), agent * MOST_BOTS + opponent)
        for agent, opponent in pairs
    ]
    outcome, *outcomes = entrants.play([mixed, *duels], seed, options)
    errors = np.zeros(len(names), np.int64)
    for match, each in zip([mixed, *duels], [outcome, *outcomes], strict=True):
        np.add.at(errors, match.seating(), each.errors)
    table = tuple(summarize(game, names[a], names[b], seed, each) for (a, b), each in zip(pairs, outcomes, strict=True))
    ratings = _ratings(names, mixed.seating(), outcome, rng)
    by_seat = outcome.win_shares.mean(axis=1).T
    return Tournament(
        **game_fields(game),
        format=RESULT_FORMAT,
        bots=tuple(names),
        games=rounds * game.players,
        mixed_games=lineups.size,
        seed=seed,
        table=table,
        anchor=_anchor(names) or ratings[0].bot,
        ratings=ratings,
        seats=tuple(Seat(seat, float(deals.mean()), share_interval(deals)) for seat, deals in enumerate(by_seat)),
        errors=int(errors.sum()),
        errors_by_bot=tuple(errors.tolist()),
        notes=tuple(component_notes(game, entrants.seated)),
    )


def mixed_lineups(bots: int, players: int, rounds: int, rng: np.random.Generator) -> Array:
    """Each round seats every bot. A table has copies of one only if there are fewer bots than seats."""
    shape = math.ceil(bots / players), players
    return rng.permuted(np.concatenate([np.resize(rng.permutation(bots), shape) for _ in range(rounds)]), axis=1)


def _enter(game: Game, bots: Iterable[BotLike]) -> Entrants:
    entered = list(bots) if isinstance(bots, Iterable) and not isinstance(bots, str) else []
    if not 2 <= len(entered) <= MOST_BOTS:
        raise FlorentineError(f"a tournament takes a list of 2 to {MOST_BOTS} bots, not {quote(entered or bots)}")
    entrants = Entrants(game, entered)
    for name in entrants.names:
        if entrants.names.count(name) > 1:
            raise FlorentineError(f"the bot {quote(name)} is entered twice; each needs a name of its own")
    return entrants


def _anchor(names: list[str]) -> str | None:
    """The oldest heuristic. A fixed zero makes the ratings of different tournaments comparable."""
    return min((name for name in names if re.fullmatch(r"heuristic-v\d", name)), default=None)


def _ratings(names: list[str], seating: Array, outcome: Outcome, rng: np.random.Generator) -> tuple[Rating, ...]:
    from florentine.baselines.arena.measures.ratings import finishes_ahead, rate_bots

    name = _anchor(names)
    anchor = None if name is None else names.index(name)
    ratings = []
    ahead = finishes_ahead(len(names), seating, outcome.standings())
    for bot, estimate in enumerate(rate_bots(ahead, seating.shape[1], anchor, rng)):
        own = seating == bot
        share, score = float(outcome.win_shares[own].mean()), float(outcome.scores[own].mean())
        ratings.append(Rating(names[bot], estimate.rating, estimate.interval, int(own.sum()), share, score))
    return tuple(sorted(ratings, key=lambda each: -each.rating))


def _rating_range(rating: Rating) -> str:
    low, high = rating.interval
    if low is None:
        return "unknown" if high is None else f"below {high:+.0f}"
    if high is None:
        return f"above {low:+.0f}"
    return "-" if low == high else f"{low:+.0f} to {high:+.0f}"
