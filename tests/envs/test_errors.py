"""Bad input gets an error that names the cause and the choices, and changes nothing."""

import copy
import tomllib

import gymnasium
import numpy as np
import pytest
from support import aec_module, every_game, mid_game

from florentine import baselines, envs
from florentine.envs import FlorentineError, IllegalActionError, medici_v0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": "medicci"}, "unknown game 'medicci' .did you mean 'medici'.*medici, princes, florence"),
        ({"players": 7}, "players for medici must be a whole number from 2 to 6, not 7"),
        ({"players": "4"}, "from 2 to 6, not '4'"),
        ({"version": 1}, "version of medici must be 0, not 1"),
        ({"open_money": True}, "unknown medici option 'open_money'; there are none"),
        ({"name": "princes", "open_mony": True}, "did you mean 'open_money'.*open_money, any_landscape_repeats"),
        ({"name": "princes", "open_money": "no"}, "open_money must be true or false"),
        ({"components": "absent.toml"}, "absent.toml: cannot be read"),
    ],
)
def test_a_wrong_game_is_refused(arguments, message):
    with pytest.raises(FlorentineError, match=message):
        envs.load(**{"name": "medici", **arguments})


def test_names_forgive_case_and_spaces():
    game = envs.load(" Medici ")
    assert game.action_name(game.action_id("  BID   5")) == "bid 5"
    assert baselines.load_bot(" Heuristic ", game).name == "heuristic-v0"


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("bid 5", "'bid 5' .action 7. is illegal for seat .; the legal actions are draw, stop"),
        ("drow", "did you mean 'draw'.*draw, stop, pass, bid 1..240"),
        (243, "from 0 to 242, not 243"),
        (-1, "from 0 to 242, not -1"),
        (2**70, "from 0 to 242"),
        (0.0, "not 0.0"),
        (True, "not True"),
        (None, "not None"),
        (np.array([0, 1]), "a name or a whole number"),
    ],
)
def test_an_illegal_action_raises_and_changes_nothing(action, message):
    state, env = envs.load("medici").new_state(seed=1), medici_v0.raw_env()
    env.reset(seed=1)
    before = state.clone()
    for play in (state.apply, env.step):
        with pytest.raises(IllegalActionError, match=message):
            play(action)
    assert state == before == env.game_state
    assert state.moves == env.game_state.moves == []


@pytest.mark.parametrize("method", ["observe", "history", "story"])
def test_a_finished_game_has_no_mover_to_stand_for_a_seat(method):
    state = envs.load("medici").new_state(seed=0)
    while not state.is_over:
        state.apply(state.legal_actions()[-1])
    with pytest.raises(FlorentineError, match="the game is over, so no seat is to move; name a seat"):
        getattr(state, method)()


@pytest.mark.parametrize("seat", [-1, 4, 1.0, "0"])
def test_only_seats_at_the_table_observe(seat):
    with pytest.raises(FlorentineError, match="seat must be a whole number from 0 to 3"):
        envs.load("medici").new_state(seed=0).observe(seat)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda deal: deal.pop("decks"), "deal lacks the entry 'decks'"),
        (lambda deal: deal["decks"][1].pop(), r"deal.decks\[1\] must hold 24 items, not 23"),
        (lambda deal: deal["decks"][0].__setitem__(3, "silk 2"), r"decks\[0\]\[3\] holds an unknown card.*cloth 0"),
        (lambda deal: deal["decks"].__setitem__(2, ["gold 10"] * 24), "'gold 10' 24 times, but the game has 1"),
        (lambda deal: deal["start_order"].__setitem__(0, [0, 1, 1, 2]), "different numbers from 0 to 3"),
    ],
)
def test_a_malformed_deal_is_refused_and_the_env_goes_on(spoil, message):
    env = medici_v0.env()
    env.reset(seed=0)
    deal, before = env.game_state.to_record()["deal"], env.game_state.clone()
    spoil(deal)
    with pytest.raises(FlorentineError, match=message):
        env.reset(options={"deal": deal})
    assert env.game_state == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer than the 1 that this release reads"),
        ({"moves": [[0, "bid 3"]]}, r"record.moves\[0\]: 'bid 3' .* is illegal"),
        ({"moves": [[3, "draw"]]}, "by seat 3, but seat 0 is to move"),
        ({"scores": [1, 2, 3, 4]}, "moves stop before the end"),
        ({"components": "components.toml"}, "must be a table"),
        ({"deal": None}, "record.deal must be a table"),
    ],
)
def test_a_wrong_record_is_refused(change, message):
    with pytest.raises(FlorentineError, match=message):
        envs.replay(envs.load("medici").new_state(seed=1).to_record() | change)


