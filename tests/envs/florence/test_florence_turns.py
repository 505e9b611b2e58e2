import pytest
from florence.florence_positions import all_pass, deal, legal, line, play, position, times

from florentine import envs


def test_the_opening_runs_from_the_last_seat_on_empty_locations_for_free():
    state = play(envs.load("florence", 3).new_state(deal=deal(3)), "dispatch 5, dispatch 1")
    assert legal(state) == [f"dispatch {location}" for location in (2, 3, 4, 6, 7, 8, 9)]
    state.apply("dispatch 9")
    assert [seat for seat, _ in state.moves] == [2, 1, 0]
    assert (state.player, times(state), line(state, 5)) == (0, [12, 12, 12], "2d")


def test_a_dispatch_costs_4_and_joins_the_back():
    state = play(position({5: "1D 1d"}), "dispatch 5")
    assert (line(state, 5), times(state)) == ("1D 1d 0d", [8, 12])


def test_a_dispatch_needs_a_debutante_in_supply():
    assert not legal(position({1: "0d 0d 0d", 2: "0d 0d"}), "dispatch")


@pytest.mark.parametrize(("players", "size"), [(2, 4), (3, 5), (4, 6), (5, 6)])
def test_nothing_arrives_at_a_full_queue(players, size):
    figures = ["1M", "1D", "1D", "1d", "1d", "1d"]
    entries = {"dispatch 5", "move debutante 2-5"}
    assert entries <= set(legal(position({5: " ".join(figures[: size - 1]), 2: "0d"}, players)))
    assert not entries & set(legal(position({5: " ".join(figures[:size]), 2: "0d"}, players)))


def test_a_promotion_takes_the_rearmost_figure_and_ignores_a_full_queue_and_the_bouncer():
    state = play(position({5: "1D 0d 1d 0d"}, guards={"giovanni 5": 0}), "promote debutante 5")
    assert (line(state, 5), times(state)) == ("1D 0D 0d 1d", [7, 12])
    assert state.data[0].supply[0].tolist() == [4, 2, 1]


def test_a_promotion_needs_the_next_rank_in_supply():
    assert legal(position({1: "0D 0D 0D 0d"}), "promote") == ["promote donna 1"]
    assert legal(position({1: "0M 0D 0d"}), "promote") == ["promote debutante 1"]


def test_a_step_joins_the_back_of_its_rank_and_the_old_queue_closes_up():
    state = play(position({2: "0D 1d", 5: "1D 1d"}), "move donna 2-5, end turn")
    assert (line(state, 2), line(state, 5), times(state)) == ("1d", "1D 0D 1d", [11, 12])


def test_a_bouncer_lets_its_owner_in_at_the_front_of_the_rank():
    state = play(position({5: "1D 1d"}, guards={"giovanni 5": 0}), "dispatch 5, dispatch 5")
    assert line(state, 5) == "1D 0d 1d 1d"


def test_a_rush_is_a_second_step_with_any_figure_for_3_time_in_all():
    state = play(position({1: "0d", 9: "0D"}), "move debutante 1-2, move donna 9-8")
    assert (state.player, times(state), line(state, 8)) == (1, [9, 12], "0D")


def test_a_turn_ends_by_itself_without_the_time_to_rush():
    assert play(position({1: "0d"}, time={0: 2}), "move debutante 1-2").player == 1


def test_a_rivals_guard_gains_2_points_for_each_step():
    state = play(position({1: "0d"}, guards={"cosimo 1-2": 1}), "move debutante 1-2, move debutante 2-1")
    assert state.scores == [0, 4]


def test_an_own_guard_makes_a_step_and_a_rush_1_cheaper():
    state = position({1: "0d"}, time={0: 0}, guards={"cosimo 1-2": 0})
    assert legal(state, "move") == ["move debutante 1-2"]
    state = play(position({1: "0d"}, time={0: 1}, guards={"cosimo 1-2": 0}), "move debutante 1-2")
    assert legal(state) == ["move debutante 2-1", "end turn"]
    assert times(play(state, "move debutante 2-1")) == [0, 12]


def test_only_six_steps_a_round_are_cheaper():
    state = play(position({1: "0d"}, time={0: 0}, guards={"cosimo 1-2": 0}), "move debutante 1-2, pass 9")
    play(state, ", ".join(f"move debutante {step}" for step in ["2-1", "1-2", "2-1", "1-2", "2-1"]))
    assert not legal(state, "move")
    play(state, "pass 8, pass 9, move debutante 1-2")
    assert times(state)[0] == 2


