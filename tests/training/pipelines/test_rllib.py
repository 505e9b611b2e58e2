"""The RLlib recipe, on one node."""

import pytest
from pipelines.recipes import run_recipe
from support import every_game

pytest.importorskip("ray.rllib")

from pipelines.rllib_batches import check_rewards, watch_learner


@every_game
def test_it_is_given_legal_moves_and_true_rewards(monkeypatch, tmp_path, name):
    batches = watch_learner(monkeypatch, tmp_path)
    run_recipe("rllib", name, 4096)
    check_rewards(name, batches)
