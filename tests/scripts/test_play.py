import io
import json
import re

import pytest
from support import every_game, mid_game, run_python

from florentine import envs
from florentine.scripts.playing.keyboard import Keyboard
from florentine.scripts.playing.live_game import LiveGame
from florentine.scripts.playing.terminal import grouped_moves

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
    assert "'bid 3' is not legal now. Your moves: draw | stop" in out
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


@pytest.mark.parametrize("bot", ["mine:make", "random:choice", "random-vx:1"])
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
