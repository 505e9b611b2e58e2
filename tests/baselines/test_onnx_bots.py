"""ONNX files as other frameworks write them."""

import json
import pickle

import numpy as np
import pytest
from support import run_python

from florentine import baselines, envs
from florentine.baselines.bots.sampling import SamplingBot
from florentine.envs import FlorentineError

onnx = pytest.importorskip("onnx")
pytest.importorskip("onnxruntime")
helper, Type = onnx.helper, onnx.TensorProto
GAME = envs.load("medici")
SIZE, ACTIONS = GAME.observation_size, GAME.num_actions


def matrix(size=SIZE, actions=ACTIONS):
    return np.random.default_rng(0).normal(size=(size, actions)).astype(np.float32)


def linear(rows="batch", size=SIZE, actions=ACTIONS, kind=Type.FLOAT, mask=Type.BOOL, names=("observation", "logits")):
    inputs = [helper.make_tensor_value_info(names[0], kind, [rows, size])]
    inputs += [helper.make_tensor_value_info("action_mask", mask, [rows, ACTIONS])] if mask else []
    nodes = [helper.make_node("Cast", [names[0]], ["seen"], to=Type.FLOAT)]
    nodes += [helper.make_node("MatMul", ["seen", "weights"], [names[1]])]
    outputs = [helper.make_tensor_value_info(names[1], Type.FLOAT, [rows, actions])]
    graph = helper.make_graph(
        nodes, "g", inputs, outputs, [onnx.numpy_helper.from_array(matrix(size, actions), "weights")]
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


@pytest.fixture
def load(tmp_path):
    def load(model, game=GAME, about=None):
        if about is not None:
            helper.set_model_props(model, {"florentine": json.dumps(about)})
        (tmp_path / "policy.onnx").write_bytes(model.SerializeToString())
        return baselines.load_bot(tmp_path / "policy.onnx", game)

    return load


def same_in_numpy(size=SIZE, **observing):
    return baselines.PolicyBot(lambda seen, masks: np.where(masks, seen @ matrix(size), -np.inf).argmax(1), **observing)


def scores(bot):
    result = baselines.evaluate(GAME, bot, "random", games=20)
    return result.mean_score, result.opponent_mean_score


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"rows": 1},
        {"rows": 7},
        {"rows": None},
        {"kind": Type.DOUBLE, "mask": Type.INT8},
        {"mask": Type.FLOAT},
        {"mask": None},
    ],
)
def test_any_batch_size_and_usual_types_play_the_same(load, form):
    assert scores(load(linear(**form))) == scores(same_in_numpy())


def test_it_assesses_and_travels_to_a_worker(load):
    state, bot = GAME.new_state(seed=1), pickle.loads(pickle.dumps(load(linear(rows=3))))
    odds = np.exp(state.observe() @ matrix()) * state.action_mask()
    probabilities, value = bot.assess(state)
    assert np.allclose(probabilities, odds / odds.sum(), atol=1e-5)
    assert np.isnan(value)


def test_metadata_names_the_encoder(load):
    size = envs.load("medici", encoder="raw", history=4).observation_size
    bot = load(linear(size=size), about={"encoder": "raw", "history": 4})
    assert scores(bot) == scores(same_in_numpy(size, encoder="raw", history=4))


def test_memory_is_carried_for_each_seat(load):
    model = linear()
    model.graph.node[1].output[0] = "fresh"
    model.graph.node.extend(
        [
            helper.make_node("Add", ["fresh", "memory"], ["logits"]),
            helper.make_node("Identity", ["logits"], ["state_out"]),
        ]
    )
    model.graph.input.append(helper.make_tensor_value_info("memory", Type.FLOAT, ["batch", ACTIONS]))
    model.graph.output.append(helper.make_tensor_value_info("state_out", Type.FLOAT, ["batch", ACTIONS]))

    def summing(seen, masks, memory):
        memory = memory + seen @ matrix()
        return np.where(masks, memory, -np.inf).argmax(1), memory

    assert scores(load(model)) == scores(baselines.PolicyBot(summing, memory=np.zeros(ACTIONS, np.float32)))
    assert scores(load(model)) != scores(same_in_numpy())
    assert scores(SamplingBot(load(model), temperature=0, seed=0)) == scores(load(model))
    del model.graph.output[1]
    with pytest.raises(FlorentineError, match="needs 'next_memory'"):
        load(model)


