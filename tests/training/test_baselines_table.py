"""The command that makes the baselines table, and its methods."""

import importlib
import json
import math
import shutil

import gymnasium
import numpy as np
import pytest
from support import ROOT

from florentine import baselines, training
from florentine.baselines.bots.packaged import PRETRAINED
from florentine.training.ppo.divergence import DivergedError

pytest.importorskip("sb3_contrib")
pytest.importorskip("matplotlib")

SUITE = ROOT / "tests/fixtures/suite-1/small.toml"


@pytest.fixture
def methods(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    return importlib.import_module("baselines_methods")


@pytest.fixture
def table(methods):
    return importlib.import_module("baselines_table")


@pytest.fixture
def trials(methods, monkeypatch):
    """Those that are asked of a reader's method, which gives a good network only at a rate of 0.009."""
    asked = []

    def train(trial):
        if trial.rate > 0.02:
            raise DivergedError("the weights are no longer finite")
        asked.append(trial)
        trial.out.mkdir(parents=True)
        weights = {0.009: f"medici-v{1 + trial.seed % 2}", 0.003: "medici-rival-a-v0"}.get(trial.rate)
        source = PRETRAINED / f"{weights}.npz" if weights else ROOT / "tests/fixtures/run-1/weights.npz"
        return [methods.Checkpoint(1.0, 1000 + trial.seed, shutil.copy(source, trial.out / "weights.npz"))]

    monkeypatch.setattr(methods, "MINE", methods.Method("mine | yours", train, 0.001), raising=False)
    return asked


def make(table, *words):
    sizes = "--games medici --seeds 2 --curve-games 400 --methods baselines_methods:MINE"
    table.main([*sizes.split(), "--suite", str(SUITE), *words])


def test_a_readers_method_gets_a_search_its_seeds_and_a_row(table, trials, tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Before\n<!-- baselines: games --> \nold\n<!-- end -->\nAfter\n")
    make(table, "--pages", "page.md")
    assert [(each.rate, each.seed, each.minutes) for each in trials] == [
        *((rate, 100, 0.75) for rate in (0.001, 0.00033, 0.003, 0.009)),
        *((0.009, seed, 5) for seed in (0, 1)),
    ]
    row = json.loads((tmp_path / "runs/baselines/rows/baselines_methods-MINE-medici.json").read_text())
    score = baselines.score("medici", ["pretrained-v1", "pretrained-v2"], SUITE, players=4)
    assert (row["score"]["score"], row["score"]["training_seeds"]) == (score.score, 2)
    assert row["search"][-1] == {"rate": 0.027, "lead": None}
    (line,) = (each for each in page.read_text().splitlines() if "mine" in each)
    assert [cell.strip() for cell in line.split(" | ")[:4]] == [r"| mine \| yours", *score.cells()]
    assert page.read_text().endswith("<!-- end -->\nAfter\n") and "old" not in page.read_text()
    assert (tmp_path / "runs/baselines/rows/curves.png").read_bytes().startswith(b"\x89PNG")


def test_a_stop_loses_only_one_run_and_a_row_repeats_by_its_steps(table, methods, trials, monkeypatch):
    mine = methods.MINE

    def stops(trial):
        checkpoints = mine.train(trial)
        if trial.seed == 1:
            raise KeyboardInterrupt
        return checkpoints

    monkeypatch.setattr(methods, "MINE", mine._replace(train=stops))
    with pytest.raises(SystemExit, match="the same command goes on"):
        make(table)
    monkeypatch.setattr(methods, "MINE", mine)
    trials.clear()
    for _ in range(2):
        make(table)
        assert [each.seed for each in trials] == [1]

    make(table, "--out", "again", "--like", "runs/baselines/rows")
    assert [(each.rate, each.minutes, each.steps) for each in trials[1:]] == [(0.009, None, 1000), (0.009, None, 1001)]
    with pytest.raises(SystemExit, match=r"was made with .*minutes=5.0.*choose another folder"):
        make(table, "--minutes", "1")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--methods", "pop"], "unknown method 'pop'"),
        (["--methods", "missing:METHOD"], "cannot load"),
        (["--methods", "math:pi"], "must be a baselines_methods.Method"),
        (["--like", "nowhere"], "has no row"),
        (["--pages", "nowhere.md"], "nowhere.md"),
    ],
)
def test_bad_input_is_refused_before_any_training(words, message, table, trials):
    with pytest.raises(SystemExit, match=message):
        make(table, *words)
    assert trials == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("No block\n", "has no line that begins with <!-- baselines:"),
        ("<!-- baselines: game -->\n<!-- end -->\n", "unknown kind of table 'game'"),
        ("<!-- baselines: games -->\nMy own words\n<!-- results: score -->\n<!-- end -->\n", "needs a line <!-- end"),
    ],
)
def test_a_page_without_whole_blocks_is_refused_and_kept(text, message, table, trials, tmp_path):
    (tmp_path / "page.md").write_text(text)
    with pytest.raises(SystemExit, match=message):
        make(table, "--pages", "page.md")
    assert trials == [] and (tmp_path / "page.md").read_text() == text


