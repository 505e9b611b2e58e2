"""The algorithm: its loss, its reward, its rollouts and its distribution."""

import copy
import io
import math

import gymnasium
import numpy as np
import pytest

from florentine import envs, training

torch = pytest.importorskip("torch")

from florentine.training.networks.outputs import Output  # noqa: E402
from florentine.training.ppo import distribution  # noqa: E402
from florentine.training.ppo.devices import upload_together  # noqa: E402
from florentine.training.ppo.games import shaped_rewards  # noqa: E402
from florentine.training.ppo.rollout import NO_ROW, Minibatch, Moves, Rollout  # noqa: E402
from florentine.training.runs.trainer import decisions_in_update, learn, lone_collector  # noqa: E402
from florentine.training.sb3.model import model_zip  # noqa: E402


def learner_for(**changes):
    sizes = {"envs": 8, "minibatch": 64, "layers": (32,), "sample_share": 1}
    return lone_collector(training.Settings(**{"game": "medici"} | sizes | changes))


def iterate(collector):
    return learn(collector, decisions_in_update(collector.algorithm.settings))


def stock_model(learner, env=None):
    from sb3_contrib import MaskablePPO

    ppo = learner.algorithm
    return MaskablePPO.load(io.BytesIO(model_zip(ppo.network, ppo.game, ppo.settings, 0)), env)


def test_the_loss_is_that_of_a_sum_by_hand():
    ppo = learner_for(clip=0.2, value_weight=2, entropy=0.2, final_entropy=0.1).algorithm
    ppo.progress = 0.5
    # Each row has two legal actions, now equally likely. The ratios are 2, 2, 0.5 and 1.
    batch = Minibatch(
        masks=torch.tensor([[True, False, True]] * 4),
        actions=torch.tensor([0, 2, 0, 2]),
        log_probabilities=torch.tensor([0.25, 0.25, 1.0, 0.5]).log(),
        advantages=torch.tensor([1.0, -1.0, -2.0, 3.0]),
        returns=torch.tensor([1.0, 0.0, 0.0, 3.0]),
    )
    logits = torch.tensor([[1.0, 9.0, 1.0]] * 4, requires_grad=True)
    loss, metrics = ppo.loss(batch, Output(logits=logits, values=torch.ones(4)))
    policy = -(1.2 * 1 + 2 * -1 + 0.8 * -2 + 1 * 3) / 4
    assert {name: value.item() for name, value in metrics.items()} == pytest.approx(
        {
            "policy_gradient_loss": policy,
            "value_loss": (0 + 1 + 1 + 4) / 4,
            "entropy": math.log(2),
            "approx_kl": (1 + 1 - 0.5 - math.log(2)) / 4,
            "clip_fraction": 0.75,
        }
    )
    assert loss.item() == pytest.approx(policy + 2 * 1.5 - 0.15 * math.log(2))
    # A clipped row gives no gradient, and an even policy's entropy has none.
    expected = torch.tensor([[0, 0, 0], [-0.25, 0, 0.25], [0, 0, 0], [0.375, 0, -0.375]])
    assert torch.allclose(torch.autograd.grad(loss, logits)[0], expected, atol=1e-6)


def test_the_reward_is_the_win_share_and_a_little_for_lead_and_score():
    points = np.array([[6, 0, 0, 3], [10, 4, 0, 0], [0, 0, 0, 0]], np.float32)
    shares = np.array([[0, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]], np.float32)
    step = envs.Step(None, None, None, points, None, None, shares)
    settings = training.Settings("medici", lead_weight=0.1, score_weight=0.01)
    expected = [[0.5 + 0.06, -0.3, -0.3, 0.1 + 0.03], [1 + 0.6 + 0.1, -0.6 + 0.04, 0, 0], [0, 0, 0, 0]]
    assert shaped_rewards(step, np.array([4, 2, 4]), settings) == pytest.approx(np.array(expected))


def test_a_seats_last_decision_waits_for_the_next_rollout():
    seats, rows = np.array([[0], [1], [2], [0]]), np.array([[0], [1], [NO_ROW], [2]])
    rewards = np.array([[[0, 0, 0]], [[2, 0, 0]], [[1, 5, 0]], [[9, 9, 9]]], np.float32)
    columns = {"values": torch.tensor([0.5, 0.25, 1.0]), "actions": torch.zeros(3)}
    rollout = Rollout(columns, Moves(seats, rewards, np.zeros((4, 1), bool), rows))
    assert rollout.finished.tolist() == [True, False, False]
    assert [each[0].item() for each in rollout.advantages(1, 1)] == [2 + 1 + 1.0 - 0.5, 4]
    given = rollout.seats, rollout.rewards, rollout.dones, rollout.values, rollout.last_seats, rollout.last_values
    assert rollout.by_decision(training.seat_advantages(*given)[0])[0] == 3.5


