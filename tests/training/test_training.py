import csv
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

from florentine import baselines, envs, training
from florentine.envs import FlorentineError

torch = pytest.importorskip("torch")

TINY = {"envs": 16, "rollout": 16, "minibatch": 128, "layers": (32,), "threads": 1, "eval_games": 4, "final_games": 4}
TINY |= {"checkpoint_every": 512}
TINY_FLAGS = [word for name, value in TINY.items() for word in (f"--{name.replace('_', '-')}", str(np.ravel(value)[0]))]


def tiny(game="medici", **changes):
    return training.Settings.for_game(game, **{**TINY, "steps": 1024, **changes})


def weights(run):
    with np.load(run / "weights.npz", allow_pickle=False) as arrays:
        return {name: arrays[name].tobytes() for name in arrays}


def logged_steps(run):
    return [int(row["steps"]) for row in csv.DictReader((run / "progress.csv").read_text().splitlines())]


@pytest.fixture(scope="module")
def finished_run(tmp_path_factory):
    out = tmp_path_factory.mktemp("runs") / "medici"
    training.train(tiny(), out)
    return out


@pytest.fixture
def run(finished_run, tmp_path):
    return shutil.copytree(finished_run, tmp_path / "run")


def test_a_run_holds_its_settings_versions_checkpoints_and_logs(run):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    assert json.loads((run / "settings.json").read_text())["settings"]["envs"] == 16
    assert json.loads((run / "versions.json").read_text())["torch"].startswith("2.")
    assert [int(path.name) for path in sorted((run / "checkpoints").iterdir())] == [512, 1024]
    assert logged_steps(run) == [256, 512, 768, 1024]
    assert [event.step for event in EventAccumulator(str(run / "tensorboard")).Reload().Scalars("eval/win_share")] == [
        512,
        1024,
    ]
    assert (run / "win_share.png").read_bytes().startswith(b"\x89PNG")


@every_game
def test_the_model_opens_in_stock_maskable_ppo_and_agrees_with_the_numpy_weights(name, tmp_path):
    from sb3_contrib import MaskablePPO

    training.train(tiny(name, steps=512), tmp_path)
    model, game = MaskablePPO.load(tmp_path / "model.zip"), envs.load(name)
    batch = envs.Batch(game, 64)
    batch.reset()
    for _ in range(40):
        step = batch.step(batch.random_actions())
    logits, values = baselines.load_bot(tmp_path, game).network.forward(step.observation)
    with torch.no_grad():
        expected = model.policy.network(torch.from_numpy(step.observation))
    assert np.allclose(logits, expected[0], atol=1e-4)
    assert np.allclose(values, expected[1][:, 0], atol=1e-4)
    batch.step(model.predict(step.observation, action_masks=step.action_mask)[0])


def test_stock_maskable_ppo_goes_on_learning_from_the_model(run):
    from sb3_contrib import MaskablePPO

    env = gymnasium.make("florentine/Medici-v0", illegal="raise")
    model = MaskablePPO.load(run / "model.zip", env, batch_size=16)
    before = model.policy.network.arrays()["trunk.0.weight"]
    model.learn(32)
    assert not np.array_equal(before, model.policy.network.arrays()["trunk.0.weight"])


def test_the_compiled_distribution_matches_torchs():
    from florentine.training.ppo import masked

    generator = torch.Generator().manual_seed(0)
    logits = (3 * torch.randn(50, 40, generator=generator)).requires_grad_()
    masks = torch.rand(50, 40, generator=generator) < 0.3
    actions, sampled = masked.sample(logits, masks)
    dense = masked.dense_distribution(logits, masks)
    results = [masked.log_chance_and_entropy(logits, masks, actions), (dense.log_prob(actions), dense.entropy())]
    slopes = torch.randn(2, 50, generator=generator)
    ours, torchs = ([*each, *torch.autograd.grad((torch.stack(each) * slopes).sum(), logits)] for each in results)
    assert all(torch.allclose(a, b, atol=1e-5) for a, b in zip([sampled, *ours], [torchs[0], *torchs], strict=True))

    torch.manual_seed(0)
    drawn = masked.sample(logits[:1].expand(20_000, -1), masks[:1].expand(20_000, -1))[0]
    assert torch.allclose(drawn.bincount(minlength=40) / 20_000, dense.probs[0], atol=0.015)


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
    rows = list(csv.DictReader((tmp_path / "mixed/progress.csv").read_text().splitlines()))
    assert (result.steps, result.evaluation.players) == (1024, 3)
    assert [bool(row["train/imitation_loss"]) for row in rows] == [True, False, False, False]


def test_against_bots_the_learner_has_one_seat_and_the_bots_play_the_rest():
    from florentine.training.ppo.vec_env import SeatVecEnv

    game = envs.load("medici")
    tables = SeatVecEnv(game, tiny(envs=200, lead_weight=0), np.random.default_rng(0))
    tables.rivals = [baselines.load_bot("heuristic", game)]
    tables.reset()
    learner_seats, paid = np.zeros((200, 4), bool), 0.0
    for move in range(300):
        if move < 20:  # no game has ended yet
            rows = tables.learner_rows()
            learner_seats[rows, tables.latest.player[rows]] = True
        paid += tables.step(tables.batch.random_actions())[1].sum()
    assert (learner_seats.sum(axis=1) == 1).all()
    assert learner_seats.any(axis=0).all()
    assert paid == pytest.approx(len(tables.results))
    assert np.mean([share for _, share in tables.results]) < 0.05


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
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_stopped_run_resumes(stop, tmp_path):
    words = ["-m", "florentine.scripts", "train", "medici", "--minutes", "10", "--out", tmp_path, *TINY_FLAGS]
    with subprocess.Popen([sys.executable, *words], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while not (tmp_path / "win_share.png").exists() and process.poll() is None:
            time.sleep(0.05)
        with pytest.raises(FlorentineError, match="another process is training"):
            training.resume(tmp_path)
        process.send_signal(getattr(signal, stop))
        said = process.communicate()[0].decode()
    saved = max(int(path.name) for path in (tmp_path / "checkpoints").glob("0*"))
    if stop == "SIGINT":
        assert (process.returncode, f"Stopped after {saved:,} steps" in said) == (130, True)
    assert training.resume(tmp_path, steps=saved + 256).finished
    assert logged_steps(tmp_path) == list(range(256, saved + 257, 256))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--device", "abacus"], "cannot use the device 'abacus'.*choose from cpu"),
        (["--players", "9"], "players must be"),
        (["--players", "1", "4"], "from 2 to"),
        (["--against", "nobody"], "unknown bot 'nobody'"),
        (["--minutes", "nan"], "minutes must be a number"),
        (["--minutes", "1", "--steps", "5"], "not both"),
        (["--start-from", "absent.npz"], "absent.npz"),
    ],
)
def test_bad_settings_are_explained_and_leave_no_folder(flags, message, florentine, tmp_path):
    status, _, errors = florentine("train", "medici", "--out", tmp_path / "run", *flags)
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
