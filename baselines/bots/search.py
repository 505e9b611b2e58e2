"""The `search` bot: flat Monte Carlo, as a race between the heuristic's best few moves."""

import math
import tomllib
import zlib
from dataclasses import dataclass

import numpy as np

from florentine.baselines.bots.base import Bot
from florentine.baselines.heuristics.script import HeuristicBot, script_folder
from florentine.envs import Game, State
from florentine.envs.core.seeds import deal_seeds
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import check_integer, check_seed

MOST_PLAYOUTS = 1_000_000
STEPS = 32  # between two looks at the race, each candidate gets this part of the budget


@dataclass(frozen=True)
class SearchSettings:
    """How the search goes about one game."""

    playouts: int  # the budget of a decision, unless search:N gives another
    breadth: float  # it tries this times the square root of the budget of the best rated moves, and at least two
    margin: float  # but none that the heuristic rates more than this below its own
    trust: float  # points of lead, summed over the playouts, by which another move must beat the heuristic's
    trust_a_point: float  # and more for each point that it is rated lower
    reach: float  # a move drops out when it trails by this times the square root of the playouts that are left
    win: float  # points of lead that the win is worth on top


def decision_seed(seed: int, observation: Array) -> int:
    """A bot's seed, changed by what the mover knows, so that each decision gets new worlds."""
    return seed ^ zlib.crc32(observation.astype("<f2").tobytes())


class SearchBot(Bot):
    """Its move depends only on its seed and on what the player to move knows."""

    def __init__(self, game: Game, seed: int | None = 0, playouts: int | None = None, version: int = 0) -> None:
        self.seed = check_seed(seed)
        super().__init__(self.seed)
        self.game = game
        self._features = game.with_encoder("features")  # so that the encoder does not change its moves
        self._heuristic = HeuristicBot(game, version=version)
        text = (script_folder(game.rules, version) / "search.toml").read_text("utf-8")
        self.settings = SearchSettings(**tomllib.loads(text))
        budget = self.settings.playouts if playouts is None else playouts
        self.playouts = check_integer("the N of search:N", budget, 1, MOST_PLAYOUTS)
        self.name = f"search-v{version}:{self.playouts}"

    def reseed(self, seed: int) -> None:
        self.seed = seed

    def choose(self, state: State) -> int:
        self._heuristic.check_game(state.game)
        seed = decision_seed(self.seed, state.observe_as(self._features))
        root = state.resample(seed)  # nothing below sees the true secrets
        actions, totals = self._candidates(root)
        left, step = self.playouts, max(self.playouts // STEPS, 1)
        worlds = deal_seeds(seed, left)
        while 1 < len(actions) <= left:
            # All the candidates meet the same worlds, so that some of the luck of the deal cancels out.
            each = min(step, left // len(actions))
            self._add_playouts(root, actions, worlds[:each], totals)
            worlds, left = worlds[each:], left - each * len(actions)
            in_reach = totals >= totals.max() - self.settings.reach * math.sqrt(left)
            actions, totals = actions[in_reach], totals[in_reach]
        return int(actions[totals.argmax()])

    def _candidates(self, root: State) -> tuple[Array, Array]:
        """The moves worth trying, the heuristic's own first, and the handicap that each starts with.

        A handicap is set against a sum of results, not a mean, so it counts for less as the budget grows.
        """
        settings, ratings = self.settings, self._heuristic.ratings(root)
        width = min(max(int(settings.breadth * math.sqrt(self.playouts)), 2), self.playouts)
        actions = np.flatnonzero(root.action_mask())
        actions = actions[np.argsort(-ratings[actions], kind="stable")[:width]]
        gaps = ratings[actions[0]] - ratings[actions[1:]]
        gaps = gaps[gaps <= settings.margin]
        return actions[: 1 + len(gaps)], np.append(0.0, -settings.trust - settings.trust_a_point * gaps)

    def _add_playouts(self, root: State, actions: Array, worlds: Array, totals: Array) -> None:
        """Add to each action's total the mover's final lead, and the bonus for the win, in the world of each seed."""
        game, seat, heuristic = root.game, root.player, self._heuristic
        tried = np.repeat(np.arange(len(actions)), len(worlds))
        starts = np.column_stack([np.zeros_like(tried), actions[tried], np.tile(worlds, len(actions))])
        legal, seating = root.action_mask()[None], np.zeros((len(tried), game.players), np.int64)
        scores, shares = heuristic.script.play_out(game, root.data, legal, heuristic.weights, seating, starts)
        leads = (game.players * scores[:, seat] - scores.sum(axis=1)) / (game.players - 1)
        np.add.at(totals, tried, leads + self.settings.win * shares[:, seat])
