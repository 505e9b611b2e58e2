"""Medici's `Words`, with the sentences for all that is no move."""

from florentine.envs.engine.jit import Record
from florentine.envs.medici.scoring import cargo_pay, track_pay
from florentine.envs.medici.state import COMMODITY_NAMES
from florentine.envs.medici.words import events, rulebook, view
from florentine.envs.medici.words.verbs import VERBS, about_a_lot
from florentine.envs.words.events import Event
from florentine.envs.words.final_scores import ScoreSheet
from florentine.envs.words.reader import Reader, counted, listing
from florentine.envs.words.words import Words


def _setup(event: Event, _: list[Event], reader: Reader) -> str:
    return (
        f"Each of the {counted(event['players'], reader.seat_word)} has {event['florins']} florins and a ship of "
        f"{counted(event['holds'], 'hold')}. A day's pile has {counted(event['pile'], 'card')}."
    )


def _round(event: Event, _: list[Event], reader: Reader) -> str:
    seats = [int(seat) for seat in event["order"].split(", ")]
    tie = f"to the first of {reader.names(seats)}" if reader.in_browser else f"by the order {listing(seats)}"
    return f"Day {event['round']} begins. The poorest {reader.seat_word} starts, and today a tie goes {tie}."


def _income(event: Event, awards: list[Event], reader: Reader) -> str:
    cargo, *tracks = awards
    parts = [f"{cargo['points']} for a cargo of {cargo['level']}"]
    parts += [f"{track['points']} for {track['source']}" for track in tracks]
    return reader.say("{Who} {is|are} paid {total}: {parts}.", **event, parts=listing(parts))


def _score_sheet(state: Record, components: Record) -> ScoreSheet:
    seats = range(state.players)
    sheet = [
        ("before the last payday", [int(state.scores[seat] - state.outlook[seat]) for seat in seats]),
        ("the last cargo", [int(cargo_pay(state, components, seat, state.cargo[seat])) for seat in seats]),
    ]
    for commodity, name in enumerate(COMMODITY_NAMES):
        levels = state.levels[commodity]
        sheet.append((name, [int(track_pay(state, components, seat, commodity, levels[seat])) for seat in seats]))
    return sheet


WORDS = Words(
    verbs=VERBS,
    goal=rulebook.GOAL,
    unit="florins",
    has_secrets=False,
    how_to=rulebook.HOW_TO,
    rules=rulebook.RULES,
    terms=rulebook.TERMS,
    numbers=rulebook.numbers,
    pieces=rulebook.pieces,
    question=view.question,
    task=view.task,
    purse=view.purse,
    summary=view.summary,
    event_kinds=events.EVENT_KINDS,
    opening_events=events.opening_events,
    move_events=events.move_events,
    round_number=events.round_number,
    sources=events.SOURCES,
    payday=events.payday,
    sentences={
        "setup": _setup,
        "round": _round,
        "lot": "{Who} {starts|start} a lot with {card}.",
        "sale": about_a_lot("{Who} {buys|buy} {lot} for {price}."),
        "unsold": about_a_lot("Nobody buys {lot}."),
        "free_load": about_a_lot("{Who} {has|have} the last ship with room, and {loads|load} {lot} free."),
        "payday": "Day {round} is scored.",
        "income": _income,
    },
    score_sheet=_score_sheet,
)
