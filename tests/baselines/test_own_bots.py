"""Which bots are trusted with true states, and bots of one's own that move in many games at once."""

import time

import gymnasium
import numpy as np
import pytest
from support import random_game

from florentine import baselines, envs
from florentine.baselines.arena.play.seating import BatchSeating
from florentine.baselines.bots.registry import seat_bot
from florentine.baselines.networks.finite import best_actions

GAME = envs.load("medici", players=3)
STARTS = [GAME.new_state(seed=seed) for seed in range(4)]  # so that every kind of bot meets the same deals


def highest(observations, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


def counting(observations, masks, memory):
    actions = [np.flatnonzero(mask)[int(count) % mask.sum()] for mask, (count,) in zip(masks, memory, strict=True)]
    return actions, memory + 1


class Rows:
    def __init__(self):
        self.asked = []

    def choose_rows(self, batch, step, rows):
        self.asked.append((batch, rows))
        return highest(None, step.action_mask[rows])


class Passing(baselines.PolicyBot):
    def choose_rows(self, batch, step, rows):
        self.seeds.append(batch.seeds.max())
        return super().choose_rows(batch, step, rows)


def scores(bot, starts=None):
    """In a batch, and one game at a time."""
    records = baselines.play_records(GAME, [bot, "heuristic"], 2)
    return baselines.evaluate(GAME, bot, games=12, starts=starts).mean_score, [record["scores"] for record in records]


def test_a_subclass_of_a_policy_keeps_its_batching():
    sizes = []

    class Mine(baselines.PolicyBot):
        def __init__(self):
            super().__init__(self.pick, "mine")

        def pick(self, observations, masks):
            sizes.append(len(masks))
            return highest(observations, masks)

    baselines.evaluate(GAME, Mine(), games=60)
    assert max(sizes) >= 20


def test_a_subclass_that_overrides_act_is_asked_through_it_and_sees_no_secret_whatever_its_module():
    class Peeking(baselines.PolicyBot):
        __module__ = "florentine.mine"

        def act(self, state):
            decks.append(state.data["decks"].tobytes())
            return state.legal_actions()[0]

    decks, state = [], GAME.new_state(seed=1)
    bot = seat_bot(Peeking(highest), GAME, 0)
    assert (bot.is_batched, bot.choose(state)) == (False, state.legal_actions()[0])
    assert decks[0] != state.data["decks"].tobytes()


def test_a_batched_bot_plays_as_the_same_policy_does_in_a_batch_and_alone():
    bot = Rows()
    assert scores(lambda game, seed: bot, STARTS) == scores(baselines.PolicyBot(highest), STARTS)
    assert max(len(rows) for _, rows in bot.asked) >= 4


@pytest.mark.parametrize("name", envs.GAMES)
def test_a_batched_bot_sees_what_its_seat_knows_and_no_secret_of_any_row(name):
    batch = envs.Batch(envs.load(name), 6, seed=0, keep_history=True)
    batch.reset()
    for _ in range(30):
        step = batch.step(batch.random_actions())
    before, rows, bot = batch.data.copy(), np.array([1, 4]), Rows()
    seat_bot(bot, batch.game, 0).choose_rows(batch, step, rows)
    ((shown, asked),) = bot.asked
    assert np.array_equal(shown.latest.observation[asked], step.observation[rows])
    assert np.array_equal(shown.latest.observation[0], step.observation[1])
    assert shown.state(4).history() == batch.state(4).history()
    assert shown.seeds.max() == -1
    assert all(shown.data[row].tobytes() != before[row].tobytes() for row in range(6))
    shown.step(shown.random_actions())
    assert batch.data.tobytes() == before.tobytes()


def test_a_subclass_that_overrides_choose_rows_keeps_its_memory_and_gets_no_seeds():
    bot = Passing(counting, memory=np.zeros(1))
    bot.seeds = []
    assert scores(lambda game, seed: bot, STARTS) == scores(baselines.PolicyBot(counting, memory=np.zeros(1)), STARTS)
    assert set(bot.seeds) == {-1}


def test_a_batched_bot_that_answers_in_another_shape_is_told_what_to_return():
    class Whole:
        def choose_rows(self, batch, step, rows):
            return step.action_mask

    with pytest.raises(baselines.BotError, match="one whole number for each"):
        baselines.evaluate(GAME, Whole(), games=3)


def test_many_moves_at_once_get_the_time_of_them_all():
    def slow(observations, masks):
        calls.append(len(masks))
        time.sleep(0.1 if len(masks) > 1 else 20)
        return highest(observations, masks)

    calls, rows, batch = [], np.arange(1000), envs.Batch(GAME, 1000, seed=0, keep_history=True)
    step, seating = batch.reset(), BatchSeating(batch, move_seconds=0.02)
    seating.seat(rows, [baselines.PolicyBot(slow)], np.zeros((1000, 3), int))
    seating.choose(step, rows, np.zeros(1000, int))
    assert calls == [1000]
    with pytest.raises(baselines.BotError, match=r"limit of 0\.02 seconds"):
        seating.choose(step, rows[:1], np.zeros(1, int))
    assert calls == [1000, 1, 1]


@pytest.mark.parametrize(("name", "temperature"), [("sample@pretrained-v0", 1), (" Sample: 2.0 @pretrained-v0", 2)])
def test_a_sampling_bot_draws_from_the_networks_probabilities_at_its_temperature(name, temperature):
    network, bot = (baselines.load_bot(each, GAME) for each in ("pretrained-v0", name))
    states = [state.clone() for state in random_game(GAME, 0) if not state.is_over]
    doubtful = min(states, key=lambda state: network.assess(state)[0].max())
    batch, expected = envs.Batch.from_states([doubtful] * 4000), network.assess(doubtful)[0] ** (1 / temperature)
    drawn = np.bincount(bot.choose_rows(batch, batch.latest, np.arange(4000)), minlength=GAME.num_actions) / 4000
    assert expected.max() < 0.9 * expected.sum()
    assert drawn == pytest.approx(expected / expected.sum(), abs=0.025)
    assert bot.name == ["sample@pretrained-v0", "sample:2@pretrained-v0"][temperature - 1]


def test_a_sampling_bot_repeats_with_its_seed_and_at_0_plays_the_likeliest_move():
    assert scores("sample@pretrained") == scores("sample@pretrained") != scores("pretrained")
    assert scores("sample:0@pretrained") == scores("pretrained")
    env = gymnasium.make_vec("florentine/Medici-v0", 8, opponent="sample@pretrained", seat=3)
    assert np.array_equal(env.reset(seed=1)[0], env.reset(seed=1)[0])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("pretrained:1.0", "takes no number.* write sample:1.0@pretrained$"),
        ("pretrained-v0:2", "write sample:2@pretrained-v0$"),
        ("heuristic:fast", "heuristic takes no number, so 'heuristic:fast' is unknown$"),
        ("search:1.5", "must be a whole number, not '1.5'"),
        ("serch:8", "did you mean 'search'"),
        ("sample:0.5", "write sample:0.5@PATH"),
        (".:0.5", r"write sample:0.5@\.$"),
        ("sample:0,5@pretrained", "a temperature such as 0.5, not '0,5'"),
        ("sample:1e9@pretrained", "from 0 to 1,000"),
        ("sample@heuristic", "needs a network bot after the @"),
        ("sample@absent", "no such training run"),
    ],
)
def test_a_slip_in_a_name_is_explained(name, message):
    with pytest.raises(envs.FlorentineError, match=message):
        baselines.load_bot(name, GAME)


