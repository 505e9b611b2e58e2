import dataclasses
import re

import pytest
from support import every_game, every_table, mid_game, random_game

from florentine import envs
from florentine.envs.core.story import Story


def finished(name, players=4, seed=0):
    *_, state = random_game(envs.load(name, players), seed)
    return state


def told(state, viewer):
    return [line for move in Story().follow(state) for line in move.words(viewer)]


@every_table
def test_the_story_has_every_decision_and_ends_where_the_engine_does(name, players):
    state = finished(name, players)
    moves = Story().follow(state)
    decisions = [(move.seat, state.game.action_name(move.action)) for move in moves if move.index is not None]
    assert decisions == state.moves
    assert moves[-1].after.tobytes() == state.data.tobytes()
    assert all(move.words(None) for move in moves)
    last = moves[-1].words(0)[-1].split(". ")[-1]
    assert [int(seat) for seat in re.findall(r"\d", last)] == state.winners


@every_game
def test_a_story_follows_an_undo_and_a_new_game(name):
    game, story = envs.load(name), Story()
    for state in (mid_game(game, 0, 10), mid_game(game, 0, 20), mid_game(game, 0, 5), mid_game(game, 1, 15)):
        assert story.follow(state)[-1].after.tobytes() == state.data.tobytes()


@every_game
def test_only_the_mover_hears_that_a_move_was_forced(name):
    forced = [move for move in Story().follow(finished(name)) if move.index is None]
    assert forced
    for move in forced:
        rival = (move.seat + 1) % 4
        assert move.words(rival) == dataclasses.replace(move, index=0).words(rival)
        assert "(no choice)" in move.words(move.seat)[0]


# Each finds a seat's gains or losses in the sentences of one game, given the seat.
LEDGERS = {
    "medici": [(r"Seat {} is paid (\d+)", 1), (r"Seat {} buys .* for (\d+)", -1)],
    "princes": [(r"Seat {} (?:.*earns|takes) (\d+) PP", 1), (r"Seat {} .*selling (\d+) PP", -1)],
    "florence": [
        (r"seat {} (?:-\d time, )?\+(\d+)", 1),
        (r"Seat {} [^;\n]*(?::|time,) \+(\d+) point", 1),
        (r"Seat {} has passed, and gains (1) point", 1),
        (r"Seat {} scores (\d+)", 1),
        (r"Seat {} scores .* and (\d+) for time", 1),
    ],
}


@every_game
@pytest.mark.parametrize("seed", range(3))
def test_a_seat_is_told_of_every_point_that_anyone_gains_or_loses(name, seed):
    state = finished(name, 5, seed)
    text, scores = "\n".join(told(state, 0)), state.game.new_state(seed=seed).scores
    for seat in range(5):
        for pattern, sign in LEDGERS[name]:
            scores[seat] += sign * sum(map(int, re.findall(pattern.format(seat), text)))
    assert scores == state.scores


def test_a_rivals_choice_of_cards_sounds_the_same_whatever_it_is():
    checked, story = set(), Story()
    for state in random_game(envs.load("princes"), 0):
        verbs = {state.game.action_name(action).split()[0] for action in state.legal_actions()}
        if verbs in ({"keep"}, {"return"}):
            heard = set()
            for action in state.legal_actions()[:2]:
                branch = state.clone()
                branch.apply(action)
                move = next(move for move in story.follow(branch) if move.index == len(state.moves))
                heard.add(tuple(move.words((state.player + 1) % 4)))
            assert len(heard) == 1
            checked |= verbs
        if len(checked) == 2 and len(state.moves) > 60:
            return
    pytest.fail("no card was chosen")


def test_a_rivals_scandals_and_scheme_are_not_named():
    state = finished("florence")
    secret = re.compile(r"Seat (\d) (?:draws [a-z]|scores \d+ for scheme)")
    assert {match[1] for line in told(state, 2) if (match := secret.match(line))} == {"2"}
    assert any(re.match(r"Seat [013] draws \d", line) for line in told(state, 2))
    assert not any(re.match(r"Seat \d draws \d", line) for line in told(state, None))
