import dataclasses
import hashlib
import json

import gymnasium
import numpy as np
import pytest
from support import ROOT, every_game

from florentine import baselines, envs
from florentine.baselines.gym.single_seat import SingleSeatEnv
from florentine.baselines.gym.vector import SingleSeatVectorEnv


class LastLegal:
    def __init__(self, game=None, seed=None):
        self.states = []

    def act(self, state):
        self.states.append(state)
        return state.legal_actions()[-1]


@every_game
def test_equal_players_get_an_even_share_within_an_interval_of_some_width(name):
    result = baselines.evaluate(envs.load(name, 3), "heuristic-v0", "heuristic-v0", games=29)
    assert (result.games, result.agent, result.win_share) == (30, "heuristic-v0", pytest.approx(1 / 3))
    assert result.interval[0] < 1 / 3 < result.interval[1]
    assert result.mean_score == pytest.approx(result.opponent_mean_score)


@every_game
def test_the_heuristic_beats_random(name):
    assert baselines.evaluate(envs.load(name), "heuristic", "random", games=100).win_share > 0.95


def test_a_seed_repeats_an_evaluation():
    results = [baselines.evaluate(envs.load("medici"), "random", "random", 200, seed) for seed in (1, 1, 2)]
    assert results[0] == results[1]
    assert results[0].mean_score != results[2].mean_score


def test_a_policy_and_an_object_that_play_alike_score_alike():
    game = envs.load("medici")
    policy = baselines.PolicyBot(lambda observations, masks: masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1))
    assert baselines.compare(game, policy, LastLegal(), games=12).score_difference == 0


def test_other_peoples_bots_see_only_resampled_states():
    rival = LastLegal()
    env = gymnasium.make("florentine/Medici-v0", opponent=rival, seat=3)
    env.reset(seed=1)
    assert rival.states
    for seen in rival.states:
        assert not np.array_equal(seen.data["decks"][0, 2], env.unwrapped.game_state.data["decks"][0, 2])

    agent = LastLegal()
    baselines.evaluate(envs.load("medici"), agent, games=4)
    assert len({seen.data["decks"][0, 2].tobytes() for seen in agent.states if seen.data["day"] == 0}) > 4


def test_the_opponent_can_change_between_games_and_the_seat_is_drawn_anew():
    env, rival, seats = gymnasium.make("florentine/Medici-v0"), LastLegal(), set()
    env.reset(seed=0)
    env.unwrapped.opponent = [rival]
    for _ in range(30):
        env.reset()
        seats.add(env.unwrapped.seat)
    assert rival.states
    assert seats == {0, 1, 2, 3}


def test_the_random_bot_plays_every_legal_action_about_equally():
    game = envs.load("florence")
    batch = envs.Batch(game, 4500, seed=0)
    step = batch.reset(seeds=np.zeros(4500, int))
    for actions in (
        baselines.load_bot("random", game).choose_rows(batch, step, np.arange(4500)),
        batch.random_actions(),
    ):
        counts = np.bincount(actions, minlength=game.num_actions)
        assert counts[step.action_mask[0]] == pytest.approx([500] * 9, rel=0.15)


def test_the_command_prints_the_python_result(florentine, tmp_path, monkeypatch):
    (tmp_path / "my_bots.py").write_text(
        "class First:\n def __init__(s, g, seed): pass\n def act(s, x): return x.legal_actions()[0]"
    )
    monkeypatch.chdir(tmp_path)
    status, out, _ = florentine("evaluate", "Medici", "my_bots:First", "--players", 3, "--games", 6, "--json")
    expected = baselines.evaluate(envs.load("medici", 3), "my_bots:First", games=6)
    assert (status, json.loads(out)["agent"], json.loads(out)["interval"]) == (
        0,
        "my_bots:First",
        list(expected.interval),
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["evaluate", "medici", "nobody"], "unknown bot 'nobody'"),
        (["evaluate", "medici", "random", "--players", 9], "from 2 to 6"),
        (["evaluate", "medici", "random", "--games", 0], "games must be"),
        (["evalute"], "did you mean 'evaluate'"),
    ],
)
def test_the_command_explains_bad_input(florentine, words, message):
    status, out, errors = florentine(*words)
    assert (status != 0, out) == (True, "")
    assert message in errors


def test_tuning_mends_spoilt_weights():
    pytest.importorskip("cmaes")
    from florentine.baselines.heuristics.script import load_script
    from florentine.baselines.heuristics.tuning import tune, weights_file

    game = envs.load("medici")
    script = load_script(game.rules, 0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(script.knobs, "hold", {**script.knobs["hold"], "value": -3.0})
        found = next(tune([game], generations=4, tables=500, check_games=400, seed=0))
    assert found.gained
    assert found.values[list(script.knobs).index("hold")] > -3
    assert weights_file(script, found.values).count("\n") == len(script.knobs)


@pytest.mark.parametrize(
    ("name", "digest"), [("medici", "b46cf2b65b9e"), ("princes", "a514e4ba5403"), ("florence", "b9576c965c22")]
)
def test_pretrained_v0_keeps_its_weights_and_outscores_the_heuristic(name, digest):
    weights = (ROOT / f"baselines/networks/pretrained/{name}-v0.npz").read_bytes()
    assert hashlib.sha256(weights).hexdigest().startswith(digest)
    assert len(weights) <= 5_000_000
    result = baselines.evaluate(envs.load(name, 4), "pretrained-v0", "heuristic-v0", games=200)
    assert result.mean_score > result.opponent_mean_score


def test_a_game_without_a_script_is_measured_against_random_by_default():
    rules = dataclasses.replace(envs.load("medici").rules, name="unscripted")
    game = envs.load(rules, players=2)
    assert baselines.evaluate(game, LastLegal(), games=2).opponent == "random-v0"
    assert baselines.compare(game, LastLegal(), "random", games=2).opponent == "random-v0"
    assert next(baselines.play_records(game))["bots"] == ["random-v0"] * 2
    for env in (SingleSeatEnv(rules, seat=3), SingleSeatVectorEnv(rules, seat=3)):
        assert env.reset(seed=0)[1]["action_mask"].any()
    with pytest.raises(envs.FlorentineError, match="has no heuristic"):
        baselines.evaluate(game, "random", "heuristic")


def test_the_commands_take_a_version_an_encoder_and_a_history(florentine, tmp_path, monkeypatch):
    (tmp_path / "sized.py").write_text(
        "class Bot:\n def __init__(s, g, seed): pass\n def act(s, x): raise KeyError(x.observe().size)"
    )
    monkeypatch.chdir(tmp_path)
    size = envs.load("medici", encoder="raw", history=5).observation_size
    for command in ("evaluate", "record"):
        _, _, errors = florentine(command, "medici-v0", "sized:Bot", "--encoder", "raw", "--history", 5, "--games", 1)
        assert f"KeyError: {size}" in errors
