"""One agent against copies of an opponent."""

from dataclasses import dataclass

import numpy as np

from florentine.baselines.arena.intervals import share_interval
from florentine.baselines.arena.matches import Entrants, Match, Outcome
from florentine.baselines.bots.registry import HEURISTIC, BotLike
from florentine.envs import Game
from florentine.envs.core.batch import deal_seeds
from florentine.envs.core.checks import check_integer, check_seed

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

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"{self.agent} against {self.players - 1} x {self.opponent}, "
            f"{self.games:,} games of {self.game}-v{self.version}\n"
            f"win share {self.win_share:.1%} (95% interval {low:.1%} to {high:.1%}; even is {1 / self.players:.1%})\n"
            f"mean score {self.mean_score:.1f} against {self.opponent_mean_score:.1f}"
        )


def evaluate(
    game: Game,
    agent: BotLike,
    opponent: BotLike = HEURISTIC,
    games: int = 2000,
    seed: int = 0,
    *,
    workers: int = 1,
    progress: bool = False,
) -> Evaluation:
    """Play each deal once from every seat, so `games` is rounded up to a multiple of the players."""
    seed, games = check_seed(seed), check_integer("games", games, 1, MOST_GAMES)
    field = Entrants(game, [agent, opponent])
    (outcome,) = field.play([one_against_copies(game, 0, 1, games, seed)], workers, progress)
    return summarize(game, field.names[0], field.names[1], seed, outcome)


def one_against_copies(game: Game, agent: int, opponent: int, games: int, seed: int) -> Match:
    bots_seed, _, first_deal = deal_seeds(seed, 3).tolist()
    deals = deal_seeds(first_deal, -(-games // game.players))
    lineup = [agent] + [opponent] * (game.players - 1)
    return Match(np.broadcast_to(lineup, (len(deals), game.players)), deals, bots_seed)


def summarize(game: Game, agent: str, opponent: str, seed: int, outcome: Outcome) -> Evaluation:
    """The result of `one_against_copies`, in which the agent's seat is the number of the turn."""
    shares, scores = (each.diagonal(axis1=1, axis2=2) for each in outcome)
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
    )
