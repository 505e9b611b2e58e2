"""The `Words` of The Princes of Florence, with the sentences for all that is no move."""

from collections.abc import Iterator, Sequence

from florentine.envs.engine.jit import Record
from florentine.envs.princes.bits import listed
from florentine.envs.princes.holdings import REWARD
from florentine.envs.princes.scoring import prestige_in_hand
from florentine.envs.princes.state import CARD_NAMES, PRESTIGE_CARDS, THING_NAMES
from florentine.envs.princes.words import events, rulebook, view
from florentine.envs.princes.words.descriptions import bare_card, card_name, card_text, card_worth, thing_name
from florentine.envs.princes.words.verbs import VERBS, terms_of
from florentine.envs.words.events import Event
from florentine.envs.words.final_scores import ScoreSheet
from florentine.envs.words.reader import Reader, counted, listing
from florentine.envs.words.words import Words


def _setup(event: Event, _: list[Event], reader: Reader) -> str:
    seats = counted(event["players"], reader.seat_word)
    return f"Each of the {seats} has {event['florins']} florins and an empty estate."


def _hand(event: Event, _: list[Event], reader: Reader) -> str:
    hand = f"the {listing(event['cards'].split(', '))}" if event["cards"] else counted(event["count"], "profession")
    return reader.say("{Who} {is|are} dealt {hand}.", **event, hand=hand)


def _sale(event: Event, details: list[Event], reader: Reader) -> str:
    item, terms = thing_name(THING_NAMES.index(event["lot"])), terms_of(event, details, reader)
    return reader.say("{Who} {wins|win} the {item} {terms}.", **event, item=item, terms=terms)


def _look(event: Event, _: list[Event], reader: Reader) -> str:
    offer = counted(event["count"], f"{event['deck']} card")
    if event["cards"]:
        offer += f": {listing(bare_card(name, reader) for name in event['cards'].split(', '))}"
    return reader.say("{Who} {looks|look} at {offer}.", **event, offer=offer)


def _best_work(event: Event, awards: list[Event], reader: Reader) -> str:
    template = "{Who} {earns|earn} {points} PP for the round's best work, {value}."
    return reader.say(template, **event, points=awards[0]["points"])


def _prestige(event: Event, awards: list[Event], reader: Reader) -> str:
    parts = [f"{award['points']} for {card_name(award['card'], reader)}" for award in awards if award.get("card")]
    cards = f": {listing(parts)}" if parts else ""
    return reader.say("{Who} {earns|earn} {total} PP from prestige cards{cards}.", **event, cards=cards)


def _score_sheet(state: Record, components: Record) -> ScoreSheet:
    prestige = [int(prestige_in_hand(state, components, seat)) for seat in range(state.players)]
    earlier = [int(score) - late for score, late in zip(state.scores, prestige, strict=False)]
    return [("the seven rounds", earlier), ("prestige cards", prestige)]


def _tie_breaks(state: Record, components: Record) -> dict[str, Sequence[int]]:
    return {"florins": state.florins[: state.players]}


def _final_cards(state: Record, components: Record, reader: Reader) -> Iterator[str]:
    for seat in range(state.players):
        for card in listed(state.hands[seat] & PRESTIGE_CARDS):
            yield reader.say(
                "{Who} {gets|get} {worth} PP from {card}, which {rule}.",
                seat,
                worth=card_worth(state, components, seat, card),
                card=card_name(CARD_NAMES[card], reader),
                rule=card_text(components, card),
            )


WORDS = Words(
    verbs=VERBS,
    goal=rulebook.GOAL,
    caveat="The outlines are stand-ins.",
    unit="PP",
    options={
        "open_money": "Everyone can see how many florins the others have.",
        "any_landscape_repeats": f"Every landscape after your first earns {REWARD} PP, even if it is of a new type.",
    },
    how_to=rulebook.HOW_TO,
    rules=rulebook.RULES,
    terms=rulebook.TERMS,
    numbers=rulebook.numbers,
    pieces=rulebook.pieces,
    question=view.question,
    task=view.task,
    purse=view.purse,
    summary=view.summary,
    preview=view.preview,
    event_kinds=events.EVENT_KINDS,
    opening_events=events.opening_events,
    move_events=events.move_events,
    round_number=events.round_number,
    sources=events.SOURCES,
    payday=events.payday,
    sentences={
        "setup": _setup,
        "hand": _hand,
        "round": "Round {round} begins; a work must be worth {least_work}.",
        "sale": _sale,
        "turns": "The auctions are over, and the turns begin.",
        "look": _look,
        "best_work": _best_work,
        "prestige": _prestige,
    },
    score_sheet=_score_sheet,
    tie_breaks=_tie_breaks,
    final_cards=_final_cards,
)
