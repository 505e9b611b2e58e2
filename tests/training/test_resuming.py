"""A run loses nothing however it ends, and goes on as the same run."""

import errno
import itertools
import json
import os
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest
from tiny_runs import RIVALS, TINY_FLAGS, event_steps, logged, logged_steps, saved_steps, stored, tiny, weights

from florentine import baselines, envs, training
from florentine.envs import FlorentineError
from florentine.training.runs import ownership

torch = pytest.importorskip("torch")
Recorder = pytest.importorskip("florentine.training.runs.recorder").Recorder


@pytest.fixture(scope="module")
def finished_run(tmp_path_factory):
    out = tmp_path_factory.mktemp("runs") / "medici"
    training.train(tiny(steps=1536), out)
    return out


@pytest.fixture
def run(finished_run, tmp_path):
    return shutil.copytree(finished_run, tmp_path / "run")


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """Enters one of several working folders, with its modules alone importable."""
    path = list(sys.path)

    def enter(name):
        (tmp_path / name).mkdir(exist_ok=True)
        monkeypatch.chdir(tmp_path / name)
        monkeypatch.setattr(sys, "path", [str(tmp_path / name), *path])
        sys.modules.pop("own_rivals", None)
        return tmp_path / name

    yield enter
    sys.modules.pop("own_rivals", None)


def test_a_run_whose_checkpoints_are_gone_is_refused_and_untouched(run, florentine):
    shutil.rmtree(run / "checkpoints")
    before = weights(run)
    status, _, errors = florentine("train", "medici", "--resume", "--steps", 2048, "--out", run)
    assert (status, "--start-from" in errors, weights(run)) == (1, True, before)
    assert logged_steps(run)[-1] == 1536


def test_a_run_killed_before_its_first_checkpoint_starts_again(run, tmp_path, capsys):
    (tmp_path / "early").mkdir()
    shutil.copy(run / "settings.json", tmp_path / "early")
    training.resume(tmp_path / "early")
    assert weights(tmp_path / "early") == weights(run)
    assert "starts again from step 0" in capsys.readouterr().err


def test_the_last_two_checkpoints_keep_their_state_and_only_the_end_writes_a_model(run):
    assert [int(path.parent.name) for path in sorted(run.glob("checkpoints/*/state.pt"))] == [1024, 1536]
    assert list(run.rglob("model.zip")) == [run / "model.zip"]
    seen = []
    training.resume(run, steps=2560, callbacks=[lambda _: seen.append((run / "model.zip").exists())])
    assert not any(seen) and (run / "model.zip").exists()


def test_resuming_needs_only_the_state(run):
    newest, minutes = weights(run), float(logged(run)[-1]["minutes"])
    for path in [*run.rglob("*.npz"), *run.rglob("*.zip"), *run.rglob("progress.*")]:
        path.unlink()
    result = training.resume(run)
    assert (result.steps, result.minutes, weights(run)) == (1536, pytest.approx(minutes, rel=1e-4), newest)
    assert training.resume(run, steps=1792).finished


def test_a_damaged_checkpoint_is_set_aside_and_the_one_before_goes_on(run, capsys):
    path, newest = run / "checkpoints" / f"{1536:014d}" / "state.pt", weights(run)
    path.write_bytes(path.read_bytes()[:200])
    assert training.resume(run, steps=1280).steps == 1280
    assert "going on from step 1,024" in capsys.readouterr().err
    assert logged_steps(run) == event_steps(run) == list(range(256, 1281, 256))
    assert weights(run / "set-aside/1") == newest


def test_with_both_states_damaged_nothing_is_touched(run):
    for path in run.glob("checkpoints/*/state.pt"):
        path.write_bytes(b"PK")
    with pytest.raises(FlorentineError, match=r"state\.pt: is damaged.*--start-from"):
        training.resume(run, steps=2048)
    assert saved_steps(run) == [512, 1024, 1536]


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT"])
def test_a_signal_saves_the_update_in_hand(name, tmp_path):
    number, before = getattr(signal, name), signal.getsignal(getattr(signal, name))
    result = training.train(tiny(), tmp_path, callbacks=[lambda metrics: os.kill(os.getpid(), number)])
    assert (result.finished, result.signal, saved_steps(tmp_path)) == (False, number, [256])
    assert signal.getsignal(number) == before