def test_a_record_whose_scores_differ_from_its_replay_is_reported():
    state = envs.load("medici").new_state(seed=1)
    while not state.is_over:
        state.apply(state.legal_actions()[-1])
    with pytest.raises(FlorentineError, match=r"states the scores \[1, 2, 3, 4\], but its moves lead to"):
        envs.replay(state.to_record() | {"scores": [1, 2, 3, 4]})


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([0, 0, 7], "row 2: 'bid 5'"),
        ([0, -1, 0], "row 1: .*not -1"),
        ([0, 0, 243], "row 2: .*not 243"),
        ([0, 0], "must be 3 whole numbers"),
        ([0.0, 0.0, 0.0], "not float64"),
    ],
)
def test_one_illegal_action_in_a_batch_moves_no_game(actions, message):
    batch = envs.Batch(envs.load("medici"), 3, seed=0, copy=False)
    batch.reset().action_mask[:] = True  # what users write to a mask must not count
    before = [batch.state(row) for row in range(3)]
    with pytest.raises(IllegalActionError, match=message):
        batch.step(actions)
    assert [batch.state(row) for row in range(3)] == before


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"size": 10**9}, "size must be a whole number from 1 to 1000000"),
        ({"reward": "points"}, "choose from win, rank, score, lead"),
        ({"seed": -1}, "seed must be a whole number from 0"),
        ({"threads": 0}, "threads must be"),
        ({"players": [2, 5]}, "from 2 to 4, not 5"),
    ],
)
def test_a_wrong_batch_is_refused(keywords, message):
    with pytest.raises(FlorentineError, match=message):
        envs.Batch(envs.load("medici"), **keywords)


def test_nothing_steps_before_a_reset():
    for step in (medici_v0.env().step, lambda action: envs.Batch(envs.load("medici"), 1, seed=0).step([action])):
        with pytest.raises(FlorentineError, match="call reset"):
            step(0)


@every_game
@pytest.mark.parametrize(("reward", "penalty"), [("win", -1), ("rank", -1), ("score", -100), ("lead", -100)])
def test_an_illegal_action_in_env_forfeits_and_warns_once(name, reward, penalty, recwarn):
    env = aec_module(name).env(reward=reward)
    for _ in range(2):
        env.reset(seed=0)
        offender = env.agent_selection
        env.step(env.last()[0]["action_mask"].argmin())
        ends = {}
        for agent in env.agent_iter():
            seen, paid, over, _, info = env.last()
            ends[agent] = (paid, over, info["illegal_action"], seen["action_mask"].any())
            env.step(None)
        assert ends == dict.fromkeys(env.possible_agents, (0, True, 0, False)) | {offender: (penalty, True, 1, False)}
    assert ["action_mask" in str(warning.message) for warning in recwarn] == [True]


def test_an_illegal_action_in_the_gymnasium_envs_forfeits_or_raises():
    env = gymnasium.make("florentine/Medici-v0", reward="lead")
    env.reset(seed=0)
    with pytest.warns(UserWarning, match="forfeits"):
        _, paid, over, _, info = env.step(242)
    assert (paid, over, info["illegal_action"]) == (-100, True, 1)

    many = gymnasium.make_vec("florentine/Medici-v0", 2)
    _, info = many.reset(seed=0)
    with pytest.warns(UserWarning, match="forfeits"):
        _, paid, over, _, info = many.step([info["action_mask"][0].argmax(), 242])
    assert (paid.tolist(), over.tolist(), info["illegal_action"].tolist()) == ([0, -1], [False, True], [0, 1])

    strict = gymnasium.make("florentine/Medici-v0", illegal="raise")
    strict.reset(seed=0)
    with pytest.raises(IllegalActionError):
        strict.step(242)


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        ("heurstic", "did you mean 'heuristic'.*choose from random, heuristic"),
        ("heuristic-v9", "this release has heuristic-v0"),
        ("random:5", "takes no number"),
        ("search:many", "the N of search:N must be a whole number"),
        ("runs/absent", "runs/absent: there is no such training run or weights file"),
        ("no_such_module:bot", "No module named 'no_such_module'"),
        ("math:hypot", "cannot make the bot math:hypot"),
        (5, "a name, a path or an object with act"),
    ],
)
def test_an_unknown_bot_is_refused(bot, message):
    with pytest.raises(FlorentineError, match=message):
        baselines.evaluate(envs.load("medici"), bot, games=4)


def packaged_components(name):
    return tomllib.loads(envs.load(name).packaged_components.read_text("utf-8"))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file["players"]["4"].update(florins=200), "players.4 lets a player hold 3.. florins"),
        (lambda file: file["players"]["2"].update(holds=8), "players.2.holds must be a whole number from 1 to 7"),
        (lambda file: file["cards"].update(silver=3), "cards has an unknown entry 'silver'"),
        (lambda file: file.pop("tracks"), "lacks the entry 'tracks'"),
        (lambda file: file.update(game="princes"), "game is 'princes', but the game in play is 'medici'"),
    ],
)
def test_wrong_components_are_refused_by_entry(spoil, message):
    contents = packaged_components("medici")
    spoil(contents)
    with pytest.raises(FlorentineError, match=message):
        envs.load("medici", components=contents)


def test_a_record_carries_corrected_components(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text(envs.load("medici").packaged_components.read_text("utf-8").replace("= 40", "= 45"))
    game = envs.load("medici", components=file)
    state = mid_game(game)
    file.unlink()
    assert game.new_state(seed=0).scores == [45] * 4
    assert envs.replay(state.to_record()) == state == copy.deepcopy(state)


def test_an_illegal_action_gives_the_games_reason_after_the_legal_actions():
    state = envs.load("medici").new_state(seed=1)
    state.apply("stop")
    with pytest.raises(envs.IllegalActionError, match=r"the legal actions are pass, bid 1\.\.40\. The reason: .*40"):
        state.apply("bid 41")
    assert state.game.rules_text.startswith("# Medici")
    assert state._repr_mimebundle_()["image/svg+xml"] == envs.svg(state, state.player)
