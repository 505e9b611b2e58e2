"""Records as arrays."""

import tracemalloc

import numpy as np
import pytest
from support import aec_module, every_game, mid_game

from florentine import baselines, envs


def records_of(name, games=2, players=4):
    return list(baselines.play_records(envs.load(name, players), "random", games))


def aec_turns(record, reward):
    """For each seat, what `last()` shows at each of its turns, the final one included."""
    env, moves = aec_module(record["game"]).env(players=record["players"], reward=reward), iter(record["moves"])
    env.reset(options={"deal": record["deal"]})
    turns = {agent: [] for agent in env.possible_agents}
    for agent in env.agent_iter():
        seen, paid, over, *_ = env.last()
        turns[agent].append((seen["observation"], seen["action_mask"], paid))
        env.step(None if over else next(moves)[1])
    return [[np.array(column) for column in zip(*own, strict=True)] for own in turns.values()]


@every_game
@pytest.mark.parametrize("reward", ["win", "rank", "score", "lead"])
def test_each_seats_rows_are_what_it_would_have_met_in_the_env(name, reward):
    records = records_of(name, 1, 3) + records_of(name, 1, 4)
    data = envs.records_to_arrays(records, reward)
    for index, record in enumerate(records):
        rows = np.flatnonzero(data.game == index)[np.argsort(data.move[data.game == index])]
        assert data.move[rows].tolist() == list(range(len(record["moves"])))
        played = zip(data.seat[rows], data.action[rows], strict=True)
        assert [[seat, envs.load(name).rules.actions[action]] for seat, action in played] == record["moves"]
        for seat, (seen, masks, paid) in enumerate(aec_turns(record, reward)):
            own = envs.Transitions(*(column[(data.game == index) & (data.seat == seat)] for column in data))
            assert np.array_equal(own.observation, seen[:-1]) and np.array_equal(own.next_observation, seen[1:])
            assert np.array_equal(own.action_mask, masks[:-1]) and np.array_equal(own.next_action_mask, masks[1:])
            assert own.reward.tolist() == pytest.approx([paid[0] + paid[1], *paid[2:]], abs=1e-4)
            assert own.returns[0] == pytest.approx(paid.sum(), abs=1e-4)
            assert own.done.tolist() == [False] * (len(own.done) - 1) + [True]


def test_the_next_row_is_the_same_seats_next_decision():
    data = envs.records_to_arrays(records_of("medici", 2, 3))
    going = np.flatnonzero(~data.done)
    assert np.array_equal(data.observation[going + 1], data.next_observation[going])
    assert (data.game[data.done].tolist(), data.seat[data.done].tolist()) == ([0, 0, 0, 1, 1, 1], [0, 1, 2] * 2)


def test_each_row_names_its_bot_if_the_record_does():
    first, second = baselines.play_records(envs.load("medici", 2), ["heuristic-v0", "random"], 2, rotate=True)
    unnamed = envs.replay(first).to_record()
    data = envs.records_to_arrays([unnamed, first, second, first | {"bots": [None, "mine"]}])
    named = ["heuristic-v0", "random-v0", "random-v0", "heuristic-v0"]
    assert data.bot[data.done].tolist() == ["", "", *named, "", "mine"]


def test_a_return_is_discounted_once_for_each_decision_of_its_own_seat():
    record = records_of("medici", 1)[0]
    data = envs.records_to_arrays(record, "win", gamma=0.5)
    (winner,) = record["winners"]
    assert data.returns[data.seat == winner][-3:].tolist() == [0.25, 0.5, 1.0]


def test_a_file_gives_the_same_arrays_as_its_records(tmp_path):
    records = records_of("medici")
    envs.write_records(tmp_path / "games.jsonl", records)
    from_file, from_memory = envs.records_to_arrays(tmp_path / "games.jsonl"), envs.records_to_arrays(iter(records))
    assert all(np.array_equal(a, b) for a, b in zip(from_file, from_memory, strict=True))


def test_bad_input_is_explained(tmp_path):
    good = records_of("medici", 1)
    envs.write_records(tmp_path / "games.jsonl", [*good, {**good[0], "scores": [0, 0, 0, 0]}])
    for arguments, cause in [
        ([tmp_path / "games.jsonl"], r"game 1 \(line 2\): record states the scores"),
        ([[*good, mid_game(envs.load("medici")).to_record()]], "game 1: the record stops before the end"),
        ([good + records_of("princes", 1)], "is of princes-v0, but those before it are of medici-v0"),
        ([{**good[0], "bots": ["x" * 1001] * 4}], "game 0: a bot's name has more than 1,000"),
        ([[]], "no records"),
        ([7], "records must be"),
        ([[7]], "game 0"),
        ([good, "points"], "unknown reward"),
        ([good, "win", float("nan")], "gamma must be"),
    ]:
        with pytest.raises(envs.FlorentineError, match=cause):
            envs.records_to_arrays(*arguments)


def test_the_letter_case_of_a_records_keys_does_not_matter():
    (record,) = records_of("medici", 1)
    shouted = {f" {key.upper()}": value for key, value in record.items()}
    assert all(map(np.array_equal, envs.records_to_arrays(shouted), envs.records_to_arrays(record)))


def test_the_arrays_take_little_more_memory_to_make_than_to_keep():
    records = list(baselines.play_records(envs.load("medici"), "random", 5))
    envs.records_to_arrays(records[0])
    tracemalloc.start()
    data = envs.records_to_arrays(iter(records * 10))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.25 * sum(column.nbytes for column in data)


HALVED = envs.Encoder("halved", size=5, encode=lambda seen: seen[:, :5] / 2, base="raw")


@pytest.mark.parametrize(("encoder", "history"), [("raw", 0), ("features", 3), (HALVED, 2)])
def test_records_may_be_observed_through_any_encoder(encoder, history):
    game = envs.load("medici", 3, encoder=encoder, history=history)
    record = next(baselines.play_records(envs.load("medici", 3), "random"))
    data = envs.records_to_arrays(record, encoder=encoder, history=history)
    state = game.new_state(deal=record["deal"])
    for seen, action in zip(data.observation[data.move.argsort()], data.action[data.move.argsort()], strict=True):
        assert np.array_equal(seen, state.observe())
        state.apply(action)
    for seat, seen in zip(data.seat[data.done], data.next_observation[data.done], strict=True):
        assert np.array_equal(seen, state.observe(seat))