@pytest.mark.parametrize("error", [ZeroDivisionError, SystemExit, KeyboardInterrupt])
def test_a_callback_that_raises_saves(error, tmp_path):
    def fail(metrics):
        if metrics["steps"] == 768:
            raise error

    with pytest.raises(error):
        training.train(tiny(), tmp_path, callbacks=[fail])
    assert saved_steps(tmp_path) == [512, 768]
    assert training.resume(tmp_path).finished


def test_a_rival_that_raises_saves(folders, florentine):
    (folders("a") / "own_rivals.py").write_text(RIVALS)
    flags = *TINY_FLAGS, "--checkpoint-every", 10**6, "--against", "own_rivals:Failing"
    status, _, errors = florentine("train", "medici", "--steps", 10**5, "--out", "run", *flags)
    assert (status, "no more" in errors, "--resume" in errors) == (1, True, True)
    assert saved_steps(folders("a") / "run") == logged_steps(folders("a") / "run")[-1:]


def test_a_run_stops_in_the_update_that_diverges_and_keeps_its_checkpoint(tmp_path, monkeypatch):
    def spoil(algorithm):
        if algorithm.steps_taken == 768:
            next(algorithm.parameters()).fill_(torch.nan)

    with monkeypatch.context() as patch, pytest.raises(FlorentineError, match="diverged after 768 steps"):
        patch.setattr(training.PPO, "after_update", spoil)
        training.train(tiny(steps=10**6), tmp_path)
    assert (saved_steps(tmp_path), logged_steps(tmp_path)) == ([512], [256, 512, 768])
    training.resume(tmp_path, steps=768)
    assert logged_steps(tmp_path) == event_steps(tmp_path) == [256, 512, 768]


class Scaled(torch.nn.Module):
    def __init__(self, game):
        super().__init__()
        self.layer = torch.nn.Linear(game.observation_size, game.num_actions)
        self.register_buffer("spread", torch.ones(()))
        self.shift = torch.zeros(())

    def forward(self, observations):
        logits = self.layer(observations / self.spread - self.shift)
        return logits, logits[:, 0]


class Spoiling(training.PPO):
    def setup(self, name="shift", value=0.0):
        self.name, self.value = name, float(value)

    def after_update(self):
        self.network.shift += 1
        if self.steps_taken == 768:
            getattr(self.network, self.name).fill_(self.value)


@pytest.mark.parametrize("spoilt", [{"name": "spread", "value": 0}, {"name": "shift", "value": "nan"}])
def test_outputs_that_are_not_finite_never_replace_a_checkpoint(spoilt, tmp_path):
    own = {"network": Scaled, "algorithm": Spoiling}
    with pytest.raises(FlorentineError, match=r"diverged after 768 steps.*step 512 is kept"):
        training.train(tiny(hyperparameters=spoilt, eval_games=0, final_games=0, **own), tmp_path)
    assert saved_steps(tmp_path) == [512]
    training.resume(tmp_path, steps=768, **own)
    state = torch.load(tmp_path / f"checkpoints/{768:014d}/state.pt")
    assert state["attributes"][".shift"][1] == 3  # a plain attribute went on from 2


def test_rivals_and_the_start_are_the_same_from_any_folder(finished_run, folders, florentine):
    shutil.copytree(finished_run, folders("a") / "rival")
    (folders("a") / "own_rivals.py").write_text(RIVALS)
    run = folders("a") / "run"
    named = "--against", "rival", "own_rivals:First", "heuristic", "expert:2@rival", "--start-from", "rival"
    assert florentine("train", "medici", "--steps", 256, "--out", run, *TINY_FLAGS, *named)[0] == 0
    pins = json.loads((run / "settings.json").read_text())["pins"]["against"]
    assert [pin["name"] for pin in pins][:3] == ["rival", "own_rivals:First", "heuristic-v0"]

    shutil.rmtree("rival")
    (folders("b") / "own_rivals.py").write_text("raise SystemExit('another module of the same name')")
    assert florentine("train", "medici", "--resume", "--steps", 512, "--out", run, *named)[0] == 0

    shutil.copytree(finished_run / "checkpoints" / f"{512:014d}", folders("b") / "rival")
    status, _, errors = florentine("train", "medici", "--resume", "--steps", 768, "--out", run, *named)
    assert (status, "rival is not the rival that the run began with" in errors) == (1, True)

    (folders("a") / "own_rivals.py").write_text(RIVALS + "# edited")
    shutil.copytree(finished_run / "checkpoints" / f"{512:014d}", "rival")
    status, _, errors = florentine("train", "medici", "--resume", "--out", run, *named)
    assert (status, "own_rivals:First has changed" in errors, "weights.npz has changed" in errors) == (0, True, True)


