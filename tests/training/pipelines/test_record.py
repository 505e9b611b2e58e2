"""`florentine record`, and the writers behind it."""

import gc
import io
import json
import signal
import subprocess
import sys
import tracemalloc

import pytest
from support import every_game

from florentine import baselines, envs
from florentine.envs.records.writing import print_records
from florentine.envs.util.files import read_text

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
ENDLESS = [sys.executable, "-m", "florentine.scripts", "record", "medici", "random", "--games", "1000000000"]


def whole_games(text):
    assert text.endswith("\n")
    records = [json.loads(line) for line in text.splitlines()]
    assert all(envs.replay(record).is_over for record in records)
    return records


@every_game
def test_every_line_replays_to_its_result(florentine, name):
    status, out, _ = florentine("record", name, "random", "--games", 3, "--players", 3)
    records = whole_games(out)
    assert status == 0
    assert [record["bots"] for record in records] == [["random-v0"] * 3] * 3
    assert len({json.dumps(record["deal"]) for record in records}) == 3


def test_the_seed_decides_the_games_and_a_longer_run_starts_with_a_shorter(florentine, tmp_path):
    path = tmp_path / "games.jsonl"
    assert florentine("record", "medici", "random", "--games", 4, "--seed", 5, "--out", path) == (0, "", "")
    assert path.read_text().startswith(florentine("record", "medici", "random", "--games", 2, "--seed", 5)[1])
    assert not path.read_text().startswith(florentine("record", "medici", "random", "--games", 2, "--seed", 6)[1])


def test_the_last_bot_fills_the_table_and_rotation_moves_everyone_on(florentine):
    records = whole_games(florentine("record", "medici", "heuristic", "random", "--games", 5, "--rotate")[1])
    seats = [record["bots"].index("heuristic-v0") for record in records]
    assert seats == [0, 1, 2, 3, 0]
    assert all(record["bots"].count("random-v0") == 3 for record in records)
    assert [record["winners"] for record in records] == [[seat] for seat in seats]


def test_bots_may_be_named_after_the_options(florentine):
    records = whole_games(florentine("record", "medici", "--players", 3, "random", "--games", 1)[1])
    assert records[0]["bots"] == ["random-v0"] * 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["randm"], "did you mean 'random'"), (["random"] * 5, "from 1 to 4 bots"), (["--games", 0], "games must be")],
)
def test_bad_input_is_explained_and_makes_no_file(florentine, tmp_path, words, cause):
    status, _, error = florentine("record", "medici", *words, "--out", tmp_path / "games.jsonl")
    assert status == 1
    assert cause in error
    assert not list(tmp_path.iterdir())


def test_an_existing_file_is_left_alone(florentine, tmp_path):
    path = tmp_path / "games.jsonl"
    path.write_text("mine")
    assert "already exists" in florentine("record", "medici", "random", "--out", path)[2]
    assert "cannot be written" in florentine("record", "medici", "random", "--out", tmp_path / "no" / "file")[2]
    assert path.read_text() == "mine"


class Tiring:
    def __init__(self, moves):
        self.moves = moves

    def act(self, state):
        self.moves -= 1
        if self.moves < 0:
            raise RuntimeError("worn out")
        return state.legal_actions()[0]


def test_a_bot_that_fails_is_named_and_the_finished_games_are_kept(tmp_path):
    for moves in (1, 1000):
        with pytest.raises(baselines.BotError, match=r"Tiring.*worn out"):
            envs.write_records(tmp_path / str(moves), baselines.play_records(envs.load("medici"), Tiring(moves)))
    assert not (tmp_path / "1").exists()
    assert whole_games((tmp_path / "1000").read_text())


def test_memory_does_not_grow_with_the_games(tmp_path):
    def peak(games):
        gc.collect()
        tracemalloc.start()
        try:
            envs.write_records(tmp_path / str(games), baselines.play_records(envs.load("medici"), "random", games))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(150) < 2 * peak(10)


def test_an_interrupt_during_a_write_waits_for_the_end_of_the_line():
    class Interrupted(io.StringIO):
        def write(self, text):
            super().write(text[:10])
            if text and self.getvalue().count("\n") == 1:  # once, in the second game; print writes its empty end too
                signal.raise_signal(signal.SIGINT)
            super().write(text[10:])

    stream, before = Interrupted(), signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            print_records(stream, baselines.play_records(envs.load("medici"), "random"))
    finally:
        assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert len(whole_games(stream.getvalue())) == 2


@posix
@pytest.mark.parametrize(("stop", "status", "name"), [("SIGINT", 130, "games.jsonl"), ("SIGTERM", 143, "games.gz")])
def test_a_stopped_run_leaves_only_whole_games(tmp_path, stop, status, name):
    path = tmp_path / name
    heed = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 (a background job ignores it)
    with subprocess.Popen([*ENDLESS, "--out", path], stderr=subprocess.PIPE, preexec_fn=heed) as process:
        while not (path.exists() and path.stat().st_size > 20_000):
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.02)
        process.send_signal(getattr(signal, stop))
        assert process.stderr.read() == b"florentine: interrupted\n"
    assert process.returncode == status
    assert whole_games(read_text(path, 10**9))


@posix
def test_a_full_disk_leaves_only_whole_games(tmp_path):
    import resource

    path, game = tmp_path / "games.jsonl", envs.load("medici")
    records = list(baselines.play_records(game, "random", 20))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
    try:
        with pytest.raises(envs.FlorentineError, match="cannot be written"):
            envs.write_records(path, records)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    kept = whole_games(path.read_text())
    assert kept == records[: len(kept)]
