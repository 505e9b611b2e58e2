import csv
import dataclasses
import json
import runpy
import tracemalloc
from collections import Counter
from functools import cache
from types import SimpleNamespace

import pytest
from support import ROOT, every_game, every_table, random_game, run_python

from florentine import baselines, envs
from florentine.envs.core.story import Story
from florentine.envs.toolkit import Kind, Verb, Words, event
from florentine.scripts.main import main


@cache
def finished(name, players=4, bot="heuristic"):
    return next(baselines.play_records(envs.load(name, players), bot, games=1))


def begun(name):
    record = {key: value for key, value in finished(name).items() if key not in ("scores", "winners")}
    return record | {"moves": record["moves"][:30]}


def of_kind(events, kind):
    return [each for each in events if each["kind"] == kind]


def sums(events, field, players):
    return [sum(each.get(field, 0) for each in events if each["seat"] == seat) for seat in range(players)]


def variant(name, story):
    """A finished game of Medici from another package, with its own words."""
    rules = dataclasses.replace(envs.load("medici").rules, name=name, story=story)
    *_, state = random_game(envs.load(rules), 0)
    return state


def events_of(state, viewer=None):
    return [each for move in Story().follow(state) for each in move.events(viewer)]


@every_table
def test_points_add_up_to_the_scores_after_every_decision_and_all_have_a_source(name, players):
    record = finished(name, players, "random" if players % 2 else "heuristic")
    events = list(envs.events(record))
    state, scores, rest = envs.load(name, players).new_state(deal=record["deal"]), [0] * players, events[::-1]
    for number, (_, action) in enumerate(record["moves"]):
        state.apply(action)
        while rest and rest[-1]["move"] == number:
            if "points" in (each := rest.pop()):
                scores[each["seat"]] += each["points"]
                assert each["source"] not in (None, "", "other")
        assert scores == state.scores
    assert not rest
    assert [(each["score"], each["win_share"]) for each in of_kind(events, "result")] == list(
        zip(state.scores, state.win_shares, strict=True)
    )
    assert {type(value) for each in events for value in each.values()} <= {int, float, str, type(None)}
    rounds = [each["round"] for each in events]
    assert rounds == sorted(rounds)
    assert rounds[0] == 1


def test_a_sale_names_its_lot_and_its_price():
    state = envs.load("medici").new_state(seed=1)
    for move in ("draw", "draw", "bid 3", "pass", "bid 7", "pass"):
        state.apply(move)
    *_, sale, payment, _ = envs.events(state.to_record())
    where = {"game": 0, "move": 5, "round": 1, "seat": 3}
    assert sale == {**where, "kind": "sale", "lot": "grain 0, fur 0, dye 4", "size": 3, "worth": 4, "price": 7}
    assert payment == {**where, "kind": "payment", "points": -7, "source": "lots"}


def test_florins_in_princes_and_time_in_florence_add_up_too():
    for name, field, kinds in (("princes", "florins", ("payment", "payout")), ("florence", "time", ("change",))):
        events, final = list(envs.events(finished(name))), envs.replay(finished(name)).data[0]
        changes = sums([each for each in events if each["kind"] in kinds], field, 4)
        assert [of_kind(events, "setup")[0][field] + change for change in changes] == final[field][:4].tolist()


def test_each_prestige_card_is_an_award_and_a_rival_learns_only_their_sum():
    state = envs.load("princes", 3).new_state(seed=0)
    while not state.is_over:
        state.apply("open prestige" if state.is_legal("open prestige") else state.legal_actions()[0])
    cards = [each for each in events_of(state) if each.get("source") == "prestige cards"]
    [(owner, held)] = Counter(each["seat"] for each in cards).most_common(1)
    own = [each for each in cards if each["seat"] == owner]
    assert len({each["card"] for each in own}) == held > 1
    seen = [each for each in events_of(state, (owner + 1) % 3) if each.get("source") == "prestige cards"]
    assert [(each["card"], each["points"]) for each in seen if each["seat"] == owner] == [
        (None, sum(each["points"] for each in own))
    ]


@every_game
def test_a_secret_field_is_empty_for_all_but_its_own_seat(name):
    state = envs.replay(finished(name))
    kinds = state.game.rules.words.all_kinds
    for each in events_of(state, 1):
        for field in set(kinds[each["kind"]].secrets) & set(each):
            assert (each[field] is None) == (each["seat"] != 1)


def test_a_game_without_events_gets_its_moves_and_its_changes_of_score():
    state = variant("silent", None)
    events = events_of(state)
    assert [(each["seat"], each["action"]) for each in of_kind(events, "move")] == state.history(0)
    assert [40 + points for points in sums(events, "points", 4)] == state.scores
    assert {(each["round"], each.get("source", "other")) for each in events} == {(None, "other")}
    assert state.story(0)[0] == "Seat {} plays {}.".format(*state.history(0)[0])


