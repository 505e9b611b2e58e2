"""OpenSpiel's information-set MCTS as a bot in `evaluate`: a rung of the ladder that this project did not write."""

import random
from argparse import ArgumentParser

import numpy as np
from open_spiel.python.algorithms.ismcts import ISMCTSBot
from open_spiel.python.algorithms.mcts import RandomRolloutEvaluator

from florentine import baselines, envs
from florentine.baselines.bots.registry import HEURISTIC
from florentine.training.adapters.open_spiel import SpielState, wrap


class QuickISMCTS(ISMCTSBot):
    """Knows a node by what its mover sees and may do. Writing out each story would take most of the time."""

    def get_state_key(self, state: SpielState) -> tuple:
        return state.current_player(), state.state.observe().tobytes(), state.state.action_mask().tobytes()


class InformationSetSearch:
    """Each simulation deals the secrets afresh, walks the tree by UCT, and plays on at random to the end."""

    def __init__(self, game: envs.Game, seed: int, simulations: int = 100) -> None:
        self.name = f"ismcts:{simulations}"
        rng = random.Random(seed)
        self.search = QuickISMCTS(
            wrap(game.new_state(seed=0)).get_game(),
            RandomRolloutEvaluator(random_state=rng),  # Python's generator picks from a list faster than NumPy's
            uct_c=0.7,
            max_simulations=simulations,
            random_state=np.random.RandomState(rng.getrandbits(32)),
        )
        # Left to itself, it would resample from a generator that has no seed.
        self.search.set_resampler(lambda state, seat: state.resample_from_infostate(seat, rng.random))

    def act(self, state: envs.State) -> int:
        return int(self.search.step(wrap(state)))


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("game", help=", ".join(envs.game_names()))
    parser.add_argument("--players", type=int, default=4, help="seats at the table (default: 4)")
    parser.add_argument("--simulations", type=int, default=100, help="for each decision (default: 100)")
    parser.add_argument("--against", nargs="+", default=[HEURISTIC], metavar="BOT", help="(default: heuristic)")
    parser.add_argument("--games", type=int, default=24, help="against each bot (default: 24)")
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same result (default: 0)")
    options = parser.parse_args()
    if options.simulations < 2:
        parser.error("--simulations must be at least 2, since the first only makes the root")
    try:
        game = envs.load(options.game, options.players)
        for rival in options.against:
            bot = InformationSetSearch(game, options.seed, options.simulations)
            print(baselines.evaluate(game, bot, rival, options.games, options.seed))
    except envs.FlorentineError as error:
        parser.error(str(error))
