import json
import re
import subprocess
import sys

import numpy as np
import pytest
from support import every_game, mid_game, random_game

from florentine import envs
from florentine.baselines.networks.weights import Design, pack_weights


@pytest.fixture
def replay(florentine, tmp_path):
    def run(records, *words):
        (tmp_path / "games.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        return florentine("replay", tmp_path / "games.jsonl", *words)

    return run


def finished(name, seed=0):
    *_, state = random_game(envs.load(name), seed)
    return state


@every_game
def test_a_record_is_told_move_by_move(name, replay):
    state = finished(name)
    _, out, _ = replay([state.to_record()])
    numbered = [(int(number), int(seat)) for number, seat in re.findall(r"^ *(\d+)  Seat (\d)", out, re.MULTILINE)]
    assert numbered == [(number, seat) for number, (seat, _) in enumerate(state.moves)]
    assert out.endswith(f"Scores {state.scores}; winners {state.winners}.\n")


def test_a_seat_gets_no_sign_of_which_rival_moves_were_decisions(replay):
    _, out, _ = replay([finished("medici").to_record()], "--seat", 1, "--bot", "random", "--tables")
    assert not re.search(r"^ *\d+  Seat", out, re.MULTILINE)
    assert set(re.findall(r"Seat (\d).*no choice", out)) == {"1"}
    assert set(re.findall(r"^> (\d)", out, re.MULTILINE)[1:]) == {"1"}


def test_advice_stands_under_the_move_and_above_what_followed(replay):
    state = envs.load("medici", players=3).new_state(seed=0)
    for move in ("stop", "pass", "pass", "bid 1"):
        state.apply(move)
    _, out, _ = replay([state.to_record()], "--bot", "random")
    assert re.search(r"Seat 0 bids 1\.\n +random-v0 .*\n +Seat 0 buys", out)


def test_an_index_picks_a_game_and_json_gives_its_result(replay):
    states = [finished("medici"), finished("medici", 1), mid_game(envs.load("medici"))]
    records = [state.to_record() for state in states]
    for index, state in enumerate(states):
        result = json.loads(replay(records, "--index", index, "--json")[1])
        assert (result["scores"], result["winners"], result["is_over"]) == (state.scores, state.winners, state.is_over)
    assert "--index picks another" in replay(records, "--json")[2]
    assert "holds 3 games" in replay(records, "--index", 3)[2]


def test_an_error_names_the_file_the_game_and_the_move(replay):
    good, bad = finished("medici").to_record(), finished("medici").to_record()
    bad["moves"][5][1] = "bid 240"
    status, out, err = replay([good, bad], "--index", 1)
    assert (status, out) == (1, "")
    assert "games.jsonl, game 1 (line 2): record.moves[5]: 'bid 240'" in err


def test_a_network_shows_its_probabilities_and_value(replay, tmp_path):
    game = envs.load("medici")
    odds = np.ones(game.num_actions)
    odds[game.action_id("draw")] = 3
    arrays = {
        "policy.weight": np.zeros((game.num_actions, game.observation_size)),
        "policy.bias": np.log(odds),
        "value.weight": np.zeros((1, game.observation_size)),
        "value.bias": np.array([0.5]),
    }
    (tmp_path / "bot.npz").write_bytes(
        pack_weights(game, {name: array.astype(np.float32) for name, array in arrays.items()}, Design())
    )
    state = game.new_state(seed=0)
    state.apply("stop")
    _, out, _ = replay([state.to_record()], "--bot", tmp_path / "bot.npz")
    assert "would play draw (draw 75%, stop 25%; value +0.50)" in out
    assert "agrees with 0 of 1 decision." in out
    advice = json.loads(replay([state.to_record()], "--bot", tmp_path / "bot.npz", "--json")[1])["advice"]
    assert advice["0"]["probabilities"] == pytest.approx({"draw": 0.75, "stop": 0.25})


def test_gif_writes_an_animation_but_never_over_the_record(replay, tmp_path):
    pytest.importorskip("pygame")
    records = [mid_game(envs.load("medici"), moves=2).to_record()]
    assert replay(records, "--gif", tmp_path / "game.gif", "--json")[0] == 0
    assert (tmp_path / "game.gif").read_bytes().startswith(b"GIF89a")
    assert "would replace" in replay(records, "--gif", tmp_path / "games.jsonl")[2]
    (tmp_path / "other.json").write_text(json.dumps(records[0]))
    np.savez(tmp_path / "weights.npz", np.zeros(1))
    for name, kind in (("other.json", "a game record"), ("weights.npz", "weights")):
        before = (tmp_path / name).read_bytes()
        assert f"holds {kind}" in replay(records, "--gif", tmp_path / name)[2]
        assert (tmp_path / name).read_bytes() == before
    assert replay(records, "--gif", tmp_path / "game.gif")[0] == 0


COUNTING_BOT = """
import os

class Counter:
    def __init__(self, *_):
        print("made")
        self.asked = 0

    def sit(self, seat):
        return Counter()

    def act(self, state):
        os.write(1, b"thinking")
        self.asked += 1
        return state.legal_actions()[self.asked % 2]
"""


def test_a_bot_with_memory_that_prints_reviews_a_piped_record_as_json(tmp_path):
    (tmp_path / "counting.py").write_text(COUNTING_BOT)
    game, asked, wanted = envs.load("medici"), [0] * 4, []
    for _, state in zip(range(25), random_game(game, 0), strict=False):
        asked[state.player] += 1
        wanted.append(game.action_name(state.legal_actions()[asked[state.player] % 2]))
    command = [sys.executable, "-m", "florentine.scripts", "replay", "-", "--bot", "counting:Counter", "--json"]
    done = subprocess.run(
        command, input=json.dumps(mid_game(game).to_record()), cwd=tmp_path, capture_output=True, text=True
    )
    assert [advice["choice"] for advice in json.loads(done.stdout)["advice"].values()] == wanted
    assert "thinking" in done.stderr
