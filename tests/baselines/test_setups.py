"""Drawn rivals, line-ups and start positions."""

import dataclasses
import json

import gymnasium
import numpy as np
import pytest
from support import mid_game, random_game

from florentine import baselines, envs
from florentine.baselines.arena.play.setups import drawn_match
from florentine.baselines.arena.play.starts import read_starts

GAME = envs.load("medici", players=3)
STARTS = [mid_game(GAME, seed, 25) for seed in range(3)]


class Witness:
    """Notes the seats that it takes."""

    def __init__(self, name):
        self.name, self.seats = name, []

    def sit(self, seat):
        self.seats.append(seat)
        return baselines.load_bot("heuristic", GAME)


def counting(observations, masks, memory):
    actions = [np.flatnonzero(mask)[int(count) % mask.sum()] for mask, (count,) in zip(masks, memory, strict=True)]
    return actions, memory + 1


def played_on(start, bots):
    """The final scores, with a bot for each seat."""
    state = start.clone()
    while not state.is_over:
        state.apply(bots[state.player].act(state))
    return state.scores


def test_a_lineup_sits_clockwise_from_the_agent_in_each_start_position():
    names = "heuristic-v0", "pretrained-v0", "pretrained-v1"
    result = baselines.evaluate(GAME, names[0], lineup=names[1:], starts=STARTS)
    agent, left, right = (baselines.load_bot(name, GAME) for name in names)
    tables = [agent, left, right], [right, agent, left], [left, right, agent]
    by_hand = [np.mean([played_on(start, bots)[seat] for seat, bots in enumerate(tables)]) for start in STARTS]
    assert result.score_by_deal == pytest.approx(by_hand)
    assert (result.games, result.starts, result.seating, result.rivals) == (9, 3, "lineup", names[1:])
    assert "pretrained-v0, pretrained-v1 in that order, 9 games of medici-v0 from 3 start positions" in str(result)


def test_each_rival_is_drawn_for_each_deal_as_often_as_it_is_listed():
    lineups = drawn_match(3, 0, [1, 1, 2], 3000, seed=0).lineups
    assert np.bincount(3 * lineups[:, 1] + lineups[:, 2])[[4, 5, 7, 8]] / 3000 == pytest.approx(
        [4 / 9, 2 / 9, 2 / 9, 1 / 9], abs=0.03
    )
    rivals = Witness("a"), Witness("b")
    result = baselines.evaluate(GAME, "random", rivals, games=18)
    assert (result.opponent, len(rivals[0].seats) + len(rivals[1].seats)) == ("a or b", 36)
    assert all(each.seats.count(0) == each.seats.count(2) > 0 for each in rivals)


def test_a_list_or_a_lineup_of_one_bot_is_its_copies():
    copies = baselines.evaluate(GAME, "novice", "random", 9)
    assert baselines.evaluate(GAME, "novice", ["random"], 9) == copies
    assert baselines.evaluate(GAME, "novice", lineup=["random", "random"], games=9) == copies


def test_more_rounds_of_the_same_positions_do_not_narrow_the_interval_of_bots_without_chance():
    once, often = (baselines.evaluate(GAME, "pretrained", starts=STARTS, **more) for more in ({}, {"games": 80}))
    assert (often.games, often.by_deal, often.interval) == (
        81,
        pytest.approx(once.by_deal),
        pytest.approx(once.interval),
    )


def test_a_memory_holds_the_decisions_before_a_start_position():
    bot = baselines.PolicyBot(counting, memory=np.zeros(1))
    result = baselines.evaluate(GAME, bot, bot, starts=STARTS[:1])
    assert result.mean_score == pytest.approx(np.mean(played_on(STARTS[0], [bot] * 3)))
    with pytest.raises(envs.FlorentineError, match="has a memory, so each start position needs the moves"):
        baselines.evaluate(GAME, bot, starts=[STARTS[0].resample(0)])


