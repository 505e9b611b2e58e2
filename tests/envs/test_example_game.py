"""The example game: its rules, its entry point, and the rest of the package at work on it."""

import os
import tomllib

import pytest
from conforming import EXAMPLE, example_game  # noqa: F401
from support import run_python

from florentine import baselines, envs


def test_the_sole_highest_bid_wins_the_prize_and_a_tie_wins_nothing():
    state = envs.load("goofspiel", 3).new_state(deal={"prizes": list(range(12, -1, -1))})
    for card in (5, 9, 2, 13, 1, 13):
        state.apply(f"bid {card}")
    assert state.scores == [0, 13, 0]
    assert state.story(1)[:2] == ["Seat 0 plays bid ?.", "Seat 1 plays bid 9."]
    assert state.game.rules_text.startswith("# Goofspiel") and state._repr_svg_().startswith("<svg")
    with pytest.raises(envs.FlorentineError, match="choose from features"):
        state.game.with_encoder("raw")


def test_workers_play_a_registered_game_as_this_process_does():
    results = [baselines.evaluate(envs.load("goofspiel"), "random", "random", 16, workers=count) for count in (1, 2)]
    assert results[0].mean_score == results[1].mean_score > 0


def test_it_trains_from_the_command_line_through_its_entry_point(tmp_path):
    pytest.importorskip("torch")
    points = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]["florentine.games"]
    (info := tmp_path / "florentine_goofspiel-0.1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: florentine-goofspiel\nVersion: 0.1.0\n")
    (info / "entry_points.txt").write_text(
        "[florentine.games]\n" + "".join(map("{0[0]} = {0[1]}\n".format, points.items()))
    )
    path = os.pathsep.join([str(tmp_path), str(EXAMPLE), os.environ.get("PYTHONPATH", "")])
    words = "train goofspiel --steps 150000 --envs 128 --rollout 32 --minibatch 512 --threads 1 --out run"
    run_python("-m", "florentine.scripts", *words.split(), cwd=tmp_path, PYTHONPATH=path)
    assert baselines.evaluate(envs.load("goofspiel"), str(tmp_path / "run"), "random", 400).win_share > 0.35
