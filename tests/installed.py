"""Checks an installed copy: `python tests/installed.py FOLDER`, where FOLDER is where it must be imported from."""

import sys
from pathlib import Path

from florentine import baselines, envs, training

assert Path(envs.__file__).resolve().is_relative_to(Path(sys.argv[1]).resolve()), envs.__file__
for name in envs.GAMES:
    game = envs.load(name)
    state = game.new_state(seed=0)
    for bot in ("random", "heuristic", "search:1", "pretrained"):
        state.apply(baselines.load_bot(bot, game).act(state))
    assert envs.replay(state.to_record()) == state
    assert training.Settings.for_game(name).game == name
assert "torch" not in sys.modules
print("the installed package plays every game")
