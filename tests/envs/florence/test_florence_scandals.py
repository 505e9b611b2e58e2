from florence.florence_positions import hand, legal, line, pile, play, position, times

from florentine.envs.florence.state import LOAN


def test_a_discard_gains_1_time_keeps_the_turn_and_goes_under_the_pile():
    state = play(position({}, hands={0: "loan boast"}, time={0: 11}), "discard loan")
    assert (state.player, times(state), hand(state, 0)) == (0, [12, 12], ["boast"])
    assert pile(state.data[0], 2)[-1] == LOAN
    assert not legal(state, "discard")


def test_a_scandal_needs_its_time():
    assert legal(position({1: "0d"}, hands={0: "favour invitation"}, time={0: 2}), "play") == ["play invitation"]


def test_only_scandals_without_targets_can_be_played_to_no_effect():
    assert not legal(position({}, hands={0: "shortcut summons eviction favour rumour"}), "play")
    assert len(legal(position({}, hands={0: "boast loan banquet delay whisper"}), "play")) == 4


def test_shortcut_takes_one_or_two_steps_that_pay_rivals_guards_and_use_no_discount():
    guards = {"cosimo 1-2": 0, "cosimo 2-3": 1}
    state = play(position({1: "0d"}, hands={0: "shortcut"}, guards=guards), "play shortcut")
    assert legal(state) == ["move debutante 1-2", "move debutante 1-4"]
    assert "end turn" in legal(play(state, "move debutante 1-2"))
    play(state, "move debutante 2-3")
    assert (state.player, times(state), state.scores, state.data[0].discounts[0]) == (1, [11, 12], [0, 2], 0)


def test_procession_takes_up_to_four_steps_with_any_figures():
    state = position({1: "0d", 9: "0D"}, hands={0: "procession"}, time={0: 2})
    play(state, "play procession, move debutante 1-2, move donna 9-6, move debutante 2-3")
    assert play(state.clone(), "end turn").player == 1
    assert (line(play(state, "move donna 6-3"), 3), state.player, times(state)[0]) == ("0D 0d", 1, 0)


def test_summons_brings_a_figure_from_elsewhere_to_cosimo_as_an_arrival():
    state = position({1: "1D 0d", 9: "0D 0d"}, hands={0: "summons"}, guards={"giovanni 1": 0})
    assert legal(play(state, "play summons")) == ["pick debutante 9", "pick donna 9"]
    assert (line(play(state, "pick donna 9"), 1), times(state)[0]) == ("0D 1D 0d", 10)
    assert not legal(position({1: "1d 1d 1d 1d", 9: "0d"}, hands={0: "summons"}), "play")


def test_eviction_pushes_a_rivals_last_debutante_past_all_guards():
    lines = {5: "0d 1d", 2: "0d", 4: "1D 1D 1d 0d", 6: "1D"}
    state = position(lines, hands={0: "eviction"}, guards={"cosimo 2-5": 1, "giovanni 2": 1})
    assert legal(play(state, "play eviction")) == ["push 5-2", "push 5-6", "push 5-8"]
    assert (line(play(state, "push 5-2"), 2), state.scores, times(state)[0]) == ("0d 1d", [0, 0], 10)


def test_favour_promotes_for_3_time():
    state = play(position({5: "1D 0D 0d"}, hands={0: "favour"}), "play favour, promote donna 5")
    assert (line(state, 5), times(state)[0]) == ("0M 1D 0d", 9)


def test_rumour_sends_a_rivals_prime_figure_to_the_back_of_its_rank():
    lines = {1: "1D 1D 0d", 2: "1D 2D 0D 0d", 3: "0d 1d", 4: "1d 2d"}
    state = play(position(lines, 3, hands={0: "rumour"}), "play rumour")
    assert legal(state) == ["demote 2", "demote 4"]
    assert (line(play(state, "demote 2"), 2), times(state)[0]) == ("2D 0D 1D 0d", 11)


def test_boast_scores_2_for_each_brag():
    state = play(position({}, hands={0: "boast"}, markers={(1, 0): 0, (2, 7): 0, (3, 0): 1}), "play boast")
    assert (state.scores, times(state)[0]) == ([4, 0], 11)


def test_whisper_takes_the_rearmost_figure_to_the_front_of_its_rank():
    state = position({1: "1D 0d 1d 0d", 2: "1D 0D", 3: "1M 0d 1d"}, hands={0: "whisper"}, time={0: 0})
    assert legal(play(state, "play whisper")) == ["pick debutante 1", "pick donna 2"]
    assert line(play(state, "pick debutante 1"), 1) == "1D 0d 0d 1d"


def test_invitation_dispatches_for_2_time():
    state = play(position({}, hands={0: "invitation"}), "play invitation, dispatch 4")
    assert (line(state, 4), times(state)[0]) == ("0d", 10)


def test_loan_gains_3_time_up_to_12():
    assert times(play(position({}, hands={0: "loan"}, time={0: 1}), "play loan"))[0] == 4
    assert times(play(position({}, hands={0: "loan"}, time={0: 11}), "play loan"))[0] == 12


def test_banquet_scores_2_for_each_location_controlled():
    state = position({1: "1D 0d 0d", 2: "0d 1d", 3: "1d 0d", 4: "0D"}, hands={0: "banquet"})
    assert (play(state, "play banquet").scores, times(state)[0]) == ([6, 0], 11)


def test_delay_costs_each_rival_1_time_if_they_have_any():
    assert times(play(position({}, 3, hands={0: "delay"}, time={1: 0}), "play delay")) == [11, 0, 11]
