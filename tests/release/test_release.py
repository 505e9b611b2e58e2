"""Programs written against releases 0.1 and 0.2 keep working."""

import importlib
import json
from pathlib import Path

import pytest
from release.release_pins import bot_moves, find, flags, observations, parameters, routes
from support import ROOT

from florentine.envs.core.old_paths import MOVED

RELEASES = ["0.1", "0.2"]


def pinned(name, release="0.1"):
    return json.loads((ROOT / f"tests/fixtures/release-{release}/{name}.json").read_text("utf-8"))


def in_every_release(name):
    """Each pinned key and its value, once where releases agree."""
    cases = {}
    for release in RELEASES:
        for key, value in pinned(name, release).items():
            cases[json.dumps([key, value])] = pytest.param(key, value, id=f"{release}-{key}")
    return list(cases.values())


@pytest.mark.parametrize("module", pinned("modules"))
def test_a_module_of_the_first_release_offers_what_its_new_home_defines(module):
    old = importlib.import_module(module)
    homes = MOVED.get(module.removeprefix("florentine."))
    if homes is None:
        assert Path(old.__file__).is_file()
        return
    home = importlib.import_module(f"florentine.{homes[0]}")
    defined = {name: each for name, each in vars(home).items() if getattr(each, "__module__", "") == home.__name__}
    assert defined or hasattr(home, "__path__")
    assert {name: getattr(old, name) for name in defined} == defined


@pytest.mark.parametrize(("path", "released"), in_every_release("exports"))
def test_a_released_name_takes_its_released_arguments(path, released):
    present = parameters(find(path))
    if released is None:
        return
    by_name = {name: (kind, default) for name, kind, default in present}
    # The tuning of a run may improve; what a program passes keeps its name and its place.
    tuned = path == "florentine.training:Settings"
    for place, (name, kind, default) in enumerate(released):
        assert by_name[name][0] == kind and (tuned or default in (None, by_name[name][1])), name
        assert kind != "POSITIONAL_OR_KEYWORD" or present[place][0] == name
    added = [each for each in present if each[0] not in {name for name, _, _ in released}]
    assert all(default is not None or kind.startswith("VAR") for _, kind, default in added)


@pytest.mark.parametrize(("command", "released"), in_every_release("flags"))
def test_a_released_command_takes_its_released_flags(command, released):
    present = flags(command)
    assert {flag: present.get(flag) for flag in released} == released


def test_the_server_has_its_released_routes():
    pytest.importorskip("flask")
    present = routes()
    for route, methods in pinned("routes", "0.2").items():
        assert set(methods) <= set(present[route]), route


@pytest.mark.parametrize(("page", "blocks"), in_every_release("manual"))
def test_the_code_of_the_released_manual_runs(page, blocks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "docs"}
    for block in blocks:
        exec(compile(block, page, "exec"), names)


@pytest.mark.parametrize(("name", "checksum"), pinned("observations").items())
def test_a_released_batch_shows_the_same_bits(name, checksum):
    assert observations(name) == checksum


@pytest.mark.parametrize(("name", "bot"), [(name, bot) for name, bots in pinned("moves").items() for bot in bots])
def test_a_released_bot_plays_its_released_moves(name, bot):
    assert bot_moves(name, bot) == pinned("moves")[name][bot]
