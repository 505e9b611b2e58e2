"""A user's encoder, and the checks on encoders and on arrays to observe into."""

import pickle

import numpy as np
import pytest
from support import mid_game

from florentine import envs
from florentine.envs import medici_v0
from florentine.envs.games import find_encoder

DOUBLED = envs.Encoder("doubled", 5, lambda seen: 2 * seen[:, -5:], base="raw", low=-9, high=9)


def test_an_encoder_gets_its_base_alone_and_the_history_follows():
    game, raw = envs.load("medici", encoder=DOUBLED, history=3), envs.load("medici", encoder="raw", history=3)
    assert (game.observation_size, game.encoder_name, game.links) == (11, "doubled", ())
    for copy in (True, False):
        batch, base = envs.Batch(game, 4, seed=0, copy=copy), envs.Batch(raw, 4, seed=0)
        batch.reset(), base.reset()
        for rows in (None, [1, 3], None, []):
            actions = base.random_actions()[slice(None) if rows is None else rows]
            seen, wanted = batch.step(actions, rows).observation, base.step(actions, rows).observation
            assert np.array_equal(seen, np.hstack([2 * wanted[:, -11:-6], wanted[:, -6:]]))
            assert np.array_equal(batch.state(3).observe(), seen[3])
    env = medici_v0.env(encoder=DOUBLED, history=3)
    env.reset(seed=0)
    assert env.last()[0] in env.observation_space("player_0") and env.state() in env.state_space


def test_a_game_pickles_with_its_encoder_and_a_record_does_without():
    state = mid_game(envs.load("medici", encoder=DOUBLED, history=2))
    twin = pickle.loads(pickle.dumps(state))
    assert twin.game == state.game != envs.load("medici") and np.array_equal(twin.observe(), state.observe())
    assert state.game != state.game.with_encoder(envs.Encoder("doubled", 5, np.negative, "raw"), 2)
    assert envs.replay(state.to_record()) == state and state.to_record() == mid_game(envs.load("medici")).to_record()
    assert state.game.with_players(3).encoder is DOUBLED


def test_a_batch_goes_on_after_its_encoder_has_raised():
    faults = [ValueError("mine")]

    def encode(seen):
        if faults:
            raise faults.pop()
        return seen[:, :9]

    batch = envs.Batch(envs.load("medici", encoder=envs.Encoder("once", 9, encode)), 2, seed=0, copy=False)
    with pytest.raises(ValueError, match="mine"):
        batch.reset()
    assert np.array_equal(batch.latest.observation[1], batch.state(1).observe())


def test_an_encoder_is_imported_only_when_a_user_names_it(tmp_path, monkeypatch):
    (tmp_path / "my_encoders.py").write_text("from florentine import envs\nMINE = envs.Encoder('mine', 1, abs)\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert find_encoder("my_encoders:MINE").name == "mine" and find_encoder(" Raw") == "raw"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: envs.load("medici", encoder="row"), "choose from features, raw"),
        (lambda: envs.load("medici", encoder="os:getcwd"), "Encoder itself"),
        (lambda: envs.load("medici", encoder=abs), "Encoder itself"),
        (lambda: envs.load("medici", history=-1), "from 0 to 1024"),
        (lambda: envs.load("medici", history=True), "from 0 to 1024"),
        (lambda: find_encoder("os:getcwd"), "must be an envs.Encoder"),
        (lambda: find_encoder("nowhere:it"), "No module named 'nowhere'"),
        (lambda: envs.Encoder("raw", 1, abs), "name of its own"),
        (lambda: envs.Encoder("mine", 0, abs), "size"),
        (lambda: envs.Encoder("mine", 2, abs, low=[0, 0, 0]), "one number or 2"),
        (lambda: envs.Encoder("mine", 2, abs, low=1, high=0), "no more than high"),
        (lambda: envs.load("medici", encoder=envs.Encoder("mine", 2, abs)).new_state().observe(), r"shape \(1, 2\)"),
        (lambda: envs.load("medici").new_state().observe_as(envs.load("princes")), "cannot be observed as"),
    ],
)
def test_a_wrong_encoder_is_refused(call, message):
    with pytest.raises(envs.FlorentineError, match=message):
        call()


def test_describe_gives_views_of_arrays_and_of_tensors():
    game = envs.load("medici", history=4)
    stack = np.zeros((3, game.observation_size), np.float32)
    game.describe(stack)["history"][1, 3, 1] = 7
    assert stack[1, -1] == stack.sum() == 7
    tensor = pytest.importorskip("torch").tensor(stack, requires_grad=True)
    game.describe(tensor)["history"].sum().backward()
    assert tensor.grad.sum() == 3 * 4 * 2


def test_a_state_observes_in_place_into_rows_and_columns():
    state = mid_game(envs.load("medici"))
    table = np.full((state.game.observation_size,) * 2, np.nan, np.float32)
    for out in (table[1], table[:, 2], table[3, ::-1]):
        assert state.observe(1, out=out) is out and np.array_equal(out, state.observe(1))
    for kind in (bool, np.int8, np.float32):
        out = np.ones(state.game.num_actions, kind)
        assert state.action_mask(out=out) is out and np.array_equal(out, state.action_mask())


@pytest.mark.parametrize("method", ["observe", "action_mask"])
def test_an_array_that_does_not_fit_is_refused(method):
    call = getattr(mid_game(envs.load("medici")), method)
    right = call()
    frozen = np.broadcast_to(right, right.shape)
    unfit = [right[:-1], right[:1], np.tile(right, 2), right[None], right[0], frozen, right.tolist(), bytearray(9), 3]
    for out in unfit + [right.astype(kind) for kind in ("f8", "f2", ">f4", "O") if method == "observe"]:
        with pytest.raises(envs.FlorentineError, match="out must be"):
            call(out=out)