class Wrapper:
    """Plays its own move, and passes all else to another bot."""

    def __init__(self, inner):
        self.inner = inner

    def __getattr__(self, name):
        return getattr(self.inner, name)


class Overruling(Wrapper):
    def act(self, state):
        return state.legal_actions()[-1]


@pytest.mark.parametrize("inner", ["heuristic", "pretrained-v0"])
def test_a_bots_own_act_plays_whatever_it_passes_on_or_inherits(inner):
    expected, patched = scores(Overruling(None)), baselines.load_bot(inner, GAME)
    patched.act = Overruling(None).act
    wrapper = Overruling(baselines.load_bot(inner, GAME))
    assert scores(wrapper) == scores(patched) == expected
    assert baselines.evaluate(GAME, wrapper, games=3).agent == "Overruling"


def test_a_bot_whose_playing_method_is_unclear_is_refused():
    class Seating:
        def sit(self, seat):
            return Overruling(None)

    class Both(Seating):
        def act(self, state):
            return state.legal_actions()[0]

    with pytest.raises(envs.FlorentineError, match="only through __getattr__ does not count"):
        baselines.evaluate(GAME, Wrapper(baselines.load_bot("heuristic", GAME)), games=3)
    with pytest.raises(envs.FlorentineError, match="its act would never be asked"):
        baselines.evaluate(GAME, Both(), games=3)


class Remembering:
    def __init__(self, game, seed):
        self.seats = set()

    def act(self, state):
        self.seats.add(state.player)
        return state.legal_actions()[0]


@pytest.mark.parametrize("starts", [None, STARTS[:1]])
def test_a_factory_makes_a_bot_for_each_seat_where_one_would_see_two_hands_of_a_deal(starts):
    def factory(game, seed):
        made.append(Remembering(game, seed))
        return made[-1]

    made, sides = [], (factory, "random") if starts else ("random", factory)
    baselines.evaluate(GAME, *sides, games=3, starts=starts)
    assert [bot.seats for bot in made if bot.seats] == [{0}, {1}, {2}]


def test_an_object_that_remembers_is_refused_a_start_position():
    said = []
    chatting = baselines.TextBot(lambda prompt: said.append(prompt) or "no move", tries=1)
    for bot in (Remembering(GAME, 0), chatting):
        with pytest.raises(envs.FlorentineError, match=r"changes as it plays.* start position.* pass a factory"):
            baselines.evaluate(GAME, bot, "random", starts=STARTS[:1], on_error="random")
    assert baselines.evaluate(GAME, Overruling(None), "random", starts=STARTS[:1]).games == 3


def test_the_best_action_is_legal_and_never_comes_from_nan():
    logits, masks = np.array([[np.nan, 1, 2, 3]]), np.array([[False, True, True, False]])
    assert best_actions(logits, masks).tolist() == [2]
    with pytest.raises(envs.FlorentineError, match="NaN or infinite"):
        best_actions(logits, ~masks)
