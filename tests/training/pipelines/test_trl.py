"""The TRL recipe, with a few steps of a small chat model from the hub."""

import os
import runpy
import sys
from functools import partial
from types import SimpleNamespace

import pytest
from support import ROOT

from florentine import baselines, envs

pytest.importorskip("trl")

RECIPE = str(ROOT / "examples" / "grpo_trl.py")
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_the_reward_is_the_networks_opinion_of_the_move_that_is_read():
    reward, game = runpy.run_path(RECIPE)["reward"], envs.load("medici")
    state, judge = game.new_state(seed=1), baselines.load_bot("pretrained", game)
    favourite = game.action_name(judge.act(state))
    [other] = {"draw", "stop"} - {favourite}
    assert reward(judge, state, f"Move: {favourite}") == 1
    assert 0 <= reward(judge, state, f"Move: {other}") < 1
    assert reward(judge, state, "Move: pass") == reward(judge, state, "draw or stop") == -1


@pytest.mark.parametrize(("generation", "has_bfloat16"), [(7, False), (8, True)])
def test_it_uses_one_gpu_and_no_emulated_bfloat16(monkeypatch, generation, has_bfloat16):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2,3")
    settings = runpy.run_path(RECIPE)["settings"]
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("torch.cuda.current_device", lambda: 0)
    monkeypatch.setattr("torch.cuda.get_device_properties", lambda _: SimpleNamespace(major=generation))
    monkeypatch.setattr("torch.cuda._check_bf16_tensor_supported", lambda _: True)
    assert settings(SimpleNamespace(out="", batch=2, seed=0), 1)["bf16"] == has_bfloat16
    assert os.environ["CUDA_VISIBLE_DEVICES"] == "2"


def test_it_trains_in_both_stages_and_then_plays(monkeypatch, tmp_path, capsys):
    # Whole games would take the model minutes on a CPU, so it plays only the last moves of one.
    [record] = baselines.play_records(game := envs.load("medici", 2), "heuristic", games=1)
    late = game.new_state(deal=record["deal"])
    for _, move in record["moves"][:-4]:
        late.apply(move)
    monkeypatch.setattr(baselines, "evaluate", partial(baselines.evaluate, starts=[late]))
    words = "--players 2 --records 1 --sft-steps 6 --grpo-steps 2 --batch 2 --games 2"
    monkeypatch.setattr(sys, "argv", [RECIPE, "medici", MODEL, "--out", str(tmp_path / "chat"), *words.split()])
    runpy.run_path(RECIPE, run_name="__main__")
    out = capsys.readouterr().out
    with capsys.disabled():
        print(out)
    assert out.count("'mean_token_accuracy'") >= 6
    assert out.count("'rewards/opinion/mean'") >= 2
    assert "trl against 1 x random-v0, 2 games of medici-v0" in out
    assert (tmp_path / "chat" / "model.safetensors").exists()
