"""All that is said of each kind of move in The Princes of Florence. It rests only on what the reader may know."""

from collections.abc import Callable

import numpy as np

from florentine.envs.engine.jit import Record
from florentine.envs.princes import actions as act
from florentine.envs.princes import state as game
from florentine.envs.princes.auction import OPENING_BID, RAISE_BY
from florentine.envs.princes.bits import has, listed
from florentine.envs.princes.cards import CARDS_ON_OFFER, recruitable
from florentine.envs.princes.estate import room_for, spots
from florentine.envs.princes.holdings import FLORINS_A_POINT, means, points_for
from florentine.envs.princes.scoring import bonus_in_hand, work_value
from florentine.envs.princes.state import CARD_NAMES, CELL_NAMES, SIDE, THING_NAMES
from florentine.envs.princes.turn import FLORINS_A_VALUE, VALUE_A_POINT, price_of
from florentine.envs.princes.words.descriptions import (
    bare_card,
    card_name,
    card_names,
    card_now,
    card_worth,
    is_laying,
    item_text,
    likers,
    middle_cell,
    price_text,
    squares,
    thing_name,
    work_sum,
)
from florentine.envs.words.events import Event
from florentine.envs.words.reader import Reader, counted, listing
from florentine.envs.words.words import Choice, Text, Verb

