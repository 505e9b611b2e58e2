"""Why a move of The Princes of Florence is illegal. Every reason rests on what the mover knows."""

from collections.abc import Callable

import numpy as np

from florentine.envs.engine.jit import Record
from florentine.envs.princes import actions as act
from florentine.envs.princes import state as game
from florentine.envs.princes.auction import OPENING_BID, RAISE_BY
from florentine.envs.princes.bits import has, listed
from florentine.envs.princes.cards import recruitable
from florentine.envs.princes.estate import room_for, spots
from florentine.envs.princes.holdings import FLORINS_A_POINT, means
from florentine.envs.princes.scoring import bonus_in_hand, work_value
from florentine.envs.princes.state import CARD_NAMES, CELL_NAMES
from florentine.envs.princes.turn import VALUE_A_POINT, price_of
from florentine.envs.princes.words.descriptions import card_names, squares, thing_name
from florentine.envs.words.story import listing

TASKS = {
    game.DISCARDING: "give back one of your professions",
    game.OPENING: "open an auction or withdraw",
    game.BIDDING: "raise or pass",
    game.ORIENTING: "turn your new piece [with `orient`]",
    game.PLACING: "place your new piece",
    game.KEEPING: "keep one of the cards that you are looking at",
    game.RETURNING: "return the cards that you did not keep",
    game.HOLDING: "hold your new recruiting card or recruit with it",
    game.ACTING: "take an action or end your turn",
    game.ADDING: "add a bonus card to your work or finish it",
    game.SPLITTING: "choose how many points to take for your work",
}


def why_illegal(state: Record, components: Record, action: int) -> str:
    """The reason, or nothing if the action is legal."""
    phases, occasion, check = VERBS[act.ACTIONS[action].split()[0]]
    if state.phase not in phases:
        return f"{occasion}, and now you must {TASKS[state.phase]}"
    return check(state, components, action)


def _allowed(state: Record, components: Record, action: int) -> str:
    return ""


def _too_dear(state: Record, price: int) -> str:
    seat = state.player
    if means(state, seat) >= price:
        return ""
    points = f", and your {state.scores[seat]} PP would sell for {FLORINS_A_POINT * state.scores[seat]}"
    return f"it costs {price} florins, but you have {state.florins[seat]}{points if state.scores[seat] else ''}"


def _no_room(state: Record, thing: int) -> str:
    builders = state.counts[state.player, game.BUILDER]
    if thing == game.BUILDER and builders == game.MOST_BUILDERS:
        return f"you have {builders} builders, and may have no more"
    if thing >= game.PIECES or has(state.fitting[state.player], thing):
        return ""
    reason = f"the {thing_name(thing)} fits nowhere on your estate"
    if thing < game.BUILDINGS and state.plots[state.player] != state.free[state.player]:
        reason += " without touching a building or the palazzo"
    return reason


def _used_up(state: Record, thing: int) -> str:
    return "" if state.supply[thing] else f"the supply has no {thing_name(thing)} left"


def _no_action(state: Record) -> str:
    return "" if state.actions_left else "you have used both of this turn's actions"


def _not_in_hand(state: Record, card: int) -> str:
    return "" if has(state.hands[state.player], card) else f"the card {CARD_NAMES[card]} is not in your hand"


def _not_offered(state: Record, card: int) -> str:
    if has(state.offer, card):
        return ""
    return f"the cards that you can choose from are {listing(card_names(state.offer))}"


def _open(state: Record, components: Record, action: int) -> str:
    item = action - act.OPEN
    if has(state.sold, item):
        return f"a {thing_name(item)} has been sold this round, and each item is sold only once a round"
    return _used_up(state, item) or _no_room(state, item) or _too_dear(state, OPENING_BID)


def _raise(state: Record, components: Record, action: int) -> str:
    return _no_room(state, state.thing) or _too_dear(state, state.price + RAISE_BY)


def _buy_thing(state: Record, components: Record, action: int) -> str:
    thing = action - act.BUILD  # freedoms have the same base
    if state.counts[state.player, thing]:
        return f"you already own the {thing_name(thing)}"
    if thing >= game.FIRST_FREEDOM and state.took_freedom:
        return "you have taken a freedom this turn, and may take only one"
    price = price_of(state, components, state.player, thing)
    return _no_action(state) or _used_up(state, thing) or _no_room(state, thing) or _too_dear(state, price)


def _buy_card(state: Record, components: Record, action: int) -> str:
    deck = game.PROFESSION_DECK if action == act.BUY_PROFESSION else game.BONUS_DECK
    if not state.pile_sizes[deck]:
        return f"the {game.DECK_NAMES[deck]} pile is empty"
    if deck == game.PROFESSION_DECK and state.bought_profession:
        return "you have bought a profession this turn, and may buy only one"
    return _no_action(state) or _too_dear(state, components.card_price)