def test_a_verb_and_an_event_are_told_by_their_own_sentences():
    verbs = {"pass": Verb(sentence="{Who} {sits|sit} out.")}
    story = variant("wordy", Words(verbs=verbs, sentences={"start": "{Who} {has|have} {points}."})).story(0)
    assert story[0] == "Seat 0 has 40."
    assert {"Seat 1 sits out.", "Seat 0 plays stop."} <= set(story)


def test_a_verbs_sentence_does_not_give_away_a_secret_move():
    words = Words(verbs={"return": Verb(sentence="{Who} {returns|return} a card.")})
    rules = dataclasses.replace(envs.load("princes").rules, name="shy", story=words, secret_actions=("?", "?"))
    state = envs.load(rules).new_state(seed=0)
    state.apply(state.legal_actions()[0])
    assert (state.story(0), state.story(1)) == (["Seat 0 returns a card."], ["Seat 0 plays ?."])


def test_an_event_must_be_of_a_listed_kind():
    words = Words(event_kinds={"turn": Kind("a turn")}, move_events=lambda *_: [event("turn", 0, mood=1)])
    with pytest.raises(envs.FlorentineError, match="event_kinds lack the kind or a field"):
        events_of(variant("moody", words))


def test_a_misspelt_part_of_a_games_words_is_refused():
    with pytest.raises(TypeError, match="explain"):
        Verb(explain="It helps.")
    with pytest.raises(envs.FlorentineError, match="sentence for 'mvoe'"):
        Words(sentences={"mvoe": "It goes on."})
    with pytest.raises(envs.FlorentineError, match=r"the story of old must be a toolkit\.Words"):
        variant("old", SimpleNamespace(GOAL="Win.")).story(0)


def test_a_deal_may_hold_keys_that_we_do_not_know():
    record = finished("medici")
    assert envs.replay({**record, "deal": {**record["deal"], "note": 1}}).scores == record["scores"]


def write(path, records):
    envs.write_records(path, records)
    return str(path)


@every_game
def test_the_command_writes_the_same_events_as_csv_and_as_json_lines(name, tmp_path, capsys):
    short = begun(name)
    games, wanted = write(tmp_path / "games.jsonl", [short, short]), list(envs.events([short, short]))
    for out in (tmp_path / "events.csv", tmp_path / "events.jsonl", tmp_path / "events.jsonl", "-"):
        assert not main(["replay", games, "--events", str(out)])
    assert capsys.readouterr().out == (text := (tmp_path / "events.jsonl").read_text("utf-8"))
    assert list(map(json.loads, text.splitlines())) == wanted
    with (tmp_path / "events.csv").open(encoding="utf-8", newline="") as file:
        rows = [{name: cell for name, cell in row.items() if cell} for row in csv.DictReader(file)]
    assert rows == [{name: str(value) for name, value in each.items() if value is not None} for each in wanted]


@pytest.mark.parametrize(
    ("second", "words", "message"),
    [
        ("princes", ["events.csv"], "game 1 (line 2): the record is of princes, but the table has the columns of"),
        (None, ["events.csv"], "game 1 (line 2): record"),
        ("medici", ["events.txt"], "must end in .csv or .jsonl"),
        ("medici", ["games.jsonl"], "would replace"),
        ("medici", ["events.csv", "--seat", "0"], "does not go with --seat"),
    ],
)
def test_a_refusal_leaves_no_file(second, words, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    games = write("games.jsonl", [finished("medici"), finished(second) if second else {"format": 1}])
    assert main(["replay", games, "--events", *words])
    assert message in capsys.readouterr().err
    assert [file.name for file in tmp_path.iterdir()] == ["games.jsonl"]


def test_memory_does_not_grow_with_the_games():
    def records():
        return (begun("medici") for _ in range(12))

    list(envs.events(records()))
    tracemalloc.start()
    try:
        used = {each["game"]: tracemalloc.get_traced_memory()[0] for each in envs.events(records())}
    finally:
        tracemalloc.stop()
    assert used[11] - used[3] < 50_000


def test_the_designers_example_draws_its_pictures_and_accounts_for_every_point(tmp_path):
    pytest.importorskip("pandas")
    pytest.importorskip("matplotlib")
    example = runpy.run_path(str(ROOT / "examples/designer_report.py"))
    events = example["play"]("princes", 4, "pretrained", games=2, first=0)
    table = example["draw_sources"](events, example["Figure"]().add_subplot())
    results = events[events.kind == "result"]
    assert table.winners.sum() == pytest.approx(results[results.win_share > 0].score.mean())
    assert table.losers.sum() == pytest.approx(results[results.win_share == 0].score.mean())
    out = run_python(ROOT / "examples/designer_report.py", "medici", "--games", 2, "--workers", 1, "--out", tmp_path)
    assert "median price on day 3" in out
    assert (tmp_path / "medici.png").read_bytes().startswith(b"\x89PNG")
