"""What every listed game must do in the engine. Its envs are in test_conformance_envs.py."""

import copy
import json
import pickle

import numpy as np
import pytest
from conforming import all_games, all_tables, all_tables_and_views, all_views, example_game  # noqa: F401
from playthrough import playthrough
from support import ROOT, every_game, every_table, mid_game, random_game, run_python

from florentine import baselines, envs
from florentine.envs.core.story import Story


@all_tables_and_views
def test_every_state_is_over_or_has_a_choice_and_is_seen_within_bounds(name, players, view):
    game = envs.load(name, players, **view)
    layout = game.layout
    batch = envs.Batch(game, 32, seed=players)
    step, finished = batch.reset(), 0
    while finished < 64:
        assert (step.action_mask.sum(axis=1) >= 2).all()
        for seen in (step.observation, batch.observe((step.player + 1) % players)):
            assert ((layout.low <= seen) & (seen <= layout.high)).all()
        step = batch.step(batch.random_actions())
        finished += step.done.sum()
    *_, last = random_game(game, 0)
    for seat in range(players):
        assert ((layout.low <= last.observe(seat)) & (last.observe(seat) <= layout.high)).all()
    assert (last.player, last.legal_actions(), last.resample(0)) == (None, [], last)


@all_tables
def test_a_record_replays_to_the_same_state(name, players):
    game = envs.load(name, players, **dict.fromkeys(envs.load(name).options, players % 2 == 1))
    for number, state in enumerate(random_game(game, players)):
        if number % 50 == 0 or state.is_over:
            assert envs.replay(json.loads(json.dumps(state.to_record()))) == state


