import dataclasses
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import ROOT

from florentine import baselines, envs
from florentine.baselines.arena.reports.curves import mean_curve, read_curves

GAME = envs.load("medici", players=3)


def test_each_bot_gets_what_evaluate_gives_and_the_difference_is_first_less_second():
    result = baselines.compare(GAME, ["heuristic", "pretrained-v0"], "random", "random", games=30, seed=3)
    alone = [baselines.evaluate(GAME, bot, "random", 30, 3) for bot in ("heuristic", "pretrained-v0", "random")]
    assert [*result.first, *result.second] == alone
    assert result.difference == pytest.approx((alone[0].win_share + alone[1].win_share) / 2 - alone[2].win_share)
    assert 0 < result.interval[0] < result.difference < result.interval[1]
    assert (len(alone[2].by_deal), np.mean(alone[2].by_deal)) == (10, pytest.approx(alone[2].win_share))


def test_pairing_takes_out_the_luck_that_two_bots_share():
    result = baselines.compare(GAME, "pretrained-v0", "pretrained-v0", games=300)
    assert result.difference == 0
    assert 0 < np.ptp(result.interval) < np.ptp(result.first[0].interval) / 3


def test_a_name_stays_text_in_a_notebook_and_in_a_terminal():
    pytest.importorskip("choix")
    bot = baselines.PolicyBot(lambda _, masks: masks.argmax(axis=1), "<script>\x1b[2J")
    for result in (
        baselines.evaluate(GAME, bot, bot, 3),
        baselines.compare(GAME, bot, "random", bot, 3),
        baselines.tournament(GAME, [bot, "random"], 3),
    ):
        page = result._repr_html_()
        assert "<table>" in page
        assert "&lt;script&gt;\\x1b[2J" in page
        assert "<script>" not in page
        assert "\x1b" not in page + str(result)


@pytest.fixture
def runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, last, steps in [("a0", 0.2, 200), ("a1", 0.3, 200), ("a2", 0.7, 300), ("b$^$", 0.1, 200)]:
        (tmp_path / name).mkdir()
        shutil.copy(ROOT / "baselines/networks/pretrained/medici-v0.npz", tmp_path / name / "weights.npz")
        (tmp_path / name / "progress.csv").write_text(
            f"steps,minutes,eval/win_share,eval/low,eval/high\n50,1,,,\n100,2,0.1,0,0.2\n{steps},3,{last},0,1\n"
        )


def test_a_band_is_the_t_interval_of_the_runs_over_the_steps_that_all_reached(runs):
    steps, mean, low, high = mean_curve(read_curves(["a0", "a1", "a2", "heuristic"]))
    assert (steps.tolist(), mean.tolist()) == ([100, 200], pytest.approx([0.1, 0.3]))
    assert (low[1], high[1]) == pytest.approx((0.0516, 0.5484), abs=1e-4)  # 0.3 -+ 4.303 x 0.1 / sqrt(3)


def test_the_command_prints_the_python_result_and_plots_the_curves(runs, florentine, tmp_path):
    pytest.importorskip("matplotlib")
    words = "compare", "medici", "a0", "a1", "--versus", "b$^$", "random", "--players", 3, "--games", 6
    status, out, _ = florentine(*words, "--json", "--plot", "curves.svg")
    expected = baselines.compare(GAME, ["a0", "a1"], ["b$^$", "random"], games=6)
    assert (status, out.strip()) == (0, json.dumps(dataclasses.asdict(expected)))
    assert "first: a*, 2 runs" in (tmp_path / "curves.svg").read_text("utf-8")
    assert "1 of 2 runs" in (tmp_path / "curves.svg").read_text("utf-8")


def test_a_side_without_a_curve_is_named_in_the_plot_and_beside_it(runs, florentine, tmp_path):
    pytest.importorskip("matplotlib")
    _, _, err = florentine("compare", "medici", "a0", "--versus", "random", "--games", 4, "--plot", "curves.svg")
    assert "no learning curve is drawn for random" in err
    assert "second: random-v0, no curve" in (tmp_path / "curves.svg").read_text("utf-8")


