import json
import re
import shutil
import signal
import subprocess
import sys
import time

import gymnasium
import numpy as np
import pytest
from support import every_game
from tiny_runs import TINY_FLAGS, event_steps, logged, logged_steps, saved_steps, stored, tiny, weights

from florentine import baselines, envs, training
from florentine.envs import FlorentineError

torch = pytest.importorskip("torch")


@pytest.fixture(scope="module")
def finished_run(tmp_path_factory):
    out = tmp_path_factory.mktemp("runs") / "medici"
    training.train(tiny(), out)
    return out


@pytest.fixture
def run(finished_run, tmp_path):
    return shutil.copytree(finished_run, tmp_path / "run")


def test_a_run_holds_its_settings_versions_checkpoints_and_logs(run):
    assert stored(run)["envs"] == 16
    assert json.loads((run / "versions.json").read_text())["torch"].startswith("2.")
    assert saved_steps(run) == event_steps(run, "eval/win_share") == [512, 1024]
    assert logged_steps(run) == [256, 512, 768, 1024]
    assert (run / "win_share.png").read_bytes().startswith(b"\x89PNG")


@every_game
def test_the_model_opens_in_stock_maskable_ppo_and_agrees_with_the_numpy_weights(name, tmp_path):
    from sb3_contrib import MaskablePPO

    training.train(tiny(name, steps=512), tmp_path)
    model, game = MaskablePPO.load(tmp_path / "model.zip"), envs.load(name)
    batch = envs.Batch(game, 64, seed=0)
    batch.reset()
    for _ in range(40):
        step = batch.step(batch.random_actions())
    logits, values = baselines.load_bot(tmp_path, game).network.forward(step.observation)
    with torch.no_grad():
        expected = model.policy.network(torch.from_numpy(step.observation))
    assert np.allclose(logits, expected[0], atol=1e-4)
    assert np.allclose(values, expected[1], atol=1e-4)
    batch.step(model.predict(step.observation, action_masks=step.action_mask)[0])


def test_stock_maskable_ppo_goes_on_learning_from_the_model(run):
    from sb3_contrib import MaskablePPO

    env = gymnasium.make("florentine/Medici-v0", illegal="raise")
    model = MaskablePPO.load(run / "model.zip", env, batch_size=16)
    before = model.policy.network.arrays()["trunk.0.weight"]
    model.learn(32)
    assert not np.array_equal(before, model.policy.network.arrays()["trunk.0.weight"])


def test_a_run_repeats_with_its_seed(run, tmp_path):
    for seed in (0, 1):
        training.train(tiny(seed=seed), tmp_path / str(seed))
    assert weights(tmp_path / "0") == weights(run) != weights(tmp_path / "1")


def test_a_short_run_learns_to_beat_random(tmp_path):
    training.train(tiny(envs=128, rollout=32, minibatch=512, steps=100_000, checkpoint_every=10**6), tmp_path)
    assert baselines.evaluate(envs.load("medici"), tmp_path, "random", games=200).win_share > 0.9


def test_rivals_mixed_tables_imitation_and_a_warm_start(run, tmp_path):
    extras = {"against": ["heuristic", "random"], "past": 2, "self_play": 0.3, "players": [2, 3, 6], "imitate": 256}
    result = training.train(tiny(start_from=run, **extras), tmp_path / "mixed")
    rows = logged(tmp_path / "mixed")
    assert (result.steps, result.evaluation.players) == (1024, 3)
    assert [bool(row["train/imitation_loss"]) for row in rows] == [False, True, False, False, False]


def test_the_first_checkpoints_stay_among_the_rivals(tmp_path, monkeypatch):
    from florentine.training.runs import trainer

    seated, past_rivals = [], trainer._past_rivals

    def note(*arguments):
        bots = past_rivals(*arguments)
        seated.append([int(bot.name) for bot in bots])
        return bots

    monkeypatch.setattr(trainer, "_past_rivals", note)
    training.train(tiny(early=2, past=1, quirks=1, self_play=0.5, checkpoint_every=1, steps=1800), tmp_path)
    saved = sorted(int(path.name) for path in tmp_path.glob("checkpoints/*"))
    assert seated[:2] == [[], [saved[0], saved[0]]]
    assert len(saved) > 5 and seated[-1][:2] == saved[:2] and seated[-1][2] > saved[1]