def test_a_row_may_name_its_game_as_people_write_it(methods, tmp_path):
    stored, row = importlib.import_module("baselines_rows"), ROOT / "docs/results/baselines/ppo-medici.json"
    (tmp_path / row.name).write_text(json.dumps(json.loads(row.read_text()) | {"game": "Medici"}))
    assert stored.read_rows(tmp_path, stored.Protocol(5, 3, "v1"))["ppo-medici"].game == "medici"


@pytest.mark.parametrize("page", ["README.md", "docs/baselines.md"])
def test_the_manual_shows_the_stored_rows(page, methods):
    report, stored = map(importlib.import_module, ("baselines_report", "baselines_rows"))
    rows = list(stored.read_rows(ROOT / "docs/results/baselines", stored.Protocol(5, 3, "v1")).values())
    assert report.stale_pages([ROOT / page], rows) == {}
    assert not any(row.score.notes or row.score.errors for row in rows)


@pytest.mark.parametrize("key", ["stock", "ppo", "mirror", "monte-carlo", "dqn", "expert-iteration", "psro"])
def test_a_method_takes_its_steps_and_never_meets_the_field(key, methods, monkeypatch, tmp_path):
    if key == "psro":
        pytest.importorskip("open_spiel")
        monkeypatch.setattr(methods, "PSRO_ROUNDS", 2)
    monkeypatch.setattr(methods, "CHECKPOINTS", 1)
    *_, last = methods.METHODS[key].train(methods.Trial("medici", 0, 0.001, tmp_path / "run", steps=1024))
    assert last.steps == 1024 and 0 < last.minutes < math.inf
    assert baselines.score("medici", last.bot, SUITE, players=4).notes == ()


def test_stock_ppo_gets_the_reward_of_our_trainer(methods):
    settings = training.Settings("medici", lead_weight=0.5, score_weight=0.25).resolved()
    env = importlib.import_module("self_play_sb3").BatchedEnv(settings, "random")
    keywords = {"opponent": "random", "reward": "lead", "autoreset_mode": "SameStep"}
    twin = gymnasium.make_vec("florentine/Medici-v0", env.num_envs, **keywords)
    env.reset()
    expected, paid, games = -0.25 * twin.reset(seed=0)[1]["score"], np.zeros(env.num_envs), 0
    for _ in range(80):
        actions = twin.action_masks().cumsum(axis=1).argmax(axis=1)
        _, leads, dones, _, info = twin.step(actions)
        paid, expected = paid + env.step(actions)[1], expected + 0.5 * leads
        if dones.any():
            last = info["final_info"]
            expected += dones * (last["win_share"] + 0.25 * (last["score"] - info["score"]))
            games += dones.sum()
    assert games > env.num_envs and paid == pytest.approx(expected + 0.25 * info["score"], abs=1e-3)
