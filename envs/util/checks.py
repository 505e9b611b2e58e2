"""Checks on the names and numbers that users pass."""

import difflib
import re
import reprlib
import secrets
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from florentine.envs.engine.jit import Array
from florentine.envs.engine.rng import MAX_SEED
from florentine.envs.util.errors import FlorentineError

_NUMBER = re.compile(r"-?\d\w*")
_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 80


def quote(value: object) -> str:
    """A value as it stands in a message: escaped, and short however large it is."""
    try:
        return _brief.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return "a huge number"


def first_line(error: BaseException) -> str:
    """Of another library's message, which may go on with a trace or with advice of its own."""
    return str(error).partition("\n")[0]


def printable(text: str, lines: bool = False) -> str:
    """A stranger's text with each control character spelled out, so that it cannot command a terminal."""
    return "".join(each if each.isprintable() or (lines and each == "\n") else ascii(each)[1:-1] for each in text)


def tidy(name: str) -> str:
    """A name without its letter case and stray spaces."""
    return " ".join(name.lower().split())


def suggestion(name: object, choices: Iterable[str]) -> str:
    """The end of a message that offers the choice of which `name` is a misspelling, if just one is nearest."""
    if not isinstance(name, str):
        return ""
    likeness = {choice: _likeness(tidy(name[:100]), choice) for choice in choices}
    best = max(likeness.values(), default=0)
    nearest = [choice for choice in likeness if likeness[choice] == best]
    return f" (did you mean {nearest[0]!r}?)" if best and len(nearest) == 1 else ""


def _likeness(typed: str, choice: str) -> float:
    """From 0 to 1. Another number or another word is no misspelling, however much of the rest is the same."""
    if (numbers := _NUMBER.findall(choice)) and numbers != _NUMBER.findall(typed):
        return 0
    words = [text.lstrip("-").split() for text in (typed, choice)]
    shared = set(words[0]) & set(words[1])
    ours, theirs = (" ".join(word for word in each if word not in shared) for each in words)
    ratio = difflib.SequenceMatcher(None, theirs, ours).ratio()
    return ratio if ratio >= (0.65 if shared else 0.7) else 0


def check_name(kind: str, name: object, choices: Iterable[str]) -> str:
    """The choice that `name` means, whatever its letter case and spaces."""
    valid = list(dict.fromkeys(choices))
    if isinstance(name, str) and tidy(name) in valid:
        return tidy(name)
    listed = f"choose from {', '.join(valid)}" if valid else "there are none to choose from"
    raise FlorentineError(f"unknown {kind} {quote(name)}{suggestion(name, valid)}; {listed}")


def check_integer(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, int | np.integer) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    wanted = str(low) if low == high else f"a whole number from {low} to {high}"
    raise FlorentineError(f"{name} must be {wanted}, not {quote(value)}")


def check_seed(seed: object) -> int:
    """The seed as an integer; a new one from the system if it is None."""
    return secrets.randbits(63) if seed is None else check_integer("seed", seed, 0, MAX_SEED)


def whole_numbers(name: str, values: ArrayLike, count: int | None, most: int | None = None) -> Array:
    """A private copy, so that another thread cannot change it between the check and the kernel."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise FlorentineError(f"{name} must be {count or 'a list of'} whole numbers, not {quote(values)}") from None
    count = array.size if count is None else count
    if array.shape != (count,) or (count and array.dtype.kind not in "iu"):
        raise FlorentineError(f"{name} must be {count} whole numbers, not {array.dtype} of shape {array.shape}")
    if most is not None and count and not 0 <= array.min() <= array.max() <= most:
        raise FlorentineError(f"{name} must be from 0 to {most}, not {array.min()} to {array.max()}")
    return array.astype(np.int64)