def test_a_quirky_rival_plays_legally_and_differently_from_deal_to_deal():
    from florentine.training.ppo.quirks import QuirkyBot

    game = envs.load("medici")
    plain, batch, rows = baselines.load_bot("pretrained-v0", game), envs.Batch(game, 64, seed=0), np.arange(64)
    batch.reset()
    step = batch.step(np.full(64, game.action_id("stop")))
    usual, calm, wild = (
        bot.choose_rows(batch, step, rows) for bot in (plain, QuirkyBot(plain, 0), QuirkyBot(plain, 50))
    )
    assert (calm == usual).all() and step.action_mask[rows, wild].all() and (wild != usual).mean() > 0.5


def test_quirks_are_refused_for_a_network_with_a_memory(tmp_path):
    with pytest.raises(envs.FlorentineError, match="quirks need a network without a memory"):
        training.train(tiny(network="gru", past=1, quirks=1), tmp_path / "run")
    assert not list(tmp_path.glob("run/*.json"))


def test_a_packaged_start_brings_its_design(tmp_path):
    training.train(
        training.Settings.for_game(
            "medici", steps=1, envs=4, learning_rate=0, eval_games=4, final_games=4, start_from="pretrained-v0"
        ),
        tmp_path,
    )
    game = envs.load("medici")
    ours, packaged = (
        baselines.load_bot(bot, game).assess(game.new_state(seed=1)) for bot in (tmp_path, "pretrained-v0")
    )
    assert (stored(tmp_path)["network"], ours[1]) == ("mlp", pytest.approx(packaged[1], abs=1e-5))
    assert np.allclose(ours[0], packaged[0], atol=1e-5)


def test_callbacks_see_every_update_as_the_logs_do_and_can_stop_the_run(tmp_path):
    seen = []

    def note(metrics):
        seen.append((metrics["steps"], "eval/win_share" in metrics))
        assert logged_steps(tmp_path) == event_steps(tmp_path) == [steps for steps, _ in seen]

    result = training.train(tiny(), tmp_path, callbacks=[lambda metrics: metrics["steps"] < 768, note])
    assert seen == [(256, False), (512, True), (768, False)]
    assert (result.finished, result.steps, saved_steps(tmp_path)) == (False, 768, [512, 768])
    assert training.resume(tmp_path, callbacks=[note]).finished
    with pytest.raises(FlorentineError, match="callbacks must be functions"):
        training.resume(tmp_path, callbacks=["note"])


def test_flags_override_a_config_file(florentine, tmp_path):
    config = tmp_path / "mine.toml"
    config.write_text("minutes = 5\nLearning-Rate = 0.001\nenvs = 8\nplayers = [3]\nseed = 7\n", "utf-16")
    assert (
        florentine("train", "medici", "--config", config, "--steps", 1, "--out", tmp_path / "run", *TINY_FLAGS)[0] == 0
    )
    expected = {"minutes": None, "steps": 1, "learning_rate": 0.001, "envs": 16, "players": [3], "seed": 7}
    assert {name: stored(tmp_path / "run")[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("entrpy = 0.1", "did you mean 'entropy'"),
        ("envs = 'many'", "envs must be a whole number"),
        ("envs = ", "is not a TOML file"),
        ("self-play = 0.1\nself_play = 0.2", "a setting twice"),
    ],
)
def test_a_bad_config_file_is_named(text, message, florentine, tmp_path):
    (tmp_path / "mine.toml").write_text(text)
    status, _, errors = florentine("train", "medici", "--config", tmp_path / "mine.toml", "--out", tmp_path / "run")
    assert (status, "mine.toml" in errors, message in errors) == (1, True, True)


def test_an_existing_run_is_never_overwritten(run, florentine):
    before = weights(run)
    status, _, errors = florentine("train", "medici", "--steps", 256, "--out", run)
    assert (status, weights(run)) == (1, before)
    assert "never overwritten" in errors


def test_resuming_extends_a_run_and_keeps_its_settings(run):
    assert training.resume(run, steps=1536).steps == 1536
    assert logged_steps(run) == list(range(256, 1537, 256))
    with pytest.raises(FlorentineError, match="the run has envs 16, not 8"):
        training.resume(run, envs=8)
    with pytest.raises(FlorentineError, match="no training run to resume"):
        training.resume(run / "absent")


