"""Playing, keeping and reviewing games through the server."""

import gzip
import io
import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from urllib.parse import quote

import pytest
from support import ROOT, every_game, every_table, mid_game, random_game

from florentine import baselines, envs
from florentine.baselines.bots.packaged import packaged_bots
from florentine.envs import FlorentineError
from florentine.envs.core.story import Story
from florentine.envs.words.reader import capitalised


def first_move(visitor, name):
    frame = visitor.view(name)
    return frame, visitor.act(name, "move", frame, moves=frame["gestures"][0]["moves"])


@every_table
def test_any_table_starts_with_a_person_in_its_last_seat(name, players, visitor):
    frame = visitor.view(visitor.start(name, players, [players - 1]), players - 1)
    assert (frame["next"], frame["player"]) == ("turn", players - 1)
    assert all(action["explain"] for action in frame["actions"].values())


@every_game
def test_every_bot_on_offer_can_be_seated_again_from_the_saved_game(name, visitor):
    bots = visitor.folder.catalogue.bots(envs.load(name))
    ladder = visitor.folder.catalogue.describe(envs.load(name))["ladder"]
    assert sorted(bots) == sorted(rung["name"] for rung in ladder) == sorted(packaged_bots(envs.load(name)))
    for bot in bots:
        with visitor.folder.open(visitor.start(name, bots=[bot])) as opened:
            assert [name.partition(":")[0] for name in opened.live.names.values()] == [bot, bot]


def test_only_the_person_to_move_is_asked_a_question(visitor):
    name = visitor.start("princes", people=[1])
    waiting, moving = visitor.view(name, 1, at=0), visitor.view(name, 1)
    assert (waiting["next"], waiting["question"]) == ("wait", "")
    assert moving["question"] == "Give back one profession. You keep the others."


def test_a_restart_loses_nothing_and_an_open_tab_goes_on(new_visitor):
    visitor = new_visitor()
    first_move(visitor, name := visitor.start())
    frame, restarted = visitor.view(name), new_visitor()
    assert restarted.view(name) == frame
    restarted.act(name, "move", frame, moves=frame["gestures"][0]["moves"])


def test_the_terminal_goes_on_with_a_game_and_the_server_follows(visitor, florentine, monkeypatch):
    frame = visitor.view(name := visitor.start())
    before, move = visitor.record(name)["moves"], frame["gestures"][0]["moves"][0]
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{move}\n"))
    assert florentine("play", "--resume", visitor.folder.path / f"{name}.json")[0] == 0
    assert visitor.record(name)["moves"][: len(before) + 1] == [*before, [0, move]]
    visitor.act(name, "move", frame, 409, moves=[move])
    assert visitor.view(name)["at"] > frame["at"]


def test_undo_goes_back_to_the_same_position_and_a_hint_changes_nothing(visitor):
    frame, _ = first_move(visitor, name := visitor.start())
    later = visitor.view(name)
    assert visitor.act(name, "undo", later) == frame
    assert "no move to take back" in visitor.act(name, "undo", frame, 400)["error"]
    assert visitor.act(name, "hint", frame, bot="random")["moves"][0] in frame["actions"]
    first_move(visitor, name)
    assert visitor.view(name) == later


def test_a_hint_turns_and_places_a_piece(visitor):
    for state in random_game(envs.load("princes", 3), 0):
        if state.game.action_name(state.legal_actions()[0]).startswith("orient"):
            break
    frame = visitor.view(name := visitor.add(state, [state.player]), state.player)
    moves = visitor.act(name, "hint", frame, bot="random")["moves"]
    assert [move.split()[0] for move in moves] == ["orient", "place"]
    assert moves in [gesture["moves"] for gesture in frame["gestures"]]
    visitor.act(name, "move", frame, 400, moves=[moves[0], "place g7"])
    assert visitor.view(name, state.player) == frame


def test_of_equal_requests_at_once_one_is_played(visitor):
    frame = visitor.view(name := visitor.start(people=[0, 1, 2]), 0)
    frame = visitor.view(name, frame["player"])
    body = {"seat": frame["seat"], "position": frame["position"], "moves": ["draw"]}
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda _: visitor.new_client().post(f"/api/games/{name}/move", json=body), range(4))
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409, 409]
    assert len(visitor.record(name)["moves"]) == 1


