"""One agent against copies of an opponent."""

from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from florentine.baselines.arena import Games
from florentine.baselines.intervals import share_interval
from florentine.baselines.registry import BotLike, seat_bot
from florentine.envs import Game
from florentine.envs.core.batch import deal_seeds
from florentine.envs.core.checks import check_integer, check_seed

MOST_GAMES = 10_000_000
DEALS_AT_ONCE = 250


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
    opponent: BotLike = "heuristic",
    games: int = 2000,
    seed: int = 0,
    *,
    progress: bool = False,
) -> Evaluation:
    """Play each deal once from every seat, so `games` is rounded up to a multiple of the players."""
    seed, games = check_seed(seed), check_integer("games", games, 1, MOST_GAMES)
    agent_seed, opponent_seed, first_deal = deal_seeds(seed, 3).tolist()
    bots = [seat_bot(opponent, game, opponent_seed), seat_bot(agent, game, agent_seed)]
    players = game.players
    seeds = deal_seeds(first_deal, -(-games // players))
    shares, own_scores, all_scores = np.empty((len(seeds), players)), 0, 0
    with tqdm(total=shares.size, unit=" games", disable=None if progress else True, leave=False) as bar:
        for start in range(0, len(seeds), DEALS_AT_ONCE):
            deals = seeds[start : start + DEALS_AT_ONCE]
            seating = np.tile(np.eye(players, dtype=np.int64), (len(deals), 1))
            played = Games(game, bots, seating, np.repeat(deals, players))
            shares[start : start + len(deals)] = played.win_shares[seating == 1].reshape(-1, players)
            own_scores += int(played.scores[seating == 1].sum())
            all_scores += int(played.scores.sum())
            bar.update(len(seating))
    return Evaluation(
        game=game.name,
        version=game.version,
        players=players,
        agent=bots[1].name,
        opponent=bots[0].name,
        games=shares.size,
        seed=seed,
        win_share=float(shares.mean()),
        interval=share_interval(shares.mean(axis=1)),
        mean_score=own_scores / shares.size,
        opponent_mean_score=(all_scores - own_scores) / shares.size / (players - 1),
        win_share_by_seat=tuple(shares.mean(axis=0).tolist()),
    )
