"""The builders' game: three builders early, an estate full of free buildings, and the prestige cards that count them.

All of this is judged from what lies open, so it serves for the rivals as well as for the player.
"""

from florentine.baselines.heuristics.princes_v0.forecast import turns_left
from florentine.envs.engine.jit import Record, jit
from florentine.envs.princes import state as game
from florentine.envs.princes.auction import on_offer
from florentine.envs.princes.bits import has, size
from florentine.envs.princes.holdings import count

MEAN_SQUARES = 5  # of a building


@jit
def share(value: float) -> float:
    return max(0.0, min(value, 1.0))


@jit
def commitment_with(state: Record, weights: Record, seat: int, builders: int, next_chance: int) -> float:
    """How far a seat with these builders plays the builders' game, if it can win another in round `next_chance`."""
    missing = game.MOST_BUILDERS - builders
    undivided = share(1 - weights.other_game * state.counts[seat, game.JESTER])
    if missing <= 0:
        return undivided
    if builders == 0 or game.MOST_BUILDERS - state.counts[seat, game.BUILDER] > state.supply[game.BUILDER]:
        return 0.0
    in_time = share((weights.too_late - (next_chance + missing)) / (abs(weights.lateness) + 1e-6))
    return undivided * in_time * share(weights.one_builder if builders == 1 else weights.two_builders)


@jit
def commitment(state: Record, weights: Record, seat: int) -> float:
    """From 0, for a seat that lives on its works, to 1."""
    this_round = state.action_phase == 0 and has(state.still_in, seat) and on_offer(state, game.BUILDER)
    next_chance = state.round_index + (0 if this_round else 1)
    return commitment_with(state, weights, seat, state.counts[seat, game.BUILDER], next_chance)


@jit
def commitment_on_winning(state: Record, weights: Record, seat: int) -> float:
    """The same after winning this round's builder, and less as the turns in which to build run out."""
    builders, time = state.counts[seat, game.BUILDER] + 1, turns_left(state, seat) / (abs(weights.turns_to_build) + 1)
    return commitment_with(state, weights, seat, builders, state.round_index + 1) * share(time)


@jit
def builder_worth(state: Record, weights: Record) -> float:
    """The PP of the player's next builder as a step in the builders' game. The plan counts only what it saves now."""
    seat, builders = state.player, state.counts[state.player, game.BUILDER]
    worth = weights.second_builder if builders == 1 else weights.third_builder
    if builders == 0:
        worth = weights.first_builder + (weights.first_of_three if state.players == 3 else 0.0)
        worth += weights.first_of_five if state.players == 5 else 0.0
        for rival in range(state.players):
            worth -= weights.rival_builder * commitment(state, weights, rival)
    return worth * commitment_on_winning(state, weights, seat)


@jit
def build_ahead(state: Record, components: Record, weights: Record, seat: int, foresight: float) -> None:
    """In a copy of the state, count a part of the buildings that a seat is likely to add."""
    committed = commitment(state, weights, seat)
    pace = max(weights.pace + weights.builders_pace * committed, 0.0)
    room = size(state.free[seat]) / (abs(weights.packed_squares) + 1)
    buildings = foresight * min(pace * turns_left(state, seat), room)
    count(state, components, seat, game.ALL_BUILDINGS, int(buildings + 0.5))
    count(state, components, seat, game.SQUARES, int(buildings * MEAN_SQUARES + 0.5))
    count(state, components, seat, game.LARGE, int(buildings * share(weights.large) + 0.5))
    if state.action_phase:  # in an auction, the plan needs the true counts of what is for sale
        rounds = (game.ROUNDS - 1 - state.round_index) * foresight * committed
        builders = min(game.MOST_BUILDERS - state.counts[seat, game.BUILDER], int(rounds + 0.5))
        count(state, components, seat, game.BUILDER, builders)
        count(state, components, seat, game.PRESTIGE, int((rounds - builders) * share(weights.prestige_pace) + 0.5))
