"""Settings come from what the user really chose, and a run says what it made of them."""

import dataclasses
import pickle
import sys

import numpy as np
import pytest
from tiny_runs import TINY_FLAGS, logged, saved_steps, stored, tiny

from florentine import baselines, envs, training
from florentine.envs import FlorentineError
from florentine.training import Settings
from florentine.training.defaults import FROM_A_START


@pytest.mark.parametrize("game", envs.GAMES)
@pytest.mark.parametrize("changes", [{}, {"network": "mlp"}, {"optimizer": "adam"}, {"encoder": "raw"}, {"steps": 900}])
def test_every_way_of_making_settings_gives_the_same(game, changes):
    expected = Settings.for_game(game, **changes)
    assert Settings(game, **changes) == expected == Settings(**dataclasses.asdict(expected))
    for usual in (Settings(game), pickle.loads(pickle.dumps(Settings(game)))):
        assert dataclasses.replace(usual, **changes) == expected and hash(usual) == hash(Settings(game))
    assert expected.chosen.keys() == {"game", *changes} and expected.resolved().resolved() == expected.resolved()


def test_a_value_that_equals_a_default_is_still_a_choice():
    usual = Settings("medici")
    assert (usual.learning_rate, usual.norm, usual.resolved().norm) == (None, None, "layer")
    assert dataclasses.replace(usual, network="mlp").resolved().norm == "none"
    assert dataclasses.replace(usual, network="mlp", norm="layer").resolved().norm == "layer"


def test_numpys_numbers_are_numbers():
    given = {"learning_rate": np.float32(0.5), "entropy": np.int64(1), "layers": np.array([8, 4]), "envs": np.int8(3)}
    settings = Settings("medici", hyperparameters={"weight": np.float32(0.25), "sizes": np.arange(2)}, **given)
    plain = {"learning_rate": 0.5, "entropy": 1.0, "layers": (8, 4), "envs": 3}
    assert repr(settings) == repr(Settings("medici", hyperparameters={"weight": 0.25, "sizes": [0, 1]}, **plain))


