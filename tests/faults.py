"""Feeds mutated records, deals and components to the readers: `python tests/faults.py GAME TRIALS`.

Run it with NUMBA_DISABLE_JIT=1 or NUMBA_BOUNDSCHECK=1, so that a wrong index raises. Each trial must end in a
`FlorentineError` or in a game that can be played on.
"""

import copy
import random
import sys
import tomllib
from collections import Counter

from florentine import envs

ODD = [None, True, -1, 0, 1, 2, 7, 50, 2**31, 10**30, 1.5, float("nan"), "", "x", "\0", [], {}, [[]], {"a": 1}]


def places(value):
    """Every (container, key) in a parsed file."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def mutated(original, rng):
    value = copy.deepcopy(original)
    found = list(places(value))
    (holder, key), (other, other_key) = rng.choice(found), rng.choice(found)
    kind = rng.randrange(6)
    if kind == 0:
        del holder[key]
    elif kind == 1 and isinstance(holder, list):
        holder.append(holder[key])
    elif kind == 2:
        holder[key] = copy.deepcopy(other[other_key])
    elif kind > 3 and type(holder[key]) is int:
        holder[key] = rng.choice([0, 1, holder[key] - 1, holder[key] + 1, holder[key] * 3])
    else:
        holder[key] = rng.choice(ODD)
    return value


def play_on(state, rng, moves):
    layout = state.game.rules.observation
    for move in range(moves):
        if state.is_over:
            break
        legal = state.legal_actions()
        assert len(legal) > 1
        if move % 25 == 0:
            seen = state.resample(move).observe()
            assert ((layout.low <= seen) & (seen <= layout.high)).all()
        state.apply(rng.choice(legal))
    state.view(None)
    return state


def run_trials(name, trials, seed=0):
    rng, outcomes = random.Random(seed), Counter()
    rules = envs.load(name).rules
    components = tomllib.loads(envs.load(name).packaged_components.read_text("utf-8"))
    record = play_on(envs.load(name).new_state(seed=seed), rng, 8).to_record()

    def corrected():
        game = envs.load(name, rng.choice(rules.player_counts), components=mutated(components, rng))
        return play_on(game.new_state(seed=seed), rng, 10_000)

    readers = {
        "record": lambda: play_on(envs.replay(mutated(record, rng)), rng, 10),
        "deal": lambda: play_on(envs.load(name).new_state(deal=mutated(record["deal"], rng)), rng, 10),
        "components": corrected,
    }
    for _ in range(trials):
        for kind, read in readers.items():
            try:
                read()
                outcomes[f"{kind} accepted"] += 1
            except envs.FlorentineError:
                outcomes[f"{kind} refused"] += 1
    return outcomes


if __name__ == "__main__":
    print(sorted(run_trials(sys.argv[1], int(sys.argv[2])).items()))
