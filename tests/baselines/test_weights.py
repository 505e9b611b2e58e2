import json
import zipfile

import numpy as np
import pytest

from florentine import baselines, envs
from florentine.baselines.networks.weights import Design, pack_weights
from florentine.envs import FlorentineError


def linear(game):
    """The least network there is: it likes the highest action."""
    return {
        "policy.weight": np.zeros((game.num_actions, game.observation_size)),
        "policy.bias": np.arange(game.num_actions, dtype=float),
        "value.weight": np.zeros((1, game.observation_size)),
        "value.bias": np.array([0.25]),
    }


@pytest.fixture
def file(tmp_path):
    game = envs.load("medici")
    (tmp_path / "weights.npz").write_bytes(pack_weights(game, linear(game), Design()))
    return tmp_path / "weights.npz"


def test_weights_play_their_most_likely_legal_action_at_any_table(file):
    state = envs.load("medici", 6).new_state(seed=0)
    bot = baselines.load_bot(file.parent, state.game)
    chances, value = bot.assess(state)
    assert state.game.action_name(bot.act(state)) == "stop"
    assert [*chances[:3], value] == pytest.approx([1 / (1 + np.e), np.e / (1 + np.e), 0, 0.25])


def test_weights_for_another_game_are_refused(file):
    with pytest.raises(FlorentineError, match="holds weights for 'medici-v0', not 'princes-v0'"):
        baselines.load_bot(file, envs.load("princes"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"about": np.array(json.dumps({"format": 3}))}, "newer than the 2"),
        ({"policy.weight": np.zeros((243, 5))}, r"'policy.weight' has the shape \(243, 5\), not \(243, 190\)"),
        ({"policy.bias": np.zeros(1)}, r"'policy.bias' has the shape \(1,\), not \(243,\)"),
        ({"trunk.0.weight": np.zeros((190, 190))}, "'trunk.0.bias' is missing"),
        ({"tables.seats.row.bias": np.zeros(4)}, "'tables.seats.row.bias' belongs to no whole layer or table"),
        ({"value.bias": np.array([1e300])}, "'value.bias' must hold finite .* fit float32"),
        ({"policy.bias": np.full(243, np.nan)}, "'policy.bias' must hold finite"),
        ({"value.bias": np.array([print], object)}, "allow_pickle"),
    ],
)
def test_mismatched_weights_are_refused(file, change, message):
    with np.load(file) as arrays:
        contents = dict(arrays) | change
    np.savez(file, **contents)
    with pytest.raises(FlorentineError, match=message):
        baselines.load_bot(file, envs.load("medici"))


@pytest.mark.parametrize("kept", [0, 10, -30])
def test_a_cut_off_file_is_refused(file, kept):
    file.write_bytes(file.read_bytes()[:kept])
    with pytest.raises(FlorentineError, match=r"weights\.npz: is damaged"):
        baselines.load_bot(file, envs.load("medici"))


def test_a_huge_array_is_refused_from_its_header(file):
    with zipfile.ZipFile(file, "a") as archive, archive.open("huge.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, {"descr": "<f4", "fortran_order": False, "shape": (10**6, 10**6)})
    with pytest.raises(FlorentineError, match="passes the limit of 1 GiB"):
        baselines.load_bot(file, envs.load("medici"))


@pytest.mark.parametrize("count", [0.5, -1, 1e9])
def test_the_links_of_sets_must_be_counts(tmp_path, count):
    game = envs.load("florence")
    network = baselines.load_bot("pretrained-v1", game).network
    network.arrays["tables.streets.links"][0, 0] = count
    (tmp_path / "weights.npz").write_bytes(pack_weights(game, network.arrays, network.design))
    with pytest.raises(FlorentineError, match=r"'tables\.streets\.links' must hold counts from 0 to 16"):
        baselines.load_bot(tmp_path, game)


def test_compiled_layers_take_any_array_of_the_right_shape_and_no_other():
    game = envs.load("florence")
    network, step = baselines.load_bot("pretrained-v1", game).network, envs.Batch(game, 3, seed=0).reset()
    seen, masks = step.observation, step.action_mask
    logits, values = network.forward(seen, masks)
    for other in (network.forward(np.asfortranarray(seen, np.float64), masks.astype(np.int8)), network.forward(seen)):
        assert (other[0][masks], other[1]) == (pytest.approx(logits[masks]), pytest.approx(values))
    assert network(seen[:0], masks[:0]).shape == (0,)
    for wrong in ((seen[:, 1:], masks), (seen, masks[1:]), (seen, masks[:, 1:])):
        with pytest.raises(FlorentineError, match=r"takes observations \[n, 587\] and masks \[n, 237\]"):
            network.forward(*wrong)


@pytest.mark.parametrize("way", ["", "sample@", "expert@"])
@pytest.mark.parametrize(("source", "layer"), [("pretrained-v0", "policy"), ("pretrained-v2", "value")])
def test_finite_weights_that_overflow_make_no_move(tmp_path, way, source, layer):
    game = envs.load("medici")
    network = baselines.load_bot(source, game).network
    arrays = network.arrays | {f"{layer}.weight": np.full_like(network.arrays[f"{layer}.weight"], 3e38)}
    (tmp_path / "weights.npz").write_bytes(pack_weights(game, arrays, network.design))
    with pytest.raises(FlorentineError, match="NaN or infinite, so it cannot play"):
        baselines.evaluate(game, f"{way}{tmp_path}", "random", games=4)
