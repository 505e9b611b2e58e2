"""The packaged networks: their compiled, plain and NumPy forms agree."""

import numpy as np
import pytest

from florentine import baselines, envs
from florentine.baselines.networks.weights import Design, save_weights

torch = pytest.importorskip("torch")


def positions(game, size=48):
    batch = envs.Batch(game, size)
    batch.reset()
    for move in range(2 * size):  # each game stops at another depth
        rows = np.arange(move // 2, size)
        step = batch.step(batch.random_actions()[rows], rows)
    return step


def stirred(game, network, width=32, norm="layer"):
    from florentine.training.networks.building import build_network

    torch.manual_seed(0)
    module = build_network(game, network, (40, 24), width, (), norm)
    with torch.no_grad():
        for parameter in module.parameters():
            parameter += 0.1 * torch.randn_like(parameter)
    return module


@pytest.mark.parametrize(("name", "width"), [("medici", 32), ("princes", 20), ("florence", 48)])
def test_the_compiled_layers_match_plain_torch_in_outputs_and_gradients(name, width):
    game = envs.load(name)
    step, network = positions(game), stirred(game, "sets", width)
    observations, masks = torch.from_numpy(step.observation), torch.from_numpy(step.action_mask)
    slopes, results = torch.randn(masks.shape) * masks, []
    for given in (None, masks):
        logits, values = network(observations, masks=given)
        gradients = torch.autograd.grad((logits * slopes).sum() + values.square().sum(), list(network.parameters()))
        results.append([logits * masks, values, *gradients])
    for plain, compiled in zip(*results, strict=True):
        assert plain.abs().max() > 0
        assert (plain - compiled).abs().max() < 1e-4 * plain.abs().max()


DOUBLED = envs.Encoder("doubled", 190, lambda observations: 2 * observations)


@pytest.mark.parametrize(
    ("name", "network", "encoder", "history", "norm"),
    [
        ("medici", "mlp", "features", 4, "layer"),
        ("medici", "sets", DOUBLED, 2, "layer"),
        ("princes", "sets", "features", 0, "none"),
        ("princes", "sets", "raw", 8, "layer"),
        ("florence", "mlp", "features", 0, "none"),
        ("florence", "sets", "raw", 0, "layer"),
    ],
)
def test_saved_weights_play_in_numpy_as_in_torch_and_load_back(name, network, encoder, history, norm, tmp_path):
    from florentine.training.networks.building import from_weights

    game, path = envs.load(name, encoder=encoder, history=history), tmp_path / "weights.npz"
    step, module = positions(game), stirred(game, network, norm=norm)
    save_weights(path, game, module.arrays(), Design(network, game.encoder_name, history, norm=norm))
    table = game if encoder is DOUBLED else envs.load(name)  # the bot observes through its own encoder
    probabilities, values = baselines.load_bot(path, table).assess_many(step.observation, step.action_mask)
    for twin in (module, from_weights(path, table)):
        logits, expected = twin(torch.from_numpy(step.observation))
        chances = logits.masked_fill(~torch.from_numpy(step.action_mask), -torch.inf).softmax(1)
        assert np.allclose(probabilities, chances.detach(), atol=1e-3)
        assert np.allclose(values, expected.detach(), atol=1e-3)


def test_weights_of_a_users_encoder_need_a_game_that_was_loaded_with_it(tmp_path):
    game = envs.load("medici", encoder=DOUBLED)
    save_weights(tmp_path / "weights.npz", game, stirred(game, "sets").arrays(), Design("sets", "doubled"))
    with pytest.raises(envs.FlorentineError, match="encoder 'doubled'; load the game with that Encoder"):
        baselines.load_bot(tmp_path, envs.load("medici"))


def test_the_gru_unrolls_a_sequence_as_it_plays_it_step_by_step():
    game = envs.load("medici")
    observations, network = torch.from_numpy(positions(game, 5).observation), stirred(game, "gru")
    memory = torch.randn(3, network.memory_size)
    first, _, after = network(observations[:3], memory)
    second, _, last = network(observations[3:], after[:2])
    logits, _, unrolled = network.unroll(observations, memory, [3, 2], None)
    assert torch.allclose(logits, torch.cat([first, second]), atol=1e-4) and torch.allclose(unrolled, last, atol=1e-5)


class Shaped(torch.nn.Module):
    def __init__(self, outputs):
        super().__init__()
        self.layer, self.outputs = torch.nn.Linear(190, 243), outputs

    def forward(self, observations):
        return self.outputs(self.layer(observations))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda game: Shaped(lambda x: x), r"returns \[3, 243\]; .* must return logits \[3, 243\], values \[3\]"),
        (lambda game: Shaped(lambda x: (x[:, :9], x[:, 0])), r"returns \[3, 9\], \[3\]"),
        (lambda game: Shaped(lambda x: (x, x[:, :1])), r"returns \[3, 243\], \[3, 1\]"),
        (lambda game: Shaped(lambda x: (x, x[:, :1].squeeze())), r"returns \[1, 243\], \[\]"),
        (lambda game: Shaped(lambda x: (x / 0, x[:, 0])), "finite"),
        (lambda game: torch.nn.Linear(5, 5), r"raised RuntimeError.*given observations \[3, 190\]"),
        (lambda game: 5, "must be a torch.nn.Module"),
        ("absent_module:Net", "cannot make the network absent_module:Net.*ModuleNotFoundError"),
    ],
)
def test_a_network_of_the_wrong_shape_is_refused_with_what_was_expected(make, message):
    from florentine.training.networks.building import build_network

    with pytest.raises(envs.FlorentineError, match=message):
        build_network(envs.load("medici"), make, (8,), 0, (), "none")
