"""The sb3-contrib recipe."""

import pytest
from pipelines.recipes import check_learning, check_legal, check_one_seat, joined, run_recipe, watch

from florentine import envs

MaskablePPO = pytest.importorskip("sb3_contrib").MaskablePPO


@pytest.mark.parametrize(("name", "workers"), [*((name, 0) for name in envs.GAMES), ("medici", 2)])
def test_it_is_given_legal_moves_and_true_rewards(monkeypatch, name, workers):
    def note_buffer(model):
        buffer = model.rollout_buffer
        return buffer.rewards.copy(), buffer.action_masks.copy(), buffer.actions.copy()

    def note_step(model, infos, dones):
        return [dones], [[info["score"] for info in infos]]

    buffers = watch(monkeypatch, MaskablePPO, "train", note_buffer)
    steps = watch(monkeypatch, MaskablePPO, "_update_info_buffer", note_step)
    run_recipe("sb3", name, 4096, "--opponent", "random", "--workers", workers)
    rewards, masks, actions = joined(buffers)
    check_legal(masks, actions)
    check_one_seat(name, rewards, *joined(steps))


def test_it_learns():
    check_learning("sb3", 20_000, "--opponent", "random")
