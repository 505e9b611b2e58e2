"""Starting processes, sending them a user's code, and signals."""

import importlib.util
import os
import pickle
import signal
import subprocess
import sys

import pytest
from support import run_python

from florentine import baselines, envs
from florentine.envs.util.child_processes import worker_pool
from florentine.envs.util.portable import pack
from florentine.envs.util.signals import handling_stops

posix_only = pytest.mark.skipif(os.name != "posix", reason="other systems have no such signals")

LAST = """
class Last:
    def __init__(self, game, seed):
        pass

    def act(self, state):
        return state.legal_actions()[-1]
"""
WINDOW = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it as ignored
import pathlib, re
from florentine.envs import medici_v0

env = medici_v0.env(render_mode="human")
env.reset(seed=1)
env.render()
print(re.search(r"SigCgt:\\s*(\\w+)", pathlib.Path("/proc/self/status").read_text())[1])
"""
WARNED = """
import os, signal
from florentine.envs.util.child_processes import worker_pool
from florentine.envs.util.signals import handling_stops

def work():
    from tqdm import tqdm

    tqdm(disable=True)
    signal.signal(signal.SIGUSR1, lambda *_: None)

with handling_stops(lambda number, _: print(number)):
    with worker_pool(1, {}) as pool:
        pool.submit(work).result()
    with worker_pool(1, {}) as pool:
        pool.submit(work).result()
        os.killpg(0, signal.SIGUSR1)
"""


def load_by_path(name, path, monkeypatch):
    spec = importlib.util.spec_from_file_location(name, path)
    monkeypatch.setitem(sys.modules, name, importlib.util.module_from_spec(spec))
    spec.loader.exec_module(sys.modules[name])


@pytest.mark.parametrize("name", ["shadowed", "shadowed.mine"])
def test_a_bot_reaches_the_workers_though_an_installed_package_has_its_modules_name(name, tmp_path, monkeypatch):
    for folder, text in (("installed", ""), ("own", LAST)):
        (tmp_path / folder / "shadowed").mkdir(parents=True)
        (tmp_path / folder / "shadowed/__init__.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path / "installed")
    for module in dict.fromkeys(["shadowed", name]):
        load_by_path(module, tmp_path / "own/shadowed/__init__.py", monkeypatch)
    alone, shared = (
        baselines.evaluate(envs.load("medici"), f"{name}:Last", "random", games=8, workers=count) for count in (1, 2)
    )
    assert shared.mean_score == alone.mean_score


def test_what_a_worker_can_import_is_sent_by_name():
    for value in (envs.load, envs.Batch, os.path.join, pytest.approx, signal.Signals):
        assert pack(value) == pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def test_a_worker_imports_from_the_present_folder_and_leaves_ctrl_c_alone(tmp_path, monkeypatch):
    (tmp_path / "beside.py").write_text("import signal\ndef handler():\n    return signal.getsignal(signal.SIGINT)")
    (tmp_path / "argparse.py").write_text("raise SystemExit('this is no module of Python')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, ""])
    with worker_pool(1, {}) as pool:
        assert pool.submit(eval, "__import__('beside').handler()").result() == signal.SIG_IGN


def test_a_worker_gets_the_path_entry_of_an_editable_install_unchanged(monkeypatch):
    entry = "__editable__.mine-1.0.finder.__path_hook__"
    monkeypatch.setattr(sys, "path", [*sys.path, entry])
    with worker_pool(1, {}) as pool:
        assert pool.submit(eval, "__import__('sys').path[-1]").result() == entry


@posix_only
def test_a_schedulers_warning_is_caught_unless_the_user_handles_it():
    outer, inner, own = [], [], []
    before = signal.signal(signal.SIGUSR2, lambda number, _: own.append(number))
    try:
        with handling_stops(lambda number, _: outer.append(number)):
            with handling_stops(lambda number, _: inner.append(number)):
                for number in (signal.SIGUSR1, signal.SIGUSR2, signal.SIGXCPU, signal.SIGTERM):
                    signal.raise_signal(number)
            signal.raise_signal(signal.SIGUSR1)
    finally:
        signal.signal(signal.SIGUSR2, before)
    assert (outer, inner, own) == ([signal.SIGUSR1], [signal.SIGUSR1, signal.SIGXCPU, signal.SIGTERM], [signal.SIGUSR2])
    assert signal.getsignal(signal.SIGUSR1) == signal.SIG_DFL


@posix_only
def test_workers_end_quietly_after_a_warning_to_the_whole_job():
    done = subprocess.run([sys.executable, "-c", WARNED], capture_output=True, text=True, start_new_session=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, f"{signal.SIGUSR1:d}\n", "")


@pytest.mark.skipif(sys.platform != "linux", reason="reads the caught signals from /proc")
def test_a_window_does_not_catch_sigterm():
    pytest.importorskip("pygame")
    caught = int(run_python("-c", WINDOW), 16)
    assert [bool(caught >> (number - 1) & 1) for number in (signal.SIGINT, signal.SIGTERM)] == [True, False]
