"""A game's words as the browser says them to a player, who knows no seat numbers and no commands.

The terminal and the prompts of language models need both, so a game writes its sentences with them, and `Voice` rewords
those. The story module's `labels`, which words.py describes, adds what only a player is told.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from florentine.envs.core.game import Game
from florentine.envs.core.rules import Rules
from florentine.envs.drawing.canvas import Region, seat_name
from florentine.envs.engine.jit import Record

IRREGULAR_VERBS = {"is": "are", "has": "have", "was": "were", "does": "do", "goes": "go"}


def capitalised(text: str) -> str:
    """Return the text with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


class Voice:
    """Words a game for one player.

    Args:
        game: The game that is spoken of.
        you: The seat that is called "You", or None if every seat goes by its colour.
    """

    def __init__(self, game: Game, you: int | None = None) -> None:
        self.game, self.you = game, you
        self._meanings = _meanings(game)

    def name(self, seat: int) -> str:
        """Return a seat's colour, or "You"."""
        return _name(seat, self.you)

    def say(self, sentence: str) -> str:
        """Return any sentence of the game's, reworded. It is empty if a player has no use for it."""
        return _reworded(self.game.rules, sentence, self.you)

    def label(self, position: Record, action: int) -> str:
        """Return what a move is called, as in "Start the auction".

        Args:
            position: The engine's record of the state before the move.
            action: Its id. It need not be legal.
        """
        return self._ask("label", position, action) or capitalised(self.game.action_name(action))

    def button(self, pick: str) -> tuple[str, str]:
        """Return the label and the meaning of a button that starts a gesture.

        Args:
            pick: As it stands in the gesture's `picks`.
        """
        usual = capitalised(pick), self._meanings.get(pick, "")
        label, meaning = _buttons(self.game).get(pick, usual)
        return label, self.say(meaning)

    def cost(self, position: Record, action: int) -> str:
        """Return the price of a legal move, as in "600 florins and 1 PP", or nothing.

        Args:
            position, action: As for `label`.
        """
        return self._quote("cost", position, action)

    def explain(self, position: Record, action: int) -> str:
        """Return what a legal move does, or nothing.

        Args:
            position, action: As for `label`.
        """
        return self._quote("explain", position, action)

    def refusal(self, position: Record, action: int) -> str:
        """Return a sentence on why a move is illegal. It is empty if the move is legal, or the game gives no reason.

        Args:
            position, action: As for `label`.
        """
        reason, label = self._quote("why_illegal", position, action), self.label(position, action)
        return reason and f"You cannot {label[0].lower()}{label[1:]}: {reason}."

    def task(self, position: Record) -> str:
        """Return what the mover is asked to do at a position, or nothing."""
        return self._ask("task", position) or self._quote("question", position)

    def purse(self, position: Record, seat: int) -> str:
        """Return what a seat has to spend, or nothing.

        Args:
            position: The engine's record of a state.
            seat: Whose purse. It may be that seat's secret, so show it to no other.
        """
        return self._ask("purse", position, seat)

    def describe(self, region: Region) -> tuple[str, str]:
        """Return a title and an explanation for a region of the picture: how it stands now, and then what it is."""
        parts = [self.say(region.about), self.say(self._meanings.get(region.word, ""))]
        return capitalised(self.say(region.title or region.word).strip('"')), " ".join(filter(None, parts))

    def unit(self) -> str:
        """Return what the scores count, in the plural."""
        return _label_part(self.game.rules, "UNIT", "points")

    def options(self) -> dict[str, str]:
        """Return a sentence on each of the game's options, by the option's name."""
        described = _label_part(self.game.rules, "OPTIONS", {})
        return {option: described.get(option, capitalised(text)) for option, text in self.game.rules.options.items()}

    def _ask(self, name: str, position: Record, *arguments: int) -> str:
        return self._call(_label_part(self.game.rules, name), position, *arguments)

    def _quote(self, name: str, position: Record, *arguments: int) -> str:
        return self._call(self.game.rules.words(name), position, *arguments)

    def _call(self, words: Callable[..., str] | None, position: Record, *arguments: int) -> str:
        return self.say(words(position, self.game.components[0], *arguments)) if words else ""


def _label_part(rules: Rules, name: str, default: Any = None) -> Any:
    return getattr(rules.words("labels"), name, default)


@lru_cache(maxsize=16)
def _meanings(game: Game) -> dict[str, str]:
    write = _label_part(game.rules, "meanings") or game.rules.words("glossary")
    return write(game.components[0]) if write else {}


@lru_cache(maxsize=16)
def _buttons(game: Game) -> dict[str, tuple[str, str]]:
    write = _label_part(game.rules, "buttons")
    return write(game.components[0]) if write else {}


def _name(seat: int, you: int | None) -> str:
    return "You" if seat == you else seat_name(seat)


@lru_cache(maxsize=8192)  # the whole story is told again with each move
def _reworded(rules: Rules, text: str, you: int | None) -> str:
    for pattern, replacement in _label_part(rules, "REWORDINGS", {}).items():
        text = re.sub(pattern, replacement, text)
    if you is not None:
        text = _addressed(text, you)

    def names(seats: re.Match[str]) -> str:
        named = re.sub(r"\d", lambda seat: _name(int(seat[0]), you).replace("You", "you"), seats[2])
        return capitalised(named) if seats[1] == "S" else named

    text = re.sub(r"\b([Ss])eats ((?:\d(?:, | and ))+\d)\b", names, text)
    text = re.sub(r"\b([Ss])eat (\d)\b", names, text)
    return re.sub(r"\bseat(?=s?\b)", "player", text)


def _addressed(text: str, you: int) -> str:
    """Makes "Seat 0 passes, and gains 1" into "Seat 0 pass, and gain 1", and "Seat 0's" into "Your"."""

    def plain_verbs(clause: re.Match[str]) -> str:
        return re.sub(rf"(eat {you} |, and |, or )([a-z]+s)\b", lambda verb: verb[1] + _plain(verb[2]), clause[0])

    text = re.sub(rf"(Seat|^seat|[;:] seat) {you} [a-z]+s\b[^.;]*", plain_verbs, text)
    return text.replace(f"Seat {you}'s", "Your").replace(f"seat {you}'s", "your")


def _plain(verb: str) -> str:
    """The form that follows "you", of a verb that followed "she"."""
    return IRREGULAR_VERBS.get(verb) or re.sub(r"(?<=ss|ch|sh)es$|s$", "", re.sub(r"(?<=\w\w)ies$", "y", verb))
