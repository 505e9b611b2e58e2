"""Rules from outside the package: registering, naming, pickling and telling them apart."""

import copy
import dataclasses
import os
import pickle

import gymnasium
import numpy as np
import pettingzoo
import pytest
from conforming import registered
from support import run_python

from florentine import envs
from florentine.envs import medici
from florentine.envs.toolkit import Field, Layout

# Medici, observed through one number that a function of `__main__` works out.
VARIANT = """
import dataclasses
from florentine import envs
from florentine.envs import medici
from florentine.envs.toolkit import Field, Layout, jit

def variant(number, **changes):
    @jit
    def mark():
        return number

    @jit
    def observe(state, components, seat, out):
        out.mark[0] = mark()

    layout = Layout(Field("mark", (1,), "a constant", high=9))
    return dataclasses.replace(medici.RULES, observe=observe, observation=layout, **changes)
"""


@pytest.fixture
def second_version():
    with registered(dataclasses.replace(medici.RULES, version=1, title="Medici again")) as rules:
        yield rules


def test_rules_that_differ_only_in_observe_observe_differently_from_a_warm_cache_too():
    code = "print([int(envs.load(variant(number)).new_state(seed=0).observe()[0]) for number in (3, 5)])"
    assert [run_python("-c", VARIANT + code).strip() for _ in ("cold", "warm")] == ["[3, 5]"] * 2


def test_a_game_pickled_in_main_comes_back_elsewhere_with_its_own_rules(tmp_path):
    save = """
import pickle
envs.register(variant(5, version=7))
with open("states", "wb") as file:
    pickle.dump([envs.load(rules).new_state(seed=0) for rules in (variant(3), "medici-v7")], file)
"""
    restore = """
import pathlib, pickle
from florentine import envs
replaced, registered = pickle.loads(pathlib.Path("states").read_bytes())
print(replaced.observe(), registered.observe(), replaced.game == envs.load("medici"))
print(envs.replay(registered.to_record()) == registered)
"""
    run_python("-c", VARIANT + save, cwd=tmp_path)
    assert run_python("-c", restore, cwd=tmp_path).split() == ["[3.]", "[5.]", "False", "True"]


def test_games_are_equal_only_with_the_same_rules():
    stock, other = envs.load("medici"), envs.load(dataclasses.replace(medici.RULES, view=lambda *_: "mine"))
    assert stock != other and len({stock, other, envs.load("medici")}) == 2
    for game in (stock, other):
        assert pickle.loads(pickle.dumps(game)) == game and copy.deepcopy(game.rules) is game.rules


def test_a_second_version_is_named_everywhere_and_the_first_stays_the_default(second_version):
    assert envs.load("medici").rules is envs.load("Medici_v0").rules is medici.RULES
    assert envs.load("medici-v1").rules is envs.load("medici", version=1).rules is second_version
    assert gymnasium.make("florentine/Medici-v1", opponent="random").unwrapped.game.rules is second_version
    if hasattr(pettingzoo, "make"):
        assert pettingzoo.make("aec", "florentine/medici-v1").game.rules is second_version
    assert envs.replay(envs.load("medici-v1").new_state(seed=0).to_record()).game.rules is second_version
    for name, version, message in [("medici-v2", 0, "from 0 to 1"), ("medici-v0", 1, "cannot be version 1")]:
        with pytest.raises(envs.FlorentineError, match=message):
            envs.load(name, version=version)


def test_a_name_and_version_are_taken_once(second_version):
    envs.register(second_version)
    for rules in (medici.RULES, second_version):
        with pytest.raises(envs.FlorentineError, match="already registered"):
            envs.register(dataclasses.replace(rules))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": "../pig"}, "lower case"),
        ({"name": "pig-v1"}, "lower case"),
        ({"version": -1}, "version"),
        ({"player_counts": range(1, 4)}, "within 2 to 8"),
        ({"player_counts": range(2, 8)}, "7 `scores`"),
        ({"state": np.dtype([("player", "i4")])}, "needs `players`"),
        ({"options": {"fast": ""}}, "option fast"),
        ({"actions": ("pass", "Pass")}, "names that differ"),
    ],
)
def test_rules_that_compiled_code_could_not_trust_are_refused(change, message):
    with pytest.raises(envs.FlorentineError, match=message):
        dataclasses.replace(medici.RULES, observation=Layout(Field("one", (1,), "")), **change)


def test_an_entry_point_installs_a_game_and_a_faulty_one_harms_no_other(tmp_path):
    (tmp_path / "mine.py").write_text(VARIANT + "RULES = variant(3, version=2)\nenvs.register(RULES)\n")
    (info := tmp_path / "mine-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    points = ["medici-v2 = mine:RULES", "medici = mine:RULES", "lost = nowhere:RULES", "other = mine:RULES"]
    (info / "entry_points.txt").write_text("\n".join(["[florentine.games]", *points]))
    code = """
import sys, gymnasium
from florentine import envs
assert "mine" not in sys.modules and {"lost", "other"} < set(envs.game_names())
assert envs.load("medici").observation_size > 1
assert gymnasium.make("florentine/Medici-v2", opponent="random").observation_space.shape == (1,)
for name in ("lost", "other"):
    try:
        envs.load(name)
    except envs.FlorentineError as error:
        print(error)
"""
    printed = run_python("-c", code, PYTHONPATH=os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")]))
    assert "No module named 'nowhere'" in printed and "but it is <Rules of medici-v2>" in printed
