"""What all the commands share."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import gymnasium
import pytest

from florentine import envs
from florentine.scripts.recipes import RecipeParser


def test_no_command_lists_the_commands(florentine):
    status, _, err = florentine()
    assert status == 2
    assert "train an agent with PPO" in err


def test_a_commands_help_ends_with_its_details(florentine):
    status, out, _ = florentine("record", "--help")
    assert status == 0 and "`--out` never overwrites a file." in " ".join(out.split())


def test_a_list_in_a_commands_help_keeps_each_item_on_its_own_lines(florentine):
    _, out, _ = florentine("serve", "--help")
    assert "\n- On a loopback address" in out and ". - " not in out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["evalute"], "unknown command 'evalute' (did you mean 'evaluate'?)"),
        (["evaluate", "medici", "random", "--agianst", "random"], "'--agianst' (did you mean '--against'?)"),
        (["evaluate", "medici", "random", "--GAMES=4"], "unknown flag '--GAMES' (did you mean '--games'?)"),
    ],
)
def test_a_near_miss_suggests_the_right_word(florentine, words, message):
    status, out, err = florentine(*words)
    assert (status, out) == (2, "")
    assert message in err


def test_a_recipes_reward_forgives_letter_case():
    assert RecipeParser(None, 1).read(["medici", "--reward", " Win", "--against", "random"]).reward == "win"


def test_a_recipe_takes_a_users_encoder(monkeypatch):
    encoder = envs.Encoder("first", 1, lambda observations: observations[:, :1])
    monkeypatch.setitem(sys.modules, "mine", SimpleNamespace(FIRST=encoder))
    options = RecipeParser(None, 1).read(["medici", "--encoder", "mine:FIRST", "--against", "random"])
    assert options.game.observation_size == 1
    assert gymnasium.make(options.env_id, **options.env_keywords).observation_space.shape == (1,)


def test_tune_refuses_a_wrong_output_before_it_searches(florentine, tmp_path):
    pytest.importorskip("cmaes")
    status, out, err = florentine("tune", "medici", "--out", tmp_path / "absent" / "weights.toml")
    assert (status, out) == (1, "")
    assert "weights.toml: cannot be written" in err


def test_a_closed_pipe_ends_a_command_quietly(tmp_path):
    file = tmp_path / "game.json"
    file.write_text(json.dumps(envs.load("medici").new_state(seed=1).to_record()), "utf-8")
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "florentine.scripts", "replay", file]
    with os.fdopen(writer, "wb") as closed:
        done = subprocess.run(command, stdout=closed, stderr=subprocess.PIPE, env=os.environ | {"PYTHONUNBUFFERED": ""})
    assert (done.returncode, done.stderr) == (1, b"")
