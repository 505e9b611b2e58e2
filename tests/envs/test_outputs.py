"""An output may replace an earlier one of its kind, but never an input, a record or weights."""

import json
import os

import numpy as np
import pytest
from support import needs_links

from florentine import envs
from florentine.envs.util.checks import printable
from florentine.envs.util.files import check_target


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = envs.load("medici")
    (tmp_path / "game").write_text(json.dumps([game.new_state(seed=1).to_record()], indent=1), "utf-16")
    (tmp_path / "mine").write_bytes(game.packaged_components.read_bytes())
    np.savez("w.npz", about=np.zeros(1))
    (tmp_path / "run").mkdir()
    (tmp_path / "run/progress.csv").write_text("step\n1\n")
    return tmp_path


@needs_links
@pytest.mark.parametrize(("name", "kind"), [("game", "record"), ("w.npz", "weights"), ("mine", "components")])
def test_only_an_output_of_the_same_kind_replaces_a_record_or_weights(folder, name, kind):
    (folder / "link.csv").symlink_to(name)
    for path in (name, "link.csv"):
        with pytest.raises(envs.FlorentineError, match=f"{path}: holds .*{kind}"):
            check_target(path)
        check_target(path, replaces=kind)


@needs_links
def test_an_input_is_known_by_any_of_its_names(folder):
    (folder / "soft").symlink_to("run/progress.csv")
    os.link("run/progress.csv", "hard")
    for path in ("soft", "hard", "run/../run/progress.csv", folder / "run/progress.csv"):
        check_target(path, [None, "random"])
        with pytest.raises(envs.FlorentineError, match="also uses"):
            check_target(path, ["run/progress.csv"])


def test_a_folder_that_is_an_input_keeps_its_files_and_takes_new_ones(folder):
    check_target("run/new.csv", ["run"])
    with pytest.raises(envs.FlorentineError, match="also uses"):
        check_target("run/progress.csv", ["run"])


def test_two_outputs_may_not_share_a_new_name(folder):
    with pytest.raises(envs.FlorentineError, match="also uses"):
        check_target("new.csv", ["./new.csv"])


@pytest.mark.parametrize("path", ["run", "absent/new.csv", os.devnull, ""])
def test_an_output_must_be_a_file_in_a_folder(folder, path):
    with pytest.raises(envs.FlorentineError, match="cannot be written"):
        check_target(path)


def test_control_characters_are_spelled_out_and_other_text_stays():
    assert printable("Zoë\x1b[2J\x9b\u202e\r\n") == r"Zoë\x1b[2J\x9b\u202e\r\n"
    assert printable("a\nb\a", lines=True) == "a\nb\\x07"


@pytest.mark.parametrize("name", ["tuned.toml", "bots.py"])
def test_a_file_that_people_write_is_known_by_its_suffix(folder, name):
    check_target(name)
    (folder / name).write_text("greed = 1")
    with pytest.raises(envs.FlorentineError, match="would be lost"):
        check_target(name)
    check_target(name, replaces=name.partition(".")[2])