def test_resuming_passes_over_a_half_written_checkpoint(run):
    (run / "checkpoints/partial").mkdir()
    (run / "checkpoints/partial/model.zip").write_bytes(b"PK")
    before = weights(run)
    (run / "weights.npz").unlink()
    assert (training.resume(run).steps, weights(run)) == (1024, before)
    assert training.resume(run, steps=1280).steps == 1280


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("stop", ["SIGTERM", "SIGKILL"])
def test_a_stopped_run_resumes(stop, tmp_path):
    words = ["-m", "florentine.scripts", "train", "medici", "--minutes", "10", "--out", tmp_path, *TINY_FLAGS]
    with subprocess.Popen([sys.executable, *words], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while not (tmp_path / "weights.npz").exists() and process.poll() is None:
            time.sleep(0.05)
        with pytest.raises(FlorentineError, match="another process is training"):
            training.resume(tmp_path)
        process.send_signal(getattr(signal, stop))
        said = process.communicate()[0].decode()
    saved = max(int(path.name) for path in (tmp_path / "checkpoints").glob("0*"))
    if stop == "SIGTERM":
        assert (process.returncode, f"Stopped after {saved:,} steps" in said) == (143, True)
    assert training.resume(tmp_path, steps=saved + 256).finished
    assert logged_steps(tmp_path) == list(range(256, saved + 257, 256))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--device", "abacus"], "cannot use the device 'abacus'.*choose from cpu"),
        (["--eval-opponent", "nobody"], "unknown bot 'nobody'"),
        (["--starts", "absent.jsonl"], "absent.jsonl: cannot be read"),
        (["--players", "9"], "players must be"),
        (["--players", "1", "4"], "from 2 to"),
        (["--against", "nobody"], "unknown bot 'nobody'"),
        (["--minutes", "nan"], "minutes must be a number"),
        (["--minutes", "1", "--steps", "5"], "not both"),
        (["--start-from", "absent.npz"], "absent.npz"),
        (["--start-from", "heuristic"], "'heuristic' has no network"),
        (["--start-from", "pretrained-v0", "--network", "sets"], "with network 'mlp', not 'sets'"),
        (["--start-from", "pretrained-v0", "--layers", "3"], "another shape"),
        (["--config", "absent.toml"], "absent.toml: cannot be read"),
    ],
)
def test_bad_settings_are_explained_and_leave_no_folder(flags, message, florentine, tmp_path):
    short = [] if "--minutes" in flags else ["--steps", 1]
    status, _, errors = florentine("train", "medici", "--out", tmp_path / "run", *short, *flags)
    assert (status, (tmp_path / "run").exists()) == (1, False)
    assert re.search(message, errors)


def test_without_torch_weights_play_and_train_names_its_extra(run, tmp_path):
    def without_torch(*words):
        code = "import sys; sys.modules['torch'] = None; from florentine.scripts.main import main; sys.exit(main())"
        return subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True, cwd=tmp_path)

    assert "win share" in without_torch("evaluate", "medici", run, "--games", "4").stdout
    refused = without_torch("train", "medici")
    assert (refused.returncode, "florentine[train]" in refused.stderr, "Traceback" in refused.stderr) == (
        1,
        True,
        False,
    )
    assert not (tmp_path / "runs").exists()


@pytest.mark.skipif(bool(torch.version.cuda) or sys.platform == "darwin", reason="this torch may have a GPU")
def test_cuda_on_a_cpu_build_says_which_torch_it_needs(tmp_path):
    with pytest.raises(FlorentineError, match="needs torch's CUDA build"):
        training.train(tiny(device="cuda"), tmp_path)


class Noisy(torch.nn.Module):
    def __init__(self, layer):
        super().__init__()
        self.layers = torch.nn.Sequential(layer, torch.nn.Linear(190, 244))
        torch.nn.init.zeros_(self.layers[1].weight)  # which hides the difference until it has learnt

    def forward(self, observations):
        outputs = self.layers(observations)
        return {"logits": outputs[:, 1:], "values": outputs[:, 0]}


@pytest.mark.parametrize("layer", [torch.nn.Dropout(), torch.nn.BatchNorm1d(190)])
def test_a_network_that_learns_in_another_mode_than_it_acts_in_is_refused(layer, tmp_path):
    with pytest.raises(FlorentineError, match="gives other logits when it learns than when it acts"):
        training.train(tiny(network=lambda game: Noisy(layer), steps=256), tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_lack_of_memory_in_torch_is_a_message(florentine, tmp_path, monkeypatch):
    monkeypatch.setattr(training.PPO, "loss", lambda *_: torch.empty(2**60, dtype=torch.uint8))
    status, _, errors = florentine("train", "medici", "--steps", 1, "--out", tmp_path, *TINY_FLAGS)
    assert (status, "out of memory" in errors, "try fewer envs" in errors) == (1, True, True)
