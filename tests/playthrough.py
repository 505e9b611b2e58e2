"""Prints a game's golden playthrough: `python tests/playthrough.py GAME > tests/golden/GAME.txt`."""

import random
import sys
import zlib

import numpy as np

from florentine import baselines, envs


def digest(array):
    # The offset keeps round numbers away from the edges where the last bit would tip them.
    return f"{zlib.crc32(np.floor(array.astype(np.float64) * 256 + 0.3137).astype('<i4').tobytes()):08x}"


def playthrough(name):
    """Half the moves are random, and each line also shows what `heuristic-v0` would play."""
    game = envs.load(name, players=4)
    state, rng, bot = game.new_state(seed=1), random.Random(1), baselines.load_bot("heuristic-v0", game)
    yield f"deal {state.to_record()['deal']}"
    yield f"{game.num_actions} actions {zlib.crc32(' '.join(game.rules.actions).encode()):08x}"
    yield "seat | move | heuristic-v0 | mask | observations of the mover and the next seat | scores after"
    while not state.is_over:
        seat, legal, advice = state.player, state.legal_actions(), bot.act(state)
        seen = [digest(state.observe(observer % 4)) for observer in (seat, seat + 1)]
        mask = digest(state.action_mask())
        action = advice if rng.random() < 0.5 else legal[int(rng.random() * len(legal))]
        state.apply(action)
        move, advised = game.action_name(action), game.action_name(advice)
        yield f"{seat} | {move} | {advised} | {mask} | {' '.join(seen)} | {state.scores}"
    yield f"winners {state.winners}"


if __name__ == "__main__":
    print("\n".join(playthrough(sys.argv[1])))
