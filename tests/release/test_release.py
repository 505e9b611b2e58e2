"""Released games show the same observations, and released bots play the same moves."""

import json

import pytest
from release.release_pins import bot_moves, observations
from support import ROOT


def pinned(name):
    return json.loads((ROOT / f"tests/fixtures/release-0.1/{name}.json").read_text("utf-8"))


@pytest.mark.parametrize(("name", "checksum"), pinned("observations").items())
def test_a_released_batch_shows_the_same_bits(name, checksum):
    assert observations(name) == checksum


@pytest.mark.parametrize(("name", "bot"), [(name, bot) for name, bots in pinned("moves").items() for bot in bots])
def test_a_released_bot_plays_its_released_moves(name, bot):
    assert bot_moves(name, bot) == pinned("moves")[name][bot]
