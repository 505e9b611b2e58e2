"""Memory belongs to one seat of one game, and each bot observes through its own encoder, wherever it sits."""

import sys

import gymnasium
import numpy as np
import pytest

from florentine import baselines, envs
from florentine.baselines.arena.play.seating import Seating
from florentine.baselines.bots.registry import seat_bot

GAME = envs.load("medici", players=3)


def in_evaluate(bot):
    baselines.evaluate(GAME, bot, bot, games=6)


def in_records(bot):
    list(baselines.play_records(GAME, bot, 2))


def in_the_single_env(bot):
    env = gymnasium.make("florentine/Medici-v0", players=3, opponent=bot)
    for seed in (0, None):
        (_, info), done = env.reset(seed=seed), False
        while not done:
            *_, done, _, info = env.step(info["action_mask"].argmax())


def in_the_vector_env(bot, at_first=None):
    env = gymnasium.make_vec("florentine/Medici-v0", 3, players=3, opponent=at_first or bot)
    _, info = env.reset(seed=0)
    env.opponent = bot
    for _ in range(130):
        *_, info = env.step(info["action_mask"].argmax(axis=1))


def as_a_later_opponent(bot):
    in_the_vector_env(bot, "random")


def in_training(bot):
    pytest.importorskip("stable_baselines3")
    from florentine.training import Settings
    from florentine.training.runs.trainer import lone_collector

    collector = lone_collector(Settings("medici", players=(2, 3), envs=4, rollout=80, against=bot, self_play=0.2))
    collector.collect(320)
    collector.rivals.past = [seat_bot("random", GAME, 0), seat_bot(bot, GAME, 1)]
    collector.collect(320)


everywhere = pytest.mark.parametrize(
    "play", [in_evaluate, in_records, in_the_single_env, in_the_vector_env, as_a_later_opponent, in_training]
)


class Diary:
    """Checks that the past of its seat is what it has lived through."""

    def __init__(self, seat):
        self.seat, self.history, self.played = seat, [], None

    def act(self, state):
        history = state.history(self.seat)
        assert state.player == self.seat
        assert history[: len(self.history)] == self.history
        assert self.played is None or history[len(self.history)] == (self.seat, self.played)
        assert self.played is not None or all(mover != self.seat for mover, _ in history[-1:]) or len(history) < 9
        assert len(state.story(self.seat)) >= bool(history)
        self.history, self.played = history, state.game.action_name(state.legal_actions()[0])
        return self.played


class Diarist:
    def __init__(self):
        self.diaries = []

    def sit(self, seat):
        self.diaries.append(Diary(seat))
        return self.diaries[-1]


@everywhere
def test_what_sit_returns_plays_one_seat_of_one_game_with_its_true_past(play):
    play(bot := Diarist())
    assert len(bot.diaries) >= 4
    assert max(len(diary.history) for diary in bot.diaries) > 40
    if play is in_evaluate:
        assert sorted(diary.seat for diary in bot.diaries) == [0] * 6 + [1] * 6 + [2] * 6


@everywhere
def test_a_policys_memory_is_what_it_left_at_that_seats_last_decision(play):
    view, checked = GAME.with_encoder("raw", 400), []

    def policy(observations, masks, memory):
        """It remembers how long the history was, and the action that it added."""
        histories, actions = view.describe(observations)["history"], masks.argmax(axis=1)
        lengths = np.count_nonzero(histories[:, :, 0], axis=1)
        for history, length, (before, action) in zip(histories, lengths, memory, strict=True):
            assert length < 12 if before < 0 else history[length - before - 1].tolist() == [1, action + 1]
            checked.append(before)
        return actions, np.stack([lengths, actions], axis=1)

    play(baselines.PolicyBot(policy, memory=[-1, -1], encoder="raw", history=400))
    assert checked.count(-1) >= 4
    assert max(checked) > 40


@everywhere
@pytest.mark.parametrize("fault", [lambda: {}["poor"], lambda: sys.exit(0)], ids=["raise", "exit"])
@pytest.mark.parametrize("batched", [False, True])
def test_a_failing_bot_gives_a_bot_error_with_its_position(play, fault, batched):
    class Faulty:
        def act(self, state):
            return fault() if state.is_legal("bid 7") else state.legal_actions()[0]

    def policy(observations, masks):
        return fault() if masks[:, GAME.action_id("bid 7")].any() else masks.argmax(axis=1)

    with pytest.raises(baselines.BotError, match=r"KeyError|SystemExit") as stop:
        play(baselines.PolicyBot(policy) if batched else Faulty())
    assert envs.replay(stop.value.record).is_legal("bid 7")


def counting(observations, masks, memory):
    """Each decision takes the next legal action in turn."""
    return [
        np.flatnonzero(mask)[int(count) % mask.sum()] for mask, (count,) in zip(masks, memory, strict=True)
    ], memory + 1


def test_a_memory_is_rebuilt_after_an_undo_and_for_a_bot_that_has_not_sat_down():
    bot = baselines.PolicyBot(counting, memory=np.zeros(1))
    seating, state, seen = Seating(dict.fromkeys(range(3), bot)), GAME.new_state(seed=1), []
    for _ in range(40):
        seen.append((state.clone(), seating.choose(state)))
        state.apply(seen[-1][1])
    for number in (30, 30, 7, 39, 0, 22):
        assert seating.choose(seen[number][0]) == bot.act(seen[number][0]) == seen[number][1]
    with pytest.raises(envs.FlorentineError, match=r"call sit\(seat\)"):
        bot.act(state.resample(0))


def test_a_whole_number_memory_does_not_cut_fractions_off():
    seen = []
    bot = baselines.PolicyBot(lambda _, masks, m: (seen.append(m.max()) or masks.argmax(1), m + 0.5), memory=[0])
    in_evaluate(bot)
    assert 0.5 in seen


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (lambda _, masks, memory: masks.argmax(axis=1), r"must return \(actions, memory\)"),
        (lambda _, masks, memory: (masks.argmax(axis=1), memory[:, :1]), r"memory of shape \(1, 4\)"),
    ],
)
def test_a_policy_that_loses_its_memory_is_told_what_to_return(policy, message):
    with pytest.raises(baselines.BotError, match=message):
        in_evaluate(baselines.PolicyBot(policy, memory=np.zeros(4)))


def test_a_packaged_network_plays_the_same_whatever_the_games_encoder():
    raw = envs.load("medici", players=3, encoder="raw", history=8)
    assert baselines.evaluate(raw, "pretrained-v0", games=12) == baselines.evaluate(GAME, "pretrained-v0", games=12)


def test_both_gymnasium_envs_take_an_encoder_and_a_history():
    keywords = {"players": 3, "encoder": "raw", "history": 8, "opponent": "pretrained-v0", "seat": 2}
    single = gymnasium.make("florentine/Medici-v0", **keywords)
    vector = gymnasium.make_vec("florentine/Medici-v0", 2, **keywords)
    observations, _ = vector.reset(seed=0)
    observation, _ = single.reset(seed=int(vector._batch.seeds[0]))
    assert observation.shape == (GAME.with_encoder("raw", 8).observation_size,)
    assert np.array_equal(observation, observations[0])
    assert observations in vector.observation_space
