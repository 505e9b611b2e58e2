"""The Tianshou recipe."""

import pytest
from pipelines.recipes import check_legal, check_one_seat, joined, run_recipe, watch
from support import every_game

PPO = pytest.importorskip("tianshou.algorithm").PPO


@every_game
def test_it_is_given_legal_moves_and_true_rewards(monkeypatch, name):
    def note(algorithm, batch, buffer, indices):
        check_legal(batch.obs.action_mask, batch.act)
        return [column.reshape(buffer.buffer_num, -1).T for column in (batch.rew, batch.terminated, batch.info.score)]

    batches = watch(monkeypatch, PPO, "_preprocess_batch", note)
    run_recipe("tianshou", name, 8192, "--opponent", "random")
    check_one_seat(name, *joined(batches))
