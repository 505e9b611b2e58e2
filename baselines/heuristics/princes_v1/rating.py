"""It rates a move as v0 does, with weights that follow the game that the player is in, and on the estates to come."""

from pathlib import Path

import numpy as np

from florentine.baselines.heuristics.princes_v0 import rating as v0
from florentine.baselines.heuristics.princes_v1.building import build_ahead, builder_worth, commitment, share
from florentine.baselines.heuristics.princes_v1.denial import rate_denial
from florentine.baselines.heuristics.script import read_knobs, weights_dtype
from florentine.envs.engine.jit import Array, Record, as_record, copy_record, jit, record_dtype, scratch
from florentine.envs.princes import state as game

NAMES = list(read_knobs(Path(__file__).parent))
WEIGHTS = weights_dtype(NAMES)
FLAT_WEIGHTS = record_dtype(values=(np.float64, len(NAMES)))
# The places of each weight X and of shift_X, which the builders' game adds to it.
SHIFTS = tuple((place, NAMES.index(f"shift_{name}")) for place, name in enumerate(NAMES) if f"shift_{name}" in NAMES)


@jit
def rate(state: Record, components: Record, legal: Array, weights: Record, ratings: Array) -> None:
    flat, ahead = scratch(FLAT_WEIGHTS), scratch(game.STATE)
    own, committed = as_record(flat.values, WEIGHTS), commitment(state, weights, state.player)
    copy_record(own, weights)
    for place, shift in SHIFTS:
        flat.values[place] += committed * flat.values[shift]
    own.build -= weights.wait_to_build * committed * (game.MOST_BUILDERS - state.counts[state.player, game.BUILDER])

    copy_record(ahead, state)
    in_auction = state.phase == game.OPENING or state.phase == game.BIDDING
    if in_auction or (state.phase == game.KEEPING and state.deck == game.PRESTIGE_DECK):
        for seat in range(state.players):
            build_ahead(ahead, components, weights, seat, 1.0)
    elif state.phase == game.KEEPING and state.deck == game.BONUS_DECK:
        build_ahead(ahead, components, weights, state.player, committed * share(weights.bonus_foresight))

    if in_auction:
        own.builder += builder_worth(state, weights)
    v0.rate(ahead, components, legal, own, ratings)
    if in_auction:
        rate_denial(ahead, components, weights, ratings)
