import numpy as np
import pytest
from florence.florence_invariants import check_invariants
from florence.florence_positions import all_pass, deal, legal, packaged_components, play, position
from support import mid_game, random_game

from florentine import baselines, envs
from florentine.envs.florence.actions import STREET_NAMES

every_table = pytest.mark.parametrize("players", [2, 3, 4, 5])


@every_table
def test_random_games_keep_the_invariants(players):
    game = envs.load("florence", players, spy_needs_family=players == 3)
    for number, state in enumerate(random_game(game, players)):
        check_invariants(state)
        if number % 10 == 0:
            check_invariants(state.resample(number))


@every_table
def test_scripted_games_keep_the_invariants(players):
    game = envs.load("florence", players)
    bot, state = baselines.load_bot("heuristic", game), game.new_state(seed=players)
    while not state.is_over:
        state.apply(bot.act(state))
        check_invariants(state)
        assert max(map(len, state.view(None).splitlines())) <= 100


def stalling_move(state):
    """Get a street guard, use up its free steps, and spend all time and scandals on single steps."""
    data, seat = state.data[0], state.player
    own = [STREET_NAMES[street] for street in np.flatnonzero(data.guards[:12] == seat)]
    carriage = str(data.carriages[0] + 1)
    if own:
        wishes = [f"move debutante {step}" for step in (own[0], own[0][::-1])]
    else:
        wishes = [f"gift cosimo {street}" for street in STREET_NAMES if carriage in street]
        wishes += [] if data.places[data.carriages[0], seat] else [f"dispatch {carriage}"]
    wishes = ["end turn", *wishes, "discard", "decline", "move" if own else "pass", ""]
    return next(names[0] for wish in wishes if (names := legal(state, wish)))


def test_a_game_in_which_everyone_stalls_ends():
    state = envs.load("florence", 5).new_state(
        deal=deal(5, carriages=[5, 2, 9], destinations=[1, 3, 8, 4, 6, 7, 5, 2, 9])
    )
    while not state.is_over:
        state.apply(stalling_move(state))
        assert len(state.moves) < 5000
    check_invariants(state)
    assert len(state.moves) > 1200
    assert envs.replay(state.to_record()) == state


def test_the_largest_components_stay_within_the_bounds_and_the_bot_plays_them():
    components = packaged_components()
    components["pay"].update(cosimo=[[0, 50] * 3] * 3, contessina=[[50] * 6] * 3, giovanni=[[50] * 3] * 3)
    components["pay"].update(prime=[50] * 3, offer_time=[12, 0, 12])
    components["tiles"] = {tile: dict.fromkeys(components["tiles"], 20) for tile in components["tiles"]}
    components["schemes"]["pay"] = [50, 0] * 5
    components["scandals"]["cosimo"]["procession"].update(copies=15, steps=12, time=0)
    components["scandals"]["giovanni"]["delay"].update(loss=12, time=12)
    game = envs.load("florence", 5, components=components)
    layout, batch = game.rules.observation, envs.Batch(game, 32, seed=0)
    step = batch.reset()
    for _ in range(600):
        assert ((layout.low <= step.observation) & (step.observation <= layout.high)).all()
        step = batch.step(batch.random_actions())
    assert baselines.evaluate(game, "heuristic", "random", games=20).win_share > 0.5


def test_resampling_changes_exactly_what_is_hidden():
    state = mid_game(envs.load("florence", 4), moves=8)
    data, seat = state.data[0], state.player
    twins = np.concatenate([state.resample(seed).data for seed in range(30)])
    assert data.round_index == 0
    for field, hidden in [
        ("destinations", [round_ >= 3 for round_ in range(9)]),
        ("tokens", [round_ >= 3 for round_ in range(9)]),
        ("schemes", [other not in (seat, 4) for other in range(5)]),
    ]:
        assert (twins[field] != data[field]).any(axis=0).tolist() == hidden


def test_resampling_deals_rivals_other_scandals_of_the_same_nobles():
    state = position({}, hands={0: "loan " * 5, 1: "boast delay"})
    hands = np.array([state.resample(seed).data[0].hands[:2] for seed in range(50)])
    assert (hands[:, 0] == state.data[0].hands[0]).all()
    assert hands[:, 1].any(axis=0).nonzero()[0].tolist() == [4, 5, 6, 7, 8, 10, 11]


def test_a_seat_that_is_not_to_move_sees_none_of_the_movers_secrets():
    one = position({1: "0d"}, hands={0: "boast"})
    other = position({1: "0d"}, hands={0: "rumour"}, changes={"schemes": ["789", "456"]})
    assert np.array_equal(one.observe(1), other.observe(1))
    assert one.view(1) == other.view(1)
    assert not np.array_equal(one.observe(0), other.observe(0))


def column(state, location, name):
    table = state.game.rules.observation.fields["locations"]
    names = [column.name for column in table.columns for _ in range(column.width)]
    return state.game.describe(state.observe(0))["locations"][location - 1][np.array(names) == name].tolist()


def test_the_observation_forecasts_each_stop():
    state = position({5: "1D 1d 0d", 3: "1D 0d", 8: "1d 0d"})
    assert column(state, 5, "places") == [0.25, 1.5, 0, 0, 0]
    for location, name, values in [
        (5, "pay", [0.4]),
        (5, "arriving", [0.2, 0.5, 0.9]),
        (5, "leaving", [0.4, 0, 0]),
        (5, "swapping", [0.25 + 0.3]),
        (3, "promoting", [0.9, 0]),
        (8, "pay", [1.2]),
        (8, "arriving", [0.8, 0.8, 0.8]),
    ]:
        assert column(state, location, name) == pytest.approx(values)


def test_a_stop_is_shown_two_rounds_ahead():
    state = play(envs.load("florence", 2).new_state(deal=deal()), "dispatch 1, dispatch 2")
    assert (column(state, 4, "stop"), column(state, 4, "later"), column(state, 9, "later")) == ([0, 0, 0], [1], [0.5])
    assert (column(all_pass(state), 4, "stop"), column(state, 4, "later")) == ([0, 0, 1], [0])
