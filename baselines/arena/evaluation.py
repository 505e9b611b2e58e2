"""One agent against copies of an opponent."""

from concurrent.futures import Executor
from dataclasses import dataclass, field

import numpy as np

from florentine.baselines.arena.intervals import share_interval
from florentine.baselines.arena.matches import RESULT_FORMAT, Entrants, Match, Outcome, PlayOptions
from florentine.baselines.arena.tables import Table, html_lines, share_cell
from florentine.baselines.bots.registry import HEURISTIC, BotLike
from florentine.envs import Game
from florentine.envs.core.checks import check_integer, check_seed, printable
from florentine.envs.core.files import PathLike
from florentine.envs.core.seeds import deal_seeds

MOST_GAMES = 10_000_000


@dataclass(frozen=True)
class Evaluation:
    """How an agent did. Equal players get a `win_share` of 1 / players."""

    game: str
    version: int
    players: int
    agent: str
    opponent: str
    games: int
    seed: int
    win_share: float
    interval: tuple[float, float]  # 95%, with a deal as the unit
    mean_score: float
    opponent_mean_score: float
    win_share_by_seat: tuple[float, ...]
    errors: int = 0  # moves that failed, and were replaced
    opponent_errors: int = 0  # how many of those were the opponent's
    by_deal: tuple[float, ...] = field(default=(), repr=False)  # the win share on each deal
    format: int = RESULT_FORMAT

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"{printable(self._title())}\n"
            f"win share {self.win_share:.1%} (95% interval {low:.1%} to {high:.1%}; even is {1 / self.players:.1%})\n"
            f"mean score {self.mean_score:.1f} against {self.opponent_mean_score:.1f}"
        ) + f"\n{self._failures()}" * bool(self.errors)

    def _repr_html_(self) -> str:
        rows = [
            ["win share (95% interval)", share_cell(self.win_share, self.interval)],
            ["even share", f"{1 / self.players:.1%}"],
            ["win share by seat", ", ".join(f"{share:.1%}" for share in self.win_share_by_seat)],
            ["mean score", f"{self.mean_score:.1f} against {self.opponent_mean_score:.1f}"],
        ]
        return Table(self._title(), [], rows).html() + html_lines(self._failures()) * bool(self.errors)

    def _title(self) -> str:
        rivals = f"{self.players - 1} x {self.opponent}"
        return f"{self.agent} against {rivals}, {self.games:,} games of {self.game}-v{self.version}"

    def _failures(self) -> str:
        return f"{self.errors:,} failed moves were replaced at random, {self.opponent_errors:,} of them the opponent's"


def evaluate(
    game: Game,
    agent: BotLike,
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
) -> Evaluation:
    """Play each deal once from every seat, so `games` is rounded up to a multiple of the players."""
    seed, games = check_seed(seed), check_integer("games", games, 1, MOST_GAMES)
    options = PlayOptions(workers, progress, executor, on_error, move_seconds, keep)
    entrants = Entrants(game, [agent, opponent])
    (outcome,) = entrants.play([one_against_copies(game, 0, 1, games, seed)], seed, options)
    return summarize(game, entrants.names[0], entrants.names[1], seed, outcome)


def one_against_copies(game: Game, agent: int, opponent: int, games: int, seed: int) -> Match:
    bots_seed, _, first_deal = deal_seeds(seed, 3).tolist()
    deals = deal_seeds(first_deal, -(-games // game.players))
    lineup = [agent] + [opponent] * (game.players - 1)
    return Match(np.broadcast_to(lineup, (len(deals), game.players)), deals, bots_seed)


def summarize(game: Game, agent: str, opponent: str, seed: int, outcome: Outcome) -> Evaluation:
    """The result of `one_against_copies`, in which the agent's seat is the number of the turn."""
    shares, scores, errors = (each.diagonal(axis1=1, axis2=2) for each in outcome)
    return Evaluation(
        game=game.name,
        version=game.version,
        players=game.players,
        agent=agent,
        opponent=opponent,
        games=shares.size,
        seed=seed,
        win_share=float(shares.mean()),
        interval=share_interval(shares.mean(axis=1)),
        mean_score=float(scores.mean()),
        opponent_mean_score=float(outcome.scores.sum() - scores.sum()) / shares.size / (game.players - 1),
        win_share_by_seat=tuple(shares.mean(axis=0).tolist()),
        errors=int(outcome.errors.sum()),
        opponent_errors=int(outcome.errors.sum() - errors.sum()),
        by_deal=tuple(shares.mean(axis=1).tolist()),
    )