@all_tables
def test_copies_and_pickles_go_on_from_mid_game(name, players):
    state = mid_game(envs.load(name, players, history=12), moves=20)
    twins = [state.clone(), copy.copy(state), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
    assert all(twin == state for twin in twins)
    while not state.is_over:
        action = state.legal_actions()[-1]
        state.apply(action)
        for twin in twins:
            assert twin != state
            twin.apply(action)
    assert all(np.array_equal(twin.observe(0), state.observe(0)) for twin in twins)
    assert all(twin == state and twin.to_record() == state.to_record() for twin in twins)


@all_tables_and_views
def test_secrets_change_nothing_that_the_mover_is_shown(name, players, view):
    changed = 0
    for number, state in enumerate(random_game(envs.load(name, players, **view), 7)):
        if state.is_over:
            break
        twin = state.resample(number)
        changed += twin != state
        assert (twin.player, twin.scores) == (state.player, state.scores)
        assert np.array_equal(twin.observe(), state.observe())
        assert twin.resample(1) == state.resample(1), "a resampled state depends on the secrets"
        if number % 5 == 0 and view == {"encoder": "features", "history": 0}:
            assert twin.view(twin.player) == state.view(state.player)
            assert twin.view(None).isascii()
            # The mask is kept on resampling, so ask the rules for it again.
            marked = np.zeros(state.game.num_actions, bool)
            state.game.rules.mark_legal(twin.data[0], state.game.components[0], marked)
            assert np.array_equal(marked, state.action_mask())
    assert changed > number / 2


@all_tables
def test_a_resampled_state_plays_to_the_end_and_has_no_record(name, players):
    twin = mid_game(envs.load(name, players), moves=20).resample(3)
    while not twin.is_over:
        twin.apply(twin.legal_actions()[-1])
    assert twin.winners
    with pytest.raises(envs.FlorentineError, match="no record"):
        twin.to_record()


def shown_to(game, seat, move):
    """A move as the rules say that a seat sees it, worked out apart from the compiled history."""
    rules, components = game.rules, game.components[0]
    is_open = rules.seen_as is None or seat == move.seat
    return move.action if is_open else rules.seen_as(move.before, components, move.action)


@all_tables
def test_a_history_holds_every_move_as_the_seat_saw_it_and_ends_its_observation(name, players):
    game = envs.load(name, players, history=12)
    *_, state = random_game(game, 3)
    moves = Story().follow(state)
    for seat in range(players):
        seen = [(move.seat, number) for move in moves if (number := shown_to(game, seat, move)) >= 0]
        assert state.history(seat) == [(mover, game.rules.history_names[number]) for mover, number in seen]
        field = [[(mover - seat) % players + 1, number + 1] for mover, number in seen[::-1][:12]]
        assert game.describe(state.observe(seat))["history"].tolist() == field


@all_games
def test_a_resampled_state_keeps_the_movers_past_and_no_more(name):
    game = envs.load(name, history=12)
    for number, state in enumerate(random_game(game, 2)):
        if number % 40 != 7 or state.is_over:
            continue
        seat, twin = state.player, state.resample(0)
        assert pickle.dumps(twin) == pickle.dumps(state.resample(1).resample(0))
        for each in (twin, pickle.loads(pickle.dumps(twin))):
            assert (each.history(seat), each.story(seat)) == (state.history(seat), state.story(seat))
            for _ in range(5):
                each.is_over or each.apply(each.legal_actions()[0])
            assert each.history(seat) == state.history(seat) + each.history(seat, since_resample=True)
            assert each.story(seat) == state.story(seat) + each.story(seat, since_resample=True)
            for ask in (each.history, each.story):
                with pytest.raises(envs.FlorentineError, match="resampled for another seat"):
                    ask((seat + 1) % game.players)
            longer = game.with_encoder("features", 40)
            for viewer in range(game.players):
                kept = game.describe(each.observe(viewer))["history"]
                assert np.array_equal(kept, longer.describe(each.observe_as(longer, viewer))["history"][:12])


@every_table
def test_the_heuristic_bot_is_blind_to_secrets(name, players):
    game = envs.load(name, players)
    bot, state = baselines.load_bot("heuristic", game), game.new_state(seed=5)
    while not state.is_over:
        before, action = state.clone(), bot.act(state)
        assert state == before
        assert bot.act(state.resample(len(state.moves))) == action
        state.apply(action)


@all_views
def test_spaces_do_not_depend_on_the_players_and_links_point_at_tables(name, view):
    game = envs.load(name, **view)
    rules, layout = game.rules, game.layout
    assert {game.with_players(players).observation_size for players in rules.player_counts} == {layout.size}
    assert len(set(rules.actions)) == len(rules.actions)
    assert all(action == action.lower() for action in rules.actions)
    assert (layout.low < layout.high).all()
    for link in game.links:
        assert 0 <= link.action < len(rules.actions)
        assert 0 <= link.row < layout.fields[link.field].shape[0]
        assert layout.fields[link.field].columns


@every_game
def test_the_golden_playthrough(name):
    assert list(playthrough(name)) == (ROOT / f"tests/golden/{name}.txt").read_text().splitlines()


@every_game
def test_the_golden_playthrough_without_the_jit(name):
    played = run_python("-W", "error", ROOT / "tests/playthrough.py", name, NUMBA_DISABLE_JIT="1")
    assert played == (ROOT / f"tests/golden/{name}.txt").read_text()


@every_game
def test_later_processes_load_the_kernels_from_the_cache(name, tmp_path):
    envs.Batch(envs.load(name), 1).reset()
    code = f"""
from florentine import envs
game = envs.load({name!r})
envs.Batch(game, 1).reset()
stats = game.observer.kernels.entries["step_rows"].stats
print(len(stats.cache_hits), len(stats.cache_misses))
"""
    for _ in ("from source", "from bytecode"):
        printed = run_python("-c", code, PYTHONPYCACHEPREFIX=str(tmp_path), PYTHONDONTWRITEBYTECODE="")
        assert printed.split() == ["1", "0"]


@every_game
def test_the_docs_show_the_generated_observation_table(name):
    assert envs.load(name).rules.observation.markdown() in (ROOT / f"docs/{name}.md").read_text("utf-8")
