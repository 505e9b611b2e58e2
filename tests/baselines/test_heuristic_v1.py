import numpy as np
import pytest

from florentine import baselines, envs


@pytest.mark.parametrize(("players", "least"), [(3, 0.36), (4, 0.7), (5, 0.4)])
def test_it_beats_v0(players, least):
    assert baselines.evaluate(envs.load("princes", players), "heuristic-v1", "heuristic-v0", 300).win_share > least


def test_the_network_that_exploits_v0_does_not_exploit_it():
    assert baselines.evaluate(envs.load("princes", 4), "pretrained-v0", "heuristic-v1", 600).win_share < 0.35


def test_it_outbids_a_rival_who_opens_a_first_builder_cheaply_where_v0_passes():
    game = envs.load("princes", 4)
    old, new = (baselines.load_bot(f"heuristic-v{version}", game) for version in (0, 1))
    state = game.new_state(seed=1)
    while not state.is_legal("open builder"):
        state.apply(old.act(state))
    state.apply("open builder")
    assert [game.action_name(bot.act(state)) for bot in (old, new)] == ["pass", "raise"]


@pytest.mark.parametrize("players", [3, 4, 5])
def test_no_rating_depends_on_a_secret_or_changes_the_state(players):
    game = envs.load("princes", players)
    bot = baselines.load_bot("heuristic-v1", game)
    for seed in range(3):
        state = game.new_state(seed=seed)
        while not state.is_over:
            twin, legal = state.resample(len(state.moves)), state.action_mask()
            twin.data["florins"][0, np.arange(5) != state.player] = 100  # the rivals' are hidden too
            before = state.clone()
            assert np.array_equal(bot.ratings(state)[legal], bot.ratings(twin)[legal])
            assert state == before
            state.apply(bot.act(state))


def test_bare_names_are_the_newest_heuristic_and_the_first_search():
    game = envs.load("princes")
    assert [baselines.load_bot(name, game).name for name in ("heuristic", "search")] == ["heuristic-v1", "search-v0:48"]
    with pytest.raises(envs.FlorentineError, match="this release has heuristic-v0 for medici"):
        baselines.load_bot("heuristic-v1", envs.load("medici"))


def test_tune_takes_a_version_and_no_other_bot(florentine, tmp_path):
    pytest.importorskip("cmaes")
    words = "tune", "princes", "--out", tmp_path / "new.toml", "--generations", 1, "--games", 64, "--check-games", 8
    status, out, _ = florentine(*words, "--searches", 1, "--bot", "heuristic-v0")
    assert (status, out[:9]) == (0, "search 1:")
    status, _, err = florentine(*words, "--bot", "random")
    assert (status != 0, "only a heuristic has weights to tune" in err) == (True, True)
