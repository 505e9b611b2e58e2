"""The compiled part of `search`: trying moves in resampled worlds, and playing on with the heuristic."""

from collections.abc import Callable
from functools import cache

from florentine.baselines.heuristics.script import best_rated, load_script
from florentine.envs.core.rules import Rules
from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import NOBODY, Array, Record, copy_record, jit, scratch
from florentine.envs.engine.kernels import TALLY, build_engine
from florentine.envs.engine.rng import RESAMPLE_STREAM, RNG, seed_rng


@jit
def lead_of(state: Record, seat: int) -> float:
    """A seat's score above the mean of its rivals'."""
    total = 0
    for rival in range(state.players):
        total += state.scores[seat] - state.scores[rival]
    return total / (state.players - 1)


@cache
def load_playouts(rules: Rules) -> Callable[..., None]:
    script, engine = load_script(rules), build_engine(rules)
    rate, resample, play, tally_result = script.rate, rules.resample, engine.play, engine.tally_result
    state_dtype = rules.state

    @kernel(rules.name)
    def add_playouts(
        roots: Array,
        components: Array,
        weights: Array,
        actions: Array,
        worlds: Array,
        win: float,
        legal: Array,
        ratings: Array,
        totals: Array,
    ) -> None:
        """Add to each action's total the mover's final lead, and `win` for the win, in the world of each seed."""
        state, rng, tally, seat = scratch(state_dtype), scratch(RNG), scratch(TALLY), roots[0].player
        for index in range(len(actions)):
            for world in range(len(worlds)):
                copy_record(state, roots[0])
                seed_rng(rng, worlds[world], RESAMPLE_STREAM)
                resample(state, components[0], rng)
                play(state, components[0], legal, actions[index])
                while state.player != NOBODY:
                    rate(state, components[0], legal, weights[0], ratings)
                    play(state, components[0], legal, best_rated(legal, ratings))
                tally_result(state, components[0], tally)
                totals[index] += lead_of(state, seat) + win * tally.shares[seat]

    return add_playouts