DUTIES = {
    game.DISCARDING: "give back one of your professions",
    game.OPENING: "open an auction or withdraw",
    game.BIDDING: "raise or pass",
    game.ORIENTING: "turn your new piece",
    game.PLACING: "place your new piece",
    game.KEEPING: "keep one of the cards that you are looking at",
    game.RETURNING: "return the cards that you did not keep",
    game.HOLDING: "hold your new recruiting card or recruit with it",
    game.ACTING: "take an action or end your turn",
    game.ADDING: "add a bonus card to your work or finish it",
    game.SPLITTING: "choose how many points to take for your work",
}
PURCHASES = {
    "building": "{Who} {builds|build} the {item} {terms}.",
    "freedom": "{Who} {takes|take} the freedom of {item} {terms}.",
    "card": "{Who} {buys|buy} a {item} card {terms}.",
}
TURNS = ("", "turned right", "upside down", "turned left")
ZONES = (
    ("at the top left", "at the top", "at the top right"),
    ("on the left", "in the middle", "on the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)


def _only_in(phases: set[int], occasion: str, check: Callable[[Choice], str] | None = None) -> Text:
    """The refusal of a verb that belongs to some phases. `check` finds what else is wrong with a move."""

    def refuse(move: Choice) -> str:
        if (phase := move.state.phase) in phases:
            return check(move) if check else ""
        how = move.reader.note("with `orient`") if phase == game.ORIENTING else ""
        return f"{occasion}, and now you must {DUTIES[phase]}{how}"

    return refuse


def _thing(move: Choice) -> int:
    return THING_NAMES.index(move.rest)


def _card(move: Choice) -> int:
    return CARD_NAMES.index(move.rest)


def _naming_a_thing(template: str) -> Text:
    return lambda move: move.say(template, thing=thing_name(_thing(move)))


def _naming_a_card(template: str) -> Text:
    return lambda move: move.say(template, card=card_name(move.rest, move.reader))


def _explaining_a_card(deed: str) -> Text:
    def explain(move: Choice) -> str:
        now = card_now(move.state, move.components, move.seat, _card(move))
        return f"{deed} {card_name(move.rest, move.reader)}, which {now}."

    return explain


def _use_of(move: Choice, thing: int) -> str:
    """What a thing would do for the mover."""
    state, components, seat = move.state, move.components, move.seat
    if game.JESTER <= thing < game.FIRST_FREEDOM:
        return item_text(components, thing)
    earned, hand = points_for(state, components, seat, thing), likers(components, thing, state.hands[seat])
    if state.counts[seat, thing]:
        liked = "A second one adds nothing more to a work."
    elif hand:
        liked = f"It adds {components.work_points[thing]} to the work of your {listing(hand)}."
    else:
        liked = "No profession in your hand likes it."
    return f"It earns {earned} PP. {liked}" if earned else liked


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


def _not_in_hand(move: Choice) -> str:
    if has(move.state.hands[move.seat], _card(move)):
        return ""
    return f"the card {bare_card(move.rest, move.reader)} is not in your hand"


def _not_offered(move: Choice) -> str:
    if has(move.state.offer, _card(move)):
        return ""
    offer = listing(bare_card(name, move.reader) for name in card_names(move.state.offer))
    return f"the cards that you can choose from are {offer}"


def terms_of(event: Event, details: list[Event], reader: Reader) -> str:
    """Return what a seat paid at a sale or a purchase, and what it earned at once."""
    payment, *awards = details
    parts = [f"for {event['price']}"]
    if payment["points"]:
        parts.append(f"selling {-payment['points']} PP")
    parts += [reader.say("and {earns|earn} {points} PP", **award) for award in awards]
    return ", ".join(parts)


# The auctions.


def _refuse_open(move: Choice) -> str:
    state, item = move.state, _thing(move)
    if has(state.sold, item):
        return f"a {thing_name(item)} has been sold this round, and each item is sold only once a round"
    return _used_up(state, item) or _no_room(state, item) or _too_dear(state, OPENING_BID)


def _tell_open(event: Event, _: list[Event], reader: Reader) -> str:
    item = thing_name(THING_NAMES.index(event["lot"]))
    return reader.say("{Who} {bids|bid} {price} for a {item}.", **event, item=item)


OPEN = Verb(
    forms={"open ITEM": "Start an auction for that item, with a bid of {opening_bid}. You can win one item a round."},
    label=_naming_a_thing("Start an auction for the {thing}"),
    cost=lambda move: price_text(move.state, move.seat, OPENING_BID),
    explanation=lambda move: f"Open the bidding for a {thing_name(_thing(move))}. {_use_of(move, _thing(move))}",
    refusal=_only_in({game.OPENING}, "it is not the moment to open an auction", _refuse_open),
    sentence=_tell_open,
)


def _next_bid(move: Choice) -> int:
    return move.state.price + RAISE_BY


def _explain_raise(move: Choice) -> str:
    return f"Bid {_next_bid(move)} for the {thing_name(move.state.thing)}. {_use_of(move, move.state.thing)}"


def _refuse_raise(move: Choice) -> str:
    return _no_room(move.state, move.state.thing) or _too_dear(move.state, _next_bid(move))


RAISE = Verb(
    forms={"raise": "Bid {raise_by} more than the highest bid."},
    label=lambda move: f"Raise to {_next_bid(move)}",
    cost=lambda move: price_text(move.state, move.seat, _next_bid(move)),
    explanation=_explain_raise,
    refusal=_only_in({game.BIDDING}, "no item is being auctioned", _refuse_raise),
    sentence="{Who} {raises|raise} to {price}.",
)

PASS = Verb(
    forms={"pass": "Leave this auction. You may bid in the next."},
    label="Pass",
    explanation="Leave this auction. You may bid in the next.",
    refusal=_only_in({game.BIDDING}, "no item is being auctioned"),
    sentence="{Who} {passes|pass}.",
)

WITHDRAW = Verb(
    forms={"withdraw": "Leave this round's auctions with no item."},
    label="Take nothing this round",
    explanation="Leave this round's auctions with no item.",
    refusal=_only_in({game.OPENING}, "you can withdraw only when it falls to you to open an auction"),
    sentence="{Who} {withdraws|withdraw} from this round's auctions.",
)


# Buying.


def _price_of_thing(move: Choice) -> int:
    return price_of(move.state, move.components, move.seat, _thing(move))


def _refuse_thing(move: Choice) -> str:
    state, thing = move.state, _thing(move)
    if state.counts[move.seat, thing]:
        return f"you already own the {thing_name(thing)}"
    if thing >= game.FIRST_FREEDOM and state.took_freedom:
        return "you have taken a freedom this turn, and may take only one"
    price = _price_of_thing(move)
    return _no_action(state) or _used_up(state, thing) or _no_room(state, thing) or _too_dear(state, price)


def _tell_purchase(event: Event, details: list[Event], reader: Reader) -> str:
    return reader.say(PURCHASES[event["type"]], **event, terms=terms_of(event, details, reader))


BUILD = Verb(
    forms={"build BUILDING": "An action. Pay for the building, earn {reward} PP, and place it on your estate."},
    label="Build the {rest}",
    cost=lambda move: price_text(move.state, move.seat, _price_of_thing(move)),
    explanation=lambda move: f"Build the {move.rest}. {_use_of(move, _thing(move))}",
    refusal=_only_in({game.ACTING}, "building is an action of your turn", _refuse_thing),
    sentence=_tell_purchase,
)

FREEDOM = Verb(
    forms={"freedom FREEDOM": "An action, once a turn. Pay {freedom_price} florins for that freedom."},
    label="Take the freedom of {rest}",
    cost=lambda move: price_text(move.state, move.seat, _price_of_thing(move)),
    explanation=lambda move: f"Take the freedom of {move.rest}. {_use_of(move, _thing(move))}",
    refusal=_only_in({game.ACTING}, "taking a freedom is an action of your turn", _refuse_thing),
    sentence=_tell_purchase,
)


def _pile_size(move: Choice) -> int:
    return move.state.pile_sizes[game.DECK_NAMES.index(move.rest)]


def _explain_buy(move: Choice) -> str:
    seen = counted(min(_pile_size(move), CARDS_ON_OFFER), f"{move.rest} card")
    return f"Look at {seen}, and keep one."


def _refuse_buy(move: Choice) -> str:
    if not _pile_size(move):
        return f"the {move.rest} pile is empty"
    if move.action == act.BUY_PROFESSION and move.state.bought_profession:
        return "you have bought a profession this turn, and may buy only one"
    return _no_action(move.state) or _too_dear(move.state, move.components.card_price)


BUY = Verb(
    forms={
        "buy profession": "An action, once a turn. Pay {card_price} florins, and keep one of the top {on_offer} "
        "professions.",
        "buy bonus": "An action. Pay {card_price} florins, and keep one of the top {on_offer} bonus cards.",
    },
    label=lambda move: "Buy a profession" if move.action == act.BUY_PROFESSION else "Buy a bonus card",
    cost=lambda move: price_text(move.state, move.seat, move.components.card_price),
    explanation=_explain_buy,
    refusal=_only_in({game.ACTING}, "buying a card is an action of your turn", _refuse_buy),
    sentence=_tell_purchase,
)


# Works.


def _least_work(move: Choice) -> int:
    return move.components.least_work[move.state.round_index]


def _explain_work(move: Choice) -> str:
    state, components, least = move.state, move.components, _least_work(move)
    value = card_worth(state, components, move.seat, _card(move))
    pay = f"That pays {FLORINS_A_VALUE * value} florins, or up to {value // VALUE_A_POINT} PP."
    lack = f"You must then add {least - value} with bonus cards."
    terms = work_sum(state, components, move.seat, _card(move))
    return f"The {move.rest} makes a work of {value}: {terms}. {pay if value >= least else lack}"


def _refuse_work(move: Choice) -> str:
    if reason := _no_action(move.state) or _not_in_hand(move):
        return reason
    bonus, least = bonus_in_hand(move.state, move.components, move.seat), _least_work(move)
    if (value := work_value(move.state, move.seat, _card(move)) + bonus) >= least:
        return ""
    helped = " with all your bonus cards" if bonus else ""
    return f"its work would be worth {value}{helped}, and this round needs {least}"


WORK = Verb(
    forms={"work PROFESSION": "An action. Lay that card face up, and be paid for the value of its work."},
    label="Have the {rest} make a work",
    explanation=_explain_work,
    refusal=_only_in({game.ACTING}, "a work is an action of your turn", _refuse_work),
    sentence="{Who} {has|have} the {card} begin a work of {value}.",
)


def _explain_add(move: Choice) -> str:
    work, adds = move.state.work, card_worth(move.state, move.components, move.seat, _card(move))
    return f"Spend {card_name(move.rest, move.reader)}, which takes the work from {work} to {work + adds}."


def _tell_add(event: Event, _: list[Event], reader: Reader) -> str:
    bonus = card_name(event["card"], reader)
    return reader.say("{Who} {adds|add} {bonus}, which brings the work to {value}.", **event, bonus=bonus)


ADD = Verb(
    forms={"add BONUS": "Spend that bonus card to raise the value of the work."},
    label=_naming_a_card("Add {card}"),
    explanation=_explain_add,
    refusal=_only_in({game.ADDING}, "bonus cards are added between beginning a work and finishing it", _not_in_hand),
    sentence=_tell_add,
)


def _refuse_finish(move: Choice) -> str:
    work, least = move.state.work, _least_work(move)
    return "" if work >= least else f"the work is worth {work} so far, and this round needs {least}"


FINISH = Verb(
    forms={"finish": "Add no more bonus cards. The work must have reached the round's minimum."},
    label="Finish the work",
    explanation="Add no more bonus cards, and be paid for the work.",
    refusal=_only_in({game.ADDING}, "you have no unfinished work", _refuse_finish),
    sentence="{Who} {finishes|finish} the work at {value}.",
)


def _pay(move: Choice) -> str:
    points = move.action - act.POINTS
    return f"{points} PP and {FLORINS_A_VALUE * (move.state.work - VALUE_A_POINT * points)} florins"


def _refuse_points(move: Choice) -> str:
    most = move.state.work // VALUE_A_POINT
    return "" if move.action - act.POINTS <= most else f"a work of {move.state.work} gives {most} PP at most"


def _tell_points(event: Event, awards: list[Event], reader: Reader) -> str:
    template = "{Who} {takes|take} {points} PP and {florins} florins for it."
    return reader.say(template, **event, points=awards[0]["points"])


POINTS = Verb(
    forms={
        "points K": "Take that many PP for the work, at {point_price} florins each out of its pay, and the rest as "
        "florins."
    },
    button="PP for the work",
    label=lambda move: f"Take {_pay(move)}",
    explanation=lambda move: f"Take {_pay(move)}.",
    refusal=_only_in({game.SPLITTING}, "points are taken for a work that you have just finished", _refuse_points),
    sentence=_tell_points,
)


# Recruiting.


def _refuse_recruit(move: Choice) -> str:
    if not move.state.counts[move.seat, game.RECRUITING]:
        return "you have no recruiting card in hand"
    return "" if has(recruitable(move.state, move.seat), _card(move)) else f"no rival has the {move.rest} face up"


def _tell_recruit(event: Event, _: list[Event], reader: Reader) -> str:
    return reader.say("{Who} {recruits|recruit} the {card} from {rival}.", **event, rival=reader.name(event["owner"]))


RECRUIT = Verb(
    forms={
        "recruit PROFESSION": "Swap a recruiting card for a rival's face-up profession, which you can then work. It is "
        "no action."
    },
    label="Recruit the {rest}",
    explanation=_explaining_a_card("Swap a recruiting card for"),
    refusal=_only_in(
        {game.ACTING, game.HOLDING}, "you recruit on winning the card, or between your actions", _refuse_recruit
    ),
    sentence=_tell_recruit,
)

HOLD = Verb(
    forms={"hold": "Keep the recruiting card that you have won, to use on a later turn."},
    label="Save it for later",
    explanation="Keep the recruiting card for a later turn.",
    refusal=_only_in({game.HOLDING}, "that is for a recruiting card that you have just won"),
    sentence="{Who} {holds|hold} the recruiting card.",
)


# Laying a piece. In the browser it is turned and placed in one move, and its squares have no names.


def _label_orient(move: Choice) -> str:
    if not is_laying(move.state):
        return "Lay a piece"
    is_flipped, quarters = divmod(move.action - act.ORIENT, len(TURNS))
    manner = " and ".join(filter(None, ["flipped" if is_flipped else "", TURNS[quarters]]))
    return f"Lay the {thing_name(move.state.thing)} {manner or 'unturned'}"


def _explain_orient(move: Choice) -> str:
    is_flipped, quarters = divmod(move.action - act.ORIENT, len(TURNS))
    steps = ["flipped from left to right"] if is_flipped else []
    if quarters:
        steps.append(f"turned {90 * quarters} degrees clockwise")
    return f"Use the {thing_name(move.state.thing)} {', then '.join(steps) or 'as it is'}."


def _refuse_orient(move: Choice) -> str:
    piece, orientation = move.state.thing, move.action - act.ORIENT
    shapes = move.components.shapes[piece]
    if not shapes[orientation]:
        upright = squares(shapes[0])
        turned = np.rot90(upright if orientation < 4 else np.fliplr(upright), -orientation)
        twin = next(lower for lower in shapes.nonzero()[0] if np.array_equal(squares(shapes[lower]), turned))
        return f"that gives the same shape as orient {twin}, which is the name to use"
    if spots(move.components, piece, orientation, room_for(move.state, move.seat, piece)):
        return ""
    return f"turned that way, the {thing_name(piece)} fits nowhere on your estate"


def _tell_orient(event: Event, _: list[Event], reader: Reader) -> str:
    return "" if reader.in_browser else reader.say("{Who} turns the {item} to orientation {orientation}.", **event)


ORIENT = Verb(
    forms={
        "orient K": "Turn the piece before placing it: 0 to 3 are quarter turns clockwise, and 4 to 7 the same after a "
        "flip from left to right. Where two give the same shape, use the lower."
    },
    label=_label_orient,
    explanation=_explain_orient,
    refusal=_only_in({game.ORIENTING}, "a piece is oriented once, just after you get it", _refuse_orient),
    sentence=_tell_orient,
)


def _shape(move: Choice) -> int:
    return move.components.shapes[move.state.thing, move.state.orientation]


def _where(move: Choice, cells: int) -> str:
    return "the estate" if move.reader.in_browser else listing(CELL_NAMES[cell] for cell in listed(cells))


def _label_place(move: Choice) -> str:
    if not is_laying(move.state):
        return "Lay a piece"
    middle = middle_cell(listed(_shape(move))) + move.action - act.PLACE
    row, column = (len(ZONES) * (2 * place + 1) // (2 * SIDE) for place in divmod(middle % game.CELLS, SIDE))
    return f"Lay the {thing_name(move.state.thing)} {ZONES[row][column]}"


def _explain_place(move: Choice) -> str:
    return f"Lay the {thing_name(move.state.thing)} on {_where(move, _shape(move) << (move.action - act.PLACE))}."


def _refuse_place(move: Choice) -> str:
    state, piece, cell = move.state, move.state.thing, move.action - act.PLACE
    if not has(move.components.inside[piece, state.orientation], cell):
        return f"the {thing_name(piece)} would reach over the edge of your estate"
    covered = _shape(move) << cell
    if taken := covered & ~state.free[move.seat]:
        return f"the {thing_name(piece)} would overlap what lies on {_where(move, taken)}"
    if touching := covered & ~room_for(state, move.seat, piece):
        where = _where(move, touching)
        return f"on {where} it would share an edge with a building or the palazzo, which takes two builders"
    return ""


def _tell_place(event: Event, _: list[Event], reader: Reader) -> str:
    where = "the estate" if reader.in_browser else " ".join(event["cells"].split(", "))
    return reader.say("{Who} {lays|lay} the {item} on {where}.", **event, where=where)


PLACE = Verb(
    forms={"place CELL": "Lay the piece with the top left corner of the box round it on that square, from a1 to g7."},
    label=_label_place,
    explanation=_explain_place,
    refusal=_only_in({game.PLACING}, "a piece is placed just after it is oriented", _refuse_place),
    sentence=_tell_place,
)


# Choosing cards, which only the mover hears named.


def _tell_keep(event: Event, _: list[Event], reader: Reader) -> str:
    kept = card_name(event["card"], reader) if event["card"] else "one"
    return reader.say("{Who} {keeps|keep} {kept}.", **event, kept=kept)


KEEP = Verb(
    forms={"keep CARD": "Take that card, of those that you are looking at."},
    label=_naming_a_card("Keep {card}"),
    explanation=_explaining_a_card("Keep"),
    refusal=_only_in({game.KEEPING}, "you keep one card on looking at a pile", _not_offered),
    sentence=_tell_keep,
)


def _refuse_return(move: Choice) -> str:
    return _not_in_hand(move) if move.state.phase == game.DISCARDING else _not_offered(move)


def _tell_return(event: Event, _: list[Event], reader: Reader) -> str:
    named = event["card"] and card_name(event["card"], reader)
    if event["kind"] == "discard":
        return reader.say("{Who} {gives|give} back {given}.", **event, given=named or "a profession")
    return reader.say("{Who} {puts|put} {given} under the {deck} pile.", **event, given=named or "a card")


RETURN = Verb(
    forms={
        "return CARD": "Give that card back: one profession at the start, and later each card that you did not keep."
    },
    label=_naming_a_card("Give back {card}"),
    explanation=_explaining_a_card("Give back"),
    refusal=_only_in(
        {game.DISCARDING, game.RETURNING}, "cards go back at the start, or after you have kept one", _refuse_return
    ),
    sentence=_tell_return,
    gives_up=True,
)

END = Verb(
    forms={"end turn": "Take no more actions this round."},
    label="End {the|your} turn",
    explanation="Take no more actions this round.",
    refusal=_only_in({game.ACTING}, "a turn can end only before or after one of its actions"),
    sentence="{Who} {ends|end} the turn.",
)

VERBS = {
    "open": OPEN,
    "raise": RAISE,
    "pass": PASS,
    "withdraw": WITHDRAW,
    "build": BUILD,
    "freedom": FREEDOM,
    "buy": BUY,
    "work": WORK,
    "add": ADD,
    "finish": FINISH,
    "points": POINTS,
    "recruit": RECRUIT,
    "hold": HOLD,
    "orient": ORIENT,
    "place": PLACE,
    "keep": KEEP,
    "return": RETURN,
    "end": END,
}
