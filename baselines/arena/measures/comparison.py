"""Two agents, or two sets of training runs, on the same deals."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

from florentine.baselines.arena.measures.evaluation import Evaluation, summarize_setup
from florentine.baselines.arena.measures.intervals import difference_interval, margin
from florentine.baselines.arena.measures.notes import component_notes
from florentine.baselines.arena.measures.results import RESULT_FORMAT, game_fields
from florentine.baselines.arena.measures.runs import (
    MOST_RUNS,
    Difference,
    by_seed,
    differences,
    group_seeds,
    read_run,
    shared_seed_notes,
)
from florentine.baselines.arena.measures.tables import Table, html_lines, share_cell
from florentine.baselines.arena.play.league import Rivals
from florentine.baselines.arena.play.matches import PlayOptions
from florentine.baselines.arena.play.setups import Setup
from florentine.baselines.bots.base import as_list
from florentine.baselines.bots.registry import BotLike
from florentine.envs import FlorentineError, Game, State
from florentine.envs.util.checks import printable
from florentine.envs.util.files import PathLike

SIDES = ("first", "second")


@dataclass(frozen=True)
class Comparison:
    """How two sides did in `compare`. `print` shows a summary, and a notebook shows a table.

    Attributes:
        game: The game's name.
        version: The game's version.
        players: The seats at the table.
        opponent: The name of the rivals that every bot met.
        games: How many each bot played.
        seed: As it was given.
        first: The `Evaluation` of each bot of the first side.
        second: The same for the second side.
        difference: The first side's mean win share, less the second's.
        interval: Its 95% interval, over the deals, and over the training seeds of a side that has several.
        errors: The moves of all the bots that failed, and were replaced.
        format: Of the result as JSON. One in format 1 lacks the fields below.
        options: The rule options that were on.
        components: A checksum of corrected components; empty for the packaged ones.
        score_difference: The first side's mean score, less the second's. It tells apart bots that seldom win.
        score_interval: Its 95% interval; None with a single deal.
        training_seeds: How many each side has. Bots count as one if they are copies, if all their games end alike,
            or if their runs have the same settings and seed, as two checkpoints of one run have.
        settings: If both sides have runs, each `setting` in which they differ, with the values of the `first` and the
            `second`.
        notes: What else a reader should know, such as which bots count as one training seed.
    """

    game: str
    version: int
    players: int
    opponent: str
    games: int
    seed: int
    first: tuple[Evaluation, ...]
    second: tuple[Evaluation, ...]
    difference: float
    interval: tuple[float, float]
    errors: int
    format: int = 1
    options: tuple[str, ...] = ()
    components: str = ""
    score_difference: float | None = None
    score_interval: tuple[float, float] | None = None
    training_seeds: tuple[int, ...] = ()
    settings: tuple[Difference, ...] = ()
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        parts = [self._table().text(), *map(printable, self._verdict())]
        if self.settings:
            parts.append(f"\n{self._settings().text()}")
        return "\n".join(parts)

    def _repr_html_(self) -> str:
        page = self._table().html() + html_lines("\n".join(self._verdict()))
        return page + self._settings().html() if self.settings else page

    def _table(self) -> Table:
        caption = (
            f"Each bot against {self.first[0].describe_rivals()} in the same {self.first[0].describe_games()}; "
            f"even is {1 / self.players:.1%}"
        )
        rows = [
            [each.agent, side, share_cell(each.win_share, each.interval), f"{each.mean_score:.1f}"]
            for side, runs in zip(SIDES, (self.first, self.second), strict=True)
            for each in runs
        ]
        return Table(caption, ["", "side", "win share", "mean score"], rows)

    def _settings(self) -> Table:
        rows = [[each.setting, " or ".join(each.first), " or ".join(each.second)] for each in self.settings]
        return Table("Settings in which the two sides differ", ["", *SIDES], rows)

    def _verdict(self) -> list[str]:
        low, high = (100 * end for end in self.interval)
        lines = [
            f"first less second: {100 * self.difference:+.1f} points of win share "
            f"(95% interval {low:+.1f} to {high:+.1f})"
        ]
        if self.score_interval is not None:
            low, high = self.score_interval
            interval = f"95% interval {low:+.1f} to {high:+.1f}"
            lines.append(f"first less second: {self.score_difference:+.1f} in mean score ({interval})")
        lines += [f"each interval covers the luck of the deals {self._seeds_covered()}", *self.notes]
        if self.errors:
            lines.append(f"{self.errors:,} failed moves were replaced at random")
        return lines

    def _seeds_covered(self) -> str:
        counts = self.training_seeds or (len(self.first), len(self.second))
        sides = [side for side, count in zip(SIDES, counts, strict=False) if count > 1]
        if not sides:
            return "but no training seed"
        return f"and the training seeds of the {sides[0]} side" if len(sides) == 1 else "and training seeds"


def compare(
    game: Game,
    first: BotLike | Sequence[BotLike],
    second: BotLike | Sequence[BotLike],
    opponent: Rivals | None = None,
    games: int | None = None,
    seed: int = 0,
    *,
    lineup: Sequence[BotLike] | None = None,
    starts: Iterable[State] | None = None,
    workers: int = 1,
    progress: bool = False,
    executor: Executor | None = None,
    on_error: str = "raise",
    move_seconds: float | None = None,
    keep: PathLike | None = None,
) -> Comparison:
    """Measure two sides on the same deals, against the same rivals.

    Each 95% interval is paired by deal. For a side with several runs it also covers the training seed: runs and deals
    are crossed random effects, with Student's t and Satterthwaite's degrees of freedom. It is never narrower than the
    interval of the deals alone. With one run a side it speaks of those two runs and not of their methods, and with two
    it is very wide, so use at least three. In simulations with three seeds a side, it covers the truth about 96% of the
    time, and 93% where one side's seeds vary far more than the other's.

    Args:
        game: The game, from `envs.load`.
        first: One bot, or runs of one method with different training seeds.
        second: The same for the other side.
        opponent, games, seed, lineup, starts: As for `evaluate`. If any bot gets a fresh deal in each seat, all do.
        workers, progress, executor, on_error, move_seconds, keep: As for `evaluate`.

    Returns:
        The differences in win share and in mean score, each with its interval.

    Raises:
        BotError: A bot raised, took too long or played an illegal move.
        FlorentineError: An argument is wrong, or `keep` holds the games of other rules or of a changed bot.
    """
    options = PlayOptions(workers, progress, executor, on_error, move_seconds, keep)
    bots = as_list(first), as_list(second)
    for side in bots:
        if not 1 <= len(side) <= MOST_RUNS:
            raise FlorentineError(f"each side of a comparison takes 1 to {MOST_RUNS} bots, not {len(side)}")
    agents = [*bots[0], *bots[1]]
    setup = Setup(game, agents, opponent, lineup, starts, games, seed)
    seated = setup.entrants.seated
    runs = [read_run(bot.network_path) for bot in seated]
    outcomes = setup.entrants.play([setup.match(agent) for agent in range(len(agents))], setup.seed, options)
    results = tuple(summarize_setup(setup, agent, outcome) for agent, outcome in enumerate(outcomes))
    sides = slice(len(bots[0])), slice(len(bots[0]), len(agents))
    shares, scores, notes = [], [], []
    for part in sides:
        seeds = group_seeds(agents[part], seated[part], [[outcome] for outcome in outcomes[part]])
        shares.append(by_seed([each.by_deal for each in results[part]], seeds))
        scores.append(by_seed([each.score_by_deal for each in results[part]], seeds))
        notes += shared_seed_notes(setup.entrants.names[part], seeds)
    lead, half = float(scores[0].mean() - scores[1].mean()), margin([[scores[0]], [-scores[1]]])
    return Comparison(
        **game_fields(game),
        format=RESULT_FORMAT,
        opponent=results[0].opponent,
        games=results[0].games,
        seed=setup.seed,
        first=results[sides[0]],
        second=results[sides[1]],
        difference=float(shares[0].mean() - shares[1].mean()),
        interval=difference_interval(*shares),
        errors=sum(each.errors for each in results),
        score_difference=lead,
        score_interval=(lead - half, lead + half) if math.isfinite(half) else None,
        training_seeds=tuple(map(len, shares)),
        settings=differences(runs[sides[0]], runs[sides[1]]),
        notes=(*notes, *component_notes(game, seated)),
    )
