"""What a score holds, and how it is printed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from florentine.baselines.arena.measures.intervals import mean_interval
from florentine.baselines.arena.measures.results import RESULT_FORMAT
from florentine.baselines.arena.measures.tables import Table, html_lines, share_cell
from florentine.baselines.arena.play.fingerprints import checksum
from florentine.envs.util.checks import printable

FIELD = "field"  # in place of a member's name, for the tables that are drawn from all of them
MAIN_TRACK = 4  # seats


@dataclass(frozen=True)
class Row:
    """One table size and line-up."""

    game: str
    players: int
    against: str  # "field", or the member whose copies were the rivals
    games: int  # of each bot
    score: float  # players x win share
    interval: tuple[float, float]  # 95%, of the score
    ahead: float  # the share of rivals that it finished ahead of; a tie counts half
    mean_score: float  # in the game's own points


@dataclass(frozen=True)
class Score:
    """How a bot, or the runs of one method, did against a suite's field. `print` and a notebook show its tables.

    Attributes:
        game: The game's name with its version, or `all`.
        suite: The suite's name or path.
        is_frozen: Whether the suite means the same in every release.
        checksum: Of what the suite holds for the game. Two scores compare if they have the same `checksum` and
            `players`.
        players: The table sizes that were played.
        agents: The names of the bots that were scored.
        score: Players × win share at tables drawn from the field, averaged over the table sizes. 1 is an even share.
        interval: Its 95% interval, over the deals, and over the training seeds if there are several.
        ahead: The share of rivals that it finished ahead of at those tables, with a tie as half. It tells apart bots
            that seldom win.
        worst: At each table size the lowest score against copies of one member of the field, averaged over the sizes.
            As the lowest of several noisy rows, it runs a little low.
        rows: Each table size and line-up, with its `players`, `against`, `games`, `score`, `interval`, `ahead` and
            `mean_score`.
        training_seeds: How many independent runs there were. Copies of a run count once.
        packaged: The same result for some packaged bots, from rows that are stored with the suite.
        by_game: For `all`, the result in each game.
        notes: What else a reader should know, such as that a run trained against a member of the field.
        errors: The moves of all the bots that failed, and were replaced.
        format: Of the result as JSON.
        ahead_interval: The 95% interval of `ahead`, as `interval` is that of the score. It is None in `packaged`, and
            in a result of format 2.
        worst_interval: The same for `worst`. It is that of the lowest rows, and does not cover the choice of them.
    """

    game: str
    suite: str
    is_frozen: bool
    checksum: str
    players: tuple[int, ...]
    agents: tuple[str, ...]
    score: float
    interval: tuple[float, float]
    ahead: float
    worst: float
    rows: tuple[Row, ...] = field(repr=False)
    training_seeds: int = 1
    packaged: tuple[Score, ...] = field(default=(), repr=False)
    by_game: tuple[Score, ...] = field(default=(), repr=False)
    notes: tuple[str, ...] = ()
    errors: int = 0
    format: int = RESULT_FORMAT
    ahead_interval: tuple[float, float] | None = None
    worst_interval: tuple[float, float] | None = None

    def __str__(self) -> str:
        return "\n\n".join([*(table.text() for table in self._tables()), "\n".join(map(printable, self._remarks()))])

    def _repr_html_(self) -> str:
        return "".join(table.html() for table in self._tables()) + html_lines("\n".join(self._remarks()))

    def label(self) -> str:
        """Return the name of the bot, or of the runs, as the tables show it."""
        return self.agents[0] if len(self.agents) == 1 else f"{self.agents[0]} and {len(self.agents) - 1} more"

    def cells(self) -> list[str]:
        """Return the score, `ahead` and `worst` as the tables show them, each with its interval if it has one."""
        ahead = share_cell(self.ahead, self.ahead_interval) if self.ahead_interval else f"{self.ahead:.1%}"
        worst = score_cell(self.worst, self.worst_interval) if self.worst_interval else f"{self.worst:.2f}"
        return [score_cell(self.score, self.interval), ahead, worst]

    def others(self) -> list[Score]:
        """Return the scores in `packaged`, without that of the bot which was scored."""
        return [each for each in self.packaged if (each.agents, each.score) != (self.agents, self.score)]

    def suite_label(self) -> str:
        """Return the suite's name, with a warning unless it is frozen."""
        return f"suite {self.suite}" if self.is_frozen else f"suite {self.suite} (not frozen, not for citing)"

    def _tables(self) -> list[Table]:
        tables = [table for each in self.by_game for table in each._tables()]
        if not self.by_game:
            tables.append(self._rows_table())
        return [*tables, self._summary_table()]

    def _rows_table(self) -> Table:
        cells = {(row.against, row.players): score_cell(row.score, row.interval) for row in self.rows}
        rows = [
            ["the field" if against == FIELD else f"only {against}", *(cells[against, size] for size in self.players)]
            for against in dict.fromkeys(row.against for row in self.rows)
        ]
        header = ["against", *(f"{size} players" for size in self.players)]
        return Table(f"{self.game}: players x win share of {self.label()}", header, rows)

    def _summary_table(self) -> Table:
        has_both_tracks = len(self.players) > 1 and all(MAIN_TRACK in each.players for each in self.by_game or [self])
        header, rows = ["", "score", "ahead", "worst"], []
        for each in (self, *self.others()):
            rows.append([each.label(), *each.cells()])
            if has_both_tracks:
                main = [row for row in each.rows if (row.against, row.players) == (FIELD, MAIN_TRACK)]
                rows[-1].append(score_cell(*mean_score(main)))
        if has_both_tracks:
            header.append(f"score at {MAIN_TRACK} players")
        games = f"the mean of {', '.join(each.game for each in self.by_game)}" if self.by_game else self.game
        sizes = "all table sizes" if len(self.players) > 1 else f"{self.players[0]} players"
        return Table(f"Score in {games} at {sizes}, {self.suite_label()}; 1 is an even share", header, rows)

    def _remarks(self) -> list[str]:
        seeds = f"and {self.training_seeds} training seeds" if self.training_seeds > 1 else "but no training seed"
        lines = [f"each 95% interval covers the luck of the deals {seeds}", *self.notes]
        if self.errors:
            lines.append(f"{self.errors:,} failed moves were replaced at random")
        return lines


