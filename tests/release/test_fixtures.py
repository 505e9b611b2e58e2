"""Files of every released format, which each later release must open whole."""

import dataclasses
import importlib
import json
import shutil

import pytest
from support import ROOT, every_game
from tiny_runs import event_steps, logged_steps, stored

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
    assert logged_steps(run) == event_steps(run) == [256, 512]
    assert (stored(run)["network"], stored(run)["optimizer"]) == ("mlp", "adam")
    assert sb3_contrib.MaskablePPO.load(run / "model.zip").num_timesteps == 512


def test_a_format_2_run_resumes_with_its_own_copy_of_its_rival(tmp_path):
    sb3_contrib = pytest.importorskip("sb3_contrib")
    run = shutil.copytree(FIXTURES / "run-2", tmp_path / "run")
    assert sb3_contrib.MaskablePPO.load(run / "model.zip").num_timesteps == 256
    assert training.resume(run, steps=512).steps == 512
    assert logged_steps(run) == event_steps(run) == [256, 512]


def test_a_format_3_run_resumes_with_its_algorithms_own_state(tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    monkeypatch.syspath_prepend(ROOT / "examples")
    run = shutil.copytree(FIXTURES / "run-3", tmp_path / "run")
    assert training.resume(run, steps=512, learning_rate=0).steps == 512
    before, after = (torch.load(path)["algorithm"] for path in sorted(run.glob("checkpoints/*/state.pt")))
    assert before["head.weight"].equal(after["head.weight"])
    assert logged_steps(run) == event_steps(run, "train/forecast_loss") == [256, 512]


def test_a_format_1_onnx_file_plays_as_the_run_that_it_was_exported_from():
    pytest.importorskip("onnxruntime")
    game = envs.load("medici")
    exported, run = (baselines.load_bot(FIXTURES / name, game) for name in ("policy-1.onnx", "run-2"))
    state = game.new_state(seed=1)
    assert exported.assess(state)[0] == pytest.approx(run.assess(state)[0], abs=1e-5)
    assert exported.assess(state)[1] == pytest.approx(run.assess(state)[1], abs=1e-5)


def test_a_run_of_release_0_3_resumes_with_its_rivals_and_its_model_opens(tmp_path):
    sb3_contrib = pytest.importorskip("sb3_contrib")
    run = shutil.copytree(FIXTURES / "run-3-league", tmp_path / "run")
    assert sb3_contrib.MaskablePPO.load(run / "model.zip").num_timesteps == 512
    result = training.resume(run, steps=768)
    assert (result.steps, stored(run)["against"]) == (768, ["heuristic", "heuristic", "random"])
    assert logged_steps(run) == event_steps(run) == [256, 512, 768]
    assert sb3_contrib.MaskablePPO.load(run / "model.zip").num_timesteps == 768


def test_a_format_4_run_resumes_with_its_weighted_league_and_its_field(tmp_path):
    sb3_contrib = pytest.importorskip("sb3_contrib")
    run = shutil.copytree(FIXTURES / "run-4", tmp_path / "run")
    assert sb3_contrib.MaskablePPO.load(run / "model.zip").num_timesteps == 256
    result = training.resume(run, steps=512, final_games=4)
    assert (result.steps, result.heuristic.agent) == (512, "heuristic-v0")
    assert (stored(run)["against"], stored(run)["weights"]) == (["heuristic", ["novice", "random", "random"]], [3, 1])
    assert logged_steps(run) == event_steps(run) == [256, 512]


def test_a_format_1_row_of_the_baselines_table_opens_whole(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    rows, folder = importlib.import_module("baselines_rows"), FIXTURES / "baselines-rows-1"
    (row,) = rows.read_rows(folder, rows.Protocol(5, 3, "v1")).values()
    assert json.loads(json.dumps(dataclasses.asdict(row))) == json.loads((folder / "stock-medici.json").read_bytes())
