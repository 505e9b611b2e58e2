import pytest
from florence.florence_positions import all_pass, hand, legal, packaged_components, play, position, times

FULL_HAND = "loan loan loan loan delay"


def test_cosimo_pays_orange_blue_blue_blue_11_and_13():
    assert all_pass(position({5: "0d 1d 1d 1d"})).scores == [11 + 1, 13]  # and 1 for the prime place


def test_contessina_pays_a_maestro_13_a_donna_9_and_debutantes_nothing():
    assert all_pass(position({3: "0M 1D 0d 1d"}, round_=2)).scores == [13 + 1, 9]


@pytest.mark.parametrize(
    ("round_", "stop", "scores"),
    [(4, 4, [14 + 2, 9 + 3, 6, 1]), (5, 6, [17 + 2, 12 + 4, 7, 0]), (8, 2, [22, 15 + 5, 9, 0])],
)
def test_later_rounds_pay_more_and_places_past_the_list_nothing(round_, stop, scores):
    state = position({stop: "0M 1M 2M 1D 3D 3D"}, 4, round_=round_)  # in round 8 the carriage is there already
    assert play(state, "pass 7, pass 8, pass 9, pass 1").scores == scores


def test_prime_places_score_where_the_noble_enters_and_not_where_he_starts():
    state = position({1: "0d", 5: "1d 0d", 3: "1d", 8: "0d"}, round_=4)
    assert all_pass(state).scores == [2, 4]


def test_giovanni_offers_the_second_what_the_first_declines():
    state = all_pass(position({8: "0d 1d"}, round_=3))
    assert (state.player, legal(state)) == (0, ["accept", "decline"])
    play(state, "decline, accept")
    assert (state.scores, times(state)) == ([1, 20], [12, 12 - 4 + 4])


def test_giovanni_goes_by_figures_then_by_the_foremost_until_his_offers_run_out():
    state = all_pass(position({8: "3D 0D 2d 1d 2d"}, 4, round_=3))
    play(state, "accept, accept, accept")
    assert state.scores == [5, 0, 20, 12 + 1]
    assert state.data[0].round_index == 3


def test_a_player_short_of_time_may_discard_for_an_offer():
    state = all_pass(position({8: "1d"}, round_=3, time={1: 2}, hands={1: "loan boast"}))
    assert legal(state) == ["discard boast", "discard loan", "decline"]
    assert play(state, "discard loan, discard boast, accept").scores == [0, 21]


def test_a_player_who_cannot_make_up_the_time_is_passed_over():
    state = all_pass(position({8: "1d 0d"}, round_=3, time={1: 2}, hands={1: "loan"}))
    assert (state.player, play(state, "accept").scores) == (0, [20, 1])


def test_spies_and_top_braggers_draw_once_each_clockwise_from_the_starter():
    state = position({5: "0d 1d 2d"}, 3, markers={(5, 7): 0, (5, 0): 1}, guards={"contessina 5": 2})
    assert [hand(all_pass(state.clone()), seat) for seat in range(3)] == [["shortcut"], [], ["procession"]]
    state = position({5: "0d"}, markers={(5, 0): 0}, guards={"contessina 5": 0})
    assert hand(all_pass(state), 0) == ["shortcut"]


def test_a_top_bragger_without_a_figure_draws_nothing_and_nor_does_the_next():
    state = all_pass(position({5: "1d"}, markers={(5, 7): 0, (5, 0): 1}))
    assert hand(state, 0) == hand(state, 1) == []


@pytest.mark.parametrize(("option", "figure", "cards"), [(False, "1d", 1), (True, "1d", 0), (True, "0d", 1)])
def test_a_spy_needs_family_only_with_the_option(option, figure, cards):
    state = position({5: figure}, guards={"contessina 5": 0}, spy_needs_family=option)
    assert len(hand(all_pass(state), 0)) == cards


def test_a_full_hand_takes_time_or_discards_and_draws():
    state = all_pass(position({}, hands={1: FULL_HAND}, time={1: 0}, guards={"contessina 5": 1}))
    assert (state.player, legal(state)) == (1, ["discard loan", "discard delay", "take time"])
    kept, swapped = play(state.clone(), "take time"), play(state, "discard delay")
    assert times(kept)[1] == times(swapped)[1] == 1 + 2
    assert (hand(kept, 1), hand(swapped, 1)) == (FULL_HAND.split(), ["shortcut", *["loan"] * 4])


def test_an_empty_pile_gives_nothing_not_even_time():
    hands = dict(enumerate(f"{name} " * 5 for name in ("shortcut", "procession", "summons", "eviction")))
    state = all_pass(position({}, 4, hands=hands, time={3: 0}, guards={"contessina 5": 3}))
    assert (state.data[0].round_index, times(state)[3]) == (1, 2)


@pytest.mark.parametrize(("figures", "pay"), list(enumerate([0, 2, 5, 9, 14, 20, 27, 27])))
def test_a_scheme_pays_for_the_figures_at_its_locations(figures, pay):
    family = ["0D", "0D", "0D", "0d", "0d", "0d", "0d"][:figures]
    state = position({1: " ".join(family[:3]), 3: " ".join(family[3:])}, round_=9, time={0: 10})
    assert all_pass(state).scores[0] == pay + 6


def test_scandals_become_time_without_limit_and_2_time_pay_a_point():
    assert all_pass(position({}, round_=9, hands={0: FULL_HAND}, time={1: 3})).scores == [8, 1]


@pytest.mark.parametrize(
    ("lines", "guards", "winners"),
    [
        ({7: "1d"}, {"cosimo 1-2": 0}, [1]),
        ({7: "1d", 8: "0M"}, {"cosimo 1-2": 0}, [0]),
        ({7: "1d", 8: "0M"}, {}, [0, 1]),
    ],
)
def test_ties_go_to_figures_then_gifts_and_are_then_shared(lines, guards, winners):
    state = all_pass(position(lines, round_=9, guards=guards))
    assert (state.scores, state.winners) == ([6, 6], winners)


def test_corrected_components_change_the_route_and_the_pay():
    components = packaged_components()
    components["board"]["route"] = [1, 2, 3, 4, 5, 6, 7, 8, 9]
    components["pay"]["cosimo"][0] = [30, 1]
    assert all_pass(position({5: "0d 1d 1d", 2: "1d"}, components=components)).scores == [31, 2]
