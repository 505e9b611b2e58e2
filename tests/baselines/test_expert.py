import dataclasses
import itertools
import shutil

import numpy as np
import pytest
from support import ROOT, every_game, mid_game, random_game

from florentine import baselines, envs
from florentine.baselines.bots.packaged import weights_of
from florentine.baselines.bots.rollouts import Rollouts
from florentine.envs import FlorentineError

MEDICI = envs.load("medici", 4)


def positions(game, every, count=8):
    states = (state.clone() for state in itertools.islice(random_game(game, 3), 2, None, every) if not state.is_over)
    return list(itertools.islice(states, count))


def even(observations, masks):
    """A network that knows nothing."""
    return masks / masks.sum(axis=1, keepdims=True), np.zeros(len(masks))


def telltale(observations, masks):
    """Every number that it observes sways its chances and its value."""
    noise = np.sin(observations.astype(np.float64) @ np.arange(1, observations.shape[1] + 1))
    return masks * (1.5 + np.cos(np.outer(1000 * noise, np.arange(masks.shape[1])))), noise


@every_game
def test_its_move_depends_on_no_secret_and_leaves_the_state_alone(name):
    game = envs.load(name)
    bot = baselines.load_bot("expert:12", game, seed=1)
    for state in positions(game, 17):
        before, action = state.clone(), bot.act(state)
        assert state == before
        assert state.is_legal(action)
        assert bot.act(state.resample(len(state.moves))) == action


@every_game
def test_no_secret_reaches_a_network_with_a_history_and_the_seed_does(name):
    game = envs.load(name, 3, encoder="raw", history=6)
    states = positions(game, 5, 16)
    bot, other = (baselines.ExpertBot(game, telltale, 8, seed) for seed in (1, 2))
    moves = [bot.act(state) for state in states]
    assert moves == [bot.act(state.resample(5)) for state in states]
    assert moves != [other.act(state) for state in states]


@pytest.mark.parametrize("version", [0, 1])
def test_a_batch_of_mixed_tables_gets_the_moves_of_its_games_one_by_one(version):
    states = [*positions(MEDICI, 7), *positions(MEDICI.with_players(2), 7)]
    bot = baselines.ExpertBot(MEDICI, telltale, 16, lead_weight=0.1, version=version)
    batch = envs.Batch.from_states(states)
    rows = np.arange(1, len(states))
    assert bot.choose_rows(batch, batch.latest, rows).tolist() == [bot.act(states[row]) for row in rows]


def test_one_rollout_is_the_bare_network_under_any_encoder():
    game = envs.load("medici", encoder=envs.Encoder("first", 3, lambda seen: seen[:, :3]))
    expert, network = (baselines.load_bot(name, game) for name in ("expert:1@pretrained-v0", "pretrained-v0"))
    assert all(expert.act(state) == network.act(state) for state in positions(game, 3, 30))


@pytest.mark.parametrize("budget", [2, 3, 7, 50, 300])
def test_a_decision_keeps_to_its_budget(budget, monkeypatch):
    spent, returns = [], Rollouts.returns

    def count(rollouts, roots, rows, worlds, actions):
        spent[-1] += len(rows)
        return returns(rollouts, roots, rows, worlds, actions)

    monkeypatch.setattr(Rollouts, "returns", count)
    for state in positions(MEDICI, 5):
        spent.append(0)
        baselines.ExpertBot(MEDICI, telltale, budget).act(state)
    assert budget / 2 < max(spent) <= budget


@every_game
def test_a_long_rollout_returns_the_result_of_the_networks_game_in_a_resampled_world(name):
    state = mid_game(envs.load(name))
    seat, action, world = state.player, state.legal_actions()[-1], state.resample(7)
    world.apply(action)
    while not world.is_over:
        world.apply(int(telltale(world.observe()[None], world.action_mask()[None])[0].argmax()))
    gains = np.subtract(world.scores, state.scores)
    expected = world.win_shares[seat] + 0.5 * (gains[seat] - np.delete(gains, seat).mean()) + 0.25 * gains[seat]
    rollouts = Rollouts(telltale, lead_weight=0.5, score_weight=0.25, depth=10_000, fade=0.5)
    found = rollouts.returns(envs.Batch.from_states([state]), np.array([0]), np.array([7]), np.array([action]))
    assert found == pytest.approx([expected])


@pytest.mark.parametrize(("temperature", "share"), [(0, 0), (1, 0.2), (2, 1 / 3)])
def test_rivals_in_a_rollout_draw_their_moves_at_the_temperature_and_the_mover_does_not(
    temperature, share, monkeypatch
):
    def four_to_one(observations, masks):
        rows, probabilities = np.arange(len(masks)), np.zeros(masks.shape)
        probabilities[rows, masks.argmax(axis=1)] = 0.8
        probabilities[rows, masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)] = 0.2
        return probabilities, np.zeros(len(masks))

    state, step, unlikely = MEDICI.new_state(seed=1), envs.Batch.step, {True: [], False: []}

    def watch(batch, actions, rows):
        is_mover = batch.latest.player[rows] == state.player
        for key, moves in unlikely.items():
            moves += (actions != batch.latest.action_mask[rows].argmax(axis=1))[is_mover == key].tolist()
        return step(batch, actions, rows)

    monkeypatch.setattr(envs.Batch, "step", watch)
    rollouts, worlds = Rollouts(four_to_one, 0, 0, depth=12, fade=0.5, temperature=temperature), np.arange(400) * 37
    rollouts.returns(envs.Batch.from_states([state]), worlds * 0, worlds, np.full(400, state.legal_actions()[0]))
    assert not any(unlikely[True])
    assert np.mean(unlikely[False]) == pytest.approx(share, abs=0.02)


