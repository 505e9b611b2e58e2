from florentine.envs.medici.state import TOP_LEVEL


def check_invariants(state):
    table, components, players = state.data[0], state.game.components[0], state.game.players
    assert min(state.scores) >= 0
    assert state.is_over or max(state.scores) <= 240
    assert table.turned <= components.cards[players]
    assert table.unseen.sum() == 36 - table.turned
    assert table.loaded.sum() + table.lot_size <= table.turned
    assert (table.loaded <= components.holds[players]).all()
    assert ((table.tracks <= table.levels) & (table.levels <= TOP_LEVEL)).all()
    for seat in range(players):
        assert table.cargo[seat] == components.card_value[table.ships[seat, : table.loaded[seat]]].sum()
