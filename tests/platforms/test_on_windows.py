"""The commands as programs of their own, where Windows differs from Linux. `make test-windows` runs these."""

import ctypes
import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.request import Request, urlopen

import pytest
from support import ROOT, run_python
from tiny_runs import TINY_FLAGS, logged_steps, saved_steps

from florentine import envs

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows, or make test-windows")
psutil = pytest.importorskip("psutil")

PRESS_CTRL_C = """
import ctypes, sys
windows = ctypes.windll.kernel32
windows.FreeConsole()
assert windows.AttachConsole(int(sys.argv[1]))
windows.SetConsoleCtrlHandler(None, True)
assert windows.GenerateConsoleCtrlEvent(0, 0)
"""
STUCK_BOT = """
import os, pathlib, time

class Bot:
    def __init__(self, game, seed):
        pass

    def act(self, state):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        time.sleep(600)
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts `florentine.exe` in a console of its own, and ends what is left of it after the test."""
    monkeypatch.chdir(tmp_path)
    with ExitStack() as stack:

        def start_(*words):
            streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            command = ["florentine", *map(str, words)]
            program = subprocess.Popen(command, **streams, text=True, creationflags=subprocess.CREATE_NO_WINDOW)
            stack.callback(end_tree, stack.enter_context(program))
            return program

        yield start_


def end_tree(program):
    if program.poll() is None:
        for child in psutil.Process(program.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
        program.kill()


def output(program):
    out, errors = program.communicate()
    assert program.returncode == 0, errors
    return out


def wait_for(condition, program):
    while not condition():
        assert program.poll() is None, program.stderr.read()
        time.sleep(0.1)


def interrupt(program):
    """Press Ctrl-C in the program's console, and return its exit status and errors."""
    run_python("-c", PRESS_CTRL_C, program.pid)
    errors = program.communicate(timeout=120)[1]
    return program.returncode, errors


def stuck_workers(start):
    Path("stuck.py").write_text(STUCK_BOT)
    program = start("evaluate", "medici", "stuck:Bot", "--workers", 2)
    wait_for(lambda: len(list(Path().glob("*.pid"))) == 2, program)
    return program, [psutil.Process(int(file.stem)) for file in Path().glob("*.pid")]


def survivors(workers):
    _, alive = psutil.wait_procs(workers, timeout=30)
    for worker in alive:
        worker.kill()
    return alive


def test_no_worker_outlives_a_killed_parent(start):
    _, workers = stuck_workers(start)
    workers[0].parent().kill()
    assert survivors(workers) == []


def test_ctrl_c_ends_an_evaluation_and_its_workers(start):
    program, workers = stuck_workers(start)
    assert interrupt(program) == (130, "florentine: interrupted\n")
    assert survivors(workers) == []


def test_a_closed_pipe_ends_record_quietly(start):
    program = start("record", "medici", "--games", 1_000_000)
    assert envs.replay(json.loads(program.stdout.readline())).is_over
    program.stdout.close()
    assert (program.wait(), program.stderr.read()) == (1, "")


def test_ctrl_c_leaves_only_whole_records(start):
    program = start("record", "medici", "--games", 1_000_000, "--out", "games.jsonl")
    wait_for(lambda: Path("games.jsonl").exists() and Path("games.jsonl").stat().st_size, program)
    assert interrupt(program) == (130, "florentine: interrupted\n")
    assert all("scores" in record for record in envs.read_records("games.jsonl"))


def test_a_path_with_a_drive_is_no_module_and_a_star_is_expanded(start, tmp_path):
    weights = (ROOT / "tests/fixtures/run-2/weights.npz").read_bytes()
    for name in ("a0", "a1"):
        (tmp_path / f"{name}.npz").write_bytes(weights)
    result = output(start("compare", "medici", tmp_path / "a*.npz", "--versus", "random", "--games", 8, "--json"))
    assert "a0.npz" in result
    assert "a1.npz" in result


def serve(start):
    """The server, its port, and a function that asks it."""
    server = start("serve", "--port", 0)
    port, token = re.fullmatch(r"Open http://127\.0\.0\.1:(\d+)/\?token=(.+)\n", server.stdout.readline()).groups()

    def ask(path, **body):
        address, data = f"http://127.0.0.1:{port}/api/{path}?token={token}", json.dumps(body).encode() if body else None
        with urlopen(Request(address, data, {"Content-Type": "application/json"})) as reply:
            return json.load(reply)

    return server, port, ask


def test_a_second_server_refuses_a_busy_port_and_ctrl_c_stops_the_first(start):
    server, port, _ = serve(start)
    second = start("serve", "--port", port)
    assert second.stdout.readline() == ""
    assert f"cannot listen on '127.0.0.1', port {port}" in second.stderr.read()
    assert "Traceback" not in interrupt(server)[1]


def test_every_move_is_saved_while_other_requests_read_the_game(start):
    *_, ask = serve(start)
    game = "games/" + ask("games", game="medici", players=3, people=[0, 1, 2], bots=["random"], seed=1)["name"]

    def play():
        for _ in range(23):
            state = envs.replay(ask(f"{game}/record"))
            position = ask(f"{game}/view", seat=state.player)["position"]
            move = state.game.action_name(state.legal_actions()[-1])
            ask(f"{game}/move", seat=state.player, position=position, moves=[move])

    with ThreadPoolExecutor(1) as pool:
        player = pool.submit(play)
        while not player.done():
            ask(f"{game}/record")
        player.result()
    assert len(ask(f"{game}/record")["moves"]) == 23


@contextmanager
def open_as_in_excel(path):
    """Others may read the file, but not write or replace it."""
    generic_read, share_read, open_existing = ctypes.c_uint(0x80000000), 1, 3
    handle = ctypes.windll.kernel32.CreateFileW(str(path), generic_read, share_read, None, open_existing, 0, None)
    assert handle != -1
    try:
        yield
    finally:
        ctypes.windll.kernel32.CloseHandle(handle)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_run_saves_at_ctrl_c_and_resumes_while_its_log_is_open(start, workers):
    run = Path("run")
    program = start("train", "medici", *TINY_FLAGS, "--workers", workers, "--steps", 10**9, "--out", run)
    wait_for(lambda: saved_steps(run), program)
    status, errors = interrupt(program)
    assert (status, "Traceback" in errors) == (130, False), errors
    stopped = saved_steps(run)[-1]
    assert stopped == logged_steps(run)[-1]

    with open_as_in_excel(run / "progress.csv"):
        program = start("train", "medici", "--out", run, "--resume", "--steps", stopped + 512)
        errors = program.communicate()[1]
    assert (program.returncode, errors.count("progress.csv: cannot be written")) == (0, 1), errors
    assert saved_steps(run)[-1] == stopped + 512
    assert json.loads(output(start("evaluate", "medici", run, "--games", 8, "--json")))["games"] == 8
