"""Scoring a bot, or the runs of one method, against a suite's field."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path

import numpy as np

from florentine.baselines.arena.measures.intervals import margin, mean_interval, share_interval
from florentine.baselines.arena.measures.notes import component_notes, field_notes
from florentine.baselines.arena.measures.runs import MOST_RUNS, by_seed, group_seeds, shared_seed_notes
from florentine.baselines.arena.measures.scores import FIELD, Row, Score, mean_of_games, score_of_rows
from florentine.baselines.arena.measures.stored_rows import read_rows, write_rows
from florentine.baselines.arena.measures.suite import Part, Suite, load_suite
from florentine.baselines.arena.play.chunks import Outcome, agents_part
from florentine.baselines.arena.play.matches import Entrants, PlayOptions, Schedule, play_schedules
from florentine.baselines.arena.play.setups import drawn_match
from florentine.baselines.bots.base import as_list
from florentine.baselines.bots.registry import BotLike
from florentine.envs import Encoder, FlorentineError, Game
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import quote, tidy
from florentine.envs.util.files import PathLike


def score(
    game: str,
    bots: BotLike | Sequence[BotLike],
    suite: PathLike | None = None,
    *,
    players: int | None = None,
    encoder: str | Encoder = "features",
    history: int = 0,
    workers: int = 1,
    progress: bool = False,
    executor: Executor | None = None,
    on_error: str = "raise",
    move_seconds: float | None = None,
    keep: PathLike | None = None,
) -> Score:
    """Measure a bot against a suite's fixed field of bots, on the suite's own deals.

    Args:
        game: A game's name, or `all` for the mean of the suite's games.
        bots: One bot, or runs of one method with different training seeds. `{game}` in a name becomes each game's.
        suite: A packaged suite's name or the path of a suite file; by default the newest packaged one.
        players: One table size, in place of all that the suite has.
        encoder, history: How a bot observes that has no encoder of its own, as for `envs.load`.
        workers, progress, executor, on_error, move_seconds, keep: As for `evaluate`.

    Returns:
        The score with its 95% interval, its rows, and the same for the packaged bots.

    Raises:
        BotError: A bot raised, took too long or played an illegal move.
        FlorentineError: An argument or the suite's file is wrong, or `keep` holds the games of a changed bot.
    """
    options = PlayOptions(workers, progress, executor, on_error, move_seconds, keep)
    chosen, agents = load_suite(suite), as_list(bots)
    if not 1 <= len(agents) <= MOST_RUNS:
        raise FlorentineError(f"a score takes 1 to {MOST_RUNS} bots, not {len(agents)}")
    parts = chosen.choose(game)
    stored = [read_rows(chosen, part) for part in parts]  # a damaged file shows before the games, not after
    played = [
        PartGames(part, [in_game(bot, part) for bot in agents], _tables(part, players, encoder, history), options)
        for part in parts
    ]
    play_schedules([schedule for each in played for schedule in each.schedules], options)
    scores = [_score_of(chosen, each, rows) for each, rows in zip(played, stored, strict=True)]
    if tidy(game) != "all":
        return scores[0]
    labels = [_label(bot, [each.agents[index] for each in scores]) for index, bot in enumerate(agents)]
    return mean_of_games(scores, labels)


def _label(bot: BotLike, names: Sequence[str]) -> str:
    """What to call a bot that has these names in the games: as it was typed, if they differ."""
    if len(set(names)) > 1 and isinstance(bot, str | os.PathLike):
        return os.fspath(bot)
    return names[0]


def store_packaged_rows(game: str, suite: PathLike | None, options: PlayOptions) -> Path:
    """Play the bots that a suite shows beside a user's, and write their rows beside its file. Returns that path."""
    chosen = load_suite(suite)
    parts = [part for part in chosen.choose(game) if part.shown]
    if not parts:
        raise FlorentineError(f"the suite {chosen.name} lists no bot under `shown`, so there are no rows to store")
    for part in parts:
        played = PartGames(part, part.shown, _tables(part, None, "features", 0), options)
        play_schedules(played.schedules, options)
        path = write_rows(chosen, part, {name: played.rows([[agent]]) for agent, name in enumerate(part.shown)})
    return path


def in_game(bot: BotLike, part: Part) -> BotLike:
    if isinstance(bot, str | os.PathLike) and "{game}" in os.fspath(bot):
        return os.fspath(bot).replace("{game}", part.game.name)
    return bot


def _tables(part: Part, players: int | None, encoder: str | Encoder, history: int) -> list[Game]:
    sizes = list(part.field_games)
    if players is not None and players not in sizes:
        listed = ", ".join(map(str, sizes))
        raise FlorentineError(f"the suite has {part.game.name} at {listed} players, not at {quote(players)}")
    game = part.game.with_encoder(encoder, history)
    return [game.with_players(size) for size in sizes if players in (None, size)]


