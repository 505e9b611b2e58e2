"""Settings come from what the user really chose, and a run says what it made of them."""

import dataclasses
import pickle
import sys

import pytest
from tiny_runs import TINY_FLAGS, logged, saved_steps, stored, tiny

from florentine import baselines, envs, training
from florentine.envs import FlorentineError
from florentine.training import Settings


@pytest.mark.parametrize("game", envs.GAMES)
@pytest.mark.parametrize("changes", [{}, {"network": "mlp"}, {"optimizer": "adam"}, {"encoder": "raw"}, {"steps": 900}])
def test_every_way_of_making_settings_gives_the_same(game, changes):
    expected = Settings.for_game(game, **changes)
    assert Settings(game, **changes) == expected == Settings(**dataclasses.asdict(expected))
    for usual in (Settings(game), pickle.loads(pickle.dumps(Settings(game)))):
        assert dataclasses.replace(usual, **changes) == expected and hash(usual) == hash(Settings(game))


def test_a_value_that_equals_a_default_is_still_a_choice():
    usual = Settings("medici")
    assert (usual.learning_rate, dataclasses.replace(usual, network="mlp").learning_rate) == (0.012, 0.002)
    assert dataclasses.replace(usual, network="mlp", learning_rate=0.012).learning_rate == 0.012
    assert dataclasses.replace(Settings("medici", learning_rate=0.012), network="mlp").learning_rate == 0.012


@pytest.mark.parametrize("name", ["learning_rate", "entropy", "envs", "minutes"])
def test_true_is_no_number(name):
    with pytest.raises(FlorentineError, match=f"{name} must be a .*number.*, not True"):
        Settings("medici", **{name: True})


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_off_linux_a_run_has_one_worker_unless_it_asks(platform, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    assert (Settings("medici").workers, Settings("medici", workers=2).workers) == (1, 2)


@pytest.fixture
def with_torch():
    pytest.importorskip("torch")


@pytest.mark.usefixtures("with_torch")
class TestRuns:
    @pytest.mark.parametrize(("rate", "expected"), [(0.006, 0.006), (0.012, 0.012), (None, 0.002)])
    def test_a_start_changes_only_a_rate_that_was_not_chosen(self, rate, expected, tmp_path):
        sizes = {"steps": 1, "eval_games": 0, "final_games": 0}
        training.train(Settings("medici", start_from="pretrained-v1", learning_rate=rate, **sizes), tmp_path)
        assert float(logged(tmp_path)[0]["train/learning_rate"]) == expected

    def test_a_short_run_says_what_differs_and_has_a_curve(self, florentine, tmp_path):
        flags = "--steps", 6000, "--network", "mlp", "--eval-opponent", "novice", "--eval-games", 4, "--final-games", 4
        _, out, errors = florentine("train", "medici", "--out", tmp_path, *flags)
        assert "steps 6000: your choice" in errors
        assert "network mlp, not the usual sets: your choice" in errors
        assert "learning_rate 0.002, not the usual 0.012: the usual rate suits only sets" in errors
        assert "the run takes 6,336 steps" in errors and "against 3 x novice-v0" in out
        assert sum(bool(row["eval/win_share"]) for row in logged(tmp_path)) == len(saved_steps(tmp_path)) == 10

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
        ],
    )
    def test_a_setting_with_no_effect_gets_a_notice(self, flags, message, florentine, tmp_path):
        status, _, errors = florentine("train", "medici", "--steps", 1, "--out", tmp_path, *TINY_FLAGS, *flags)
        assert (status, errors.count("no effect"), message in errors) == (0, 1, True)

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