class Watching(training.PPO):
    def setup(self):
        self.learnt = []

    def loss(self, batch, out):
        self.learnt += zip(*(batch[name].tolist() for name in ("values", "advantages", "returns")), strict=True)
        return super().loss(batch, out)


@pytest.mark.parametrize("against", [[], ["random"]])
def test_short_rollouts_learn_from_each_decision_just_what_one_long_rollout_does(against):
    learnt = []
    for rollout, updates in ((400, 1), (4, 110)):
        sizes = {"envs": 1, "rollout": rollout, "gae_lambda": 0, "learning_rate": 0, "optimizer": "adam"}
        learner = learner_for(algorithm=Watching, against=against, **sizes)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(torch, "randperm", torch.arange)  # so that both draw the same actions
            for _ in range(updates):
                iterate(learner)
        learnt.append(learner.algorithm.learnt)
    long, short = learnt
    assert len(long) >= 400 - 4 and 440 - 4 <= len(short) <= 440
    assert all(np.isclose(np.array(short), row, atol=1e-5).all(axis=1).any() for row in long)


class Counter(torch.nn.Module):
    """Its memory counts its seat's decisions."""

    memory_size = 1

    def __init__(self, game):
        super().__init__()
        self.layer = torch.nn.Linear(game.observation_size + 1, game.num_actions)

    def forward(self, observations, memory):
        logits = self.layer(torch.cat([observations, memory / 10], dim=1))
        return {"logits": logits, "values": logits[:, 0], "memory": memory + 1, "count": memory[:, 0]}


def test_memory_belongs_to_one_seat_of_one_game():
    rollout = learner_for(network=Counter, rollout=200).collect(8 * 200)
    counts, (memories, _) = np.zeros((8, 4)), rollout.by_move(rollout["memory"][:, 0])
    for memory, seats, dones in zip(memories, rollout.seats, rollout.dones, strict=True):
        assert memory.tolist() == counts[range(8), seats].tolist()
        counts[range(8), seats] += 1
        counts[dones] = 0
    assert rollout.dones.sum() >= 8


@pytest.mark.parametrize("network", [Counter, "gru", "sets"])
@pytest.mark.parametrize("against", [[], ["random"]])
def test_an_update_replays_the_very_probabilities_with_which_the_rollout_acted(network, against):
    learner = learner_for(network=network, learning_rate=0.0, rollout=100, against=against)
    with torch.no_grad():
        for parameter in learner.algorithm.parameters():
            parameter += 0.1 * torch.randn_like(parameter)
    for _ in range(2):
        metrics = iterate(learner)
        assert abs(metrics["train/approx_kl"]) < 1e-6 and metrics["train/clip_fraction"] == 0


@pytest.mark.parametrize(("most", "is_clipped"), [(1e-3, True), (0, False)])
def test_the_gradient_is_clipped_as_the_setting_says(most, is_clipped):
    learner = learner_for(max_grad_norm=most)
    iterate(learner)
    length = torch.cat([each.grad.flatten() for each in learner.algorithm.parameters()]).norm().item()
    assert (length == pytest.approx(1e-3, rel=0.01)) == is_clipped


def test_against_bots_the_learner_has_one_seat_and_the_bots_play_the_rest():
    collector = learner_for(against="heuristic", lead_weight=0, envs=50, rollout=80)
    rollout = collector.collect(50 * 80)
    games, seats = np.divmod(rollout["episodes"].unique().numpy(), 4)
    assert len(set(games)) == len(games) and set(seats) == {0, 1, 2, 3}
    assert rollout.rewards.sum() == pytest.approx(rollout.dones.sum())
    results = collector.take_results()
    shares, count = results["rollout/win_share"]
    ahead, met = results["rivals/heuristic-v0/ahead"]
    assert count >= 50 and shares / count < 0.05 and met == 3 * count and ahead / met < 0.05


def test_the_distribution_over_a_list_is_torchs_over_all_actions():
    torch.manual_seed(0)
    logits, masks = (3 * torch.randn(50, 40)).requires_grad_(), torch.rand(50, 40) < 0.3
    actions, sampled = distribution.sample(logits, masks)
    dense, weights = distribution.categorical(logits, masks), torch.randn(2, 50)
    both = [
        distribution.log_probability_and_entropy(logits, masks, actions),
        (dense.log_prob(actions), dense.entropy()),
    ]
    ours, torchs = ([*each, *torch.autograd.grad((torch.stack(each) * weights).sum(), logits)] for each in both)
    assert all(torch.allclose(a, b, atol=1e-5) for a, b in zip([sampled, *ours], [torchs[0], *torchs], strict=True))


