"""The hook `act`, the transitions of a rollout, and the weighted sample of its decisions."""

import numpy as np
import pytest
from tiny_runs import logged, tiny

from florentine import baselines, training

torch = pytest.importorskip("torch")

from florentine.training.ppo.rollout import NO_ROW, Moves, Rollout  # noqa: E402
from florentine.training.runs.trainer import learn, lone_collector  # noqa: E402


def collector_for(game="medici", **changes):
    return lone_collector(training.Settings(game, **{"envs": 8, "minibatch": 64, "layers": (32,)} | changes))


class Lowest(training.PPO):
    def act(self, batch, out):
        actions = batch["masks"].numpy().argmax(axis=1)
        return {"actions": actions, "halves": actions / 2}


def test_the_hook_chooses_the_moves_and_its_columns_are_stored():
    collector = collector_for(algorithm=Lowest, against="random")
    for _ in range(2):  # the second begins with decisions that were carried over
        rollout = collector.collect(200)
        assert rollout["actions"].equal(rollout["masks"].int().argmax(1))
        assert rollout["halves"].equal(rollout["actions"] / 2)
    with torch.no_grad():
        logits = collector.algorithm.network(rollout["observations"]).logits
    policy = logits.masked_fill(~rollout["masks"], -torch.inf).log_softmax(1)
    assert torch.allclose(rollout["log_probabilities"], policy.gather(1, rollout["actions"][:, None])[:, 0], atol=1e-5)


def test_the_games_look_the_same_to_their_movers_and_have_other_secrets():
    differs = []

    class Looking(training.PPO):
        def act(self, batch, out):
            games, again = batch.games(), batch.games()
            assert np.array_equal(games.latest.observation, batch["observations"])
            assert np.array_equal(games.latest.player, batch["seats"])
            differs.append(not np.array_equal(games.central(), again.central()))
            games.step(games.random_actions())  # which must not move the real ones
            return super().act(batch, out)

    collector_for("princes", algorithm=Looking, against="random").collect(40)
    assert np.mean(differs) > 0.5


def test_a_teachers_moves_are_a_column():
    class Taught(training.PPO):
        def setup(self):
            self.teacher = baselines.load_bot("pretrained-v2", self.game)

    collector = collector_for(algorithm=Taught)
    rollout = collector.collect(64)
    probabilities, _ = collector.algorithm.teacher.assess_many(rollout["observations"], rollout["masks"])
    assert rollout["teacher_actions"].tolist() == probabilities.argmax(axis=1).tolist()


def test_a_teacher_plays_by_its_own_act():
    class Wrapper:
        def __getattr__(self, name):
            return getattr(inner, name)

        def act(self, state):
            return state.legal_actions()[0]

    collector = collector_for()
    inner, collector.algorithm.teacher = baselines.load_bot("heuristic", collector.batch.game), Wrapper()
    rollout = collector.collect(64)
    assert rollout["teacher_actions"].equal(rollout["masks"].int().argmax(1))


def test_a_transition_runs_to_the_same_seats_next_decision_or_the_end_of_its_game():
    # Seat 1 is a rival. The game ends on the fourth move, and seat 0 begins the next.
    seats, rows = np.array([[0], [1], [0], [2], [0], [2]]), np.array([[0], [NO_ROW], [1], [2], [3], [4]])
    rewards = np.zeros((6, 1, 3), np.float32)
    rewards[:5, 0] = [[1, 0, 0], [2, 9, 0], [4, 0, 0], [8, 9, 16], [32, 0, 0]]
    columns = {"observations": torch.arange(1.0, 6)[:, None], "masks": torch.ones(5, 2, dtype=torch.bool)}
    columns |= {"actions": torch.arange(5), "values": torch.full((5,), 100.0)}
    found = Rollout(columns, Moves(seats, rewards, np.arange(6)[:, None] == 3, rows)).transitions()
    assert {name: each.tolist() for name, each in found.items()} == {
        "observations": [[1], [2], [3]],
        "masks": [[True, True]] * 3,
        "actions": [0, 1, 2],
        "rewards": [3, 12, 16],
        "next_observations": [[2], [0], [0]],
        "next_masks": [[True, True], [False, False], [False, False]],
        "dones": [False, True, True],
    }


def test_over_many_rollouts_each_decision_is_one_transition_of_its_episode():
    collector, episodes = collector_for(rollout=4, lead_weight=0), {}
    for _ in range(100):
        rollout = collector.collect(32)
        found = rollout.transitions()
        for row, episode in enumerate(rollout["episodes"][rollout.finished].tolist()):
            episodes.setdefault(episode, []).append({name: each[row] for name, each in found.items()})
    for steps in episodes.values():
        for first, second in zip(steps, steps[1:], strict=False):  # noqa: RUF007
            assert not first["dones"] and first["next_observations"].equal(second["observations"])
    games = [[episodes.get(4 * game + seat) for seat in range(4)] for game in range(8, 16)]
    assert [sum(step["rewards"] for steps in game for step in steps).item() for game in games] == [1] * 8


class Measuring(training.PPO):
    """Its own term is a plain mean of the very thing by which the sample is drawn."""

    def setup(self):
        self.level = torch.nn.Parameter(torch.ones(()))

    def loss(self, batch, out):
        loss, metrics = super().loss(batch, out)
        size = (self.level * batch["advantages"].abs()).mean()
        return loss + size, metrics | {"size": size}


@pytest.mark.parametrize(("algorithm", "metric"), [(Measuring, "size"), (training.PPO, "value_loss")])
def test_a_sample_estimates_the_mean_over_all_decisions(algorithm, metric):
    found, rows = {}, {}
    for share in (1, 0.3):
        sizes = {"envs": 256, "minibatch": 2048, "learning_rate": 0, "optimizer": "adam", "sample_share": share}
        collector, rows[share] = collector_for(algorithm=algorithm, **sizes), []
        collector.algorithm.network.register_forward_pre_hook(
            lambda network, given, seen=rows[share]: seen.append(len(given[0]) * network.training)
        )
        found[share] = learn(collector, 256 * 32)[f"train/{metric}"]
    assert found[0.3] == pytest.approx(found[1], rel=0.05)
    assert 0.2 < sum(rows[0.3]) / sum(rows[1]) < 0.35


def test_a_network_with_a_memory_takes_no_sample(tmp_path):
    assert tiny(network="gru").resolved().sample_share == 1
    with pytest.raises(ValueError, match="sample_share must be 1"):
        training.train(tiny(network="gru", sample_share=0.5), tmp_path)


def test_games_that_random_moves_began_are_not_counted(tmp_path):
    sizes = {"envs": 128, "rollout": 16, "steps": 128 * 16 * 16, "eval_games": 0, "final_games": 0}
    training.train(training.Settings("medici", start_from="pretrained-v2", learning_rate=0, **sizes), tmp_path)
    scores = [float(row["rollout/score"]) for row in logged(tmp_path) if row["rollout/score"]]
    assert len(scores) > 3 and min(scores) > 90
