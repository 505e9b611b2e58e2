"""Plays many random games and checks them: `python tests/soak.py GAME GAMES`.

Every game must offer a choice at each decision, and end. The game's invariants, which are slow, are checked on one game
in ten, at a random move and at the end. The games take each table size and each set of options in turn.
"""

import importlib
import itertools
import sys
from collections import Counter

import numba
import numpy as np

from florentine import envs
from florentine.envs.core.kernels.playing import build_play
from florentine.envs.engine.jit import NOBODY, as_record, scratch
from florentine.envs.engine.masks import mask_dtypes

CHUNK = 2000
CHECKED = 10
LONGEST = 5000


def random_player(game):
    play, (mask_dtype, packed_dtype) = build_play(game.rules), mask_dtypes(game.num_actions)

    @numba.njit
    def play_rows(states, components, no_history, masks, most, seed):
        """Make up to `most` moves in each game. Returns how many that was, or -1 if a decision offered no choice."""
        np.random.seed(seed)  # noqa: NPY002 (Numba's own generator)
        moves, choices = 0, np.empty(masks.shape[1] + 1, np.int64)
        for row in range(len(states)):
            for _ in range(most[row]):
                if states[row].player == NOBODY:
                    break
                count = 0
                for action in range(masks.shape[1]):
                    choices[count] = action
                    count += masks[row, action]
                if count < 2:
                    return -1
                mask, action = as_record(masks[row], mask_dtype), choices[np.random.randint(count)]  # noqa: NPY002
                play(states[row], components[0], mask, scratch(packed_dtype), no_history, action)
                moves += 1
        return moves

    return play_rows


def soak(name, games, seed=0):
    check_invariants = importlib.import_module(f"envs.{name}.{name}_invariants").check_invariants
    rules, rng, counts = envs.load(name).rules, np.random.default_rng(seed), Counter()
    play_rows, layout = random_player(envs.load(name)), rules.observation
    choices = itertools.product([False, True], repeat=len(rules.options))
    tables = itertools.product([dict(zip(rules.options, on, strict=True)) for on in choices], rules.player_counts)
    for start, (options, players) in zip(range(0, games, CHUNK), itertools.cycle(tables)):
        batch = envs.Batch(envs.load(name, players, **options), min(CHUNK, games - start), seed + start, copy=False)
        batch.reset()
        usual = counts["moves"] // start if start else 60
        for most in (rng.integers(usual, size=batch.size), np.full(batch.size, LONGEST)):
            fixed = batch.game.components, batch.game.kernels.no_history
            moves = play_rows(batch.data, *fixed, batch.legal, most, int(rng.integers(2**31)))
            assert moves >= 0, f"a decision without a choice among the games from {start}"
            counts["moves"] += moves
            seen = batch.observe(rng.integers(players, size=batch.size))
            assert ((layout.low <= seen) & (seen <= layout.high)).all()
            for row in range(0, batch.size, CHECKED):
                check_invariants(batch.state(row))
                counts["states checked"] += 1
        assert (batch.data["player"] == NOBODY).all(), f"a game from {start} on did not end"
        counts["games"] += batch.size
    return counts


if __name__ == "__main__":
    print(sorted(soak(sys.argv[1], int(sys.argv[2])).items()))
