"""Positions of every kind, for the tests of the games' words."""

import functools
import random
import re
import tomllib

from florentine import envs


def varied_game(game, seed):
    """Choosing a verb first reaches far more kinds of position than choosing among all the actions does."""
    state, rng = game.new_state(seed=seed), random.Random(seed)
    while not state.is_over:
        yield state.clone()
        names = [game.action_name(action) for action in state.legal_actions()]
        verbs = sorted({name.split()[0] for name in names})
        weights = [{"play": 9, "brag": 5, "gift": 5, "work": 5, "discard": 0.1, "move": 0.5}.get(v, 1) for v in verbs]
        verb = rng.choices(verbs, weights)[0]
        state.apply(rng.choice([name for name in names if name.split()[0] == verb]))


# Components under which the rarer refusals come up: small ships, scarce pieces, and brags in the highest band.
CORRECTIONS = {
    "medici": ("holds = 5", "holds = 2"),
    "princes": (r"(building|landscape|jester) = \d\n", r"\1 = 1\n"),
    "florence": (r"= \{ (\w+) = \d \}\n", r"= { \1 = 14 }\n"),
}


@functools.cache
def positions(name):
    """Some of each kind, where a kind is a question and a set of legal verbs."""
    kinds = {}
    for seed in range(12):
        text = envs.load(name).packaged_components.read_text("utf-8")
        text = re.sub(*CORRECTIONS[name], text) if seed % 2 else text
        game = envs.load(name, 3 + seed % 3, components=tomllib.loads(text))
        for state in varied_game(game, seed):
            verbs = frozenset(game.action_name(action).split()[0] for action in state.legal_actions())
            kinds.setdefault((verbs, re.sub(r"\d", "", game.voice().question(state.data[0]))[:22]), []).append(state)
    rng, each = random.Random(0), max(300 // len(kinds), 3)
    return [state for states in kinds.values() for state in rng.sample(states, min(each, len(states)))]
