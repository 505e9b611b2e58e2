import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from florentine import baselines, envs
from florentine.envs.render.screen import METADATA, Screen

ID = "florentine/Medici-v0"


def arrays_in(thing):
    if isinstance(thing, np.ndarray) and thing.dtype != object:
        return [thing]
    parts = thing.values() if isinstance(thing, dict) else thing if isinstance(thing, tuple | list | np.ndarray) else []
    return [array for part in parts for array in arrays_in(part)]


@pytest.mark.parametrize("dict_observation", [False, True])
@pytest.mark.parametrize("mode", [None, "NextStep", "SameStep"])
def test_nothing_that_an_env_hands_out_is_shared_or_changed_later(mode, dict_observation):
    keywords = {"players": 2, "dict_observation": dict_observation, "reward": "score"}
    env = (
        gymnasium.make_vec(ID, 2, autoreset_mode=mode, **keywords) if mode else gymnasium.make(ID, **keywords).unwrapped
    )
    given = [env.reset(seed=0)]
    copies = copy.deepcopy(given)
    for _ in range(70):
        masks = env.action_masks()
        given.append((env.step(masks.argmax(axis=-1)) if mode or masks.any() else env.reset(), masks))
        given[-1] += (env.seats,) if mode else ()
        copies.append(copy.deepcopy(given[-1]))
    assert data_equivalence(given, copies, exact=True)
    arrays = arrays_in(given)
    for number, array in enumerate(arrays):
        assert not any(np.shares_memory(array, other) for other in arrays[number + 1 : number + 40])


def test_an_envs_metadata_is_its_own():
    gymnasium.make_vec(ID, 2, vectorization_mode="sync")
    assert "autoreset_mode" not in METADATA


def test_a_vector_env_in_human_mode_shows_its_first_game_at_each_step(monkeypatch):
    shown = []
    monkeypatch.setattr(Screen, "show", lambda self, state, seat, fps: shown.append((state.player, seat)))
    env = gymnasium.make_vec(ID, 3, render_mode="human", seat=1)
    _, info = env.reset(seed=0)
    env.step(info["action_mask"].argmax(axis=1))
    assert shown == [(1, 1), (1, 1)]


def test_a_vector_env_asks_for_a_reset_after_an_opponent_fails():
    env = gymnasium.make_vec(ID, 2, opponent=baselines.PolicyBot(lambda _, masks: masks.argmin(axis=1)), seat=3)
    with pytest.raises(baselines.BotError, match="illegal"):
        env.reset(seed=0)
    with pytest.raises(envs.FlorentineError, match="call reset"):
        env.step([0, 0])


def test_stable_baselines_changes_the_opponent_through_env_method():
    vec_env = pytest.importorskip("stable_baselines3.common.vec_env").DummyVecEnv([lambda: gymnasium.make(ID)] * 2)
    vec_env.env_method("set_opponent", "random")
    assert [env.unwrapped.opponent for env in vec_env.envs] == ["random", "random"]


def first_legal_move(env):
    return env.step(env.action_masks().argmax(axis=1))


@pytest.mark.parametrize(("mode", "cut"), [("NextStep", [3, 7]), ("SameStep", [3, 6])])
def test_a_vector_env_truncates_after_max_episode_steps(mode, cut):
    limited, endless = (gymnasium.make_vec(ID, 2, autoreset_mode=mode, max_episode_steps=most) for most in (3, -1))
    for env in (limited, endless):
        env.reset(seed=0)
    steps, (*_, third) = [first_legal_move(limited) for _ in range(8)], [first_legal_move(endless) for _ in range(3)]
    assert [truncated.tolist() for *_, truncated, _ in steps] == [[number in cut] * 2 for number in range(1, 9)]
    assert not any(terminated.any() for _, _, terminated, *_ in steps)
    # A learner takes the value of the position at which the game was cut.
    observations, *_, info = steps[2]
    assert np.array_equal(np.stack(info.get("final_obs", observations)), third[0])
    assert np.array_equal(info.get("final_info", info)["action_mask"], third[-1]["action_mask"])


@pytest.mark.filterwarnings("ignore:.*ERROR")
def test_a_rivals_error_in_an_async_env_keeps_its_cause_and_record():
    rival = baselines.PolicyBot(lambda *_: 1 / 0, "slip")
    env = gymnasium.make_vec(ID, 1, vectorization_mode="async", opponent=rival, players=2, seat=0)
    with pytest.raises(baselines.BotError, match="ZeroDivisionError") as caught:
        _, info = env.reset(seed=0)
        for _ in range(3):
            *_, info = env.step(info["action_mask"].argmax(axis=1))
    env.close(terminate=True)
    assert (caught.value.bot, envs.replay(caught.value.record).player) == ("slip", 1)