def test_a_game_is_downloaded_and_listed_while_it_is_being_saved(visitor, monkeypatch):
    frame, answers = visitor.view(name := visitor.start()), []
    readers = {path: visitor.new_client() for path in (f"/api/games/{name}/record", "/api/lobby")}

    def replace_as_windows_does(partial, target):
        target.unlink()  # for a moment, the name cannot be opened
        answers.extend(pool.submit(reader.get, path) for path, reader in readers.items())
        wait(answers, timeout=0.3)
        partial.replace(target)

    monkeypatch.setattr("florentine.envs.util.files.replace", replace_as_windows_does)
    with ThreadPoolExecutor(2) as pool:
        visitor.act(name, "move", frame, moves=frame["gestures"][0]["moves"])
    record, lobby = (answer.result().json for answer in answers)
    assert record == visitor.record(name)
    assert [game["name"] for game in lobby["games"]] == [name]


def test_a_game_that_another_program_held_for_a_moment_opens_afterwards(visitor, monkeypatch):
    name = visitor.start()

    def held(path):
        raise FlorentineError("permission denied")

    with monkeypatch.context() as patch:
        patch.setattr("florentine.scripts.web.folder.read_records", held)
        assert len(visitor.folder.unreadable()) == 1
    assert visitor.view(name)["next"] == "turn"


def test_a_move_that_cannot_be_saved_is_not_made(visitor, monkeypatch):
    frame = visitor.view(name := visitor.start())

    def full_disk(path):
        raise FlorentineError("no space left")

    with monkeypatch.context() as patch:
        patch.setattr("florentine.scripts.web.folder.write_whole", full_disk)
        assert "no space" in visitor.act(name, "move", frame, 400, moves=frame["gestures"][0]["moves"])["error"]
    assert visitor.view(name) == frame


def test_a_game_that_changes_while_a_bot_thinks_is_not_overwritten(visitor):
    file = visitor.folder.path / f"{(name := visitor.start(people=[]))}.json"
    elsewhere = json.dumps(mid_game(envs.load("medici")).to_record())

    def think():
        with visitor.folder.open(name) as opened:
            opened.reach(1)
            file.write_text(elsewhere)

    with pytest.raises(FlorentineError, match="another program"):
        think()
    assert file.read_text() == elsewhere


