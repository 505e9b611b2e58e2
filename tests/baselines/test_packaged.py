import dataclasses
import runpy

import numpy as np
import pytest
from support import ROOT, every_game

from florentine import baselines, envs
from florentine.baselines.bots.packaged import PRETRAINED, RIVALS, packaged_bots, weights_of, yardstick


@every_game
def test_every_listed_bot_loads_under_its_name(name):
    game = envs.load(name)
    assert {"random-v0", "heuristic-v0", "search-v0", "pretrained-v0"} <= set(packaged_bots(game))
    assert [baselines.load_bot(bot, game).name.partition(":")[0] for bot in packaged_bots(game)] == packaged_bots(game)
    assert yardstick(game) == "heuristic-v0"


def test_a_new_version_of_a_game_does_not_get_the_bots_of_the_old_one():
    game = envs.Game(dataclasses.replace(envs.load("medici").rules, version=1), 4, {})
    assert packaged_bots(game) == [yardstick(game)] == ["random-v0"]
    for bot in ("heuristic", "search-v0:4", "pretrained"):
        with pytest.raises(envs.FlorentineError, match=r"medici-v1 has no .* only random-v0"):
            baselines.load_bot(bot, game)


def test_a_rival_is_named_like_any_network():
    game = envs.load("medici")
    names = [baselines.load_bot(name, game).name for name in (" Rival-A", "rival-b-v0", "sample:0.5@rival-c")]
    assert names == ["rival-a-v0", "rival-b-v0", "sample:0.5@rival-c-v0"]
    assert weights_of("expert@rival-b", game).name == "medici-rival-b-v0.npz"
    for name, message in [("rival-a-v1", "this release has rival-a-v0"), ("rival-d", "rival-a, rival-b, rival-c")]:
        with pytest.raises(envs.FlorentineError, match=message):
            baselines.load_bot(name, game)


def test_each_packaged_network_is_under_three_megabytes():
    assert max(file.stat().st_size for file in PRETRAINED.iterdir()) < 3_000_000


@every_game
def test_the_rivals_play_differently_and_the_example_accounts_for_their_points(name):
    pytest.importorskip("pandas")
    play = runpy.run_path(str(ROOT / "examples/playing_styles.py"))["play"]
    moves, points = play(envs.load(name, 3), list(RIVALS), games=3, seed=0)
    for first, second in zip(RIVALS, np.roll(RIVALS, 1), strict=True):
        assert 0.2 < (moves[first] == moves[second]).mean() < 0.9
    assert points.groupby(["bot", "seat"]).game.nunique().tolist() == [1] * 9