def test_curves_that_were_measured_against_different_bots_share_no_plot(runs, florentine):
    pytest.importorskip("matplotlib")
    # A variant has no field, and neither has an older run that was resumed into this format.
    for run, pins in [("a0", {}), ("a1", {"field": [{"kind": "packaged", "name": "pretrained-v0"}]})]:
        Path(run, "settings.json").write_text(json.dumps({"format": 4, "settings": {}, "pins": pins}))
    _, _, err = florentine("compare", "medici", "a0", "--versus", "a1", "--games", 4, "--plot", "curves.svg")
    assert "different bots: heuristic-v0, the suite's field" in err
    assert "1 run" not in Path("curves.svg").read_text("utf-8")


def write_settings(run, **settings):
    Path(run, "settings.json").write_text(json.dumps({"format": 3, "settings": settings, "components": None}))


def test_copies_of_a_run_are_one_training_seed(runs):
    alone, copies = (baselines.compare(GAME, side, "novice", games=30) for side in ("a0", ["a0", "a1", "a2"]))
    assert (copies.training_seeds, copies.interval) == ((1, 1), pytest.approx(alone.interval))
    assert "but no training seed\n'a0', 'a1', 'a2' count as one training seed" in str(copies)
    assert np.array_equal(mean_curve(read_curves(["a0", "a0"])), read_curves(["a0"])[0])


@pytest.mark.parametrize(("seed", "count"), [(0, 1), (1, 2)])
def test_runs_with_the_same_settings_and_seed_are_one_training_seed_however_long_they_ran(runs, seed, count):
    shutil.copy(ROOT / "baselines/networks/pretrained/medici-v1.npz", "a1/weights.npz")
    shutil.copytree("a1", "a1/checkpoints/100")
    write_settings("a0", seed=0, steps=100)
    write_settings("a1", seed=seed, steps=200)
    assert baselines.compare(GAME, ["a0", "a1/checkpoints/100"], "novice", games=3).training_seeds == (count, 1)


def test_the_settings_in_which_the_sides_differ_are_listed(runs):
    write_settings("a0", seed=0, clip=0.2, layers=[4], entropy=0.1)
    write_settings("a1", seed=1, clip=0.2, layers=[4], entropy=0.3)
    write_settings("a2", seed=2, clip=0.2, layers=[8], entropy=0.1, algorithm="mine:Mirror")
    Path("b$^$/settings.json").write_text("damaged")
    result = baselines.compare(GAME, ["a0", "a1"], ["sample@a2/weights.npz", "b$^$"], games=3)
    assert [dataclasses.astuple(each) for each in result.settings] == [
        ("layers", ("[4]",), ("[8]",)),
        ("entropy", ("0.1", "0.3"), ("0.1",)),
        ("algorithm", ("not recorded",), ('"mine:Mirror"',)),
    ]
    assert "0.1 or 0.3" in str(result)


def test_the_mean_score_tells_apart_bots_that_seldom_win():
    result = baselines.compare(GAME, "novice", "random", "pretrained-v0", games=30)
    gaps = np.subtract(result.first[0].score_by_deal, result.second[0].score_by_deal)
    half = 2.262 * gaps.std(ddof=1) / 10**0.5  # Student's t for 10 deals
    assert result.score_difference == pytest.approx(result.first[0].mean_score - result.second[0].mean_score)
    assert result.score_interval == pytest.approx((gaps.mean() - half, gaps.mean() + half), abs=0.01)
    assert result.interval[0] < 0 < result.score_interval[0]


@pytest.mark.parametrize("output", ["a0/weights.npz", "a0/progress.csv", "a1/weights.npz"])
def test_an_output_replaces_no_input_and_no_weights(runs, florentine, tmp_path, output):
    before = (tmp_path / output).read_bytes()
    status, _, err = florentine("tournament", "medici", "random", "a0", "--csv", output)
    assert (status, "choose another name" in err, (tmp_path / output).read_bytes()) == (1, True, before)


def test_copies_are_one_training_seed_also_where_their_games_differ():
    rng = np.random.default_rng(0)
    rival = baselines.PolicyBot(lambda _, masks: (masks * (1 + rng.random(masks.shape))).argmax(axis=1))
    result = baselines.compare(GAME, ["pretrained-v1"] * 3, [rival, rival], rival, games=6)
    assert len({each.mean_score for each in result.first}) > 1
    assert result.training_seeds == (1, 1)
