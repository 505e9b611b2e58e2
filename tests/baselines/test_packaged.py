import dataclasses

import pytest
from support import every_game

from florentine import baselines, envs
from florentine.baselines.bots.packaged import packaged_bots, yardstick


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
