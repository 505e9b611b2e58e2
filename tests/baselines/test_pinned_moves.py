"""A versioned bot plays the same for ever. This pins those that came after release 0.1, which has its own pins.

To add a new bot's, run `PYTHONPATH=tests python tests/baselines/test_pinned_moves.py`. No other line may change.
"""

import itertools
import json

import pytest
from release.release_pins import BOTS, bot_moves
from support import ROOT, random_game

from florentine import baselines, envs

FILE = ROOT / "tests/fixtures/bot-moves.json"
RELEASED = {bot.partition(":")[0] for bot in BOTS}
NEWER = [(name, bot) for name in envs.GAMES for bot in baselines.packaged_bots(envs.load(name)) if bot not in RELEASED]


def moves(name, bot):
    """Whole games of an expert would be slow, and among so many rollouts another processor would round one apart."""
    if not bot.startswith("expert"):
        return bot_moves(name, bot)
    game = envs.load(name, version=0)
    expert, states = baselines.load_bot(bot, game, seed=1), itertools.islice(random_game(game, 3), 0, 96, 6)
    return [expert.name, *(game.action_name(expert.act(state)) for state in states if not state.is_over)]


@pytest.mark.parametrize(("name", "bot"), NEWER)
def test_a_versioned_bot_plays_its_pinned_moves(name, bot):
    assert moves(name, bot) == json.loads(FILE.read_text("utf-8"))[f"{name} {bot}"]


if __name__ == "__main__":
    lines = (f'"{name} {bot}": {json.dumps(moves(name, bot))}' for name, bot in NEWER)
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
