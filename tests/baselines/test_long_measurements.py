"""Workers, executors, kept games, failed moves and the time limit."""

import dataclasses
import json
import multiprocessing
import os
import random
import shutil
import signal
import subprocess
import sys
import time
import tomllib
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from support import ROOT
from threadpoolctl import threadpool_info, threadpool_limits

from florentine import baselines, envs
from florentine.baselines.arena.play import matches
from florentine.baselines.bots.base import RandomBot

pytest.importorskip("choix")
GAME = envs.load("medici", players=3)

BOTS = """
import os, pathlib, random, sys, time

class Dice:
    fingerprint = "1"

    def __init__(self, game, seed):
        self.rng = random.Random(seed)

    def act(self, state):
        return self.rng.choice(state.legal_actions()[:3])

class Plain(Dice):
    fingerprint = None

class Loud(Dice):
    def __init__(self, game, seed):
        super().__init__(game, seed)
        print("made")

    def act(self, state):
        print("thinking")
        os.write(1, b"thinking in C")
        return super().act(state)

class Stuck(Dice):
    def act(self, state):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        time.sleep(600)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "long_bots.py").write_text(BOTS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def chunks(monkeypatch):
    """The chunks that are played. Ctrl-C comes in place of number `chunks.stop`."""

    class Played(list):
        stop = None

    def play_chunk(*arguments):
        if len(played) == played.stop:
            raise KeyboardInterrupt
        played.append(arguments[1])
        return real(*arguments)

    played, real = Played(), matches.play_chunk
    monkeypatch.setattr(matches, "play_chunk", play_chunk)
    return played


def lowest(name="lowest"):
    bot = baselines.PolicyBot(lambda observations, masks: masks.argmax(axis=1), name)
    bot.fingerprint = "one"
    return bot


def command(*words):
    return [sys.executable, "-m", "florentine.scripts", *map(str, words)]


def test_an_interrupted_tournament_resumes_to_the_same_result_and_plays_only_the_rest(folder, chunks):
    bots = ["random", "long_bots:Dice", lowest()]
    unbroken, total = baselines.tournament(GAME, bots, 6), len(chunks)
    chunks.clear()
    chunks.stop = 5
    with pytest.raises(KeyboardInterrupt):
        baselines.tournament(GAME, bots, 6, keep="kept")
    chunks.stop = None
    assert baselines.tournament(GAME, bots, 6, keep="kept") == unbroken
    assert len(chunks) == total

    first, second, *_ = sorted(folder.glob("kept/games/*"))
    first.write_text(first.read_text()[:50])
    second.write_text(second.read_text().replace('"scores": [[[', '"scores": [[[1'))
    assert baselines.tournament(GAME, bots, 6, keep="kept") == unbroken
    assert len(chunks) == total + 2


def test_more_games_and_an_added_bot_reuse_the_kept_cells(folder, chunks, monkeypatch):
    monkeypatch.setattr(RandomBot, "deals_at_once", 2)
    baselines.tournament(GAME, ["random", "heuristic"], 12, keep="kept")
    chunks.clear()
    grown = baselines.tournament(GAME, ["random", "heuristic", lowest()], 18, keep="kept")
    duels = [chunk.lineups[0].tolist() for chunk in chunks if set(chunk.lineups.flat) == {0, 1}]
    assert duels == [[0, 1, 1], [1, 0, 0]]
    assert grown == baselines.tournament(GAME, ["random", "heuristic", lowest()], 18)


@pytest.mark.parametrize("number", [1, 2, 3])
def test_every_format_of_kept_games_is_still_read(tmp_path, chunks, number):
    shutil.copytree(ROOT / f"tests/fixtures/kept-games-{number}", tmp_path / "kept")
    result = baselines.evaluate(GAME, "random-v0", "heuristic-v0", 6, keep=tmp_path / "kept")
    assert not chunks
    assert result == baselines.evaluate(GAME, "random-v0", "heuristic-v0", 6)


@pytest.mark.parametrize("name", ["kept-games-1-own-bot", "kept-games-2-own-bots"])
def test_older_games_of_a_users_bot_that_only_a_trial_vouched_for_are_played_anew(tmp_path, name):
    class Lowest:
        fingerprint = "changed since"

        def act(self, state):
            return state.legal_actions()[-1]

    shutil.copytree(ROOT / "tests/fixtures" / name, tmp_path / "kept")
    kept = baselines.evaluate(GAME, Lowest(), "heuristic-v0", 6, keep=tmp_path / "kept")
    assert kept == baselines.evaluate(GAME, Lowest(), "heuristic-v0", 6)


@pytest.mark.parametrize("name", ["kept-games-2-own-bots", "kept-games-3"])
def test_the_kept_games_of_a_file_and_of_a_stated_fingerprint_stand(folder, chunks, name):
    shutil.copytree(ROOT / "tests/fixtures" / name, "kept")
    shutil.copy(ROOT / "baselines/networks/pretrained/medici-v0.npz", "mine.npz")
    results = [baselines.evaluate(GAME, bot, "heuristic-v0", 6, keep="kept") for bot in ("mine.npz", lowest("stated"))]
    assert (chunks, [round(each.mean_score, 1) for each in results]) == ([], [119.7, 79.7])


@pytest.mark.parametrize(
    ("game", "seed", "message"),
    [
        (GAME, 1, "seed 0, not 1"),
        (GAME.with_players(4), 0, "players 3, not 4"),
        (GAME.with_encoder("raw", 0), 0, "encoder 'features', not 'raw'"),
    ],
)
def test_kept_games_refuse_another_game_or_seed(folder, game, seed, message):
    baselines.evaluate(GAME, "random", games=3, keep="kept")
    with pytest.raises(envs.FlorentineError, match=message):
        baselines.evaluate(game, "random", games=3, seed=seed, keep="kept")


def test_games_are_not_kept_among_other_files(folder):
    with pytest.raises(envs.FlorentineError, match="holds other files"):
        baselines.evaluate(GAME, "random", games=3, keep=".")


def test_kept_games_refuse_changed_weights_until_their_entry_is_deleted(folder):
    shutil.copy(ROOT / "baselines/networks/pretrained/medici-v0.npz", "mine.npz")
    before = baselines.evaluate(GAME, "mine.npz", games=3, keep="kept")
    arrays = dict(np.load("mine.npz"))
    np.savez("mine.npz", **arrays | {"policy.weight": -arrays["policy.weight"]})
    with pytest.raises(envs.FlorentineError, match=r"another bot named 'mine\.npz'.*delete .*mine-npz"):
        baselines.evaluate(GAME, "mine.npz", games=3, keep="kept")
    next(folder.glob("kept/bots/mine*")).unlink()
    assert baselines.evaluate(GAME, "mine.npz", games=3, keep="kept").mean_score < before.mean_score


@pytest.mark.parametrize("bot", ["long_bots:Plain", baselines.PolicyBot(max), baselines.load_bot("heuristic", GAME)])
def test_a_bot_without_a_fingerprint_is_refused_before_any_game_or_file(folder, chunks, bot):
    with pytest.raises(envs.FlorentineError, match="give it a `fingerprint`"):
        baselines.evaluate(GAME, "random", bot, games=3, keep="kept")
    assert (chunks, (folder / "kept").exists()) == ([], False)


def test_kept_games_refuse_a_changed_fingerprint(folder):
    baselines.evaluate(GAME, bot := lowest(), games=3, keep="kept")
    bot.fingerprint = "two"
    with pytest.raises(envs.FlorentineError, match="another bot named 'lowest'"):
        baselines.evaluate(GAME, bot, games=3, keep="kept")


def test_kept_games_stand_under_a_longer_time_limit_but_not_under_a_shorter_one(folder, chunks):
    for seconds, played in [(500, 1), (600, 1), (None, 1), (400, 2)]:
        baselines.evaluate(GAME, "random", "random", games=3, keep="kept", move_seconds=seconds)
        assert len(chunks) == played


def test_kept_games_refuse_an_encoder_that_has_changed_under_its_name(folder):
    def game(fingerprint):
        encoder = envs.Encoder("mine", GAME.observation_size, lambda seen: seen)
        encoder.fingerprint = fingerprint
        return GAME.with_encoder(encoder)

    with pytest.raises(envs.FlorentineError, match="cannot be kept for the encoder 'mine'"):
        baselines.evaluate(game(None), lowest(), games=3, keep="kept")
    baselines.evaluate(game("1"), lowest(), games=3, keep="kept")
    with pytest.raises(envs.FlorentineError, match="or the encoder 'mine' have changed"):
        baselines.evaluate(game("2"), lowest(), games=3, keep="kept")


def test_kept_games_refuse_rules_that_have_changed_under_their_name(folder):
    def read_dearer(tables, components):
        GAME.rules.read_components(tables, components)
        for name in components.dtype.names:
            components[name] = dearer.components[0][name]

    text = GAME.packaged_components.read_text("utf-8")
    dearer = envs.load("medici", components=tomllib.loads(text.replace("gold = 10", "gold = 12")))
    baselines.evaluate(GAME, "random", "random", games=3, keep="kept")
    changed = envs.load(dataclasses.replace(GAME.rules, read_components=read_dearer), 3)
    with pytest.raises(envs.FlorentineError, match="the rules of medici-v0 or"):
        baselines.evaluate(changed, "random", "random", games=3, keep="kept")


def test_kept_games_tell_start_positions_apart(folder):
    for seed in (0, 1):
        starts = [GAME.new_state(seed=seed)]
        kept = baselines.evaluate(GAME, lowest(), starts=starts, keep="kept")
        assert kept == baselines.evaluate(GAME, lowest(), starts=starts)


@pytest.mark.parametrize("batched", [False, True])
def test_a_failed_move_is_replaced_and_counted(batched):
    bid, failures = GAME.action_id("bid 20"), []

    class Faulty:
        def act(self, state):
            return failures.append(1) or "bid 999" if state.is_legal(bid) else state.legal_actions()[0]

    def policy(observations, masks):
        failures.extend(np.flatnonzero(masks[:, bid]))
        return np.where(masks[:, bid], -1, masks.argmax(axis=1))

    bot = baselines.PolicyBot(policy) if batched else Faulty()
    result = baselines.evaluate(GAME, bot, "random", 6, on_error="random")
    assert (result.errors, result.opponent_errors) == (len(failures), 0) != (0, 0)
    assert f"{result.errors} failed moves" in str(result)
    failures.clear()
    assert baselines.tournament(GAME, ["random", bot], 3, on_error="random").errors_by_bot == (0, len(failures))


def test_games_with_replaced_moves_are_not_passed_off_as_clean(folder):
    bot = baselines.PolicyBot(lambda observations, masks: masks.argmin(axis=1))
    bot.fingerprint = "one"
    assert baselines.evaluate(GAME, bot, games=3, on_error="random", keep="kept").errors
    with pytest.raises(baselines.BotError):
        baselines.evaluate(GAME, bot, games=3, keep="kept")


@pytest.mark.parametrize("in_thread", [False, True])
def test_a_move_past_the_time_limit_names_the_bot(in_thread):
    class Sleeper:
        def act(self, state):
            try:
                time.sleep(20)
            except Exception:
                return state.legal_actions()[0]

    with ThreadPoolExecutor(1) as pool, pytest.raises(baselines.BotError, match=r"'Sleeper' .* limit of 0.3 seconds"):
        baselines.evaluate(GAME, Sleeper(), lowest(), 3, move_seconds=0.3, executor=pool if in_thread else None)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"on_error": "ignore"}, "choose from raise, random"),
        ({"move_seconds": 0}, "move_seconds must be"),
        ({"move_seconds": float("nan")}, "move_seconds must be"),
        ({"executor": 2}, "executor must be"),
        ({"keep": True}, "keep must be"),
    ],
)
def test_a_bad_keyword_is_named(keywords, message):
    with pytest.raises(envs.FlorentineError, match=message):
        baselines.evaluate(GAME, "random", **keywords)


def test_one_process_plays_with_one_thread_for_products_as_a_worker_does():
    threads = set()

    def lowest(observations, masks):
        if not threads:
            threads.update(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
        return masks.argmax(axis=1)

    with threadpool_limits(2, "blas"):
        baselines.evaluate(envs.load("medici"), baselines.PolicyBot(lowest), "random", games=4)
    assert threads <= {1}  # Apple's library has no such setting


def test_the_standard_executors_give_the_result_of_one_process(folder):
    sides = [lowest(), "long_bots:Dice"], "random"
    alone = baselines.compare(GAME, *sides, "random", 6)
    for pool in (ThreadPoolExecutor(2), ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))):
        with pool:
            assert baselines.compare(GAME, *sides, "random", 6, executor=pool) == alone
            assert pool.submit(int, "7").result() == 7


@pytest.mark.parametrize("in_threads", [False, True])
def test_a_bot_that_changes_as_it_plays_is_refused_by_workers_and_its_factory_is_not(in_threads):
    class Dice:
        def __init__(self, game, seed):
            self.rng = random.Random(seed)

        def act(self, state):
            return self.rng.choice(state.legal_actions()[:3])

    class Asking:
        network = baselines.load_bot("pretrained-v0", GAME.with_encoder("raw"))

        def act(self, state):
            return self.network.act(state)

    with ThreadPoolExecutor(2) if in_threads else ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        with pytest.raises(envs.FlorentineError, match=r"'Dice' changes as it plays.* pass a factory"):
            baselines.evaluate(GAME, Dice(GAME, 0), "random", 6, executor=pool)
        for bot in (Dice, Asking()):
            assert baselines.evaluate(GAME, bot, "random", 6, executor=pool) == baselines.evaluate(
                GAME, bot, "random", 6
            )


def test_payoffs_with_an_added_bot_play_only_its_games(folder, chunks):
    before = baselines.payoffs(GAME, ["random", "novice"], 4, keep="kept")
    chunks.clear()
    after = baselines.payoffs(GAME, ["random", "novice", lowest()], 4, keep="kept")
    assert [(chunk.lineups == 2).any(axis=1).all() for chunk in chunks] == [True]
    assert np.array_equal(after.mean_scores[:, :2, :2, :2], before.mean_scores)


def test_a_dask_cluster_gives_the_result_of_one_process(folder):
    pytest.importorskip("distributed")
    # Dask probes for an outside address by itself, so it gets a network that has only loopback.
    alone = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*alone, "true"]).returncode:
        pytest.skip("no network namespace can be made here")
    (folder / "cluster.py").write_text("""
