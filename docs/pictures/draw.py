"""Draws the README's pictures: `make pictures`."""

from pathlib import Path

from PIL import Image

from florentine import baselines, envs

SEED = 0
SHARE_PLAYED = 0.6


def midgame(name: str) -> envs.State:
    """A position from a game between four heuristics."""
    game = envs.load(name, players=4)
    state, bot, states = game.new_state(seed=SEED), baselines.load_bot("heuristic-v0", game), []
    while not state.is_over:
        states.append(state.clone())
        state.apply(bot.act(state))
    return states[int(SHARE_PLAYED * len(states))]


if __name__ == "__main__":
    for name in envs.GAMES:
        path = Path(__file__).with_name(f"{name}.png")
        Image.fromarray(envs.picture(midgame(name))).save(path, optimize=True)
        print(path)
