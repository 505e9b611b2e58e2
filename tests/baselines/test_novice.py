import pytest
from support import every_game

from florentine import baselines, envs
from florentine.baselines.bots.packaged import versions_of


@every_game
def test_the_novice_stands_between_random_and_every_heuristic(name):
    game = envs.load(name, 4)
    assert baselines.evaluate(game, "novice", "random", games=100).win_share > 0.75
    for heuristic in versions_of("heuristic", game):
        assert 0.7 < baselines.evaluate(game, heuristic, "novice", games=600).win_share < 0.9


def test_a_small_agent_that_never_beats_the_heuristic_beats_the_novice_at_times():
    game = envs.load("florence", 4)
    agent = baselines.load_bot("novice", game)
    agent.random_share = 0.27
    shares = [baselines.evaluate(game, agent, rival, games=200).win_share for rival in ("heuristic", "novice")]
    assert shares[0] == pytest.approx(0, abs=0.01)
    assert 0.03 < shares[1] < 0.2
