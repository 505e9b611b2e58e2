"""Florence's `Words`, with the sentences for all that is no move."""

from collections import Counter
from collections.abc import Iterator, Sequence

from florentine.envs.engine.jit import Record
from florentine.envs.florence.components import scheme_names
from florentine.envs.florence.scoring import figures_on_board, final_pay, gifts_given, scheme_figures
from florentine.envs.florence.words import events, rulebook, view
from florentine.envs.florence.words.descriptions import NOBLES, scheme_places
from florentine.envs.florence.words.verbs import VERBS
from florentine.envs.words.events import Event
from florentine.envs.words.final_scores import ScoreSheet
from florentine.envs.words.reader import Reader, counted, listing
from florentine.envs.words.words import Words


def _setup(event: Event, _: list[Event], reader: Reader) -> str:
    seats = counted(event["players"], reader.seat_word)
    return f"Each of the {seats} has {event['time']} time and {counted(event['gifts'], 'gift')}."


def _tiles(event: Event, _: list[Event], reader: Reader) -> str:
    """In the browser, the board says what each scores."""
    return "" if reader.in_browser else f"The brag tiles at 1 to 9 are {listing(event['tiles'].split(', '))}."


def _carriages(event: Event, _: list[Event], reader: Reader) -> str:
    return f"{listing(f'{noble} is at {event[noble.lower()]}' for noble in NOBLES)}."


def _schedule(event: Event, _: list[Event], reader: Reader) -> str:
    time = f"will give {event['time']} time, and " if event["time"] else ""
    return f"Round {event['for_round']} {time}will end with {event['noble']} at {event['location']}."


def _scheme(event: Event, _: list[Event], reader: Reader) -> str:
    if not event["card"]:
        return ""
    return reader.say("{Who} {has|have} the scheme of {places}.", **event, places=scheme_places(event["card"]))


def _wait(event: Event, details: list[Event], reader: Reader) -> str:
    gain = details[0]
    amount = f"{gain['time']} time" if gain["kind"] == "change" else counted(gain["points"], "point")
    return reader.say("{Who} {has|have} passed, and {gains|gain} {amount}.", **event, amount=amount)


def _paid(awards: list[Event], reader: Reader) -> str:
    points = Counter[int]()
    for award in awards:
        points[award["seat"]] += award["points"]
    return ", ".join(f"{reader.name(seat)} +{points[seat]}" for seat in sorted(points))


def _journey(event: Event, awards: list[Event], reader: Reader) -> str:
    ride = f"{event['noble']} drives to {listing(event['route'].split(', '))}"
    return f"{ride}; points for prime places: {_paid(awards, reader)}." if awards else f"{ride}."


def _draw(event: Event, _: list[Event], reader: Reader) -> str:
    if not event["cards"]:
        drawn = counted(event["count"], "scandal")
    elif reader.in_browser:
        copies = Counter(event["cards"].split(", "))
        drawn = listing(f"the {name}" if count == 1 else f"{count} {name} cards" for name, count in copies.items())
    else:
        drawn = listing(event["cards"].split(", "))
    return reader.say("{Who} {draws|draw} {drawn} from {noble}'s pile.", **event, drawn=drawn)


def _stop(event: Event, awards: list[Event], reader: Reader) -> str:
    return f"{event['noble']} pays points to the queue at {event['location']}: {_paid(awards, reader) or 'none'}."


def _round(event: Event, _: list[Event], reader: Reader) -> str:
    gifts = f" and {counted(event['gifts'], 'gift')}" if event["gifts"] else ""
    return f"Round {event['round']} begins: everyone gains up to {event['time']} time{gifts}."


def _final(event: Event, awards: list[Event], reader: Reader) -> str:
    scheme, left, *_ = awards
    name = "the scheme"
    if card := scheme["card"]:
        name = f"the scheme of {scheme_places(card)}" if reader.in_browser else f"scheme {card}"
    template = "{Who} {scores|score} {points} for {name} and {left} for time and scandals."
    return reader.say(template, **event, points=scheme["points"], name=name, left=left["points"])


def _score_sheet(state: Record, components: Record) -> ScoreSheet:
    seats = range(state.players)
    late = [int(final_pay(state, components, seat)) for seat in seats]
    schemes = [int(components.scheme_pay[scheme_figures(state, components, seat)]) for seat in seats]
    return [
        ("the nine rounds", [int(state.scores[seat]) - late[seat] for seat in seats]),
        ("leftover time and scandals", [late[seat] - schemes[seat] for seat in seats]),
        ("the scheme", schemes),
    ]


def _tie_breaks(state: Record, components: Record) -> dict[str, Sequence[int]]:
    return {
        "figures on the board": [figures_on_board(state, seat) for seat in range(state.players)],
        "gifts given": [gifts_given(state, seat) for seat in range(state.players)],
    }


def _final_cards(state: Record, components: Record, reader: Reader) -> Iterator[str]:
    for seat in range(state.players):
        figures = counted(scheme_figures(state, components, seat), "figure")
        places = scheme_places(scheme_names(components)[state.schemes[seat]])
        yield reader.say("{Who} {has|have} {figures} at the scheme's {places}.", seat, figures=figures, places=places)


WORDS = Words(
    verbs=VERBS,
    goal=rulebook.GOAL,
    caveat="Many cards and tables are stand-ins.",
    options={"spy_needs_family": "A spy earns you a scandal only where you also have a figure."},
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
        "tiles": _tiles,
        "carriages": _carriages,
        "schedule": _schedule,
        "scheme": _scheme,
        "advance": "{Who} {has|have} passed, and {moves|move} up the queue at {location}.",
        "wait": _wait,
        "journey": _journey,
        "draw": _draw,
        "stop": _stop,
        "round": _round,
        "final": _final,
    },
    score_sheet=_score_sheet,
    tie_breaks=_tie_breaks,
    final_cards=_final_cards,
)
