"""The packaged networks: their forms for training and for playing agree."""

import numpy as np
import pytest

from florentine import baselines, envs, training
from florentine.baselines.networks.weights import Design, pack_weights

torch = pytest.importorskip("torch")


def positions(game, size=48):
    batch = envs.Batch(game, size, seed=0)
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
def test_scoring_only_the_legal_actions_gives_the_same_outputs_and_gradients(name, width):
    game = envs.load(name)
    step, network = positions(game), stirred(game, "sets", width)
    observations, masks = torch.from_numpy(step.observation), torch.from_numpy(step.action_mask)
    weights, results = torch.randn(masks.shape) * masks, []
    for given in (None, masks):
        logits, values = network(observations, masks=given)
        gradients = torch.autograd.grad((logits * weights).sum() + values.square().sum(), list(network.parameters()))
        results.append([logits * masks, values, *gradients])
    for plain, listed in zip(*results, strict=True):
        assert plain.abs().max() > 0
        assert (plain - listed).abs().max() < 1e-4 * plain.abs().max()


@pytest.mark.parametrize("name", envs.GAMES)
def test_second_derivatives_are_those_of_finite_differences(name):
    from florentine.training.ppo.distribution import log_probability_and_entropy

    game = envs.load(name)
    step, network = positions(game), stirred(game, "sets").double()
    observations, masks = torch.from_numpy(step.observation).double(), torch.from_numpy(step.action_mask)

    def gradient():
        logits = network(observations, masks=masks).logits
        loss = sum(log_probability_and_entropy(logits, masks, masks.byte().argmax(1))).sum()
        return torch.autograd.grad(loss, network.pools["players"].weight, create_graph=True)[0]

    before, direction = gradient(), torch.randn_like(network.pools["players"].weight)
    (product,) = torch.autograd.grad((before * direction).sum(), network.pools["players"].weight)
    with torch.no_grad():
        network.pools["players"].weight += 1e-8 * direction
    assert torch.allclose((gradient() - before) / 1e-8, product, atol=1e-3 * product.abs().max().item())


def test_make_network_gives_the_trainers_network_or_a_starts():
    game = envs.load("florence")
    state, fresh = game.new_state(seed=0), training.make_network(game)
    out = fresh(observations := torch.from_numpy(state.observe()[None]))
    assert (len(out), out.hidden.shape, out["logits"] is out[0], fresh.table_width) == (2, (1, 128), True, 64)
    _, value = training.make_network(game, start_from="pretrained-v0")(observations)
    assert value.item() == pytest.approx(baselines.load_bot("pretrained-v0", game).assess(state)[1], abs=1e-4)
    with pytest.raises(envs.FlorentineError, match=r"with encoder 'features', not 'raw'$"):
        training.make_network(envs.load("florence", encoder="raw"), start_from="pretrained-v0")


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
    game, path = envs.load(name, encoder=encoder, history=history), tmp_path / "weights.npz"
    step, module = positions(game), stirred(game, network, norm=norm)
    path.write_bytes(pack_weights(game, module.arrays(), Design(network, game.encoder_name, history, norm=norm)))
    table = game if encoder is DOUBLED else envs.load(name)  # the bot observes through its own encoder
    probabilities, values = baselines.load_bot(path, table).assess_many(step.observation, step.action_mask)
    for twin in (module, training.make_network(game, start_from=path)):
        logits, expected = twin(torch.from_numpy(step.observation))
        policy = logits.masked_fill(~torch.from_numpy(step.action_mask), -torch.inf).softmax(1)
        assert np.allclose(probabilities, policy.detach(), atol=1e-3)
        assert np.allclose(values, expected.detach(), atol=1e-3)


def test_weights_of_a_users_encoder_need_a_game_that_was_loaded_with_it(tmp_path):
    game = envs.load("medici", encoder=DOUBLED)
    (tmp_path / "weights.npz").write_bytes(
        pack_weights(game, stirred(game, "sets").arrays(), Design("sets", "doubled"))
    )
    with pytest.raises(envs.FlorentineError, match="encoder 'doubled'; load the game with that Encoder"):
        baselines.load_bot(tmp_path, envs.load("medici"))


def test_the_gru_unrolls_a_sequence_as_it_plays_it_step_by_step():
    game = envs.load("medici")
    observations, network = torch.from_numpy(positions(game, 5).observation), stirred(game, "gru")
    memory = torch.randn(3, network.memory_size)
    first, _, after = network(observations[:3], memory)
    second, _, last = network(observations[3:], after[:2])
    logits, _, unrolled = network(observations, memory, counts=[3, 2])
    assert torch.allclose(logits, torch.cat([first, second]), atol=1e-4) and torch.allclose(
        unrolled[3:], last, atol=1e-5
    )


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
        (lambda game: Shaped(lambda x: {"logits": x}), r"returns a dict of \['logits'\]"),
        (lambda game: 5, "must be a torch.nn.Module"),
        ("absent_module:Net", "cannot make the network absent_module:Net.*ModuleNotFoundError"),
    ],
)
def test_a_network_of_the_wrong_shape_is_refused_with_what_was_expected(make, message):
    from florentine.training.networks.building import build_network

    with pytest.raises(envs.FlorentineError, match=message):
        build_network(envs.load("medici"), make, (8,), 0, (), "none")


@pytest.mark.parametrize(("number", "message"), [(np.nan, "row 1 is not"), (-1, "the history"), (1e9, "the history")])
def test_a_history_that_no_game_has_is_refused(number, message, tmp_path):
    game = envs.load("medici", history=2)
    (tmp_path / "weights.npz").write_bytes(
        pack_weights(game, stirred(game, "sets").arrays(), Design("sets", history=2))
    )
    step = envs.Batch(game, 2, seed=0).reset()
    step.observation[1, -1] = number
    with pytest.raises(envs.FlorentineError, match=message):
        baselines.load_bot(tmp_path, game).assess_many(step.observation, step.action_mask)
