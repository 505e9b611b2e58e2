"""Runs with several workers, in real processes."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest
from support import run_python
from tiny_runs import RIVALS, logged, logged_steps, saved_steps, tiny, weights

from florentine import envs, training
from florentine.envs import FlorentineError

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds processes in /proc")

UNGUARDED = """
import dataclasses, json, os, sys, time
from pathlib import Path
from tiny_runs import tiny
from florentine import envs, training

print("the script runs", flush=True)
envs.register(dataclasses.replace(envs.load("medici").rules, name="mine"))

class Last:
    def __init__(self, game, seed):
        Path(f"seated-in-{os.getpid()}").touch()

    def act(self, state):
        return state.legal_actions()[-1]

def report(metrics):
    if metrics["steps"] == 1024:
        print(Path(f"/proc/self/task/{os.getpid()}/children").read_text(), flush=True)
        time.sleep(600)

training.train(tiny("mine", steps=10**6, workers=2, against="__main__:Last", past=1), "run", callbacks=[report])
"""

DAEMON = """
import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from tiny_runs import tiny
from florentine import baselines, envs, training

def trial():
    is_daemon = multiprocessing.current_process().daemon
    steps = training.train(tiny(steps=512, workers=2), "run").steps
    one, two = (baselines.evaluate(envs.load("medici"), "run", "random", 2000, workers=n).mean_score for n in (1, 2))
    return is_daemon, steps, one == two

def in_a_thread():
    return ThreadPoolExecutor(1).submit(trial).result()

