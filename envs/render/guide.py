"""A game's rules as the browser shows them: how to play there, a worked score, and then the rules in full.

They come from the story module's `guide`, which words.py describes.
"""

import random
from functools import lru_cache
from typing import NamedTuple

from florentine.envs.core.game import Game
from florentine.envs.drawing.canvas import Canvas
from florentine.envs.drawing.shapes import Rect
from florentine.envs.drawing.svg import to_svg
from florentine.envs.engine.jit import Record
from florentine.envs.words.voice import Voice

PICTURE_WIDTH = 380
SAMPLE_GAMES = 4  # among whose positions a game picks its example
MOVES_TRIED = 12  # of one kind, which keeps the example's bids modest


class Guide(NamedTuple):
    """The parts of a rules page, in order. None of them holds the game's title."""

    how_to: str  # Markdown that ends in the worked score, or nothing
    picture: str  # an SVG document of that score, or nothing
    rules: str  # Markdown


@lru_cache(maxsize=16)
def guide(game: Game) -> Guide:
    """Return the rules page of a game, with the numbers of its components. Without a `guide` it has only the rules."""
    written, components = game.rules.words("guide"), game.components[0]
    if written is None:
        return Guide("", "", game.rules_text.removeprefix(f"# {game.rules.title}\n"))
    voice = Voice(game, you=0)
    positions = [position for seed in range(SAMPLE_GAMES) for position in _sample_game(game, seed)]
    canvas = Canvas(Rect(0, 0, PICTURE_WIDTH, 0), titles=[voice.name(seat) for seat in range(game.players)])
    score = voice.say(written.example(canvas, positions, components))
    how_to = f"## How to play here\n\n{game.rules.words('GOAL')}\n\n{written.HOW_TO}\n\n**A worked score.** {score}\n"
    picture = to_svg(canvas.shapes, canvas.board.inset(-4), "The position of the worked score")
    return Guide(how_to, picture, voice.say(written.rules(components)))


def _sample_game(game: Game, seed: int) -> list[Record]:
    """The positions of a game in which each kind of move is as likely as any other."""
    state, rng, positions = game.new_state(seed=seed), random.Random(seed), []
    while not state.is_over:
        positions.append(state.clone().data[0])
        kinds: dict[str, list[int]] = {}
        for action in state.legal_actions():
            kinds.setdefault(game.action_name(action).split()[0], []).append(action)
        state.apply(rng.choice(rng.choice(list(kinds.values()))[:MOVES_TRIED]))
    return positions