def test_edited_components_are_noticed(folders, florentine):
    text = envs.load("medici").packaged_components.read_text()
    file = folders("a") / "mine.toml"
    file.write_text(text)
    words = "train", "medici", "--out", file.with_name("run"), "--steps", 256
    assert florentine(*words, *TINY_FLAGS, "--components", "mine.toml")[0] == 0
    folders("b")
    assert florentine(*words, "--resume", "--components", "mine.toml")[0] == 0
    assert florentine(*words, "--resume", "--components", file)[0] == 0
    folders("a")
    assert "40" in text
    file.write_text(text.replace("40", "41"))
    status, _, errors = florentine(*words, "--resume", "--components", "mine.toml")
    assert (status, "does not hold the components" in errors) == (1, True)
    assert "mine.toml has changed" in florentine(*words, "--resume")[2]


def test_an_encoder_that_was_passed_as_an_object_must_be_passed_again(tmp_path):
    encoder = envs.Encoder("first", size=20, encode=lambda observations: observations[:, :20])
    training.train(tiny(steps=256, encoder=encoder), tmp_path)
    assert stored(tmp_path)["encoder"] == {"object": "first"}
    with pytest.raises(FlorentineError, match="pass it again"):
        training.resume(tmp_path, steps=512)
    assert training.resume(tmp_path, steps=512, encoder=encoder).finished
    baselines.load_bot(tmp_path, envs.load("medici", encoder=encoder))


def test_checkpoints_add_no_event_files_and_many_starts_are_merged(run):
    assert len(list(run.glob("tensorboard/*"))) == 1
    for number in range(20):
        (run / f"tensorboard/events.out.tfevents.{number:014d}").touch()
    training.resume(run, steps=1792)
    assert len(list(run.glob("tensorboard/*"))) == 1
    assert event_steps(run) == list(range(256, 1793, 256))


def test_a_checkpoint_rewrites_no_history(tmp_path):
    seen = []
    training.train(tiny(steps=2048), tmp_path, callbacks=[lambda _: seen.append((tmp_path / "progress.csv").stat())])
    assert len({status.st_ino for status in seen}) == 1
    assert len(json.loads((tmp_path / "checkpoints" / f"{2048:014d}" / "progress.json").read_text())["rows"]) == 2


def test_a_tilde_is_the_home_folder_and_a_change_of_folder_moves_no_run(folders, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home := folders("home")))
    folders("a")
    training.train(tiny(steps=512), "~/runs/b")
    assert (saved_steps(home / "runs/b"), list(Path().iterdir())) == ([512], [])
    training.train(tiny(), "run", callbacks=[lambda _: os.chdir(home)])
    assert saved_steps(folders("a") / "run") == [512, 1024]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows renames no folder that is in use")
def test_a_run_whose_folder_is_renamed_stops_and_stays_whole(tmp_path):
    def rename(metrics):
        if metrics["steps"] == 512:
            (tmp_path / "old").rename(tmp_path / "new")

    with pytest.raises(FlorentineError, match="was moved or deleted while the run trained"):
        training.train(tiny(), tmp_path / "old", callbacks=[rename])
    assert not (tmp_path / "old").exists()
    training.resume(tmp_path / "new")
    assert logged_steps(tmp_path / "new") == [256, 512, 768, 1024]


def test_one_command_begins_a_run_goes_on_with_it_and_leaves_it_finished(tmp_path, florentine, monkeypatch):
    words = "train", "medici", *TINY_FLAGS, "--steps", 1024, "--start-from", tmp_path / "start", "--resume"
    training.train(tiny(steps=256), tmp_path / "start")
    add = Recorder.add

    def add_and_warn(recorder, row):
        add(recorder, row)
        if row["steps"] == 256:
            signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(Recorder, "add", add_and_warn)
    assert [florentine(*words, "--out", tmp_path / "run")[0] for _ in range(3)] == [143, 0, 0]
    assert logged_steps(tmp_path / "run") == [0, 256, 512, 768, 1024]


