import dataclasses
import hashlib
import io
import json
import re
import shutil
import sys
import types

import pytest
from support import ROOT, every_game, mid_game, run_python

from florentine import baselines, envs
from florentine.envs.core.registry import REGISTERED
from florentine.scripts.playing.live_game import LiveGame
from florentine.scripts.terminal.keyboard import Keyboard
from florentine.scripts.terminal.move_list import grouped_moves

QUICK = ("--against", "random", "--hint", "random", "--seed", 1)  # in Medici, seat 0 then selects first


@pytest.fixture
def play(florentine, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(lines, *words):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return florentine("play", *words)

    return run


def saved(path="medici-game.json"):
    (record,) = envs.read_records(path)
    return envs.replay(record)


@every_game
@pytest.mark.parametrize("seats", [[1], [0, 2]])
def test_people_play_a_game_through(name, seats, play, monkeypatch):
    monkeypatch.setattr(Keyboard, "ask", lambda self, prompt, choices, preview: choices[0])
    status, out, _ = play([], name, "--players", 3, "--seat", *seats, *QUICK)
    state = saved(f"{name}-game.json")
    assert (status, state.is_over) == (0, True)
    assert out.count("The game ends with the scores") == 1
    assert out.isascii()


def test_a_person_sees_only_their_own_hand(play):
    hand = envs.load("princes").new_state(seed=1).to_record()["deal"]["professions"]
    _, out, _ = play(["show", "help", "hint"], "princes", "--seat", 2, *QUICK)
    assert [card for card in hand if card in out] == hand[8:12]
    assert "Seat 1 gives back a profession." in out


def test_a_wrong_line_asks_again(play):
    _, out, _ = play(["drwa", "bid 3", "", "\x1b[2J", "undo", "  STOP "], "medici", *QUICK)
    assert "'drwa' is no move (did you mean 'draw'?)" in out
    assert "'bid 3' is not legal now: the auction begins only when you stop" in out
    assert "Your moves: draw | stop" in out
    assert "no move to take back" in out
    assert "\x1b" not in out
    assert saved().moves[0] == (0, "stop")


def test_moves_are_grouped():
    state = envs.load("medici").new_state(seed=1)
    for move in ("stop", "bid 2"):
        state.apply(move)
    assert grouped_moves(state) == ["pass", "bid 3..40"]


def test_a_piece_is_shown_as_it_would_lie(play, tmp_path):
    state = envs.load("princes", 3).new_state(seed=0)
    for _ in range(3):
        state.apply(state.legal_actions()[0])
    for move in ("open lake", "pass", "pass", "orient 0"):
        state.apply(move)
    (tmp_path / "lake.json").write_text(json.dumps(state.to_record()))
    _, out, _ = play(["show place e6"], "--resume", "lake.json", *QUICK)
    assert "6 # # # . @ @ @\n7 # # # . @ . .\n" in out


def test_undo_hint_and_resume_change_nothing_that_follows(play):
    play(["draw", "draw"], "medici", *QUICK, "--save", "plain.json")
    _, out, _ = play(["stop", "undo", "hint", "draw"], "medici", *QUICK)
    assert re.search("random-v0 would play: (draw|stop)", out)
    play(["draw"], "--resume", "medici-game.json")
    assert len(saved().moves) > 2
    assert saved().moves == saved("plain.json").moves


def test_ctrl_c_saves_the_game(play, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Keyboard, "ask", interrupt)
    status, out, _ = play([], "medici", "--seat", 2, *QUICK)
    assert (status, saved().player) == (0, 2)
    assert out.endswith("florentine play --resume medici-game.json\n")


def test_no_other_file_is_replaced(play, tmp_path):
    record = json.dumps(mid_game(envs.load("medici")).to_record())
    (tmp_path / "medici-game.json").write_text(record)
    _, out, _ = play(["save medici-game.json", "save no/folder", "save My Game"], "medici", *QUICK)
    assert "exists already" in out
    assert "cannot be written" in out
    assert saved("My Game") == saved("medici-game-2.json")
    assert play([], "medici", "--save", "medici-game.json")[0] == 1
    assert play([], "--resume", "medici-game.json", *QUICK)[0] == 0
    assert (tmp_path / "medici-game.json").read_text() == record


def test_a_game_that_cannot_be_saved_is_printed(play, monkeypatch, tmp_path):
    def lose_the_folder(*_):
        (tmp_path / "games").rename(tmp_path / "gone")
        raise EOFError

    (tmp_path / "games").mkdir()
    monkeypatch.setattr(Keyboard, "ask", lose_the_folder)
    status, out, _ = play([], "medici", *QUICK, "--save", "games/one.json")
    assert status == 1
    assert envs.replay(json.loads(out.splitlines()[-1])) == saved("gone/one.json")


@pytest.mark.parametrize("bot", ["mine:make", "random:choice", "random-vx:1", "expert@mine:make"])
def test_a_saved_game_cannot_name_code_to_run(bot, tmp_path):
    record = envs.load("medici").new_state(seed=0).to_record()
    (tmp_path / "game.json").write_text(json.dumps({**record, "table": {"people": [0], "bots": [bot], "seed": 0}}))
    with pytest.raises(envs.FlorentineError, match="would run code"):
        LiveGame.resume(tmp_path / "game.json", None, None)
    assert len(LiveGame.resume(tmp_path / "game.json", None, ["random"]).bots) == 3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "name a game"),
        (["medici", "--seat", 4], "seat must be a whole number from 0 to 3"),
        (["medici", "--against", "random", "random"], "one for each of the 3, not 2"),
        (["medici", "--against", "randm"], "did you mean 'random'"),
        (["medici", *QUICK, "--save", "no/folder.json"], "cannot be written"),
        (["--resume", "absent.json"], "absent.json: cannot be read"),
    ],
)
def test_wrong_arguments_are_explained(play, tmp_path, words, message):
    status, _, err = play([], *words)
    assert status == 1
    assert message in err
    assert not list(tmp_path.iterdir())