def test_a_bot_that_fails_in_a_game_without_a_record_is_still_named():
    bot = baselines.PolicyBot(lambda _, masks: masks.argmin(axis=1), "wrong")
    with pytest.raises(baselines.BotError, match=r"'wrong' failed: .* is illegal"):
        baselines.evaluate(GAME, bot, starts=[STARTS[0].resample(0)])


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"lineup": ["random"]}, "names the 2 rivals at a table of 3, not 1"),
        ({"lineup": ["random"] * 2, "opponent": "heuristic"}, "not both"),
        ({"opponent": []}, "at least one"),
        ({"starts": []}, "starts must be a list of 1 to"),
        ({"starts": [STARTS[0].to_record()]}, "envs.replay makes a state of a record"),
        ({"starts": [STARTS[0], GAME.with_players(4).new_state(seed=0)]}, r"starts\[1\]: .* same rules, players"),
        ({"starts": [list(random_game(GAME, 0))[-1]]}, "is over"),
    ],
)
def test_a_table_that_cannot_be_set_is_refused(keywords, message):
    with pytest.raises(envs.FlorentineError, match=message):
        baselines.evaluate(GAME, "random", **keywords)


@pytest.fixture
def starts_file(tmp_path):
    envs.write_records(tmp_path / "starts.jsonl", [state.to_record() for state in STARTS])
    return tmp_path / "starts.jsonl"


def test_starts_are_read_as_the_game_observes_and_a_wrong_one_is_placed(starts_file):
    raw = GAME.with_encoder("raw", 4)
    states = read_starts(starts_file, raw.with_players(4), table_sizes=[3, 4])
    assert (states, states[0].game) == (STARTS, raw)
    with pytest.raises(envs.FlorentineError, match=r"game 0 \(line 1\): .*3 players"):
        read_starts(starts_file, GAME.with_players(4))


def test_a_start_whose_deal_has_an_unknown_key_is_not_taken_for_an_ordinary_opening(tmp_path):
    record = GAME.new_state(seed=1).to_record()
    record["deal"]["florins"] = [10, 40, 40]
    envs.write_records(tmp_path / "poor.jsonl", [record])
    with pytest.raises(envs.FlorentineError, match=r"game 0 \(line 1\): deal has an unknown entry 'florins'"):
        read_starts(tmp_path / "poor.jsonl", GAME)


def test_the_commands_set_the_table_as_python_does(florentine, starts_file):
    def printed(*words):
        return florentine(*words, "--players", 3, "--json")[1].strip()

    def as_json(result):
        return json.dumps(dataclasses.asdict(result))

    rivals = ["random", "heuristic"]
    drawn = baselines.evaluate(GAME, "novice", rivals, starts=STARTS)
    assert printed("evaluate", "medici", "novice", "--against", *rivals, "--starts", starts_file) == as_json(drawn)
    compared = baselines.compare(GAME, "novice", "random", lineup=rivals, games=6)
    words = "compare", "medici", "novice", "--versus", "random", "--lineup", *rivals, "--games", 6
    assert printed(*words) == as_json(compared)
    assert compared.first == (baselines.evaluate(GAME, "novice", lineup=rivals, games=6),)


def test_a_mixture_is_played_and_printed_by_its_weights(florentine):
    often, seldom = Witness("often"), Witness("seldom")
    result = baselines.evaluate(GAME, "random", {seldom: 1, "novice": 0, often: 4}, games=60)
    assert len(often.seats) > 2 * len(seldom.seats) > 0
    assert (result.rivals, result.weights) == (("seldom", "often"), (0.2, 0.8))
    assert "against 2 x (80% often or 20% seldom), 60 games" in str(result)

    listed = baselines.evaluate(GAME, "novice", ["random"] * 3 + ["heuristic"], 6)
    weighted = baselines.evaluate(GAME, "novice", {"random": 3, "heuristic": 1}, 6)
    assert listed.opponent == weighted.opponent == "75% random-v0 or 25% heuristic-v0"
    words = "evaluate", "medici", "novice", "--players", 3, "--games", 6, "--against", "random", "heuristic"
    assert florentine(*words, "--weights", 3, 1)[1] == f"{weighted}\n"
    assert "one weight for each of the 2 rivals, not 1" in florentine(*words, "--weights", 3)[2]
    assert "the weight of 'heuristic' must be" in florentine(*words, "--weights", 3, "nan")[2]