@pytest.mark.parametrize("missing", ["ENOLCK", "ENOSYS"])
def test_without_locks_a_later_run_takes_over_and_the_earlier_writes_no_more(missing, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(getattr(errno, missing), "no locks")

    def contents():
        return {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}

    def start_another(metrics):
        if metrics["steps"] == 768:
            assert training.resume(tmp_path).finished
            left.update(contents())

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    monkeypatch.setattr(ownership, "SETTLING_SECONDS", 0)
    left = {}
    with pytest.raises(FlorentineError, match="another process has taken over"):
        training.train(tiny(), tmp_path, callbacks=[start_another])
    assert contents() == left
    assert (logged_steps(tmp_path), saved_steps(tmp_path)) == ([256, 512, 768, 1024], [512, 1024])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows renames no folder that is in use")
def test_a_run_goes_on_when_its_folder_gets_new_inodes(tmp_path):
    def renumber(metrics):
        if metrics["steps"] == 256:
            shutil.copytree((tmp_path / "run").rename(tmp_path / "old"), tmp_path / "run")

    assert training.train(tiny(), tmp_path / "run", callbacks=[renumber]).finished
    assert saved_steps(tmp_path / "run") == [512, 1024]


def test_rows_wait_while_another_program_holds_the_csv(tmp_path, monkeypatch, capsys):
    real, steps = Path.open, [0]

    def held(path, mode="r", *others, **keywords):
        if path.name == "progress.csv" and mode == "ab" and steps[-1] in (256, 512):
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, mode, *others, **keywords)

    monkeypatch.setattr(Path, "open", held)
    assert training.train(tiny(), tmp_path, callbacks=[lambda metrics: steps.append(metrics["steps"])]).finished
    assert logged_steps(tmp_path) == [256, 512, 768, 1024]
    assert capsys.readouterr().err.count("progress.csv: cannot be written") == 1


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_disk_that_fills_under_tensorboard_gets_one_notice(tmp_path, monkeypatch, capsys):
    from tensorboard.summary.writer.record_writer import RecordWriter

    def write(writer, contents):
        raise OSError(errno.ENOSPC, "No space left on device")

    assert training.train(tiny(), tmp_path, callbacks=[lambda _: monkeypatch.setattr(RecordWriter, "write", write)])
    errors = capsys.readouterr().err
    assert (errors.count("No space left"), saved_steps(tmp_path)) == (1, [512, 1024])


def test_a_night_asleep_does_not_use_up_a_run(tmp_path, monkeypatch):
    real, slept = time.perf_counter, []
    monkeypatch.setattr(time, "perf_counter", lambda: real() + sum(slept))

    def sleep(metrics):
        slept.append(8 * 3600 if metrics["steps"] == 256 else 0)
        return metrics["steps"] < 768

    result = training.train(tiny(steps=None, minutes=60), tmp_path, callbacks=[sleep])
    assert (result.finished, len(logged(tmp_path))) == (False, 3) and result.minutes < 10


def test_the_cpu_clock_counts_only_the_time_that_the_run_had_a_processor(tmp_path, monkeypatch):
    monkeypatch.setattr(time, "process_time", itertools.count().__next__)  # it is read twice an update
    result = training.train(tiny(steps=None, minutes=0.11, clock="cpu"), tmp_path)
    assert (result.steps, result.minutes) == (4 * 256, pytest.approx(7 / 60))  # the first update counts 1 second


def test_the_model_is_the_last_checkpoints_when_the_next_update_fails_half_way(tmp_path):
    from sb3_contrib import MaskablePPO

    class Failing(training.PPO):
        def after_update(self):
            if self.steps_taken:
                raise KeyError("no more")

    with pytest.raises(FlorentineError, match="no more"):
        training.train(tiny(algorithm=Failing, checkpoint_every=256), tmp_path)
    arrays = MaskablePPO.load(tmp_path / "model.zip").policy.network.arrays()
    assert {name: each.tobytes() for name, each in arrays.items()} == weights(tmp_path)
