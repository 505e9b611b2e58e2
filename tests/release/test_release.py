"""Programs written against release 0.1 keep working."""

import importlib
import json

import pytest
from release.release_pins import bot_moves, find, flags, observations, parameters
from support import ROOT


def pinned(name):
    return json.loads((ROOT / f"tests/fixtures/release-0.1/{name}.json").read_text("utf-8"))


@pytest.mark.parametrize("module", pinned("modules"))
def test_a_released_module_imports(module):
    assert importlib.import_module(module).__doc__


@pytest.mark.parametrize(("path", "released"), pinned("exports").items())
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


@pytest.mark.parametrize(("command", "released"), pinned("flags").items())
def test_a_released_command_takes_its_released_flags(command, released):
    present = flags(command)
    assert {flag: present.get(flag) for flag in released} == released


@pytest.mark.parametrize("page", pinned("manual"))
def test_the_code_of_the_released_manual_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "docs"}
    for block in pinned("manual")[page]:
        exec(compile(block, page, "exec"), names)


@pytest.mark.parametrize(("name", "checksum"), pinned("observations").items())
def test_a_released_batch_shows_the_same_bits(name, checksum):
    assert observations(name) == checksum


@pytest.mark.parametrize(("name", "bot"), [(name, bot) for name, bots in pinned("moves").items() for bot in bots])
def test_a_released_bot_plays_its_released_moves(name, bot):
    assert bot_moves(name, bot) == pinned("moves")[name][bot]
