"""Two agents, or two sets of training runs, on the same deals."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from florentine.baselines.arena.evaluation import MOST_GAMES, Evaluation, one_against_copies, summarize
from florentine.baselines.arena.intervals import difference_interval
from florentine.baselines.arena.matches import RESULT_FORMAT, Entrants, PlayOptions
from florentine.baselines.arena.tables import Table, html_lines, share_cell
from florentine.baselines.bots.registry import HEURISTIC, BotLike, as_list
from florentine.envs import FlorentineError, Game
from florentine.envs.core.checks import check_integer, check_seed
from florentine.envs.core.files import PathLike

MOST_RUNS = 100


@dataclass(frozen=True)
class Comparison:
    game: str
    version: int
    players: int
    opponent: str
    games: int  # of each bot
    seed: int
    first: tuple[Evaluation, ...]
    second: tuple[Evaluation, ...]
    difference: float  # the first side's mean win share, less the second's
    interval: tuple[float, float]  # 95%, over the deals, and over the runs of a side that has several
    errors: int  # moves that failed, and were replaced
    format: int = RESULT_FORMAT

    def __str__(self) -> str:
        return f"{self._table().text()}\n{self._verdict()}"

    def _repr_html_(self) -> str:
        return self._table().html() + html_lines(self._verdict())

    def _table(self) -> Table:
        caption = (
            f"Each bot against {self.players - 1} x {self.opponent} in the same {self.games:,} games "
            f"of {self.game}-v{self.version}; even is {1 / self.players:.1%}"
        )
        rows = [
            [each.agent, side, share_cell(each.win_share, each.interval), f"{each.mean_score:.1f}"]
            for side, runs in (("first", self.first), ("second", self.second))
            for each in runs
        ]
        return Table(caption, ["", "side", "win share", "mean score"], rows)

    def _verdict(self) -> str:
        low, high = (100 * end for end in self.interval)
        seeds = [side for side, runs in (("first", self.first), ("second", self.second)) if len(runs) > 1]
        covers = ["but no training seed", f"and the training seeds of the {''.join(seeds)} side", "and training seeds"]
        return (
            f"first less second: {100 * self.difference:+.1f} points of win share "
            f"(95% interval {low:+.1f} to {high:+.1f})\nthe interval covers the luck of the deals {covers[len(seeds)]}"
        ) + f"\n{self.errors:,} failed moves were replaced at random" * bool(self.errors)


def compare(
    game: Game,
    first: BotLike | Sequence[BotLike],
    second: BotLike | Sequence[BotLike],
    opponent: BotLike = HEURISTIC,
    games: int = 2000,
    seed: int = 0,
    *,
    workers: int = 1,
    progress: bool = False,
    executor: Executor | None = None,
    on_error: str = "raise",
    move_seconds: float | None = None,
    keep: PathLike | None = None,
) -> Comparison:
    """Each side is one bot, or runs of one method with different seeds. Each bot gets what `evaluate` gives it."""
    seed, games = check_seed(seed), check_integer("games", games, 1, MOST_GAMES)
    options = PlayOptions(workers, progress, executor, on_error, move_seconds, keep)
    sides = as_list(first), as_list(second)
    for side in sides:
        if not 1 <= len(side) <= MOST_RUNS:
            raise FlorentineError(f"each side of a comparison takes 1 to {MOST_RUNS} bots, not {len(side)}")
    entrants = Entrants(game, [*sides[0], *sides[1], opponent])
    *names, rival = entrants.names
    matches = [one_against_copies(game, agent, len(names), games, seed) for agent in range(len(names))]
    outcomes = entrants.play(matches, seed, options)
    results = tuple(summarize(game, name, rival, seed, each) for name, each in zip(names, outcomes, strict=True))
    ours, theirs = np.split(np.array([each.by_deal for each in results]), [len(sides[0])])
    return Comparison(
        game=game.name,
        version=game.version,
        players=game.players,
        opponent=rival,
        games=results[0].games,
        seed=seed,
        first=results[: len(ours)],
        second=results[len(ours) :],
        difference=float(ours.mean() - theirs.mean()),
        interval=difference_interval(ours, theirs),
        errors=sum(each.errors for each in results),
    )
