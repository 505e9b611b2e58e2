"""The plain torch recipe, and the command line that the recipes share."""

import numpy as np
import pytest
from pipelines.recipes import check_every_seat, check_learning, check_legal, joined, run_recipe, watch
from support import every_game

from florentine import envs, training
from florentine.scripts.recipes import RecipeParser
from florentine.training.ppo.advantages import seat_advantages


@every_game
def test_it_is_given_legal_moves_and_true_rewards(monkeypatch, name):
    pytest.importorskip("torch")
    steps, real = [], envs.Batch.step

    def step(batch, actions, rows=None):
        masks, result = batch.legal.copy(), real(batch, actions, rows)
        if rows is None:  # training, not evaluation
            check_legal(masks, actions)
            steps.append(result.final_scores)
        return result

    monkeypatch.setattr(envs.Batch, "step", step)
    rollouts = watch(monkeypatch, training, "seat_advantages", lambda *given: given[:4])
    run_recipe("plain_torch", name, 30_000)
    seats, rewards, ends, values = joined(rollouts)
    _, returns = seat_advantages(seats, rewards, ends, values, seats[-1], values[-1], gae_lambda=1)
    check_every_seat(name, seats, returns, ends, np.array(steps))


def test_it_learns():
    pytest.importorskip("torch")
    check_learning("plain_torch", 60_000)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["medic"], "did you mean 'medici'"),
        (["medici", "--against", "random", "heurstic"], "did you mean 'heuristic'"),
        (["medici", "--opponent", "nobody"], "unknown bot"),
        (["medici", "--games", "0"], "games must be"),
        (["medici", "--steps", "-1"], "steps must be"),
    ],
)
def test_a_recipe_refuses_bad_arguments_before_it_trains(capsys, words, cause):
    with pytest.raises(SystemExit):
        RecipeParser("", steps=1, single_seat=True).read(words)
    assert cause in capsys.readouterr().err
