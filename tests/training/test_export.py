"""Networks that leave torch: `florentine export`, and the runs that play from ONNX."""

import shutil
import sys

import numpy as np
import pytest
from support import needs_links, run_python
from tiny_runs import OWN_NETWORK_FLAGS, saved_steps, stored, tiny

from florentine import baselines, envs, training
from florentine.envs import FlorentineError

torch = pytest.importorskip("torch")

NETWORKS = """
import torch
from torch import nn

class Mixed(nn.Module):
    "A convolution with a norm, attention, and a memory."

    memory_size = 8

    def __init__(self, game):
        super().__init__()
        self.read = nn.Linear(game.observation_size, 32)
        self.convolve = nn.Sequential(nn.Conv1d(4, 4, 3, padding=1), nn.GroupNorm(2, 4))
        self.attend = nn.TransformerEncoderLayer(8, 2, 16, dropout=0, batch_first=True)
        self.heads = nn.Linear(8, game.num_actions + 1)

    def forward(self, observations, memory):
        rows = self.convolve(self.read(observations).unflatten(1, (4, 8)))
        memory = (self.attend(rows).mean(1) + memory / 2).tanh()
        outputs = self.heads(memory)
        return outputs[:, 1:], outputs[:, 0], memory

class Branching(nn.Module):
    def __init__(self, game):
        super().__init__()
        self.heads = nn.Linear(game.observation_size, game.num_actions + 1)

    def forward(self, observations):
        outputs = self.heads(observations) * (1 if observations.sum() > 0 else 2)
        return outputs[:, 1:], outputs[:, 0]
"""


@pytest.fixture(scope="module")
def own_code(tmp_path_factory):
    folder = tmp_path_factory.mktemp("code")
    (folder / "own_networks.py").write_text(NETWORKS)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield
    sys.modules.pop("own_networks", None)


@pytest.fixture(scope="module")
def own_run(own_code, tmp_path_factory):
    out = tmp_path_factory.mktemp("runs") / "own"
    training.train(tiny(network="own_networks:Mixed", past=1, self_play=0.5), out)
    return out


def scores(game, bot):
    result = baselines.evaluate(game, bot, "random", games=24)
    return result.mean_score, result.opponent_mean_score


def test_a_users_run_plays_the_moves_of_its_trained_torch_model(own_run):
    from sb3_contrib import MaskablePPO

    network = MaskablePPO.load(own_run / "model.zip").policy.network.eval()

    @torch.no_grad()
    def policy(observations, masks, memory):
        logits, _, memory = network(torch.tensor(observations), torch.tensor(memory))
        return np.where(masks, logits, -np.inf).argmax(1), memory

    game = envs.load("medici")
    assert scores(game, own_run) == scores(game, baselines.PolicyBot(policy, memory=np.zeros(8, np.float32)))
    assert scores(game, own_run) != scores(game, own_run / "checkpoints" / f"{512:014d}")
    assert b"own_networks.py" not in (own_run / "policy.onnx").read_bytes()


def test_a_users_run_plays_and_exports_with_neither_torch_nor_their_code(own_run, tmp_path):
    code = f"""
import sys; sys.modules['torch'] = sys.modules['own_networks'] = None
from florentine.scripts.main import main
assert main(["export", {str(own_run)!r}, "out.onnx"]) == main(["evaluate", "medici", "out.onnx", "--games", "4"]) == 0
"""
    assert "win share" in run_python("-c", code, cwd=tmp_path)


def test_a_users_run_is_a_start_only_for_the_network_that_the_user_names(own_run, tmp_path):
    with pytest.raises(FlorentineError, match=r"'own_networks:Mixed', and code is never imported.*--network"):
        training.train(tiny(start_from=own_run), tmp_path)
    from florentine.training.networks.files import load_into

    game, network = envs.load("medici"), sys.modules["own_networks"].Mixed(envs.load("medici"))
    load_into(network, own_run / "policy.onnx", game)
    state = game.new_state(seed=0)
    value = network.eval()(torch.tensor(state.observe()[None]), torch.zeros(1, 8))[1].item()
    assert baselines.load_bot(own_run, game).assess(state)[1] == pytest.approx(value, abs=1e-5)


def test_a_gru_run_is_a_start_and_resumes(tmp_path):
    training.train(tiny(network="gru", steps=256, history=2), tmp_path / "first")
    training.train(tiny(start_from=tmp_path / "first", steps=256, learning_rate=0), tmp_path / "second")
    assert (stored(tmp_path / "second")["network"], stored(tmp_path / "second")["history"]) == ("gru", 2)
    assert scores(envs.load("medici"), tmp_path / "second") == scores(envs.load("medici"), tmp_path / "first")
    shutil.rmtree(tmp_path / "first")
    training.resume(tmp_path / "second", steps=512)
    assert saved_steps(tmp_path / "second") == [256, 512]


def test_a_network_that_cannot_be_exported_is_refused_before_training(own_code, florentine, tmp_path):
    words = "train", "medici", "--network", "own_networks:Branching", "--out", tmp_path / "run", *OWN_NETWORK_FLAGS
    status, _, errors = florentine(*words)
    assert (status, (tmp_path / "run").exists()) == (1, False)
    assert "own_networks:Branching cannot be exported" in errors


def test_a_packaged_network_and_a_run_play_the_same_once_exported(florentine, tmp_path):
    training.train(tiny(steps=256, encoder="raw", history=4), run := tmp_path / "run")
    for name, bot, flags in (("florence", "pretrained-v0", ["--game", "florence"]), ("medici", run, [])):
        assert florentine("export", bot, tmp_path / "out.onnx", *flags)[0] == 0
        assert scores(envs.load(name), tmp_path / "out.onnx") == scores(envs.load(name), bot)


@pytest.mark.parametrize(
    ("bot", "out", "message"),
    [
        ("run", "run/policy.onnx", "would replace"),
        ("run/policy.onnx", "link.onnx", "would replace"),
        ("run", "run/model.zip", "would replace"),
        ("run", "out.txt", "must end in .onnx"),
        ("pretrained", "out.onnx", "needs --game"),
        ("absent", "out.onnx", "is no training run"),
    ],
)
@needs_links
def test_export_refuses_a_slip_and_replaces_no_input(bot, out, message, own_run, florentine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(own_run, "run")
    (tmp_path / "link.onnx").symlink_to("run/policy.onnx")
    status, _, errors = florentine("export", bot, out)
    assert (status, message in errors) == (1, True)


def test_a_module_is_exported_as_a_bot_and_a_start(tmp_path):
    from florentine.training.export import export

    game = envs.load("princes")
    export(training.make_network(game, start_from="pretrained-v1"), tmp_path / "own.onnx", game)
    state, module = game.new_state(seed=0), training.make_network(game, start_from=tmp_path / "own.onnx")
    exported, packaged = (
        baselines.load_bot(bot, game).assess(state) for bot in (tmp_path / "own.onnx", "pretrained-v1")
    )
    assert exported[0] == pytest.approx(packaged[0], abs=1e-4)
    assert module(torch.tensor(state.observe()[None])).values.item() == pytest.approx(packaged[1], abs=1e-4)
    with pytest.raises(FlorentineError, match="a module needs the game"):
        export(module, tmp_path / "other.onnx")