def test_playing_and_replaying_need_no_extra(tmp_path):
    script = """
import io, sys
sys.modules.update(pygame=None, PIL=None, torch=None)
from florentine.scripts.main import main
sys.stdin = io.StringIO("stop")
assert main("play medici --seed 1 --against random".split()) == main(["replay", "medici-game.json"]) == 0
"""
    assert "Seat 0 auctions" in run_python("-c", script, cwd=tmp_path)


def test_a_piped_byte_order_mark_is_passed_over_in_any_locale(florentine, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("stop\r\n".encode("utf-8-sig")), "cp1252"))
    florentine("play", "medici", *QUICK, "--save", tmp_path / "game.json")
    assert saved(tmp_path / "game.json").moves[0] == (0, "stop")


def test_the_seating_is_found_in_any_letter_case(play, tmp_path):
    play([], "medici", *QUICK)
    file = tmp_path / "medici-game.json"
    file.write_text(file.read_text("utf-8").replace('"table"', '"Table"'), "utf-8")
    _, out, _ = play([], "--resume", file, "--hint", "random")
    assert "1 random-v0" in out
    assert list(tmp_path.iterdir()) == [file]


@every_game
def test_the_terminal_says_how_to_win_and_explains_the_end(name, play, monkeypatch):
    lines = ["rules", "help", "help win", "help undo", "help nonsense"]
    monkeypatch.setattr(Keyboard, "ask", lambda self, prompt, choices, preview: lines.pop() if lines else choices[0])
    _, out, _ = play([], name, *QUICK)
    state = saved(f"{name}-game.json")
    assert out.count("How to win: Have the most") == 2
    assert state.game.rules_text in out
    for expected in ("\nwin: Have the most", "\nundo: take back", "has no 'nonsense'", f"ends with {state.scores[0]}"):
        assert expected in out


