"""A saved network is the live one, with all that its `state_dict` leaves out."""

import io
import random

import numpy as np
import pytest
from tiny_runs import tiny

from florentine import baselines, envs, training
from florentine.envs import FlorentineError

torch = pytest.importorskip("torch")

from florentine.training.export import export  # noqa: E402
from florentine.training.networks.files import BotWriter, load_into  # noqa: E402
from florentine.training.sb3.model import model_zip  # noqa: E402

GAME = envs.load("medici")
START = envs.Batch(GAME, 8, seed=3).reset()


class Normalising(torch.nn.Module):
    """Keeps a normaliser in plain attributes of three kinds."""

    def __init__(self, game):
        super().__init__()
        self.heads = torch.nn.Linear(game.observation_size, game.num_actions + 1)
        self.mean, self.spread, self.gain = torch.zeros(game.observation_size), np.ones(1, np.float32), 1.0

    def forward(self, observations):
        outputs = self.heads((observations - self.mean) / torch.from_numpy(self.spread) * self.gain)
        if self.training:
            self.latest = outputs  # as for an auxiliary loss; torch's deepcopy refuses such a tensor
        return outputs[:, 1:], outputs[:, 0]


def values_of(network):
    return network(torch.tensor(START.observation))[1].detach().numpy()


def played_values(path):
    return baselines.load_bot(path, GAME).assess_many(START.observation, START.action_mask)[1]


def written(writer, folder):
    (folder / writer.file_name).write_bytes(writer.contents())
    return folder / writer.file_name


def test_a_run_saves_a_normaliser_that_its_algorithm_updates(tmp_path):
    from sb3_contrib import MaskablePPO

    live = []

    class Updating(training.PPO):
        def after_update(self, *_):
            live.append(self.network)
            self.network.mean = self.network.mean + 0.25
            self.network.spread *= 1.5
            self.network.gain *= 3

    training.train(tiny(network=Normalising, algorithm=Updating, steps=512), tmp_path)
    expected = values_of(live[-1])
    assert live[-1].gain == 9
    assert played_values(tmp_path) == pytest.approx(expected, abs=1e-5)
    assert values_of(MaskablePPO.load(tmp_path / "model.zip").policy.network) == pytest.approx(expected, abs=1e-5)


def test_each_kind_of_attribute_reaches_the_file_and_a_start_takes_tensors_or_refuses(tmp_path):
    network = Normalising(GAME)
    writer = BotWriter(network, GAME, tiny(network=Normalising).resolved())
    network.mean = network.mean + 0.5
    load_into(start := Normalising(GAME), written(writer, tmp_path), GAME)
    assert values_of(start) == pytest.approx(values_of(network), abs=1e-5)
    for name, value in (("gain", 1.0005), ("spread", np.full(1, 2, np.float32))):
        setattr(network, name, value)
        assert played_values(written(writer, tmp_path)) == pytest.approx(values_of(network), abs=1e-5)
    with pytest.raises(FlorentineError, match="keep those in tensors, with register_buffer"):
        load_into(Normalising(GAME), tmp_path / "policy.onnx", GAME)


def test_exporting_leaves_the_modes_and_the_random_states_alone(tmp_path):
    def chance():
        return torch.get_rng_state().tolist(), random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002

    network = Normalising(GAME)
    network.gain = 2.0
    network.heads.eval()
    before = chance()
    export(network, tmp_path / "own.onnx", GAME)
    assert (network.training, network.heads.training, chance()) == (True, False, before)
    assert played_values(tmp_path / "own.onnx") == pytest.approx(values_of(network), abs=1e-5)


def test_a_network_whose_copy_forgets_something_is_refused(tmp_path):
    class Forgetful(Normalising):
        def __getstate__(self):
            return vars(self) | {"gain": 1.0}

    network = Forgetful(GAME)
    network.gain = 2.0
    with pytest.raises(FlorentineError, match="its logits differ from the module's"):
        export(network, tmp_path / "own.onnx", GAME)


def test_a_packaged_network_that_has_been_given_a_hook_is_refused():
    network = training.make_network(GAME)
    writer = BotWriter(network, GAME, tiny(leave_out=network.leave_out, norm=network.norm, network="sets").resolved())
    network.register_forward_pre_hook(lambda _, inputs: 2 * inputs[0])
    with pytest.raises(FlorentineError, match="changed in more than its weights"):
        writer.contents()


@pytest.mark.parametrize(("bias", "message"), [(0, "values"), (5, "logits")])
def test_a_users_network_that_is_not_finite_is_not_written(bias, message):
    network = Normalising(GAME)
    writer = BotWriter(network, GAME, tiny(network=Normalising).resolved())
    network.heads.bias.data[bias] = torch.nan
    with pytest.raises(FlorentineError, match=f"NaN or infinite {message}"):
        writer.contents()


def test_a_packaged_network_that_overflows_is_neither_written_nor_played_by_stable_baselines():
    from sb3_contrib import MaskablePPO

    network = training.make_network(GAME)
    sizes = {name: getattr(network, name) for name in ("layers", "table_width", "leave_out", "norm")}
    settings = tiny(network="sets", optimizer="adam", **sizes).resolved()
    writer, model = (
        BotWriter(network, GAME, settings),
        MaskablePPO.load(io.BytesIO(model_zip(network, GAME, settings, 0))),
    )
    for each in (network, model.policy.network):
        each.policy.own.weight.data[:] = 1e38
    with pytest.raises(FlorentineError, match="NaN or infinite logits"):
        writer.contents()
    with pytest.raises(FlorentineError, match="logit of a legal action that is NaN or infinite"):
        model.predict(START.observation, action_masks=START.action_mask)
