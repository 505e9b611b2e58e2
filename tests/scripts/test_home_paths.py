"""A shell leaves the `~` of `--out=~/a` alone, and so does Python."""

import shutil

import pytest
from support import ROOT, mid_game

from florentine import baselines, envs

GAME = envs.load("medici")


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    shutil.copy(GAME.packaged_components, tmp_path / "mine.toml")
    shutil.copy(ROOT / "baselines/networks/pretrained/medici-v0.npz", tmp_path / "mine.npz")
    envs.write_records("~/starts.jsonl", [mid_game(GAME).to_record()])
    return tmp_path


@pytest.mark.parametrize(
    ("words", "written"),
    [
        ("record medici random --games 1 --components=~/mine.toml --out=~/a.jsonl", "a.jsonl"),
        ("evaluate medici ~/mine.npz --against=random --starts=~/starts.jsonl --keep=~/kept", "kept/about.json"),
        ("tournament medici random novice --games 4 --workers 1 --csv=~/a.csv --plot=~/a.svg", "a.svg"),
        ("replay ~/starts.jsonl --events=~/a.csv", "a.csv"),
    ],
)
def test_a_command_reads_and_writes_in_the_home_folder(florentine, home, words, written):
    if "tournament" in words:
        pytest.importorskip("choix")
    status, _, errors = florentine(*words.split())
    assert (status, (home / written).exists(), list((home / "work").iterdir())) == (0, True, []), errors


def test_an_output_under_the_home_folder_replaces_no_weights(florentine, home):
    status, _, errors = florentine("tournament", "medici", "random", "novice", "--csv=~/mine.npz")
    assert (status, "which would be lost" in errors) == (1, True)
    assert baselines.load_bot("~/mine.npz", GAME).name == "~/mine.npz"