@pytest.mark.parametrize("sample", [lambda *given: distribution.sample(*given)[0], distribution.sample_densely])
def test_sampling_follows_the_probabilities(sample):
    torch.manual_seed(0)
    logits, masks = torch.tensor([1.0, 9.0, 3.0]).log(), torch.tensor([True, False, True])
    drawn = sample(logits.expand(20_000, 3), masks.expand(20_000, 3))
    assert (drawn.bincount() / 20_000).tolist() == pytest.approx([0.25, 0, 0.75], abs=0.01)


@pytest.mark.parametrize("draw", [0.0, 1.0 - 2**-24])
def test_no_draw_of_the_generator_gives_a_masked_action(draw, monkeypatch):
    monkeypatch.setattr(torch, "rand", lambda shape, **keywords: torch.zeros(shape, **keywords) + draw)
    logits = torch.tensor([[50.0, -torch.inf, 50.0], [50.0, torch.nan, 50.0], [50.0, -1e30, 50.0]])
    masks = torch.tensor([[False, True, False]] * 3)
    assert distribution.sample_densely(logits, masks).tolist() == [1, 1, 1]
    assert distribution.sample(logits, masks)[0].tolist() == [1, 1, 1]


@pytest.mark.parametrize("network", ["sets", "gru"])
def test_the_way_that_a_gpu_takes_replays_its_probabilities_too(network, monkeypatch):
    for module in ("networks.mlp", "ppo.distribution"):
        monkeypatch.setattr(f"florentine.training.{module}.list_legal", lambda masks: None)
    monkeypatch.setattr("florentine.training.ppo.collector.upload", upload_together)
    metrics = iterate(learner_for(game="princes", network=network, learning_rate=0))
    assert abs(metrics["train/approx_kl"]) < 1e-6 < metrics["train/entropy"]


@pytest.mark.parametrize("optimizer", ["soap", "adam"])
def test_a_run_on_the_cpu_asks_nothing_of_a_gpu(optimizer, monkeypatch):
    learner = learner_for(optimizer=optimizer)
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("cuda"))
    monkeypatch.setattr(torch.accelerator, "current_stream", lambda: pytest.fail("that opens a context"))
    assert iterate(learner)["train/entropy"] > 0


def test_another_reward_may_be_a_tensor_and_a_column_is_never_float64():
    rollout = learner_for().collect(64)
    rewards = torch.tensor(rollout.rewards, requires_grad=True)
    assert rollout.advantages(1, 1, rewards=rewards)[0].equal(rollout.advantages(1, 1)[0])
    assert rollout.by_decision(rollout.rewards.astype(np.float64)).dtype == torch.float32


def test_one_upload_carries_arrays_of_every_kind():
    arrays = {"masks": np.eye(3, dtype=bool), "seen": np.ones((3, 5), np.float32) / 3, "seats": np.arange(3)}
    tensors = upload_together(arrays, torch.device("cpu"))
    assert {name: each.tolist() for name, each in tensors.items()} == {name: arrays[name].tolist() for name in arrays}


def test_the_policy_gives_finite_numbers_for_a_finished_game():
    policy, observations, masks = stock_model(learner_for()).policy, torch.zeros(2, 190), np.zeros((2, 243), bool)
    actions, _, before = policy(observations, action_masks=masks)
    _, after, entropy = policy.evaluate_actions(observations, actions, masks)
    assert (after - before).exp().tolist() == [1, 1] and entropy.isfinite().all()


def test_a_copy_of_the_policy_has_an_optimiser_of_its_own():
    policy = stock_model(learner_for()).policy
    twin, before = copy.deepcopy(policy), policy.network.trunk[0].weight.clone()
    twin.network(torch.ones(2, 190)).values.sum().backward()
    for _ in range(2):
        twin.optimizer.step()
    assert policy.network.trunk[0].weight.equal(before) and not twin.network.trunk[0].weight.equal(before)


@pytest.mark.parametrize("network", ["sets", "mlp"])
def test_stock_training_moves_a_saved_model_only_a_little(network):
    learner = learner_for(network=network)
    iterate(learner)
    stock = stock_model(learner, gymnasium.make("florentine/Medici-v0", opponent="random")).learn(1)
    before, after = (each.network.arrays()["trunk.0.weight"] for each in (learner.algorithm, stock.policy))
    assert stock.num_timesteps == 2048 and 0 < np.abs(after - before).max() < 1e-3