def _work(state: Record, components: Record, action: int) -> str:
    seat, card, least = state.player, action - act.WORK, components.least_work[state.round_index]
    if reason := _no_action(state) or _not_in_hand(state, card):
        return reason
    bonus = bonus_in_hand(state, components, seat)
    if (value := work_value(state, seat, card) + bonus) >= least:
        return ""
    helped = " with all your bonus cards" if bonus else ""
    return f"its work would be worth {value}{helped}, and this round needs {least}"


def _finish(state: Record, components: Record, action: int) -> str:
    least = components.least_work[state.round_index]
    return "" if state.work >= least else f"the work is worth {state.work} so far, and this round needs {least}"


def _points(state: Record, components: Record, action: int) -> str:
    most = state.work // VALUE_A_POINT
    return "" if action - act.POINTS <= most else f"a work of {state.work} gives {most} PP at most"


def _recruit(state: Record, components: Record, action: int) -> str:
    seat, card = state.player, action - act.RECRUIT
    if not state.counts[seat, game.RECRUITING]:
        return "you have no recruiting card in hand"
    return "" if has(recruitable(state, seat), card) else f"no rival has the {CARD_NAMES[card]} face up"


def _return(state: Record, components: Record, action: int) -> str:
    return (_not_in_hand if state.phase == game.DISCARDING else _not_offered)(state, action - act.RETURN)


def _orient(state: Record, components: Record, action: int) -> str:
    piece, orientation = state.thing, action - act.ORIENT
    shapes = components.shapes[piece]
    if not shapes[orientation]:
        upright = squares(shapes[0])
        turned = np.rot90(upright if orientation < 4 else np.fliplr(upright), -orientation)
        twin = next(lower for lower in shapes.nonzero()[0] if np.array_equal(squares(shapes[lower]), turned))
        return f"that gives the same shape as orient {twin}, which is the name to use"
    if spots(components, piece, orientation, room_for(state, state.player, piece)):
        return ""
    return f"turned that way, the {thing_name(piece)} fits nowhere on your estate"


def _place(state: Record, components: Record, action: int) -> str:
    seat, piece, cell = state.player, state.thing, action - act.PLACE
    if not has(components.inside[piece, state.orientation], cell):
        return f"the {thing_name(piece)} would reach over the edge of your estate"
    covered = components.shapes[piece, state.orientation] << cell
    if taken := listed(covered & ~state.free[seat]):
        return f"the {thing_name(piece)} would overlap what lies on {listing(CELL_NAMES[at] for at in taken)}"
    if touching := listed(covered & ~room_for(state, seat, piece)):
        where = listing(CELL_NAMES[at] for at in touching)
        return f"on {where} it would share an edge with a building or the palazzo, which takes two builders"
    return ""


# By an action's first word: the phases that have it, when that is, and what else can be wrong with it.
VERBS: dict[str, tuple[set[int], str, Callable[[Record, Record, int], str]]] = {
    "withdraw": ({game.OPENING}, "you can withdraw only when it falls to you to open an auction", _allowed),
    "open": ({game.OPENING}, "it is not the moment to open an auction", _open),
    "pass": ({game.BIDDING}, "no item is being auctioned", _allowed),
    "raise": ({game.BIDDING}, "no item is being auctioned", _raise),
    "hold": ({game.HOLDING}, "that is for a recruiting card that you have just won", _allowed),
    "end": ({game.ACTING}, "a turn can end only before or after one of its actions", _allowed),
    "buy": ({game.ACTING}, "buying a card is an action of your turn", _buy_card),
    "build": ({game.ACTING}, "building is an action of your turn", _buy_thing),
    "freedom": ({game.ACTING}, "taking a freedom is an action of your turn", _buy_thing),
    "work": ({game.ACTING}, "a work is an action of your turn", _work),
    "recruit": ({game.ACTING, game.HOLDING}, "you recruit on winning the card, or between your actions", _recruit),
    "add": (
        {game.ADDING},
        "bonus cards are added between beginning a work and finishing it",
        lambda state, _, action: _not_in_hand(state, action - act.ADD),
    ),
    "finish": ({game.ADDING}, "you have no unfinished work", _finish),
    "points": ({game.SPLITTING}, "points are taken for a work that you have just finished", _points),
    "keep": (
        {game.KEEPING},
        "you keep one card on looking at a pile",
        lambda state, _, action: _not_offered(state, action - act.KEEP),
    ),
    "return": ({game.DISCARDING, game.RETURNING}, "cards go back at the start, or after you have kept one", _return),
    "orient": ({game.ORIENTING}, "a piece is oriented once, just after you get it", _orient),
    "place": ({game.PLACING}, "a piece is placed just after it is oriented", _place),
}
