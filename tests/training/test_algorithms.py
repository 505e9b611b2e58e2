"""A user's own algorithm, through the hooks of `training.PPO`."""

import importlib

import pytest
from support import ROOT
from tiny_runs import TINY_FLAGS, event_steps, logged, stored, tiny, weights

from florentine import baselines, envs, training
from florentine.envs import FlorentineError
from florentine.training.exploit import exploit

torch = pytest.importorskip("torch")

EXAMPLES = {
    "magnetic_mirror_descent:Mirror": "train/magnet_kl",
    "auxiliary_head:Forecast": "train/forecast_loss",
    "central_critic:Central": "train/central_loss",
}


@pytest.fixture(autouse=True)
def examples(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")


def state(run, steps):
    return torch.load(run / "checkpoints" / f"{steps:014d}" / "state.pt")["algorithm"]


@pytest.mark.parametrize(("algorithm", "metric"), EXAMPLES.items())
def test_an_example_changes_what_is_learnt_and_resumes(algorithm, metric, florentine, tmp_path):
    assert len((ROOT / "examples" / f"{algorithm.partition(':')[0]}.py").read_text().splitlines()) < 60
    run, flags = tmp_path / "own", [*TINY_FLAGS, "--steps", 512, "--against", "random", "--self-play", 0.5]
    assert florentine("train", "medici", "--algorithm", algorithm, "--out", run, *flags)[0] == 0
    assert florentine("train", "medici", "--out", tmp_path / "usual", *flags)[0] == 0
    assert weights(run) != weights(tmp_path / "usual")
    seen = []
    training.resume(run, steps=1024, callbacks=[lambda metrics: seen.append(metrics[metric])])
    assert [float(row[metric]) for row in logged(run)][2:] == pytest.approx(seen, rel=1e-4) and min(seen) > 0
    assert event_steps(run, metric) == [256, 512, 768, 1024]
    own = [name for name in state(run, 512) if not name.startswith("network.")]
    assert any(not state(run, 512)[name].equal(state(run, 1024)[name]) for name in own)


def test_an_algorithm_works_with_a_memory_with_imitation_and_in_exploit(florentine, tmp_path):
    words = "--algorithm", "magnetic_mirror_descent:Mirror", "--hyperparameters", "weight=.2", "pace=0"
    flags = *TINY_FLAGS, "--network", "gru", "--imitate", 256, "--steps", 512, "--out", tmp_path / "gru"
    assert florentine("train", "medici", *words, *flags)[0] == 0
    assert stored(tmp_path / "gru")["hyperparameters"] == {"weight": 0.2, "pace": 0}
    rows = [(bool(row["train/imitation_loss"]), bool(row["train/magnet_kl"])) for row in logged(tmp_path / "gru")]
    assert rows == [(True, False), (False, True)]

    mirror, sizes = importlib.import_module("magnetic_mirror_descent").Mirror, {"steps": 1, "envs": 4, "eval_games": 0}
    exploit("medici", "random", tmp_path / "x", games=4, algorithm=mirror, start_from="pretrained-v1", **sizes)
    assert float(logged(tmp_path / "x")[0]["train/magnet_kl"]) == pytest.approx(0, abs=1e-5)  # a copy of the start


class Counting(training.PPO):
    def setup(self):
        self.register_buffer("updates", torch.tensor(0))

    def loss(self, batch, out):
        loss, metrics = super().loss(batch, out)
        return loss, metrics | ({"late": self.updates} if self.updates else {})

    def after_update(self):
        self.updates += 1


def test_a_buffer_is_resumed_and_a_late_metric_gets_a_column(tmp_path):
    training.train(tiny(algorithm=Counting, steps=512), tmp_path)
    with pytest.raises(FlorentineError, match="'Counting' was passed as an object, so pass it again"):
        training.resume(tmp_path, steps=768)
    training.resume(tmp_path, steps=768, algorithm=Counting)
    assert [row["train/late"] for row in logged(tmp_path)] == ["", "1", "2"]


def test_imitation_teaches_the_heuristics_moves(tmp_path):
    training.train(tiny(envs=64, steps=30_000, imitate=10**6, checkpoint_every=10**6), tmp_path)
    losses = [float(row["train/imitation_loss"]) for row in logged(tmp_path)]
    assert losses[-1] < 0.7 * losses[0]
    assert baselines.evaluate(envs.load("medici"), tmp_path, "random", games=40).win_share > 0.6


def unchanged(self, batch, out):
    return training.PPO.loss(self, batch, out)[0]


@pytest.mark.parametrize(
    ("hooks", "message"),
    [
        ({"setup": lambda self, weight: None}, "Mine.setup missing a required argument: 'weight'"),
        ({"act": lambda self, batch, out: {}}, "Mine.act must give 'actions' as 16 whole numbers"),
        ({"act": lambda self, batch, out: {"actions": out.values}}, "Mine.act must give 'actions' as 16 whole"),
        ({"act": lambda self, batch, out: {"actions": batch["masks"].int().argmin(1)}}, "Mine.act chose the action"),
        ({"act": lambda self, batch, out: {"actions": batch["seats"] - 9}}, "Mine.act chose the action -"),
        ({"act": lambda self, batch, out: {"actions": batch["seats"], **batch}}, "cannot replace the column"),
        ({"loss": lambda self, batch, out: batch.games()}, "works only in the hook act"),
        ({"prepare": lambda self, rollout: None}, "Mine.prepare must return a dict of columns, not None"),
        ({"prepare": lambda self, rollout: {"mine": torch.ones(3)}}, "Mine.prepare must give 'mine' a row for each"),
        ({"prepare": lambda self, rollout: {}}, "Mine.loss raised .* no column 'advantages'"),
        ({"prepare": lambda self, rollout: rollout["central"]}, "Mine.prepare raised .* needs_central = True"),
        ({"loss": unchanged}, "Mine.loss must return the loss and a dict of metrics"),
        ({"loss": lambda self, batch, out: (out.values, {})}, "Mine.loss must return a tensor of one number"),
        ({"loss": lambda self, batch, out: (out.values.sum(), {"a,b": 1})}, "Mine.loss must name a metric"),
        ({"loss": lambda self, batch, out: (out.values.sum(), {"v": out.values})}, "metric 'v' as one number"),
        ({"after_update": lambda self, rollout: None}, "Mine.after_update raised TypeError"),
        ({"__init__": lambda self: None}, "Mine.__init__ is not a hook"),
    ],
)
def test_a_wrong_hook_is_named(hooks, message, tmp_path):
    with pytest.raises(FlorentineError, match=message):
        training.train(tiny(algorithm=type("Mine", (training.PPO,), hooks)), tmp_path)


def test_a_misspelt_hook_is_refused_unless_another_method_uses_it(tmp_path):
    misspelt = type("Mine", (training.PPO,), {"after_updates": lambda self: 0})
    with pytest.raises(FlorentineError, match=r"after_updates is no hook.*did you mean 'after_update'"):
        training.train(tiny(steps=1, algorithm=type("Child", (misspelt,), {})), tmp_path)
    using = type("Using", (misspelt,), {"after_update": lambda self: self.after_updates()})
    assert training.train(tiny(steps=1, algorithm=using), tmp_path).finished


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--algorithm", "absent:Mine"], "cannot import the algorithm absent:Mine"),
        (["--algorithm", "json:loads"], "must be a subclass of training.PPO"),
        (["--algorithm", "central_critic:Central", "--hyperparameters", "wdth=1"], "these hyperparameters: width"),
        (["--hyperparameters", "weight=1"], "PPO.setup got an unexpected keyword argument 'weight'"),
        (["--hyperparameters", "weight"], "must be NAME=VALUE"),
    ],
)
def test_a_bad_algorithm_is_refused_and_leaves_no_folder(words, message, florentine, tmp_path):
    status, _, errors = florentine("train", "medici", "--steps", 1, "--out", tmp_path / "run", *words)
    assert (bool(status), message in errors, (tmp_path / "run").exists()) == (True, True, False)