@pytest.mark.parametrize(
    ("tile", "points"),
    [
        ("gifts", 6),
        ("brags", 6),
        ("seniors", 15),
        ("scandals", 9),
        ("primes", 12),
        ("spread", 10),
        ("pairs", 8),
        ("column", 12),
        ("row", 9),
    ],
)
def test_each_tile_scores_what_it_counts(tile, points):
    tiles = deal()["brags"]
    tiles.remove(tile)
    tiles.insert(4, tile)
    state = position(
        {2: "0D", 5: "0M 1D 0d", 8: "1d 0d", 4: "0d", 9: "0D 0d"},
        hands={0: "loan loan boast"},
        markers={(1, 0): 0},
        guards={"cosimo 1-2": 0, "giovanni 1": 0, "contessina 1": 1},
        changes={"brags": tiles},
    )
    assert (play(state, "brag 5").scores, times(state)) == ([points, 0], [11, 12])


def test_four_figures_in_the_column_tiles_column_score_12():
    assert play(position({2: "0d", 5: "0d 0d", 8: "0d", 9: "0d"}), "brag 8").scores[0] == 12


def test_a_brag_of_9_goes_to_the_lowest_band_if_its_own_is_taken_and_scores_9():
    state = play(position({8: "0d 0d 0d"}, markers={(8, 7): 1}), "brag 8")
    assert (state.scores[0], state.data[0].markers[7].tolist(), state.player) == (9, [0, 1, -1], 1)


def test_a_brag_of_6_is_illegal_if_the_lowest_band_is_taken():
    assert not legal(position({8: "0d 0d"}, markers={(8, 0): 1}), "brag")


def test_a_bragger_chooses_between_two_lower_bands():
    state = play(position({3: "0D 0D 0D"}, markers={(3, 13): 1}), "brag 3")
    assert legal(state) == ["band 0", "band 7"]
    assert (play(state, "band 7").scores[0], state.data[0].markers[2].tolist()) == (15, [-1, 0, 1])


def test_a_brag_of_0_takes_a_band():
    state = play(position({1: "0d"}), "brag 1")
    assert (state.scores[0], state.data[0].markers[0].tolist()) == (0, [0, -1, -1])


def test_a_brag_needs_a_figure_a_marker_and_none_there_already():
    assert legal(position({1: "0d", 2: "0d", 3: "1d"}, markers={(2, 13): 0}), "brag") == ["brag 1"]
    assert not legal(position({1: "0d"}, markers={(location, 0): 0 for location in range(2, 8)}), "brag")


def test_a_gift_needs_a_figure_at_the_carriage_and_a_free_shield():
    gifts = legal(position({2: "0d"}, guards={"contessina 4": 1}), "gift")
    assert gifts == [f"gift contessina {location}" for location in (1, 2, 3, 5, 6, 7, 8, 9)]


def test_each_gift_to_the_same_noble_costs_1_more():
    state = play(position({1: "0d", 9: "0d"}), "gift cosimo 1-2, pass 7, gift cosimo 2-3")
    assert times(state)[0] == 7
    assert times(play(state, "gift giovanni 5"))[0] == 5
    assert not legal(state, "gift")


@pytest.mark.parametrize(("round_", "released"), [(2, 0), (3, 2), (6, 1), (7, 0)])
def test_gifts_are_released_after_rounds_3_and_6(round_, released):
    assert all_pass(position({}, round_=round_)).data[0].gifts[0] == 3 + released


def test_only_the_first_to_pass_gains_2_time_and_rings_do_not_share():
    state = play(position({}, 3, time={0: 5, 1: 5}), "pass 1")
    assert "pass 1" not in legal(state)
    assert times(play(state, "pass 2")) == [7, 5, 12]


def test_a_turn_after_passing_swaps_the_rearmost_figure_that_is_behind_a_rival_of_its_rank():
    state = play(position({5: "1D 0D 1d 0d"}, time={0: 0}), "pass 5, dispatch 1")
    assert line(state, 5) == "1D 0D 0d 1d"
    assert (line(play(state, "dispatch 1"), 5), times(state)[0]) == ("0D 1D 0d 1d", 2)


def test_a_turn_after_passing_gains_time_and_then_points_if_nothing_swaps():
    state = play(position({5: "1D 0d"}, time={0: 9}), "pass 5, dispatch 1")
    assert (times(state)[0], state.scores[0]) == (12, 0)
    assert (times(play(state, "dispatch 1"))[0], state.scores[0]) == (12, 1)


def test_the_start_passes_left_and_time_past_12_is_lost():
    state = all_pass(position({}, time={0: 0, 1: 11}))
    assert (state.player, times(state)) == (1, [4, 12])
