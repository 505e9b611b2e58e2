"""Who reads a text, and so how it names the seats."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

COLOURS = ("Blue", "Orange", "Green", "Pink", "Yellow", "Silver", "Red", "White")  # by seat


def listing(words: Iterable[object]) -> str:
    """Return one or more words as in `a, b and c`."""
    *others, last = map(str, words)
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, as in `1 card` and `2 cards`."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def capitalised(text: str) -> str:
    """Return the text with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


@dataclass(frozen=True)
class Reader:
    """Who reads a text.

    A person in the terminal and a language model type their moves, and know the seats by number. A player in the
    browser knows them by colour, and needs none of the names that only typing needs.

    Attributes:
        in_browser: Whether it is such a player.
        you: The seat that is called "you", if any.
    """

    in_browser: bool = False
    you: int | None = None

    @property
    def seat_word(self) -> str:
        """Either `seat` or `player`, for one that goes unnamed."""
        return "player" if self.in_browser else "seat"

    def name(self, seat: int) -> str:
        """Return `seat 2`, `Green` or `you`.

        Args:
            seat: Its number.
        """
        if seat == self.you:
            return "you"
        return COLOURS[seat] if self.in_browser else f"seat {seat}"

    def names(self, seats: Iterable[int]) -> str:
        """Return `seats 0 and 2`, or `you and Green`.

        Args:
            seats: The numbers of two or more.
        """
        return listing(map(self.name, seats)) if self.in_browser else f"seats {listing(seats)}"

    def whose(self, seat: int) -> str:
        """Return `seat 2's`, `Green's` or `your`.

        Args:
            seat: Its number.
        """
        return "your" if seat == self.you else f"{self.name(seat)}'s"

    def note(self, text: str) -> str:
        """Return a space and a note in square brackets, or nothing in the browser.

        Args:
            text: The note, such as `ruling`.
        """
        return "" if self.in_browser else f" [{text}]"

    def say(self, template: str, /, seat: int | None = None, **fields: Any) -> str:
        """Fill in a template about one seat.

        `{Who} {bids|bid} {price}.` becomes "Seat 2 bids 5.", "Green bids 5." or "You bid 5."

        Args:
            template: As for `str.format`. `{who}` and `{whose}` name the seat, and `{Who}` and `{Whose}` do so with a
                capital. Of two forms such as `{has|have}` or `{its|your}`, the second is for "you".
            seat: Whom it is about.
            **fields: The template's other fields.

        Returns:
            The text.
        """
        values = _Fields(fields, seat=seat)
        if seat is not None:
            who, whose = self.name(seat), self.whose(seat)
            values.update(who=who, Who=capitalised(who), whose=whose, Whose=capitalised(whose))
            values.is_you = bool(seat == self.you)
        return template.format_map(values)


class _Fields(dict[str, Any]):
    is_you = False

    def __missing__(self, field: str) -> str:
        other, bar, own = field.partition("|")
        if not bar:
            raise KeyError(field)
        return own if self.is_you else other


TYPIST = Reader()