def test_a_run_is_one_bot_however_its_path_is_spelled(new_visitor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run").mkdir()
    shutil.copy(ROOT / "baselines/networks/pretrained/medici-v0.npz", tmp_path / "run/weights.npz")
    visitor = new_visitor(bots=["run", "run/"])
    assert sum("run" in bot for bot in visitor.folder.catalogue.bots(envs.load("medici"))) == 1
    state = envs.load("medici", 4).new_state(seed=0)
    assert visitor.view(visitor.add(state, bots=["run", "run/", "./run"]))["next"] == "turn"


def test_the_end_names_every_seats_prestige_cards_and_adds_up(visitor):
    *_, state = random_game(envs.load("princes", 3), 0)
    cards = [event for event in envs.events([state.to_record()]) if event.get("source") == "prestige cards"]
    result = visitor.view(visitor.add(state))["result"]
    assert {card["seat"] for card in cards} - {0}
    assert sum(" PP from " in note for note in result["notes"]) == len(cards)
    assert [sum(column) for column in zip(*dict(result["breakdown"]).values(), strict=True)] == state.scores


@every_game
def test_each_round_has_one_payday_whose_sum_is_its_change_of_score(name, visitor):
    *_, state = random_game(game := envs.load(name, 3), 0)
    saved, scores, frame, rounds = visitor.add(state), game.new_state(seed=0).scores, {"at": 0, "next": "wait"}, []
    positions = [move.after for move in Story().follow(state)]
    while frame["next"] != "stop":
        frame = visitor.view(saved, heard=frame["at"])
        changes = [sum(column) for column in zip(*dict(frame["payday"]["sheet"]).values(), strict=True)]
        scores = [score + change for score, change in zip(scores, changes, strict=True)]
        assert scores == positions[frame["at"] - 1].scores[:3].tolist()
        sources = [capitalised(source) for source in game.rules.words.sources]
        assert (rows := list(dict(frame["payday"]["sheet"]))) == [source for source in sources if source in rows]
        rounds.append(int(frame["payday"]["title"].split()[1]))
    assert rounds == list(range(1, {"medici": 3, "princes": 7, "florence": 9}[name] + 1))


def test_overpaying_costs_at_least_what_was_overpaid_and_lowers_the_chance(visitor):
    state = envs.load("medici", 4).new_state(seed=1)
    for move in ("stop", "pass", "pass", "pass", "bid 40"):
        state.apply(move)
    name = visitor.add(state)
    costs = [
        visitor.post(f"games/{name}/cost", at=4, played=played, advised=advised)["cost"]
        for played, advised in (("bid 40", "bid 10"), ("bid 10", "bid 40"), ("pass", "pass"))
    ]
    assert 30 < costs[0] < 70  # with no florins left, the rest of the day is lost too
    assert costs[1:] == [None, None]
    before, after = (visitor.post(f"games/{name}/chances", at=at)["chances"] for at in (4, 5))
    assert (sum(before), after[0] < before[0] / 2) == (pytest.approx(1), True)
    assert "is illegal" in visitor.post(f"games/{name}/cost", 400, at=0, played="pass", advised="draw")["error"]


def test_a_sound_move_is_not_blamed_for_the_luck_of_one_line(visitor):
    """The heuristic, playing on, ends 69 points worse after this free placement. A network loses about 2."""
    state = envs.load("florence", 4).new_state(seed=31)
    for location in (6, 5, 7, 3):
        state.apply(f"dispatch {location}")
    name = visitor.add(state)
    assert visitor.post(f"games/{name}/cost", at=3, played="dispatch 3", advised="dispatch 1") == {"cost": None}


def test_a_run_on_the_command_line_is_offered_in_its_own_game(new_visitor, tmp_path):
    weights = str(shutil.copy(ROOT / "baselines/networks/pretrained/medici-v0.npz", tmp_path / "mine.npz"))
    visitor = new_visitor(bots=[weights])
    kinds = visitor.client.get("/api/lobby").json["kinds"]
    assert [kind["game"] for kind in kinds if weights in (rung["name"] for rung in kind["ladder"])] == ["medici"]
    assert [kind["game"] for kind in kinds if kind["rival"] == weights] == ["medici"]
    assert all(kind["adviser"].startswith("pretrained-v") for kind in kinds if kind["game"] in envs.GAMES)
    first_move(visitor, name := visitor.start(bots=[weights]))
    assert visitor.view(name)["next"] == "turn"
    spelled = {**visitor.record(name), "table": {"people": [0], "bots": [f"{tmp_path}/./mine.npz"], "seed": 0}}
    assert visitor.view(visitor.folder.add(spelled))["next"] == "turn"
    assert "--against" in new_visitor().post(f"games/{name}/view", 400, seat=0)["error"]


@pytest.mark.parametrize(("encoding", "suffix"), [("utf-8-sig", ".json"), ("utf-16", ".TXT"), ("utf-8", ".GZ")])
def test_any_game_of_a_file_is_opened_however_the_file_was_saved(encoding, suffix, visitor):
    records = [mid_game(envs.load("medici"), seed).to_record() for seed in range(2)]
    contents = "\r\n".join(map(json.dumps, records)).encode(encoding)
    contents = gzip.compress(contents) if suffix == ".GZ" else contents
    first, second = (visitor.upload(contents, f"?name=games{suffix}{index}").json for index in ("", "&index=1"))
    assert [visitor.record(each["name"]) for each in (first, second)] == records
    assert (first["name"], first["has_more"], second["name"]) == ("games", True, "games-2")


@pytest.mark.parametrize(
    ("given", "kept"),
    [("../../up.json", "up"), ("C:\\a\\b.json", "C-a-b"), (".hid\0.json", "hid"), ("é" * 99, "é" * 50)],
)
def test_an_opened_games_name_stays_inside_the_folder(given, kept, visitor):
    visitor.upload(json.dumps(mid_game(envs.load("medici")).to_record()), f"?name={quote(given)}")
    assert [file.name for file in visitor.folder.path.iterdir()] == [f"{kept}.json"]


def test_a_review_gives_the_networks_own_numbers_and_play_goes_on_from_any_position(visitor):
    state = mid_game(game := envs.load("medici"))
    name, decisions = visitor.upload(json.dumps(state.to_record())).json["name"], []
    while len(decisions) < len(state.moves):
        decisions += visitor.post(f"games/{name}/analysis", bot="pretrained-v0", start=len(decisions))["decisions"]
    assert [[decision["seat"], decision["played"]] for decision in decisions] == state.to_record()["moves"]
    earlier, decision = mid_game(game, moves=12), decisions[12]
    chances, _ = baselines.load_bot("pretrained-v0", game).assess(earlier)
    assert (decision["choice"], decision["likeliest"][0]["chance"]) == (
        game.action_name(chances.argmax()),
        chances.max(),
    )
    branch = visitor.post(f"games/{name}/branch", at=decision["at"], people=[earlier.player], bots=["random"])["name"]
    assert envs.replay(visitor.record(branch)) == earlier
    assert visitor.view(branch, earlier.player)["next"] == "turn"
    assert visitor.record(name) == state.to_record()