def score_cell(score: float, interval: tuple[float, float]) -> str:
    return f"{score:.2f} ({interval[0]:.2f}-{interval[1]:.2f})"


def mean_score(parts: Sequence[Row | Score]) -> tuple[float, tuple[float, float]]:
    """The mean of independent rows or scores, and its interval."""
    scores = [each.score for each in parts]
    return fmean(scores), mean_interval(scores, [each.interval for each in parts])


def score_of_rows(suite: str, is_frozen: bool, mark: str, agents: Sequence[str], rows: Sequence[Row]) -> Score:
    """The score that the rows of one game add up to, if they come from one training seed."""
    drawn = [row for row in rows if row.against == FIELD]
    copies = [[row.score for row in rows if row.players == each.players and row.against != FIELD] for each in drawn]
    score, interval = mean_score(drawn)
    return Score(
        game=rows[0].game,
        suite=suite,
        is_frozen=is_frozen,
        checksum=mark,
        players=tuple(row.players for row in drawn),
        agents=tuple(agents),
        score=score,
        interval=interval,
        ahead=fmean(row.ahead for row in drawn),
        worst=fmean(map(min, copies)),
        rows=tuple(rows),
    )


def mean_of_games(scores: Sequence[Score], agents: Sequence[str]) -> Score:
    """The score of `all`. A packaged bot gets one if it has a score in every game."""
    by_name = [{each.agents: each for each in score.packaged} for score in scores]
    in_all = [name for name in by_name[0] if all(name in each for each in by_name)]
    score, interval = mean_score(scores)
    return Score(
        game="all",
        suite=scores[0].suite,
        is_frozen=scores[0].is_frozen,
        checksum=checksum([each.checksum for each in scores])[:12],
        players=tuple(sorted({size for each in scores for size in each.players})),
        agents=tuple(agents),
        score=score,
        interval=interval,
        ahead=fmean(each.ahead for each in scores),
        worst=fmean(each.worst for each in scores),
        rows=tuple(row for each in scores for row in each.rows),
        training_seeds=min(each.training_seeds for each in scores),
        packaged=tuple(mean_of_games([each[name] for each in by_name], name) for name in in_all),
        by_game=tuple(scores),
        notes=tuple(f"{each.game}: {note}" for each in scores for note in each.notes),
        errors=sum(each.errors for each in scores),
        ahead_interval=_joined([each.ahead for each in scores], [each.ahead_interval for each in scores]),
        worst_interval=_joined([each.worst for each in scores], [each.worst_interval for each in scores]),
    )


def _joined(figures: Sequence[float], intervals: Sequence[tuple[float, float] | None]) -> tuple[float, float] | None:
    known = [each for each in intervals if each]
    return mean_interval(figures, known) if len(known) == len(figures) else None