class PartGames:
    """The games of some bots in one part of a suite, with a schedule for each table size."""

    def __init__(self, part: Part, agents: Sequence[BotLike], tables: Sequence[Game], options: PlayOptions) -> None:
        self.part, self.agents, self.sizes = part, list(agents), [table.players for table in tables]
        self.lineups = [FIELD, *part.field]
        self.schedules = [self._schedule(table, options) for table in tables]
        self.seated = self.schedules[0].entrants.seated[: len(agents)]
        self.names = self.schedules[0].entrants.names[: len(agents)]

    def outcomes(self, players: int, against: str) -> list[Outcome]:
        """Of each agent."""
        every = self.schedules[self.sizes.index(players)].outcomes()
        return every[self.lineups.index(against) :: len(self.lineups)]

    def shares(self, players: int, against: str, seeds: Sequence[Sequence[int]]) -> Array:
        """The win share of each training seed on each deal."""
        return by_seed([agents_part(each.win_shares).mean(axis=1) for each in self.outcomes(players, against)], seeds)

    def ahead(self, players: int, against: str, seeds: Sequence[Sequence[int]]) -> Array:
        """The share of rivals that each training seed finished ahead of, on each deal."""
        return by_seed([_ahead(each) for each in self.outcomes(players, against)], seeds)

    def rows(self, seeds: Sequence[Sequence[int]]) -> list[Row]:
        """`seeds` lists the agents of each training seed."""
        return [self._row(players, against, seeds) for players in self.sizes for against in self.lineups]

    def _row(self, players: int, against: str, seeds: Sequence[Sequence[int]]) -> Row:
        outcomes, shares = self.outcomes(players, against), self.shares(players, against, seeds)
        return Row(
            game=self.part.game.rules.full_name,
            players=players,
            against=against,
            games=players * shares.shape[1],
            score=players * float(shares.mean()),
            interval=score_interval({players: shares}),
            ahead=float(self.ahead(players, against, seeds).mean()),
            mean_score=float(by_seed([agents_part(each.scores).mean() for each in outcomes], seeds).mean()),
        )

    def _schedule(self, game: Game, options: PlayOptions) -> Schedule:
        part, players = self.part, game.players
        entrants, seed = Entrants(game, [*self.agents, *part.field.values()]), part.seed_at(players)
        members = list(range(len(self.agents), len(entrants.names)))
        lineups = [(members, part.field_games[players]), *(([member], part.copy_games) for member in members)]
        matches = [
            entrants.kept_secret(drawn_match(players, agent, rivals, math.ceil(games / players), seed), stream)
            for agent in range(len(self.agents))
            for stream, (rivals, games) in enumerate(lineups)
        ]
        if options.keep is not None:
            options = replace(options, keep=Path(options.keep, f"{game.rules.full_name}-{players}"))
        return Schedule(entrants, matches, seed, options)


def _score_of(suite: Suite, played: PartGames, stored: dict[str, list[Row]]) -> Score:
    part = played.part
    by_size = [played.outcomes(players, FIELD) for players in played.sizes]
    seeds = group_seeds(played.agents, played.seated, list(zip(*by_size, strict=True)))
    about = suite.name, suite.is_frozen, part.checksum
    notes = shared_seed_notes(played.names, seeds) + field_notes(part, played.seated)
    notes += component_notes(part.game, played.seated)
    if missing := [name for name in part.shown if name not in stored]:
        notes.append(f"no rows of {', '.join(missing)} are stored for this suite; --store-packaged plays them")
    packaged = [
        score_of_rows(*about, [name], [row for row in stored[name] if row.players in played.sizes])
        for name in part.shown
        if name in stored
    ]
    lowest = {
        players: min((played.shares(players, member, seeds) for member in part.field), key=np.mean)
        for players in played.sizes
    }
    return replace(
        score_of_rows(*about, played.names, played.rows(seeds)),
        interval=score_interval({players: played.shares(players, FIELD, seeds) for players in played.sizes}),
        ahead_interval=_mean_interval([(1, played.ahead(players, FIELD, seeds)) for players in played.sizes]),
        worst_interval=score_interval(lowest),
        training_seeds=len(seeds),
        packaged=tuple(packaged),
        notes=tuple(notes),
        errors=sum(int(each.errors.sum()) for schedule in played.schedules for each in schedule.outcomes()),
    )


def score_interval(shares: dict[int, Array]) -> tuple[float, float]:
    """The 95% interval of players x win share, averaged over table sizes that each have an array [seeds, deals]."""
    return _mean_interval(list(shares.items()))


def _mean_interval(tables: Sequence[tuple[int, Array]]) -> tuple[float, float]:
    """Each table has a factor, and an array [seeds, deals] of shares from 0 to 1."""
    means = [factor * float(shares.mean()) for factor, shares in tables]
    of_deals = [factor * np.array(share_interval(shares.mean(axis=0))) for factor, shares in tables]
    low, high = mean_interval(means, of_deals)
    if all(len(shares) > 1 for _, shares in tables):
        half = margin([[factor * shares / len(tables) for factor, shares in tables]])
        low, high = min(low, float(np.mean(means)) - half), max(high, float(np.mean(means)) + half)
    return max(low, 0.0), min(high, sum(factor for factor, _ in tables) / len(tables))


def _ahead(outcome: Outcome) -> Array:
    """On each deal."""
    standings = outcome.standings()
    signs = np.sign(agents_part(standings)[..., None] - standings)  # 0 against itself
    return (1 + signs.sum(axis=2).mean(axis=1) / (standings.shape[2] - 1)) / 2
