"""Who sits against an agent, and where the games start."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from florentine.baselines.arena.play.chunks import Match
from florentine.baselines.arena.play.matches import Entrants
from florentine.baselines.arena.play.starts import check_starts, record_of
from florentine.baselines.bots.base import as_list
from florentine.baselines.bots.registry import BotLike, DefaultBot
from florentine.envs import FlorentineError, Game, State
from florentine.envs.core.seeds import deal_seeds
from florentine.envs.util.checks import check_integer, check_seed, quote

MOST_GAMES = 10_000_000
MOST_RIVALS = 100


class DefaultGames(int):
    """A number of games that nobody chose. With start positions, it stands for each of them once from every seat."""


USUAL_GAMES = DefaultGames(2000)


class Setup:
    """The arguments with which `evaluate` and `compare` set the table. Making it checks them, and all the bots."""

    def __init__(
        self,
        game: Game,
        agents: Sequence[BotLike],
        opponent: BotLike | Sequence[BotLike],
        lineup: Sequence[BotLike] | None,
        starts: Iterable[State] | None,
        games: int,
        seed: int,
    ) -> None:
        self.game, self.seed = game, check_seed(seed)
        self._games = check_integer("games", games, 1, MOST_GAMES)
        listed = as_list(opponent if lineup is None else lineup)
        if not 1 <= len(listed) <= MOST_RIVALS:
            raise FlorentineError(f"the rivals must be 1 to {MOST_RIVALS} bots, not {len(listed)}")
        # A rival that is listed twice is entered once, so that it moves in one batch.
        keys = [bot if isinstance(bot, str) else id(bot) for bot in listed]
        rivals = dict(zip(keys, listed, strict=True))
        self.entrants = Entrants(game, [*agents, *rivals.values()])
        self._rivals = [len(agents) + list(rivals).index(key) for key in keys]  # indices of entrants
        self._is_drawn = lineup is None
        if lineup is not None and not isinstance(opponent, DefaultBot):
            raise FlorentineError("give an opponent or a lineup, not both")
        if lineup is not None and len(listed) != game.players - 1:
            raise FlorentineError(
                f"a lineup names the {game.players - 1} rivals at a table of {game.players}, not {len(listed)}"
            )
        self.starts = [] if starts is None else check_starts(starts, game)
        if self.starts:
            self._check_pasts()
            if isinstance(games, DefaultGames):
                self._games = len(self.starts) * game.players

    def match(self, agent: int) -> Match:
        deals = math.ceil(self._games / self.game.players)
        starts: tuple[State, ...] = ()
        if self.starts:
            starts = tuple(self.starts) * math.ceil(deals / len(self.starts))
            deals = len(starts)
        match = drawn_match(self.game.players, agent, self._rivals, deals, self.seed)
        if not self._is_drawn:
            match.lineups[:, 1:] = self._rivals
        return match._replace(starts=starts)

    @property
    def rivals(self) -> tuple[str, ...]:
        return tuple(self.entrants.names[index] for index in self._rivals)

    @property
    def seating(self) -> str:
        if len(set(self._rivals)) == 1:
            return "copies"
        return "drawn" if self._is_drawn else "lineup"

    def _check_pasts(self) -> None:
        remembering = [bot.name for bot in self.entrants.seated if bot.has_memory]
        if remembering and not all(map(record_of, self.starts)):
            raise FlorentineError(
                f"the bot {quote(remembering[0])} has a memory, so each start position needs the moves that led to it; "
                "a resampled state, or one from a batch without keep_history=True, lacks them"
            )


def drawn_match(players: int, agent: int, rivals: Sequence[int], deals: int, seed: int) -> Match:
    """The agent against rivals that are drawn for each deal. With more deals, it starts with the shorter match."""
    bots_seed, rivals_seed, first_deal = deal_seeds(seed, 3).tolist()
    lineups = np.full((deals, players), agent)
    drawn = deal_seeds(rivals_seed, deals * (players - 1)) % len(rivals)  # NumPy's draws may change with its version
    lineups[:, 1:] = np.array(rivals)[drawn].reshape(deals, players - 1)
    return Match(lineups, deal_seeds(first_deal, deals), bots_seed)
