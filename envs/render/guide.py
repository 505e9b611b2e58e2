"""A game's rules as the browser shows them: how to play there, a worked score, and then the rules in full."""

import random
from functools import lru_cache
from typing import NamedTuple

from florentine.envs.core.game import Game
from florentine.envs.drawing.canvas import Canvas
from florentine.envs.drawing.shapes import Rect
from florentine.envs.drawing.svg import to_svg
from florentine.envs.engine.jit import Record
from florentine.envs.words.reader import Reader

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
    """Return the rules page of a game, with the numbers of its components."""
    reader, words, drawing = Reader(in_browser=True, you=0), game.rules.words, game.rules.drawing
    opening, picture = ["## How to play here", words.goal, words.how_to] if words.how_to else [], ""
    if drawing and drawing.example:
        positions = [position for seed in range(SAMPLE_GAMES) for position in _sample_game(game, seed)]
        canvas = Canvas(Rect(0, 0, PICTURE_WIDTH, 0), reader=reader)
        opening.append(f"**A worked score.** {drawing.example(canvas, positions, game.components[0])}")
        picture = to_svg(canvas.shapes, canvas.board.inset(-4), "The position of the worked score")
    rules = game.voice(reader).rules() or game.rules_text.removeprefix(f"# {game.rules.title}\n")
    return Guide("\n\n".join(opening), picture, rules)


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
