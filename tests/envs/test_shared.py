"""Two threads on one state, batch or env take turns."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

from florentine import envs
from florentine.envs import medici_v0


@pytest.fixture
def in_threads():
    """Runs a function in three threads, which Python switches between as often as it can."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(3) as pool:
        yield lambda work: list(pool.map(work, range(3)))
    sys.setswitchinterval(interval)


def switch_at_every_line(frame, event, argument):
    """A trace function is a call, at which Python may switch threads. Sleeping makes it do so."""
    time.sleep(0)
    return switch_at_every_line if frame.f_code.co_name in ("apply", "clone") else None


def test_a_shared_state_and_its_clones_write_records_that_replay(in_threads):
    state = envs.load("medici").new_state(seed=0)

    def play(thread):
        clones = []
        sys.settrace(switch_at_every_line)
        while legal := state.legal_actions():
            with suppress(envs.IllegalActionError):
                state.apply(legal[thread % len(legal)])
            clones.append(state.clone())
        sys.settrace(None)
        return clones[::5]

    assert all(envs.replay(each.to_record()) == each for clones in in_threads(play) for each in [*clones, state])


def test_a_shared_batch_shows_only_games_that_were_played(in_threads):
    game = envs.load("medici")
    batch = envs.Batch(game, 2000, seed=0, keep_history=True)
    batch.reset()

    def play(thread):
        for _ in range(25):
            with suppress(envs.IllegalActionError):
                step = batch.step(np.where(batch.legal[:, game.action_id("pass")], game.action_id("pass"), 1))
                assert (step.action_mask.sum(axis=1) >= 2).all()

    in_threads(play)
    states = [batch.state(row) for row in range(0, 2000, 100)]
    assert all(len(state.moves) > 10 and envs.replay(state.to_record()) == state for state in states)


def test_a_shared_env_reports_what_its_game_scored(in_threads):
    env = medici_v0.raw_env(reward="score")
    env.reset(seed=0)

    def play(thread):
        while legal := env.game_state.legal_actions():
            with suppress(envs.IllegalActionError):
                env.step(legal[thread % len(legal)])

    in_threads(play)
    state = env.game_state
    assert envs.replay(state.to_record()) == state
    assert [info["score"] for info in env.infos.values()] == state.scores
