"""The algorithm: its distribution, its memory, and the model that it saves."""

import gymnasium
import numpy as np
import pytest

from florentine import training

torch = pytest.importorskip("torch")


def model_for(**changes):
    from florentine.training.ppo.algorithm import SeatPPO
    from florentine.training.ppo.vec_env import SeatVecEnv

    sizes = {"envs": 8, "rollout": 32, "minibatch": 64, "layers": (32,)}
    settings = training.Settings.for_game("medici", **sizes | changes)
    env = SeatVecEnv(settings.load_game(), settings, np.random.default_rng(0))
    model = SeatPPO(env, settings, 0)
    env.reset()
    return model


class Counter(torch.nn.Module):
    """Its memory counts its seat's decisions."""

    memory_size = 1

    def __init__(self, game):
        super().__init__()
        self.layer = torch.nn.Linear(game.observation_size + 1, game.num_actions)

    def forward(self, observations, memory):
        logits = self.layer(torch.cat([observations, memory / 10], dim=1))
        return logits, logits[:, 0], memory + 1


def test_memory_belongs_to_one_seat_of_one_game():
    model, counts, ends = model_for(network=Counter, rollout=64), np.zeros((8, 4)), 0
    for _ in range(3):
        model.iterate(0)
        stored = model.rollout.memory[: model.rollout.size, 0].reshape(-1, 8)
        for memory, (seats, _, dones, *_) in zip(stored, model.rollout._moves, strict=True):
            assert memory.tolist() == counts[range(8), seats].tolist()
            counts[range(8), seats] += 1
            counts[dones], ends = 0, ends + dones.sum()
    assert ends >= 8


@pytest.mark.parametrize("network", [Counter, "gru", "sets"])
@pytest.mark.parametrize("against", [[], ["random"]])
def test_an_update_replays_the_very_chances_with_which_the_rollout_acted(network, against):
    from florentine.baselines import load_bot

    model = model_for(network=network, learning_rate=0.0, rollout=100)
    model.games.rivals = [load_bot(name, model.games.batch.game) for name in against]
    with torch.no_grad():
        for parameter in model.policy.parameters():
            parameter += 0.1 * torch.randn_like(parameter)
    for _ in range(2):
        metrics = model.iterate(0)
        assert abs(metrics["train/approx_kl"]) < 1e-6 and metrics["train/clip_fraction"] == 0


@pytest.mark.parametrize("case", ["empty mask", "illegal action", "float64"])
def test_the_distribution_behaves_as_torchs_on_unusual_input(case):
    from florentine.training.ppo import masked

    logits = torch.tensor([[1.0, 2.0, 3.0]] * 2, dtype=torch.float64 if case == "float64" else None, requires_grad=True)
    masks = torch.tensor([[True, True, False], [case != "empty mask", False, False]])
    actions = torch.tensor([2 if case == "illegal action" else 0, 0])
    log_chances, entropy = masked.log_chance_and_entropy(logits, masks, actions)
    first = -1e9 if case == "illegal action" else -np.log(1 + np.e)
    assert log_chances.tolist() == pytest.approx([first, -np.log(3) * (case == "empty mask")], rel=1e-5)
    assert torch.autograd.grad((log_chances + entropy).sum(), logits)[0].isfinite().all()
    assert masked.sample(logits.detach(), masks)[1].isfinite().all()


def test_the_policy_gives_finite_numbers_for_a_finished_game():
    policy, observations, masks = model_for().policy, torch.zeros(2, 190), np.zeros((2, 243), bool)
    actions, _, before = policy(observations, action_masks=masks)
    _, after, entropy = policy.evaluate_actions(observations, actions, masks)
    assert (after - before).exp().tolist() == [1, 1] and entropy.isfinite().all()


@pytest.mark.parametrize("draw", [0.0, 1.0 - 2**-24])
def test_no_draw_of_the_generator_gives_a_masked_action(draw, monkeypatch):
    from florentine.training.ppo import masked

    monkeypatch.setattr(torch, "rand", lambda shape, device: torch.full(shape, draw))
    logits = torch.tensor([[50.0, -torch.inf, 50.0], [50.0, torch.nan, 50.0], [50.0, -1e30, 50.0]])
    assert masked.dense_sample(logits, torch.tensor([[False, True, False]] * 3)).tolist() == [1, 1, 1]


def test_sampling_on_other_devices_follows_the_chances():
    from florentine.training.ppo import masked

    torch.manual_seed(0)
    logits, masks = torch.tensor([1.0, 9.0, 3.0]).log(), torch.tensor([True, False, True])
    drawn = masked.dense_sample(logits.expand(20_000, 3), masks.expand(20_000, 3))
    assert (drawn.bincount() / 20_000).tolist() == pytest.approx([0.25, 0, 0.75], abs=0.01)


@pytest.mark.parametrize("network", ["sets", "mlp"])
def test_stock_training_moves_a_saved_model_only_a_little(network, tmp_path):
    from sb3_contrib import MaskablePPO

    model = model_for(network=network)
    model.iterate(0)
    model.save(tmp_path / "model.zip")
    stock = MaskablePPO.load(tmp_path / "model.zip", gymnasium.make("florentine/Medici-v0", opponent="random"))
    stock.learn(1)
    before, after = (each.policy.network.arrays()["trunk.0.weight"] for each in (model, stock))
    assert stock.num_timesteps == 2048 and 0 < np.abs(after - before).max() < 1e-3
