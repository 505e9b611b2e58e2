"""What holds in every state of The Princes of Florence, worked out without the engine's running counts."""

import numpy as np

from florentine.envs.princes import state as game
from florentine.envs.princes.bits import listed


def check_invariants(state):
    record, components = state.data[0], state.game.components[0]
    seats = range(state.game.players)
    assert (record.florins >= 0).all() and (record.scores >= 0).all() and (record.supply >= 0).all()
    check_cards(record, seats)
    check_supply(record, components, seats)
    for seat in seats:
        check_counts(record, components, seat)
        check_estate(record, components, seat)


def check_cards(record, seats):
    cards = [card for seat in seats for card in listed(record.hands[seat]) + listed(record.face_up[seat])]
    cards += listed(record.offer) + listed(record.played)
    for deck in range(game.DECKS):
        cards += record.piles[deck, : record.pile_sizes[deck]].tolist()
    assert len(set(cards)) == len(cards)
    assert record.phase == game.DISCARDING or sorted(cards) == list(range(game.CARDS))
    assert record.recruited & ~np.bitwise_or.reduce(record.hands) == 0


def check_supply(record, components, seats):
    owned = record.counts[:, : game.THINGS].sum(axis=0)
    face_up = sum(len(listed(record.face_up[seat])) for seat in seats)
    owned[game.RECRUITING] += record.counts[:, game.WORKS].sum() - face_up
    assert (owned + record.supply == components.supply[len(seats)]).all()


def check_counts(record, components, seat):
    counts, hand = record.counts[seat], record.hands[seat]
    buildings, landscapes = counts[: game.BUILDINGS], counts[game.FOREST : game.PIECES]
    freedoms = counts[game.FIRST_FREEDOM : game.THINGS]
    assert max(*buildings, *freedoms) <= 1 and counts[game.BUILDER] <= 3
    sizes = [buildings[components.kind[: game.BUILDINGS] == game.SMALL + size].sum() for size in range(3)]
    expected = {
        **dict(zip((game.SMALL, game.MEDIUM, game.LARGE), sizes, strict=True)),
        game.ALL_BUILDINGS: buildings.sum(),
        game.LANDSCAPES: landscapes.sum(),
        game.FREEDOMS: freedoms.sum(),
        game.IN_HAND: len(listed(hand & game.PROFESSION_CARDS)) + counts[game.RECRUITING],
        game.SIZES: np.count_nonzero(sizes),
        game.LANDSCAPE_TYPES: np.count_nonzero(landscapes),
        game.CATEGORIES: np.count_nonzero([*counts[game.FOREST : game.RECRUITING], freedoms.sum()]),
    }
    assert {feature: counts[feature] for feature in expected} == expected
    assert (record.bonus_values[seat] == counts @ components.bonus_weights).all()
    assert (record.matched[seat] == (counts[components.needs] > 0) @ np.array([4, 3, 3])).all()
    choosing = seat == record.player and record.phase == game.KEEPING and record.deck == game.PRESTIGE_DECK
    assert len(listed(hand & game.PRESTIGE_CARDS)) + choosing == counts[game.PRESTIGE]


def check_estate(record, components, seat):
    """Every piece shows all its squares, so none overlaps another."""
    grid, placed = record.grids[seat], record.counts[seat, : game.PIECES].copy()
    if seat == record.player and record.phase in (game.ORIENTING, game.PLACING):
        placed[record.thing] -= 1
    areas = [len(listed(shape)) for shape in components.shapes[:, 0]]
    assert (np.bincount(grid[grid >= 0], minlength=game.PIECES)[: game.PIECES] == placed * areas).all()
    assert np.flatnonzero(grid == game.PALAZZO).tolist() == listed(components.palazzo)
    assert np.flatnonzero(grid == game.EMPTY).tolist() == listed(record.free[seat])
    if record.counts[seat, game.BUILDER] < 2:
        square = grid.reshape(game.SIDE, game.SIDE)
        for lines in (square, square.T):
            one, other = lines[:-1], lines[1:]
            assert not ((one < game.BUILDINGS) & (other < game.BUILDINGS) & (one != other)).any()