@pytest.mark.parametrize(
    ("form", "about", "message"),
    [
        ({"names": ("obs", "logits")}, None, "has the inputs.*'obs'.*must have 'observation'"),
        ({"names": ("observation", "scores")}, None, "has the outputs.*'scores'.*must have 'logits'"),
        ({"size": 5}, None, rf"'observation' is \[\w+, 5\], but must be \[n, {SIZE}\]"),
        ({"actions": 5}, None, rf"'logits' must be \[n, {ACTIONS}\]"),
        ({"kind": Type.INT64}, None, "'observation' is a tensor.int64"),
        ({}, {"game": "princes"}, "for 'princes-v0', not 'medici-v0'"),
        ({}, {"format": 2}, "upgrade florentine"),
        ({}, {"encoder": "this:s"}, "load the game with that Encoder"),
        ({}, [], "must be a table"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_by_name(load, form, about, message):
    with pytest.raises(FlorentineError, match=rf"policy\.onnx: .*{message}"):
        load(linear(**form), about=about)


@pytest.mark.parametrize("contents", [b"", b"not a network", linear().SerializeToString()[:500]])
def test_a_damaged_file_is_refused(tmp_path, contents):
    (tmp_path / "cut.onnx").write_bytes(contents)
    with pytest.raises(FlorentineError, match="is damaged or is no ONNX file"):
        baselines.load_bot(tmp_path / "cut.onnx", GAME)


@pytest.mark.parametrize("place", ["weights", "constant", "branch", "function", "sparse"])
def test_external_data_is_refused_wherever_it_is(load, place, tmp_path):
    (tmp_path / "other.bin").write_bytes(bytes(4))
    model, tensor = linear(), Type(name="outside", data_type=Type.FLOAT, dims=[1], data_location=Type.EXTERNAL)
    tensor.external_data.add(key="location", value="other.bin")
    constant = helper.make_node("Constant", [], ["c"], value=tensor)
    branch = helper.make_graph([constant], "b", [], [helper.make_tensor_value_info("c", Type.FLOAT, [1])])
    holder, part = {
        "weights": (model.graph.initializer, tensor),
        "constant": (model.graph.node, constant),
        "branch": (model.graph.node, helper.make_node("If", ["x"], ["y"], then_branch=branch, else_branch=branch)),
        "function": (model.functions, helper.make_function("own", "f", [], ["c"], [constant], [])),
        "sparse": (model.graph.sparse_initializer, onnx.SparseTensorProto(values=tensor)),
    }[place]
    holder.append(part)
    with pytest.raises(FlorentineError, match="'outside' as external data"):
        load(model)


def test_an_operator_that_names_a_file_is_refused(load):
    model = linear()
    model.graph.node.append(helper.make_node("EPContext", [], ["y"], domain="com.microsoft", ep_cache_context="x.bin"))
    with pytest.raises(FlorentineError, match="the operator 'EPContext'"):
        load(model)


def spoiling(output, number, actions=slice(None)):
    """A model with a value and a memory, to one of whose outputs a number is added."""
    model, added = linear(), {"logits": np.zeros(ACTIONS), "value": np.zeros(1), "next_memory": np.zeros(1)}
    added[output][actions] = number
    model.graph.node[1].output[0] = "fresh"
    model.graph.input.append(helper.make_tensor_value_info("memory", Type.FLOAT, ["batch", 1]))
    for name, source in (("logits", "fresh"), ("value", "memory"), ("next_memory", "memory")):
        model.graph.initializer.append(onnx.numpy_helper.from_array(added[name].astype(np.float32), f"to_{name}"))
        model.graph.node.append(helper.make_node("Add", [source, f"to_{name}"], [name]))
    model.graph.output.extend(helper.make_tensor_value_info(name, Type.FLOAT, None) for name in list(added)[1:])
    return model


@pytest.mark.parametrize("number", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize(("output", "called"), [("logits", "logit"), ("value", "value"), ("next_memory", "memory")])
def test_a_file_whose_output_is_not_finite_is_refused(load, output, called, number):
    with pytest.raises(FlorentineError, match=rf"policy\.onnx: the network gives a {called} .*NaN or infinite"):
        load(spoiling(output, number))


def test_a_logit_that_is_not_finite_is_an_error_once_its_action_is_legal(load):
    bot = load(spoiling("logits", np.nan, GAME.action_id("pass")))  # a game starts with draw or stop
    for player in (bot, SamplingBot(bot, temperature=1, seed=0)):
        with pytest.raises(baselines.BotError, match="logit of a legal action that is NaN"):
            scores(player)


# A stand-in for ONNX Runtime, since the real one would report if this failed.
RUNTIME = """
import os
print("loaded with", os.environ.get("ORT_DISABLE_TELEMETRY"))
def disable_telemetry_events():
    print("events off")
"""


@pytest.mark.parametrize(("choice", "printed"), [(None, "loaded with 1\nevents off\n"), ("0", "loaded with 0\n")])
def test_telemetry_is_off_before_onnx_runtime_loads_unless_it_is_chosen(choice, printed, tmp_path, monkeypatch):
    (tmp_path / "onnxruntime.py").write_text(RUNTIME)
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    chosen = {"ORT_DISABLE_TELEMETRY": choice} if choice else {}
    assert run_python("-c", "import florentine.baselines.networks.onnx", cwd=tmp_path, **chosen) == printed
