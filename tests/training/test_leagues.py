"""Rivals with weights and in line-ups, and what a run says of its strength."""

import json

import numpy as np
import pytest
from tiny_runs import TINY_FLAGS, logged, stored, tiny

from florentine import baselines, envs, training
from florentine.baselines.arena.measures.suite import load_suite
from florentine.envs import FlorentineError

pytest.importorskip("torch")

from florentine.training.ppo.rivals import Rivals


def drawn(against, past=(), **changes):
    settings = training.Settings("medici", against=against, **changes).resolved()
    rivals = Rivals(settings.load_game(), settings, settings.against, np.random.default_rng(0))
    rivals.past = past
    return rivals.draw(np.full(4000, 4))


def test_rivals_sit_as_often_as_their_weights_say():
    seats = drawn({"heuristic": 3, "random": 1}, self_play=0.5)
    assert [(seats == bot).mean() for bot in (0, 1)] == pytest.approx([9 / 32, 3 / 32], abs=0.015)


def test_a_lineup_sits_clockwise_from_the_learner_and_is_never_mixed_with_checkpoints():
    seats = drawn({("heuristic", "heuristic", "random"): 1}, past=["checkpoint"])
    assert {tuple(np.roll(row, -row.argmin())) for row in seats} == {(-1, 0, 0, 1), (-1, 2, 2, 2)}


@pytest.mark.parametrize(
    ("against", "message"),
    [({"random": -1}, "weight of 'random'"), ({"random": "3"}, "weight of"), ({("random", "random"): 1}, "not 2")],
)
def test_a_wrong_league_is_refused(against, message):
    with pytest.raises(FlorentineError, match=message):
        training.Settings("medici", against=against)


def test_each_rival_is_logged_and_the_league_may_change_on_resuming(florentine, tmp_path):
    flags = *TINY_FLAGS, "--steps", 2048, "--against", "heuristic", "random", "--weights", 3, 1
    assert florentine("train", "medici", "--out", tmp_path, *flags)[0] == 0
    assert (stored(tmp_path)["against"], stored(tmp_path)["weights"]) == (["heuristic", "random"], [3, 1])
    training.resume(tmp_path, steps=4096, against={("novice", "random", "random"): 1})
    assert stored(tmp_path)["against"] == [["novice", "random", "random"]]
    assert training.resume(tmp_path, steps=4352).finished

    def figures(name):
        return {int(row["steps"]): float(row[name]) for row in logged(tmp_path) if row[name]}

    heuristic, novice, random = (figures(f"rivals/{name}-v0/ahead") for name in ("heuristic", "novice", "random"))
    assert max(heuristic) <= 2048 < min(novice)
    assert np.mean(list(heuristic.values())) < 0.4 < np.mean(list(random.values()))
    pins = json.loads((tmp_path / "settings.json").read_text())["pins"]
    assert [pin["name"] for pin in pins["earlier_against"]] == ["heuristic-v0", "random-v0"]


def test_a_rival_that_is_an_object_is_known_by_its_weights(tmp_path):
    bot = baselines.load_bot("pretrained-v2", envs.load("medici"))
    training.train(tiny(steps=1, against={bot: 1}), tmp_path / "run")
    (tmp_path / "suite.toml").write_text(
        'format = 1\nseed = 1\n[games.medici-v0]\nfield = ["pretrained-v2"]\nfield_games = { 4 = 4 }\ncopy_games = 4\n'
    )
    assert "trained against" in " ".join(baselines.score("medici", tmp_path / "run", tmp_path / "suite.toml").notes)


def test_a_run_is_measured_against_the_field_beside_the_heuristic(tmp_path):
    result = training.train(tiny(steps=256, final_games=200), tmp_path)
    (part,) = load_suite().choose("medici")
    field, seed = list(part.field.values()), result.evaluation.seed
    assert seed != part.seed_at(4)
    for found, bot in ((result.evaluation, tmp_path), (result.heuristic, "heuristic-v0")):
        assert found.by_deal == baselines.evaluate(envs.load("medici"), bot, field, 200, seed).by_deal
    assert f"heuristic-v0 scores {4 * result.heuristic.win_share:.2f}" in str(result)
    assert "still below the heuristic" in str(result) and "--resume --minutes 1" in str(result)


def test_a_start_is_measured_before_it_trains(tmp_path):
    sizes = {"steps": 256, "eval_games": 40, "final_games": 100, "checkpoints": 1}
    result = training.train(training.Settings("medici", start_from="pretrained", learning_rate=0, **sizes), tmp_path)
    first, *_, last = logged(tmp_path)
    assert (first["steps"], first["eval/score"]) == ("0", last["eval/score"])
    score = f"{4 * result.evaluation.win_share:.2f}"
    assert f"from {score} to {score}" in str(result) and "below" not in str(result)


def test_a_variant_has_no_field(tmp_path):
    result = training.train(tiny("princes", steps=1, options="open_money"), tmp_path)
    assert (result.evaluation.opponent, result.heuristic) == ("heuristic-v0", None)


class Lowest:
    def __init__(self, game, seed):
        pass

    def act(self, state):
        return state.legal_actions()[0]


def test_a_bots_class_is_its_factory(tmp_path):
    rivals = {"against": {Lowest: 1}, "eval_opponent": Lowest}
    assert training.train(tiny(steps=256, **rivals), tmp_path).evaluation.opponent == "Lowest"
    assert training.resume(tmp_path, steps=512, **rivals).finished
    assert stored(tmp_path)["against"] == [{"object": "Lowest"}] and "rivals/Lowest/ahead" in logged(tmp_path)[0]


def test_a_finished_run_records_no_league_or_rate_that_it_never_trained_with(tmp_path):
    training.train(tiny(steps=256, against="heuristic", final_games=0), tmp_path)
    before = stored(tmp_path)
    for change in ({"against": "random"}, {"learning_rate": 0.1}):
        with pytest.raises(FlorentineError, match=f"has finished, so a new value of {next(iter(change))} would"):
            training.resume(tmp_path, **change)
    assert stored(tmp_path) == before
    assert training.resume(tmp_path, against="heuristic-v0").finished
