import itertools

import numpy as np
import pytest
from support import every_game, every_table, mid_game, random_game

from florentine import baselines, envs
from florentine.baselines.bots.search import SearchBot

# A versioned bot plays the same for ever: a change that moves these needs a search-v1.
PINNED = {
    "medici": "draw, draw, pass, stop, stop, pass, draw, draw, stop, stop",
    "princes": "return painter, pass, open recruiting, buy profession, build laboratory, pass, open jester, orient 1, "
    "place a2, pass",
    "florence": "dispatch 9, dispatch 2, move donna 2-3, move debutante 6-3, dispatch 9, dispatch 7, brag 3, "
    "dispatch 4, move donna 5-6, end turn",
}


def positions(game, every):
    return (state for state in itertools.islice(random_game(game, 3), 0, None, every) if not state.is_over)


@every_game
def test_search_v0_plays_its_pinned_moves(name):
    game = envs.load(name)
    bot = baselines.load_bot("search-v0", game, seed=1)
    moves = [game.action_name(bot.act(state)) for state in itertools.islice(positions(game, 11), 10)]
    assert ", ".join(moves) == PINNED[name]


@every_table
def test_search_is_blind_to_secrets_and_leaves_the_state_alone(name, players):
    game = envs.load(name, players=players)
    bot = baselines.load_bot("search:8", game, seed=1)
    for state in positions(game, 15):
        before, action = state.clone(), bot.act(state)
        assert state == before
        assert state.is_legal(action)
        assert bot.act(state.resample(len(state.moves))) == action


@every_game
def test_a_seed_repeats_its_moves_and_another_seed_differs(name):
    game = envs.load(name)
    bots = [baselines.load_bot("search:8", game, seed) for seed in (1, 1, 2)]
    first, again, other = zip(*([bot.act(state) for bot in bots] for state in positions(game, 3)), strict=True)
    assert first == again != other


@every_game
def test_one_playout_compares_nothing_so_the_heuristics_move_stands(name):
    game = envs.load(name)
    search, heuristic = baselines.load_bot("search:1", game), baselines.load_bot("heuristic-v0", game)
    assert all(search.act(state) == heuristic.act(state) for state in positions(game, 5))


@pytest.mark.parametrize("budget", [2, 3, 7, 50])
def test_a_decision_keeps_to_its_budget(budget, monkeypatch):
    game, spent, add = envs.load("florence"), [], SearchBot._add_playouts

    def count(bot, root, actions, worlds, totals):
        spent[-1] += len(actions) * len(worlds)
        add(bot, root, actions, worlds, totals)

    monkeypatch.setattr(SearchBot, "_add_playouts", count)
    for state in positions(game, 20):
        spent.append(0)
        SearchBot(game, 0, budget).act(state)
    assert budget / 2 < max(spent) <= budget


@every_game
def test_a_playout_is_the_heuristics_game_in_a_resampled_world(name):
    game = envs.load(name)
    state, bot, heuristic = mid_game(game), SearchBot(game), baselines.load_bot("heuristic-v0", game)
    seat, action, totals = state.player, state.legal_actions()[-1], np.zeros(1)
    bot._add_playouts(state, np.array([action]), np.array([7]), totals)
    world = state.resample(7)
    world.apply(action)
    while not world.is_over:
        world.apply(heuristic.act(world))
    lead = world.scores[seat] - np.delete(world.scores, seat).mean()
    assert totals[0] == pytest.approx(lead + bot.settings.win * world.win_shares[seat])


def test_search_outscores_the_heuristic():
    result = baselines.evaluate(envs.load("florence"), "search", "heuristic", games=8)
    assert result.mean_score > result.opponent_mean_score + 10


def test_its_name_carries_the_version_and_the_budget():
    game = envs.load("medici")
    names = [baselines.load_bot(name, game).name for name in ("search", "search-v0", "search:20", " Search-v0: 5")]
    assert names == ["search-v0:96", "search-v0:96", "search-v0:20", "search-v0:5"]


@pytest.mark.parametrize("name", ["search:0", "search:-5", "search:1000001"])
def test_a_budget_out_of_range_is_refused(name):
    with pytest.raises(envs.FlorentineError, match="from 1 to 1000000"):
        baselines.load_bot(name, envs.load("medici"))


def test_it_refuses_another_games_state():
    with pytest.raises(envs.FlorentineError, match="loaded for medici"):
        baselines.load_bot("search", envs.load("medici")).act(envs.load("florence").new_state(seed=0))


def test_the_encoder_does_not_change_its_moves():
    games = envs.load("medici"), envs.load("medici", encoder="raw", history=4)
    plain, raw = ([SearchBot(game, 1, 8).act(state) for state in positions(game, 3)] for game in games)
    assert plain == raw
