"""Who sits against an agent, and where the games start."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from florentine.baselines.arena.play.chunks import Match
from florentine.baselines.arena.play.league import League, Rivals
from florentine.baselines.arena.play.matches import Entrants
from florentine.baselines.arena.play.starts import check_starts, record_of
from florentine.baselines.bots.base import BotLike, as_list
from florentine.baselines.bots.packaged import default_bot
from florentine.baselines.bots.registry import check_game, runs_users_code
from florentine.envs import FlorentineError, Game, State
from florentine.envs.core.seeds import deal_seeds
from florentine.envs.util.checks import check_integer, check_seed, quote

MOST_GAMES = 10_000_000
MOST_RIVALS = 100
USUAL_GAMES = 2000


class Setup:
    """The arguments with which `evaluate` and `compare` set the table. Making it checks them, and all the bots."""

    def __init__(
        self,
        game: Game,
        agents: Sequence[BotLike],
        opponent: Rivals | None,
        lineup: Sequence[BotLike] | None,
        starts: Iterable[State] | None,
        games: int | None,
        seed: int,
    ) -> None:
        self.game, self.seed = check_game(game), check_seed(seed)
        self._games = USUAL_GAMES if games is None else check_integer("games", games, 1, MOST_GAMES)
        if lineup is not None:
            if opponent is not None:
                raise FlorentineError("give an opponent or a lineup, not both")
            opponent = [as_list(lineup)]
        given = League(default_bot(game) if opponent is None else opponent, [game.players])
        if len(given.bots) > MOST_RIVALS:
            raise FlorentineError(f"the rivals must be 1 to {MOST_RIVALS} bots, not {len(given.bots)}")
        self.entrants = Entrants(game, [*agents, *given.bots])
        self.rivals = range(len(agents), len(self.entrants.names))  # their indices as entrants
        self.league = League(given.spelled(self.rivals), [game.players], given.weights)
        self.starts = [] if starts is None else check_starts(starts, game)
        if self.starts:
            self._check_pasts()
            if games is None:
                self._games = len(self.starts) * game.players

    def match(self, agent: int) -> Match:
        """All the agents get the same deals, so they are dealt afresh in each seat if any bot needs that."""
        deals = math.ceil(self._games / self.game.players)
        if self.starts:
            starts = tuple(self.starts) * math.ceil(deals / len(self.starts))
            return drawn_match(self.game.players, agent, self.league, len(starts), self.seed)._replace(starts=starts)
        match = drawn_match(self.game.players, agent, self.league, deals, self.seed)
        return match.dealt_afresh() if any(map(runs_users_code, self.entrants.seated)) else match

    def _check_pasts(self) -> None:
        remembering = [bot.name for bot in self.entrants.seated if bot.has_memory]
        if remembering and not all(map(record_of, self.starts)):
            raise FlorentineError(
                f"the bot {quote(remembering[0])} has a memory, so each start position needs the moves that led to it; "
                "a resampled state, or one from a batch without keep_history=True, lacks them"
            )


def drawn_match(players: int, agent: int, rivals: League | list[int], deals: int, seed: int) -> Match:
    """The agent against entrants that are drawn for each deal. With more deals, it starts with the shorter match."""
    bots_seed, rivals_seed, first_deal = deal_seeds(seed, 3).tolist()
    league, lineups = League(rivals, [players]), np.full((deals, players), agent)
    lineups[:, 1:] = np.array(league.bots)[league.draw(np.full(deals, players), rivals_seed)]
    return Match(lineups, deal_seeds(first_deal, deals), bots_seed)