def test_the_class_searches_as_version_0_unless_it_is_told():
    bots = baselines.ExpertBot(MEDICI, even, 8), baselines.ExpertBot(MEDICI, even, 8, version=1)
    assert [(bot.name, bot.settings.temperature > 0) for bot in bots] == [
        ("expert-v0:8@policy", False),
        ("expert-v1:8@policy", True),
    ]


def test_it_beats_its_own_network():
    result = baselines.evaluate(envs.load("florence", 2), "expert:16@pretrained-v0", "pretrained-v0", games=16)
    assert result.mean_score > result.opponent_mean_score


def test_its_name_loads_it_again(tmp_path):
    run = tmp_path / "My run@home"
    run.mkdir()
    shutil.copy(ROOT / "baselines/networks/pretrained/medici-v0.npz", run / "weights.npz")
    names = [
        baselines.load_bot(name, MEDICI).name for name in (" Expert : 5", f"expert:9 @ {run}", f"expert-v0:9@{run}")
    ]
    assert names == ["expert-v2:5", f"expert-v1:9@{run}", f"expert-v0:9@{run}"]
    assert baselines.load_bot(f"expert-v2:9@{run}", MEDICI).name == f"expert-v2:9@{run}"
    assert [baselines.load_bot(name, MEDICI).name for name in names] == names
    assert [weights_of(name, MEDICI) for name in (names[1], "search", "elsewhere")] == [run, None, None]


def test_it_plays_a_game_that_has_no_packaged_network():
    game = envs.Game(dataclasses.replace(MEDICI.rules, version=1), 2, {})
    state = mid_game(game)
    assert state.is_legal(baselines.ExpertBot(game, even, 8).act(state))
    with pytest.raises(FlorentineError, match="no expert bot, only random-v0, and expert@PATH"):
        baselines.load_bot("expert", game)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("expert:0", "from 1 to 100000"),
        ("expert:100001", "from 1 to 100000"),
        ("expert:many", "must be a whole number"),
        ("expert-v3", "this release has expert-v0, expert-v1, expert-v2"),
        ("expert@", "after the @"),
        ("expert@absent/run", "no such training run"),
        ("expert@heuristic", "needs a network bot.*not 'heuristic-v0'"),
        ("expert@" * 2000, "no such training run"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_name_is_refused(name, message):
    with pytest.raises(FlorentineError, match=message):
        baselines.load_bot(name, MEDICI)


def test_what_it_cannot_search_is_refused():
    remembers = baselines.load_bot("pretrained-v0", MEDICI)
    remembers.has_memory = True
    for network, message in [
        (remembers, "has a memory"),
        (baselines.load_bot("pretrained-v0", envs.load("florence")), "loaded for florence"),
        (lambda seen, masks: (masks / 2, np.full(len(masks), np.nan)), "finite value"),
        (lambda seen, masks: masks.argmax(axis=1), r"needs probabilities \[2, \d+\] and values \[2\]"),
    ]:
        with pytest.raises(FlorentineError, match=message):
            baselines.ExpertBot(MEDICI, network)
    with pytest.raises(FlorentineError, match="lead_weight must be a number"):
        baselines.ExpertBot(MEDICI, even, lead_weight="1")
    with pytest.raises(FlorentineError, match="florence"):
        baselines.ExpertBot(MEDICI, even).act(envs.load("florence").new_state(seed=0))


@pytest.mark.parametrize("rollouts", [1, 16])
def test_a_search_gives_the_moves_that_it_plays_with_a_value_for_each_that_it_tried(rollouts):
    *_, ended = random_game(MEDICI, 0)
    states = [*positions(MEDICI, 7), *positions(MEDICI.with_players(2), 7)]
    batch, bot = envs.Batch.from_states([*states, ended]), baselines.ExpertBot(MEDICI, telltale, rollouts)
    before, found = batch.data.copy(), bot.search(batch)
    assert found.actions.tolist() == [*map(bot.act, states), -1]
    assert np.isfinite(found.values[np.arange(len(states)), found.actions[:-1]]).all()
    assert np.isnan(found.values[~batch.legal]).all()
    assert batch.data.tobytes() == before.tobytes()


def test_a_search_of_one_turn_values_a_move_by_the_network_at_the_movers_next_decision():
    value = 0.25

    def learning(observations, masks):
        return even(observations, masks)[0], np.full(len(masks), value)

    batch = envs.Batch.from_states(positions(MEDICI, 3, 4))
    bot = baselines.ExpertBot(MEDICI, learning, rollouts=6, moves=3, depth=0)
    for value in (0.25, 0.75):  # nobody wins within a turn of the start
        tried = ~np.isnan(values := bot.search(batch).values)
        assert tried.sum(axis=1).tolist() == np.minimum(batch.legal.sum(axis=1), 3).tolist()
        assert values[tried] == pytest.approx(value)
