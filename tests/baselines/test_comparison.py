import dataclasses
import json
import shutil

import numpy as np
import pytest
from support import ROOT

from florentine import baselines, envs
from florentine.baselines.arena.curves import mean_curve, read_curves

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


@pytest.mark.parametrize("output", ["a0/weights.npz", "a0/progress.csv", "a1/weights.npz"])
def test_an_output_replaces_no_input_and_no_weights(runs, florentine, tmp_path, output):
    before = (tmp_path / output).read_bytes()
    status, _, err = florentine("tournament", "medici", "random", "a0", "--csv", output)
    assert (status, "choose another name" in err, (tmp_path / output).read_bytes()) == (1, True, before)
