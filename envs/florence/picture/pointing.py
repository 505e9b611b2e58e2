"""How each part of Florence's picture stands, for a player who points at it."""

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.florence import state as game
from florentine.envs.florence.board import has
from florentine.envs.florence.components import scheme_names
from florentine.envs.florence.queues import queue
from florentine.envs.florence.scoring import era_of, noble_of, scheme_figures
from florentine.envs.florence.words.descriptions import NOBLES, PLACES, scheme_places, stop_pay
from florentine.envs.florence.words.moves import rounds_shown
from florentine.envs.florence.words.view import journey
from florentine.envs.words.reader import Reader, capitalised, counted, listing


def location(state: Record, components: Record, at: int, reader: Reader) -> str:
    """Return who stands in a location's queue, whether it is full, and which noble will stop there."""
    figures = [f"{reader.whose(owner)} {game.RANK_NAMES[rank]}" for owner, rank in queue(state, at)]
    sentences = [f"From the front, its queue holds {listing(figures)}." if figures else "Its queue is empty."]
    if not has(state.with_room, at):
        sentences.append("It is full, so no figure can join it.")
    for round_ in rounds_shown(state):
        if state.destinations[round_] == at:
            noble = NOBLES[noble_of(round_)]
            sentences.append(f"{noble} stops here in round {round_ + 1}, and {stop_pay(components, round_)}.")
    return " ".join(sentences)


def figure(owner: int, rank: int, at: int, place: int, reader: Reader) -> str:
    """Return whose figure stands at a place of a queue. The location and the place count from 0."""
    return f"{capitalised(reader.whose(owner))} {game.RANK_NAMES[rank]} stands {PLACES[place]} at location {at + 1}."


def post(owner: int, piece: str, reader: Reader) -> str:
    """A place for one guard, spy, bouncer, ring or marker."""
    if owner == NOBODY:
        return f"There is no {piece} here yet."
    return reader.say("{Whose} {piece} is here.", owner, piece=piece)


def drive(state: Record, components: Record, round_: int) -> str:
    """What a round's noble will do."""
    _, *entered = (at + 1 for at in journey(state, components, round_))
    prime = counted(components.prime_pay[era_of(round_)], "point")
    way = f"enters {listing(entered)}, where each prime place earns {prime}" if entered else "has reached the stop"
    stop = f"At {state.destinations[round_] + 1}, {NOBLES[noble_of(round_)]} {stop_pay(components, round_)}."
    return f"In round {round_ + 1} the carriage {way}. {stop}"


def scheme(state: Record, components: Record, seat: int, reader: Reader) -> str:
    """Return how many figures a seat has in its scheme, and what they would earn now."""
    figures, places = scheme_figures(state, components, seat), scheme_names(components)[state.schemes[seat]]
    holder, pay = reader.say("{Who} {has|have}", seat), counted(components.scheme_pay[figures], "point")
    return f"{holder} {counted(figures, 'figure')} at {scheme_places(places)}, which would earn {pay}."


def hidden_scandals(state: Record, seat: int, reader: Reader) -> str:
    """Return how many scandals a rival holds from each noble's pile, which everyone may know."""
    piles = [f"{held} from {noble}" for held, noble in zip(state.held[seat], NOBLES, strict=True) if held]
    return reader.say("{Who} {holds|hold} {piles}, and no rival can see them.", seat, piles=listing(piles))
