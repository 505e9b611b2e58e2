"""No response holds what the viewing seat may not know."""

import copy
import json
import random

import pytest
from support import every_game

from florentine import envs
from florentine.envs.core.story import Story

SEED = 7_777_777_777_777


def other_princes(deal):
    """Seat 0 has the same four cards, and all else differs."""
    deal["professions"][4:] = deal["professions"][:3:-1]
    for pile in ("reshuffle", "bonus", "prestige"):
        deal[pile].reverse()


def other_florence(deal):
    """It differs in the rivals' schemes, the piles and the last three rounds."""
    deal["schemes"][1:] = deal["schemes"][:0:-1]
    deal["destinations"][6:], deal["time"][5:] = deal["destinations"][:5:-1], deal["time"][:4:-1]
    for pile in deal["scandals"].values():
        pile.reverse()


def other_medici(deal):
    for days in deal.values():
        for later in days[1:]:
            later.reverse()


# How the second deal differs, the stage at which that starts to show, and the moves that would show it sooner.
TWINS = {
    "medici": (other_medici, "Day 2", (), ()),
    "princes": (other_princes, "Round 4", ("work", "recruit"), ("buy", "open prestige", "raise")),
    "florence": (other_florence, "Round 5", ("play", "discard"), ("brag", "gift")),
}


def responses_to_seat_0(visitor, state, seed):
    """People have all three seats, and choose the same way in both games."""
    _, stage, by_anyone, by_seat_0 = TWINS[state.game.name]
    name, rng, heard = visitor.add(state, [0, 1, 2], [], seed), random.Random(0), []
    frame = visitor.view(name)
    while not frame["stage"].startswith(stage):
        heard.append(frame)
        if frame["next"] == "wait":
            frame = visitor.view(name, at=frame["at"] + 1)
            continue
        turn = frame if frame["next"] == "turn" else visitor.view(name, frame["player"])
        avoided = by_anyone + by_seat_0 * (turn is frame)
        gesture = rng.choice([each for each in turn["gestures"] if not each["moves"][0].startswith(avoided)])
        if turn is frame:
            heard.append(visitor.act(name, "hint", frame, bot="pretrained-v0"))
            heard.append(visitor.act(name, "move", frame, 400, moves=["no such move"]))
        visitor.act(name, "move", turn, moves=gesture["moves"])
        frame = visitor.view(name, at=frame["at"] + 1)
    return [*heard, visitor.client.get(f"/api/games/{name}").json], visitor.record(name)


@every_game
def test_two_games_that_differ_only_in_secrets_give_a_seat_the_same_responses(name, visitor):
    game = envs.load(name, 3)
    state = game.new_state(seed=0)
    deal = copy.deepcopy(state.to_record()["deal"])
    TWINS[name][0](deal)
    (heard, record), (twin, twin_record) = (
        responses_to_seat_0(visitor, each, seed) for seed, each in enumerate([state, game.new_state(deal=deal)])
    )
    assert record["deal"] != twin_record["deal"]
    assert len(heard) == len(twin) > 30
    for one, other in zip(heard, twin, strict=True):
        assert one == other


def test_a_rivals_forced_move_looks_like_a_chosen_one_and_the_seed_is_never_sent(visitor):
    name, rng, waits = visitor.start(seed=SEED), random.Random(0), {}
    frame = visitor.view(name, at=0)
    while frame["next"] != "stop":
        if frame["next"] == "turn":
            frame = visitor.act(name, "move", frame, moves=rng.choice(frame["gestures"])["moves"])
            continue
        waits[frame["at"]] = sorted(frame), frame["can_undo"], visitor.act(name, "undo", frame, 409)
        at, frame = frame["at"], visitor.view(name, at=frame["at"] + 1)
        assert frame["at"] == at + 1
    moves = Story().follow(envs.replay(visitor.record(name)))
    assert {moves[at].index is None for at in waits if moves[at].seat} == {True, False}
    assert len({json.dumps(shape) for shape in waits.values()}) == 1
    assert {moves[at - 1].seat for at, _, line in frame["story"] if "no choice" in line} == {0}
    assert str(SEED) not in "".join([*visitor.heard, visitor.client.get("/api/lobby").text])


@pytest.mark.parametrize("people", [[0], [0, 2]])
def test_play_shows_neither_a_bots_seat_nor_all_hands(people, visitor):
    name = visitor.start("princes", people=people)
    frame = visitor.view(name)
    assert "only in a review" in visitor.post(f"games/{name}/view", 403, seat=1)["error"]
    assert visitor.view(name, None) == {"next": "hand over", "player": 0}
    for verb, body in {"hint": {"bot": "random"}, "undo": {}, "move": {"moves": ["pass"]}}.items():
        visitor.act(name, verb, {**frame, "seat": 1}, 403, **body)


def test_a_person_who_is_not_to_move_gets_no_choices_and_no_hint(visitor):
    name = visitor.start("princes", people=[0, 1])
    frame = visitor.view(name, 1)
    assert "gestures" not in frame
    assert not any("why_not" in region for region in frame["regions"].values())
    assert "only for the seat to move" in visitor.act(name, "hint", frame, 400, bot="random")["error"]
    assert visitor.act(name, "move", frame, 400, moves=["return poet"]) == {"error": "seat 1 is not to move"}


def test_a_review_from_a_seat_keeps_to_what_it_knew(visitor):
    name = visitor.start("princes", people=[0])
    visitor.act(name, "move", frame := visitor.view(name), moves=frame["gestures"][0]["moves"])
    visitor.view(name)
    hidden = visitor.record(name)["deal"]["professions"][4:12]
    for seat, is_shown in ((0, False), (None, True)):
        frame = visitor.post(f"games/{name}/review", seat=seat, at=3)
        assert all((card in json.dumps([frame["svg"], frame["story"]])) == is_shown for card in hidden)
    decisions = visitor.post(f"games/{name}/analysis", seat=0, bot="random", start=0)["decisions"]
    assert [decision["seat"] for decision in decisions] == [0]


def test_a_failed_bots_cause_goes_only_to_the_terminal(new_visitor, tmp_path, monkeypatch, capsys):
    code = "class Bot:\n def __init__(self, *_): pass\n def act(self, state): raise KeyError('my secret hand')"
    (tmp_path / "failing_rival.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    visitor = new_visitor(bots=["failing_rival:Bot"])
    name = visitor.start("princes", people=[1], bots=["failing_rival:Bot"])
    error = visitor.post(f"games/{name}/view", 400, seat=1)["error"]
    assert error == "the bot failing_rival:Bot failed; the server's terminal says why"
    assert "my secret hand" in capsys.readouterr().err