def test_the_table_is_not_printed_for_each_bid(play):
    _, out, _ = play(["stop", *["pass"] * 3], "medici", "--seat", 0, 1, 2, 3, *QUICK)
    assert out.count("Medici, day") == 4  # once for each person
    _, out, _ = play(["stop", *["pass"] * 4, "stop", *["pass"] * 3], "medici", "--seat", 0, 1, 2, 3, *QUICK)
    assert (out.count("Medici, day"), out.count("bids or passes")) == (5, 8)
    opening = ["return painter", "return dramatist", "return sculptor", "return mathematician", "open jester"]
    _, out, _ = play([*opening, *["raise"] * 9, "show"], "princes", "--seat", 0, 1, 2, 3, *QUICK)
    assert (out.count("Left in the supply"), out.count("raise (")) == (6, 11)


@pytest.fixture
def spy(monkeypatch):
    """The module of a user's bot, `spy:make`, which notes the seeds that it is given and the seats that it takes."""

    class Spy:
        def sit(self, seat):
            module.seats.append(seat)
            return self

        def act(self, state):
            return state.legal_actions()[0]

    module = types.SimpleNamespace(seeds=[], seats=[], make=lambda game, seed: module.seeds.append(seed) or Spy())
    monkeypatch.setitem(sys.modules, "spy", module)
    return module


def test_a_users_bot_is_saved_under_the_name_that_loads_it(play, spy):
    spy.make = lambda game, seed: baselines.PolicyBot(lambda _, masks: masks.argmax(axis=1), name="heuristic")
    play([], "medici", "--seed", 1, "--against", "spy:make", "--hint", "random")
    assert "'spy:make' would run code" in play([], "--resume", "medici-game.json")[2]
    assert "1 spy:make" in play([], "--resume", "medici-game.json", "--against", "spy:make")[1]


def test_undo_says_whose_moves_go_with_it(play):
    _, out, _ = play(["stop", "pass", "undo"], "medici", "--players", 2, "--seat", 0, 1, *QUICK)
    assert "You take back stop, and all that seat 1 played since." in out


def test_no_bot_is_given_a_seed_that_deals_the_game(play, spy):
    play(["hint"], "medici", "--seed", 7, "--against", "spy:make", "--hint", "spy:make")
    play(["hint"], "--resume", "medici-game.json", "--against", "spy:make", "--hint", "spy:make")
    assert spy.seeds[:4] == spy.seeds[4:]
    assert len({7, *spy.seeds}) == 5
    digest = hashlib.sha256(b"7 hint").digest()
    assert spy.seeds[3] == int.from_bytes(digest) % 2**63


def test_a_game_that_the_first_release_saved_goes_on_as_it_would_have(play, tmp_path):
    shutil.copy(ROOT / "tests/fixtures/saved-game-1.json", tmp_path / "old.json")
    play(["pass", "pass"], "--resume", "old.json", "--hint", "random")
    then = [(0, "pass"), (2, "draw"), (2, "draw"), (3, "bid 15"), (0, "pass"), (3, "stop")]
    assert saved("old.json").moves[-len(then) :] == then


def test_text_from_a_file_or_a_bot_cannot_command_the_terminal(play, tmp_path, spy):
    code = "\x1b]0;owned\x07\x9b2J"
    record = envs.load("medici").new_state(seed=1).to_record()
    for bot in (code, f"runs/{code}", f"{code}:make"):
        (tmp_path / "game.json").write_text(json.dumps({**record, "table": {"people": [0], "bots": [bot], "seed": 0}}))
        status, out, err = play([], "--resume", "game.json")
        assert (status, (out + err).replace("\n", "").isprintable()) == (1, True)

    def fail(state):
        raise RuntimeError(code)

    spy.make = lambda game, seed: types.SimpleNamespace(act=fail)
    _, out, err = play(
        ["hint", f"help {code}", f"save {code}", "stop"],
        "medici",
        *QUICK,
        "--against",
        "spy:make",
        "--hint",
        "spy:make",
    )
    assert "the bot spy:make failed" in out
    assert "the bot spy:make failed" in err
    assert (out + err).replace("\n", "").isprintable()
    assert '"deal"' not in out + err