from distributed import Client, LocalCluster
from florentine import baselines, envs

if __name__ == "__main__":
    game = envs.load("medici", players=3)
    bots = ["random", "long_bots:Dice", baselines.PolicyBot(lambda _, masks: masks.argmax(axis=1))]
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        shared = baselines.tournament(game, bots, 12, executor=client.get_executor())
        busy = client.run(lambda dask_worker: dask_worker.state.executed_count > 0)
    print(list(busy.values()), shared == baselines.tournament(game, bots, 12))
""")
    done = subprocess.run([*alone, sys.executable, "cluster.py"], capture_output=True, text=True)
    assert done.stdout == "[True, True] True\n", done.stderr


def test_what_a_bot_prints_spoils_no_output(folder):
    words = "evaluate", "medici", "long_bots:Loud", "--games", 8, "--workers", 2, "--json"
    done = subprocess.run(command(*words), capture_output=True, text=True)
    assert (json.loads(done.stdout)["games"], "thinking in C" in done.stderr) == (8, True)
    done = subprocess.run(command("record", "medici", "long_bots:Loud", "--games", 2), capture_output=True, text=True)
    assert [envs.replay(json.loads(line)).is_over for line in done.stdout.splitlines()] == [True, True]


@pytest.mark.skipif(os.name != "posix", reason="other systems send no SIGTERM")
def test_no_worker_outlives_a_program_that_gets_sigterm(folder):
    psutil = pytest.importorskip("psutil")
    code = "from florentine import baselines as b, envs; b.evaluate(envs.load('medici'), 'long_bots:Stuck', workers=2)"
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL) as program:
        while len(files := list(folder.glob("*.pid"))) < 2 and program.poll() is None:
            time.sleep(0.1)
        workers = [psutil.Process(int(file.stem)) for file in files]
        program.send_signal(signal.SIGTERM)
    _, left = psutil.wait_procs(workers, timeout=5)
    alive = [worker for worker in left if worker.status() != psutil.STATUS_ZOMBIE]
    for worker in alive:
        worker.kill()
    assert (len(workers), alive) == (2, [])
