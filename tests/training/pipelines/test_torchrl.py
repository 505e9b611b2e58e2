"""The TorchRL recipe."""

import pytest
from pipelines.recipes import check_every_seat, check_legal, run_recipe, watch
from support import every_game

pytest.importorskip("torchrl")

import torch
from torchrl.objectives import ClipPPOLoss

from florentine.training.adapters import torchrl as adapter


@every_game
def test_it_is_given_legal_moves_and_true_rewards(monkeypatch, name):
    decisions = adapter.decisions
    given = watch(monkeypatch, adapter, "decisions", lambda rollout, critic, **_: (rollout.clone(), critic))
    learned = watch(monkeypatch, ClipPPOLoss, "forward", lambda loss, rows: (rows["action_mask"], rows["action"]))
    run_recipe("torchrl", name, 1024)
    check_legal(*(torch.cat(column).numpy() for column in zip(*learned, strict=True)))
    ((rollout, critic),) = given
    returns = decisions(rollout, critic, gae_lambda=1)["value_target"]
    seats, after = rollout["player", "mask"].int().argmax(-1, keepdim=True), rollout["next"]
    columns = (seats, returns, after["done"], after["player", "info", "score"][:, None])
    check_every_seat(name, *(column.numpy() for column in columns))
    # Rollouts of several envs are kept apart.
    both = decisions(torch.stack([rollout[:500], rollout[500:1000]]), critic, gae_lambda=1)["value_target"]
    assert torch.allclose(both[1::2], decisions(rollout[500:1000], critic, gae_lambda=1)["value_target"], atol=1e-4)