with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply(in_a_thread))
"""


def own_workers():
    children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    return [int(child) for child in children if b"popen_loky" in Path(f"/proc/{child}/cmdline").read_bytes()]


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def listening_addresses(process):
    sockets = {link.readlink().name for link in Path(f"/proc/{process}/fd").iterdir() if link.is_symlink()}
    rows = [line.split() for kind in ("tcp", "tcp6") for line in Path("/proc/net", kind).read_text().splitlines()[1:]]
    return {row[1].partition(":")[0] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in sockets}


def test_a_dead_worker_ends_the_run_which_resumes_with_another_number(tmp_path):
    seen = []

    def kill_one(metrics):
        if metrics["steps"] == 768:
            seen.extend(own_workers())
            assert {address for each in seen for address in listening_addresses(each)} <= {
                "0100007F",
                "0" * 25 + "1000000",
            }
            os.kill(seen[-1], signal.SIGKILL)

    with pytest.raises(FlorentineError, match="worker 2 crashed or was killed"):
        training.train(tiny(steps=10**6, workers=3, eval_games=24), tmp_path, callbacks=[kill_one])
    assert (len(seen), any(map(is_running, seen))) == (2, False)
    assert saved_steps(tmp_path) == [512, 768]
    assert logged(tmp_path)[1]["eval/win_share"]
    assert training.resume(tmp_path, steps=1024, workers=1).finished
    assert logged_steps(tmp_path) == [256, 512, 768, 1024]


def test_another_workers_error_is_reported_and_the_run_saved(tmp_path, monkeypatch):
    """That worker keeps its connections open, so gloo has nothing to notice."""
    (tmp_path / "worker_rivals.py").write_text(RIVALS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATIENT", str(os.getpid()))
    settings = tiny(steps=10**6, workers=2, against="worker_rivals:Failing", checkpoint_every=10**6)
    with pytest.raises(FlorentineError, match=r"worker 1: .*no more"):
        training.train(settings, tmp_path / "run")
    assert saved_steps(tmp_path / "run") == logged_steps(tmp_path / "run")[-1:]
    assert not own_workers()


class Drifting(training.PPO):
    """Each worker makes its own head, and writes its own number."""

    def setup(self):
        self.head = torch.nn.Linear(32, 8)
        self.register_buffer("process", torch.tensor(0))

    def loss(self, batch, out):
        loss, metrics = super().loss(batch, out)
        total = sum(tensor.double().sum() for tensor in self.state_dict().values())
        return loss + self.head(out.hidden).square().mean(), metrics | {f"sum_{torch.distributed.get_rank()}": total}

    def after_update(self):
        self.process += os.getpid()


def test_the_workers_stay_alike_and_a_signal_to_another_stops_all(tmp_path):
    sums = []

    def compare(metrics):
        sums.append((metrics["train/sum_0"], metrics["train/sum_1"]))
        if len(sums) == 3:
            gloo = torch.distributed.group.WORLD._get_backend(torch.device("cpu"))
            assert gloo.options._timeout > timedelta(weeks=1)  # for which a worker may be paused
            os.kill(own_workers()[0], signal.SIGUSR1)

    result = training.train(tiny(steps=10**6, workers=2, algorithm=Drifting), tmp_path, callbacks=[compare])
    assert (result.finished, result.signal, saved_steps(tmp_path)[-1]) == (False, signal.SIGUSR1, result.steps)
    assert len(set(sums)) >= 3 and all(first == second for first, second in sums)


class Exploring(training.PPO):
    """It plays at random, and only the lowest legal action pays."""

    def act(self, batch, out):
        masks = batch["masks"].float()
        return {"actions": masks.multinomial(1)[:, 0], "lowest": masks.argmax(1)}

    def prepare(self, rollout):
        paid = (rollout["actions"] == rollout["lowest"]).float()
        return {"advantages": paid - 0.5, "returns": paid}

    def loss(self, batch, out):
        loss, metrics = super().loss(batch, out)
        policy = out.logits.masked_fill(~batch["masks"], -torch.inf).softmax(1)
        total = sum(weight.double().sum() for weight in self.parameters())
        metrics |= {"lowest": policy.gather(1, batch["lowest"][:, None]).mean()}
        return loss, metrics | {f"sum_{torch.distributed.get_rank()}": total}


def test_two_workers_with_a_sample_and_their_own_moves_stay_alike_and_learn(tmp_path):
    sizes = {"steps": 4096, "eval_games": 0, "final_games": 0, "checkpoint_every": 10**6}
    rows, learning = [], {"algorithm": Exploring, "sample_share": 0.5, "learning_rate": 0.01, "entropy": 0}
    training.train(tiny(workers=2, **sizes, **learning), tmp_path, callbacks=[rows.append])
    assert all(row["train/sum_0"] == row["train/sum_1"] for row in rows)
    assert rows[0]["train/lowest"] < 0.4 and rows[-1]["train/lowest"] > 0.7


class Fixed(training.PPO):
    """It learns from one made-up rollout, of which each worker has its share of the games."""

    def update(self, rollout, minibatches):
        from florentine.training.ppo import workers
        from florentine.training.ppo.rollout import Moves, Rollout

        step, rng = envs.Batch(self.game, 64, seed=0).reset(), np.random.default_rng(0)
        games = np.array_split(np.arange(8), workers.count())[workers.rank()]
        rows = np.arange(64).reshape(8, 8)[:, games]
        columns = {"observations": step.observation + rng.random((64, 190), np.float32), "masks": step.action_mask}
        columns |= {"actions": step.action_mask.argmax(1), "values": rng.random(64, np.float32)}
        columns["log_probabilities"] = -rng.random(64, np.float32)
        rewards = (rng.random((8, 8, 4), np.float32) * np.arange(8)[:, None])[:, games]
        moves = Moves(rows * 0, rewards, rows < 0, np.arange(rows.size).reshape(rows.shape))
        return super().update(
            Rollout({name: torch.tensor(each[rows.ravel()]) for name, each in columns.items()}, moves), 1
        )


def test_two_workers_compute_the_same_update_as_one(tmp_path):
    states = []
    for count in (1, 2):
        sizes = {"steps": 768, "checkpoint_every": 10**6, "eval_games": 0, "final_games": 0, "max_grad_norm": 0.1}
        training.train(tiny(algorithm=Fixed, workers=count, sample_share=1, **sizes), tmp_path / str(count))
        states.append(torch.load(tmp_path / f"{count}/checkpoints/{768:014d}/state.pt"))
    one, two = ([each["exp_avg"] for each in state["optimizer"]["state"].values()] for state in states)
    assert all(torch.allclose(a, b, atol=0.02 * a.abs().max()) for a, b in zip(one, two, strict=True))
    for name in ("train/value_loss", "train/policy_gradient_loss"):
        one, two = ([float(row[name]) for row in logged(tmp_path / count)] for count in "12")
        assert one == pytest.approx(two, rel=1e-3) and one[0] != pytest.approx(one[-1], rel=1e-3)


def test_the_users_interface_is_used_and_a_wrong_one_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "absent0")
    with pytest.raises(FlorentineError, match="cannot connect on the interface 'absent0'"):
        training.train(tiny(workers=2), tmp_path / "run")
    assert not own_workers() and not (tmp_path / "run").exists()
    assert torch.distributed.get_pg_count() == 0  # or the next run's workers would look for another group


def test_a_second_thread_is_refused_and_leaves_the_first_runs_weights_alone(tmp_path):
    refusals = []

    def train_beside(metrics):
        with ThreadPoolExecutor(1) as pool:
            refusals.append(pool.submit(training.train, tiny(seed=2), tmp_path / "second").exception())

    training.train(tiny(steps=512), tmp_path / "first", callbacks=[train_beside])
    with ThreadPoolExecutor(1) as pool:
        pool.submit(training.train, tiny(steps=512), tmp_path / "alone").result()
    assert [isinstance(each, FlorentineError) and "another thread" in str(each) for each in refusals] == [True, True]
    assert weights(tmp_path / "first") == weights(tmp_path / "alone") and not (tmp_path / "second").exists()


def test_a_thread_of_a_daemon_process_trains_and_evaluates_with_workers(tmp_path):
    """That is where Dask runs a trial."""
    (tmp_path / "sweep.py").write_text(DAEMON)
    out = run_python("sweep.py", cwd=tmp_path, PYTHONPATH=os.pathsep.join(sys.path))
    assert out.splitlines()[-1] == "(True, 512, True)"


def test_an_unguarded_script_shares_its_own_game_and_bot_and_its_workers_die_with_it(tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED)
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": str(tmp_path)}
    words = [sys.executable, "script.py"]
    with subprocess.Popen(words, cwd=tmp_path, env=variables, stdout=subprocess.PIPE, text=True) as script:
        try:
            lines = (line for line in script.stdout if not line.startswith("[Gloo]"))  # torch 2.8 prints those
            assert next(lines) == "the script runs\n"
            children = next(lines).split()  # resource trackers are among them
            (worker,) = [each for each in children if "popen_loky" in Path(f"/proc/{each}/cmdline").read_text()]
        finally:
            script.kill()
    assert {path.name for path in tmp_path.glob("seated-*")} == {f"seated-in-{each}" for each in (script.pid, worker)}
    deadline = time.monotonic() + 60
    while is_running(worker) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_running(worker)
    assert (saved_steps(tmp_path / "run"), list(tmp_path.glob("florentine-*"))) == ([512, 1024], [])
