"""Not letting a rival have builders and prestige cards cheaply."""

from florentine.baselines.heuristics.princes_v0.forecast import FORECAST, new_prestige, turns_left
from florentine.baselines.heuristics.princes_v1.building import commitment_on_winning
from florentine.envs.engine.jit import NOBODY, Array, Record, jit, scratch
from florentine.envs.princes import actions as act
from florentine.envs.princes import state as game
from florentine.envs.princes.auction import has_room_for, on_offer
from florentine.envs.princes.bits import has, size


@jit
def rivals_prestige(ahead: Record, components: Record, weights: Record, rival: int) -> float:
    """What a new prestige card should pay a rival. Of the cards, it goes only by which the player holds."""
    seat, forecast = ahead.player, scratch(FORECAST)
    forecast.turns, forecast.rounds = turns_left(ahead, rival), game.ROUNDS - 1 - ahead.round_index
    ahead.player, ahead.hands[rival] = rival, ahead.hands[seat]
    ahead.put_by[game.PRESTIGE_DECK, :] = NOBODY
    prospect = new_prestige(ahead, components, weights, forecast)
    ahead.player = seat
    return prospect - weights.best_taken * ahead.counts[rival, game.PRESTIGE]


@jit
def threat(ahead: Record, components: Record, weights: Record, rival: int, item: int) -> float:
    """The PP that it is worth to keep an item from a rival."""
    if not on_offer(ahead, item) or not has_room_for(ahead, rival, item):
        return 0.0
    scale = 1 + weights.deny_few * (4 - ahead.players)
    if item == game.PRESTIGE:
        above_usual = rivals_prestige(ahead, components, weights, rival) - weights.usual_prestige
        return scale * (weights.deny_prestige * max(above_usual, 0.0))
    if item != game.BUILDER:
        return 0.0
    builders = ahead.counts[rival, game.BUILDER]
    worth = weights.deny_first if builders == 0 else weights.deny_second if builders == 1 else weights.deny_third
    return scale * worth * commitment_on_winning(ahead, weights, rival)


@jit
def rate_denial(ahead: Record, components: Record, weights: Record, ratings: Array) -> None:
    """Outbid a rival for such an item, or open it: the last player left in the auctions gets any item at 200."""
    if ahead.phase == game.BIDDING:
        ratings[act.RAISE] += threat(ahead, components, weights, ahead.high_bidder, ahead.thing)
        return
    urgency = weights.open_denial + weights.last_guard / max(size(ahead.still_in) - 1, 1)
    for item in range(game.BUILDER, game.PRESTIGE + 1):
        worst = 0.0
        for rival in range(ahead.players):
            if rival != ahead.player and has(ahead.still_in, rival):
                worst = max(worst, threat(ahead, components, weights, rival, item))
        ratings[act.OPEN + item] += urgency * worst