@pytest.mark.parametrize("name", ["learning_rate", "entropy", "envs", "minutes"])
def test_true_is_no_number(name):
    with pytest.raises(FlorentineError, match=f"{name} must be a .*number.*, not True"):
        Settings("medici", **{name: True})


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_off_linux_a_run_has_one_worker_unless_it_asks(platform, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    assert (Settings("medici").resolved().workers, Settings("medici", workers=2).resolved().workers) == (1, 2)


@pytest.fixture
def with_torch():
    pytest.importorskip("torch")


@pytest.mark.usefixtures("with_torch")
class TestRuns:
    @pytest.mark.parametrize(
        ("rate", "expected"), [(0.006, 0.006), (0.012, 0.012), (None, FROM_A_START["learning_rate"])]
    )
    def test_a_start_changes_only_a_rate_that_was_not_chosen(self, rate, expected, tmp_path):
        sizes = {"steps": 1, "eval_games": 0, "final_games": 0}
        training.train(Settings("medici", start_from="pretrained-v1", learning_rate=rate, **sizes), tmp_path)
        assert float(logged(tmp_path)[0]["train/learning_rate"]) == expected

    def test_a_short_run_says_what_differs_and_has_a_curve(self, florentine, tmp_path):
        flags = "--steps", 6000, "--network", "mlp", "--eval-opponent", "novice", "--eval-games", 4, "--final-games", 4
        _, out, errors = florentine("train", "medici", "--out", tmp_path, *flags)
        assert "steps 6000: your choice" in errors
        assert "network mlp, not the usual sets: your choice" in errors
        assert "learning_rate 0.002, not the usual " in errors and "suits only sets" in errors
        assert "6,000 steps in" in out and "against 3 x novice-v0" in out
        assert sum(bool(row["eval/win_share"]) for row in logged(tmp_path)) == len(saved_steps(tmp_path)) == 10

    @pytest.mark.parametrize("changes", [{}, {"against": "random"}])
    def test_a_run_takes_just_the_steps_that_it_was_given(self, changes, tmp_path):
        acted = []

        class Counting(training.PPO):
            def act(self, batch, out):
                acted.append(len(batch["masks"]))
                return super().act(batch, out)

        result = training.train(tiny(steps=1000, algorithm=Counting, **changes), tmp_path)
        assert (result.steps, saved_steps(tmp_path)) == (1000, [512, 1000])
        assert sum(acted[:-1]) < 1000 <= sum(acted)  # the last move only bootstraps the others

    def test_a_smaller_total_than_was_trained_is_refused(self, tmp_path):
        training.train(tiny(steps=512), tmp_path)
        with pytest.raises(FlorentineError, match="has already trained 512 steps"):
            training.resume(tmp_path, steps=10)
        assert stored(tmp_path)["steps"] == training.resume(tmp_path, steps=512).steps == 512

    def test_the_bare_flag_leaves_no_field_out(self, florentine, tmp_path):
        florentine("train", "medici", "--steps", 1, "--out", tmp_path, *TINY_FLAGS, "--leave-out")
        assert (stored(tmp_path)["leave_out"], Settings("medici").resolved().leave_out) == ([], ("unseen",))

    def test_a_run_may_measure_nothing(self, tmp_path):
        result = training.train(tiny(eval_games=0, final_games=0), tmp_path)
        assert (result.finished, result.evaluation, saved_steps(tmp_path)) == (True, None, [512, 1024])
        assert not any(row["eval/win_share"] for row in logged(tmp_path))

    @pytest.mark.parametrize(
        ("flags", "message"),
        [
            (["--quirks", 1], "quirks has no effect without past or early"),
            (["--self-play", 0.5], "self_play has no effect without rivals"),
            (["--self-play", 1, "--against", "random"], "against has no effect when self_play is 1"),
            (["--network", "mlp", "--leave-out", "unseen"], "leave_out has no effect"),
            (["--starts-share", 0.5], "starts_share has no effect without starts"),
            (["--weights", 1, 2], "weights has no effect without against"),
            (["--network", "torch.nn:Linear"], "layers has no effect on your own network"),
        ],
    )
    def test_a_setting_with_no_effect_is_refused(self, flags, message, florentine, tmp_path):
        status, _, errors = florentine("train", "medici", "--steps", 1, "--out", tmp_path, *TINY_FLAGS, *flags)
        assert (status, errors.count("no effect"), message in errors, list(tmp_path.iterdir())) == (1, 1, True, [])

    def test_resuming_may_change_the_rate_and_the_entropy(self, tmp_path):
        training.train(tiny(steps=256), tmp_path)
        training.resume(tmp_path, steps=512, learning_rate=0.5, entropy=0.3, final_entropy=0.2)
        assert float(logged(tmp_path)[-1]["train/learning_rate"]) == 0.25
        assert (stored(tmp_path)["entropy"], stored(tmp_path)["final_entropy"]) == (0.3, 0.2)

    def test_rivals_may_be_objects(self, tmp_path):
        asked = []

        def first(observations, masks):
            asked.append(len(masks))
            return masks.argmax(axis=1)

        rivals = [baselines.PolicyBot(first, "first"), "random"]
        training.train(tiny(steps=256, against=rivals), tmp_path)
        assert (stored(tmp_path)["against"], sum(asked) > 100) == ([{"object": "first"}, "random"], True)
        with pytest.raises(FlorentineError, match="the against 'first' was passed as an object"):
            training.resume(tmp_path, steps=512)
        assert training.resume(tmp_path, steps=512, against=rivals).finished

    def test_games_start_from_the_positions_that_are_given(self, florentine, tmp_path):
        state, moves = envs.load("medici").new_state(seed=0), []
        while not state.is_over:
            moves.append(state.legal_actions()[0])
            state.apply(moves[-1])
        late = envs.load("medici").new_state(seed=0)
        for move in moves[:-2]:
            late.apply(move)
        envs.write_records(tmp_path / "late.jsonl", [late.to_record()])
        flags = *TINY_FLAGS, "--steps", 256, "--starts", tmp_path / "late.jsonl"
        assert florentine("train", "medici", "--out", tmp_path / "file", *flags)[0] == 0
        (tmp_path / "late.jsonl").unlink()
        training.resume(tmp_path / "file", steps=512)
        training.train(tiny(steps=256, starts=[late]), tmp_path / "states")
        training.resume(tmp_path / "states", steps=512, starts=[late])
        for run in ("file", "states"):  # from its deal, no game ends within 16 moves
            assert all(float(row["rollout/games"]) >= 16 for row in logged(tmp_path / run))
