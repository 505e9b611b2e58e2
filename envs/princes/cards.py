"""Cards changing hands: choosing from a pile, and recruiting."""

from florentine.envs.engine.jit import NOBODY, Record, jit
from florentine.envs.princes.bits import bit
from florentine.envs.princes.holdings import count
from florentine.envs.princes.state import IN_HAND, KEEPING, PROFESSIONS, RECRUITING, RETURNING, STEP_DONE

CARDS_ON_OFFER = 5


@jit
def look_at_pile(state: Record, deck: int) -> None:
    """The top cards become the offer, and whoever put them under the pile loses track of them."""
    drawn = min(state.pile_sizes[deck], CARDS_ON_OFFER)
    for depth in range(drawn):
        state.offer |= bit(state.piles[deck, depth])
    state.pile_sizes[deck] -= drawn
    for depth in range(PROFESSIONS):
        remains = depth < state.pile_sizes[deck]
        state.piles[deck, depth] = state.piles[deck, depth + drawn] if remains else 0
        state.put_by[deck, depth] = state.put_by[deck, depth + drawn] if remains else NOBODY
    state.deck, state.phase = deck, KEEPING


@jit
def take_from_offer(state: Record, card: int) -> None:
    state.offer &= ~bit(card)
    if state.offer:
        state.phase = RETURNING
    else:
        state.deck, state.phase = 0, STEP_DONE


@jit
def keep(state: Record, components: Record, card: int) -> None:
    state.hands[state.player] |= bit(card)
    if card < PROFESSIONS:
        count(state, components, state.player, IN_HAND, 1)
    take_from_offer(state, card)


@jit
def put_under(state: Record, card: int) -> None:
    depth = state.pile_sizes[state.deck]
    state.piles[state.deck, depth] = card
    state.put_by[state.deck, depth] = state.player
    state.pile_sizes[state.deck] += 1
    take_from_offer(state, card)


@jit
def recruitable(state: Record, seat: int) -> int:
    """The professions that lie face up in front of the other players."""
    cards = 0
    for other in range(state.players):
        cards |= state.face_up[other]
    return cards & ~state.face_up[seat]


@jit
def recruit(state: Record, components: Record, profession: int) -> None:
    """Two cards swap places, so nobody's number of works or of cards in hand changes."""
    for other in range(state.players):
        state.face_up[other] &= ~bit(profession)
    state.hands[state.player] |= bit(profession)
    state.recruited |= bit(profession)
    count(state, components, state.player, RECRUITING, -1)
    state.phase = STEP_DONE
