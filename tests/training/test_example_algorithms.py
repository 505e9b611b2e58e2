"""The examples that act, replay and search in their own ways."""

import importlib

import numpy as np
import pytest
from support import ROOT
from tiny_runs import stored, tiny

from florentine import baselines, envs, training

torch = pytest.importorskip("torch")

from florentine.training.ppo.rollout import Moves, Rollout  # noqa: E402


@pytest.fixture(autouse=True)
def examples(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")


@pytest.mark.parametrize(
    ("algorithm", "changes"),
    [
        ("deep_monte_carlo:MonteCarlo", {}),
        ("dqn:Dqn", {}),
        ("expert_iteration:ExpertIteration", {"steps": 6144, "envs": 32, "minibatch": 32, "learning_rate": 0.01}),
    ],
)
def test_an_example_learns_to_beat_random_and_resumes(algorithm, changes, tmp_path):
    sizes = {"steps": 24_576, "envs": 64, "learning_rate": 0.003, "sample_share": 1} | changes
    training.train(tiny(algorithm=algorithm, checkpoint_every=10**6, eval_games=0, final_games=0, **sizes), tmp_path)
    assert baselines.evaluate(envs.load("medici"), tmp_path, "random", games=200).win_share > 0.7
    assert training.resume(tmp_path, steps=sizes["steps"] + 256, against="random").finished


def test_monte_carlos_target_is_all_that_a_seat_gets_from_a_decision_on():
    settings = tiny()
    game = settings.load_game()
    algorithm = importlib.import_module("deep_monte_carlo").MonteCarlo(game, settings, training.make_network(game))
    # Two seats take turns. Their game ends on the fourth move.
    rewards = np.array([[1, 10], [2, 20], [4, 40], [8, 80], [0, 0]], np.float32)[:, None]
    turns = np.arange(5)[:, None]
    columns = {"observations": torch.zeros(5, 1), "masks": torch.ones(5, 1, dtype=torch.bool), "values": torch.zeros(5)}
    columns |= {"actions": torch.arange(5), "episodes": torch.tensor([0, 1, 0, 1, 2])}
    found = algorithm.prepare(Rollout(columns, Moves(turns % 2, rewards, turns == 3, turns)))
    assert dict(zip(found["actions"].tolist(), found["targets"].tolist(), strict=True)) == {0: 15, 1: 140, 2: 12, 3: 80}


def test_psro_grows_a_population_that_leaves_random_behind(tmp_path, capsys):
    pytest.importorskip("open_spiel")
    psro = importlib.import_module("psro")
    psro.main(["medici", "--players", "2", "--rounds", "2", "--steps", "20000", "--out", str(tmp_path)])
    population = ["random-v0", tmp_path / "round-1", tmp_path / "round-2"]
    odds = psro.table_odds(baselines.payoffs(envs.load("medici", 2), population, 40).win_shares)
    assert odds[1:, 1:].sum() > 0.9
    assert (tmp_path / "population.png").read_bytes().startswith(b"\x89PNG")


def test_psros_lineups_are_clockwise_from_each_seat():
    pytest.importorskip("open_spiel")
    odds = np.zeros((3, 3, 3))
    odds[0, 1, 2] = 1
    assert importlib.import_module("psro").lineups(odds, "abc") == {("b", "c"): 1, ("c", "a"): 1, ("a", "b"): 1}


def test_a_league_gains_its_exploiters_never_meets_a_packaged_bot_and_resumes(tmp_path, monkeypatch):
    league, small = importlib.import_module("league"), {"envs": 16, "minibatch": 128, "rollout": 8}
    monkeypatch.setattr(league, "STYLES", {"lead": league.STYLES["lead"] | small})
    monkeypatch.setattr(league, "EXPLOITERS", 1)
    monkeypatch.setattr(league, "EXPLOITER", league.EXPLOITER | small)
    monkeypatch.setattr(league, "MAIN", league.MAIN | small | {"layers": (16,), "checkpoints": 2})
    run = league.train_league("medici", 0.06, 0, tmp_path)
    *_, seed, exploiter = rivals = stored(run)["against"]
    assert (seed, exploiter) == (str(tmp_path / "seed-lead"), str(tmp_path / "exploiter-1"))
    assert all(rival.startswith(str(tmp_path)) for rival in rivals)
    assert stored(tmp_path / "exploiter-1")["against"] == [str(run)]
    weights = (run / "weights.npz").read_bytes()
    assert (league.train_league("medici", 0.06, 0, tmp_path) / "weights.npz").read_bytes() == weights
