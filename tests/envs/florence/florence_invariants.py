"""What must hold in every state of Florence."""

from collections import Counter

from florentine.envs.florence.queues import queue


def check_invariants(state):
    data, components, players = state.data[0], state.game.components[0], state.game.players
    queues = [queue(data, location) for location in range(9)]
    _check_queues(data, queues, players, components.queue_size[players])
    _check_scandals(data, components, players)
    on_board = Counter(figure for figures in queues for figure in figures)
    for seat in range(players):
        assert [on_board[seat, rank] + data.supply[seat, rank] for rank in range(3)] == [5, 3, 1]
        assert data.supply[seat].min() >= 0
        assert 0 <= data.time[seat] <= 12
        assert 0 <= data.discounts[seat] <= 6
        markers = (data.markers == seat).sum(axis=1)
        assert markers.max() <= 1 and markers.sum() <= data.brags[seat] <= 6
        assert data.brags[seat] - markers.sum() == (data.brag_location >= 0 and seat == state.player)
        shields = [data.guards[:12], data.guards[12:21], data.guards[21:]]
        assert [(owners == seat).sum() for owners in shields] == data.given[seat].tolist()
        assert data.gifts[seat] >= 0
        assert data.gifts[seat] + data.given[seat].sum() == [3, 5, 6][data.round_index // 3]
    rings = [ring for ring in data.rings.tolist() if ring >= 0]
    assert len(set(rings)) == len(rings) == data.passed
    assert sorted(data.destinations) == sorted(data.tiles) == list(range(9))
    assert sorted(data.destinations[6:]) == sorted(data.homes)
    assert sorted(data.tokens[1:]) == list(range(2, 10))
    assert len(set(data.schemes[:players].tolist())) == players


def _check_queues(data, queues, players, size):
    """The queues are in order, and the summaries that the engine keeps agree with them."""
    for location, figures in enumerate(queues):
        owners, ranks = [owner for owner, _ in figures], [rank for _, rank in figures]
        assert len(figures) <= size and ranks == sorted(ranks, reverse=True)
        assert all(0 <= owner < players for owner in owners)
        assert data.places[location].sum() == 2 ** len(figures) - 1
        assert (data.with_room >> location & 1) == (len(figures) < size)
        assert data.controllers[location] == max(owners, key=owners.count, default=-1)
        for seat in range(players):
            for rank in range(3):
                assert (data.present[seat, rank] >> location & 1) == ((seat, rank) in figures)


def _check_scandals(data, components, players):
    cards = data.hands.sum(axis=0)
    for noble, (pile, size) in enumerate(zip(data.piles, data.pile_sizes, strict=True)):
        assert not pile[size:].any()
        for scandal in pile[:size]:
            assert scandal // 4 == noble
            cards[scandal] += 1
    assert cards.tolist() == components.scandal_copies.tolist()
    assert data.hands.min() >= 0 and not data.hands[players:].any()
    assert (data.hands.reshape(-1, 3, 4).sum(axis=2) == data.held).all()
    assert data.held.sum(axis=1).max() <= 5
