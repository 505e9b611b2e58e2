"""Files of every released format, which each later release must open whole."""

import shutil

import pytest
from support import ROOT, every_game

from florentine import baselines, envs, training

FIXTURES = ROOT / "tests/fixtures"


def test_format_1_records_replay_and_are_written_back_unchanged():
    records = list(envs.read_records(FIXTURES / "records-1.jsonl"))
    assert [record["game"] for record in records] == ["medici", "princes", "florence"]
    for record in records:
        assert envs.replay(record).to_record() == record


@every_game
def test_format_1_components_load(name):
    # Each fixture record carries the whole of a format 1 file.
    (record,) = (each for each in envs.read_records(FIXTURES / "records-1.jsonl") if each["game"] == name)
    assert envs.load(name, components=record["components"]) == envs.load(name)


def test_format_1_weights_play_as_they_did():
    game = envs.load("medici")
    chances, value = baselines.load_bot(FIXTURES / "run-1/weights.npz", game).assess(game.new_state(seed=1))
    assert (chances[0], value) == pytest.approx((0.49762, 0.11716), abs=1e-4)


def test_a_format_1_run_resumes_and_its_model_opens(tmp_path):
    sb3_contrib = pytest.importorskip("sb3_contrib")
    run = shutil.copytree(FIXTURES / "run-1", tmp_path / "run")
    assert sb3_contrib.MaskablePPO.load(run / "model.zip").num_timesteps == 256
    assert training.resume(run, steps=512).steps == 512
    assert len((run / "progress.csv").read_text().splitlines()) == 3