def test_save_replaces_no_input(play, tmp_path):
    game = envs.load("medici")
    (tmp_path / "record.json").write_text(json.dumps(mid_game(game).to_record()))
    shutil.copy(game.packaged_components, tmp_path / "mine.toml")
    (tmp_path / "w.npz").write_bytes(b"PK")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for words in (
        ["--resume", "record.json", "--save", "record.json"],
        ["--resume", "record.json", "--save", "w.npz"],
        ["medici", "--components", "mine.toml", "--save", "mine.toml"],
        ["medici", "--save", "-"],
    ):
        assert play([], *words, *QUICK)[0] == 1
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz"])
def test_a_compressed_game_is_resumed_and_stays_compressed(play, tmp_path, suffix):
    play(["draw"], "medici", *QUICK, "--save", f"game.json{suffix}")
    play(["stop"], "--resume", f"game.json{suffix}", "--hint", "random")
    assert saved(f"game.json{suffix}").moves[:2] == [(0, "draw"), (0, "stop")]
    assert not (tmp_path / f"game.json{suffix}").read_bytes().startswith(b"{")
    assert len(list(tmp_path.iterdir())) == 1


def test_bots_play_alone_and_a_person_takes_over_from_any_position(tmp_path):
    live = LiveGame.deal(envs.load("medici"), [], ["random"], 1)
    live.play_bot()
    assert len(live.state.moves) == 1
    live.save(tmp_path / "bots.json")
    resumed = LiveGame.resume(tmp_path / "bots.json", None, None)
    assert (resumed.people, len(resumed.bots)) == ([live.state.player], 3)
    again = LiveGame.from_record(live.to_record())
    with pytest.raises(envs.FlorentineError, match="a bot plays it"):
        again.play(again.state.legal_actions()[0])
    live.play_bots()
    again.play_bots()
    assert again.state == live.state


@pytest.mark.parametrize(("people", "flags"), [([], []), ([], ["--seat", 1]), ([0], ["--seat", 1])])
def test_taking_a_bots_seat_leaves_the_saved_game_as_it_is(people, flags, play, tmp_path):
    LiveGame.deal(envs.load("medici"), people, ["random"], 1).save(tmp_path / "bots.json")
    before = (tmp_path / "bots.json").read_bytes()
    _, out, _ = play(["quit"], "--resume", "bots.json", "--hint", "random", *flags)
    assert (tmp_path / "bots.json").read_bytes() == before
    assert out.endswith("--resume medici-game.json\n")


def test_a_game_with_no_words_of_its_own_can_be_played(play, monkeypatch, florentine):
    rules = dataclasses.replace(envs.load("medici").rules, name="mute", story=None, picture=None)
    monkeypatch.setitem(REGISTERED, ("mute", 0), rules)
    lines = ["rules", "help", "help lot", "show stop", "hint", "bid 3"]
    monkeypatch.setattr(Keyboard, "ask", lambda self, prompt, choices, preview: lines.pop() if lines else choices[0])
    status, out, _ = play([], "mute", "--seed", 1)
    assert (status, saved("mute-game.json").is_over) == (0, True)
    for expected in ("1 random-v0", "'bid 3' is not legal now.\n", "no text of its rules", "Seat 0 plays draw."):
        assert expected in out
    assert "no text of its rules" in florentine("rules", "mute")[1]
    assert "- draw\n- stop\n" in baselines.prompt(envs.load("mute").new_state(seed=1))


@pytest.mark.parametrize("bot", ["search:50", "expert:20@pretrained-v0"])
def test_a_packaged_bot_with_a_budget_is_resumed(bot):
    live = LiveGame.deal(envs.load("medici"), None, [bot], 1)
    assert LiveGame.from_record(live.to_record()).names == live.names