def test_lineups_are_drawn_whole(florentine):
    lineups = ("heuristic-v0", "pretrained-v0"), ("pretrained-v0", "pretrained-v0")
    result = baselines.evaluate(GAME, "pretrained-v1", dict(zip(lineups, (0.7, 0.3), strict=True)), 60)
    alone = [baselines.evaluate(GAME, "pretrained-v1", lineup=each, games=60).score_by_deal for each in lineups]
    matching = np.equal(alone, result.score_by_deal)
    assert matching.any(axis=0).all() and not matching.all(axis=1).any()
    assert "against 70% (heuristic-v0, pretrained-v0) or 30% (pretrained-v0, pretrained-v0), 60" in str(result)
    words = "--lineup", *lineups[0], "--lineup", *lineups[1], "--weights", 0.7, 0.3, "--players", 3, "--games", 60
    assert florentine("evaluate", "medici", "pretrained-v1", *words)[1] == f"{result}\n"


@pytest.mark.parametrize("vector", [False, True])
def test_a_gymnasium_env_seats_a_lineup_clockwise_from_the_learner(vector):
    left, right, never = Witness("left"), Witness("right"), Witness("never")
    keywords = {"players": 3, "seat": 2, "opponent": {(left, right): 1, never: 0}}
    env = (gymnasium.make_vec if vector else gymnasium.make)("florentine/Medici-v0", **keywords)
    _, info = env.reset(seed=0)
    for _ in range(5):
        *_, info = env.step(info["action_mask"].argmax(axis=-1))
    assert (left.seats, right.seats, never.seats) == ([0], [1], [])


def test_records_draw_each_seat_by_weight_or_a_whole_lineup(florentine):
    whole = {("random-v0", "heuristic-v0", "novice-v0"): 1, "pretrained": 0}
    assert [each["bots"] for each in baselines.play_records(GAME, whole, 2, rotate=True)] == [
        ["random-v0", "heuristic-v0", "novice-v0"],
        ["novice-v0", "random-v0", "heuristic-v0"],
    ]
    out = florentine("record", "medici", "random", "heuristic", "--weights", 1, 4, "--games", 20)[1]
    seated = [bot for line in out.splitlines() for bot in json.loads(line)["bots"]]
    assert seated.count("heuristic-v0") / 80 == pytest.approx(0.8, abs=0.12)


@pytest.mark.parametrize("is_agent", [True, False])
def test_a_bot_that_may_remember_gets_a_fresh_deal_in_each_seat_and_comparisons_stay_paired(monkeypatch, is_agent):
    deals, reset = [], envs.Batch.reset
    monkeypatch.setattr(envs.Batch, "reset", lambda batch, seeds: deals.extend(seeds) or reset(batch, seeds=seeds))
    bot, policy = Witness("a"), baselines.PolicyBot(lambda _, masks: masks.argmax(axis=1))
    baselines.compare(GAME, bot if is_agent else "novice", policy, "random" if is_agent else bot, games=9)
    assert (len(set(deals)), deals[:9]) == (9, deals[9:])
    deals.clear()
    baselines.evaluate(GAME, policy, "random", games=9)
    assert len(set(deals)) == 3


def test_too_many_starts_are_refused_before_any_is_replayed(starts_file, monkeypatch):
    monkeypatch.setattr("florentine.baselines.arena.play.starts.MOST_STARTS", 2)
    monkeypatch.setattr("florentine.baselines.arena.play.starts.replay", None)
    with pytest.raises(envs.FlorentineError, match=r"game 2 \(line 3\): .* limit of 2 start positions"):
        read_starts(starts_file, GAME)


def test_the_learner_takes_the_seat_to_move_in_a_start_position():
    env = gymnasium.make("florentine/Medici-v0", players=3)
    for seed in range(4):
        observation, _ = env.reset(seed=seed, options={"state": STARTS[0]})
        assert env.unwrapped.game_state == STARTS[0]
        assert np.array_equal(observation, STARTS[0].observe())
