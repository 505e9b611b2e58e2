"""Printing paragraphs to fit the terminal."""

import shutil
import textwrap
from collections.abc import Iterable

from florentine.envs.util.checks import printable


def say(text: str, indent: str = "") -> None:
    """Print a paragraph, wrapped to fit the terminal.

    Args:
        text: It may be a stranger's, so control characters are escaped.
        indent: Stands before each line.
    """
    width = max(shutil.get_terminal_size((100, 24)).columns - 1, 40)
    hanging = indent + " " * (len(text) - len(text.lstrip()) + 4)
    wrapper = textwrap.TextWrapper(width, indent, hanging, break_long_words=False, break_on_hyphens=False)
    print(wrapper.fill(printable(text)))


def say_all(paragraphs: Iterable[str], indent: str = "") -> None:
    """Print each of some paragraphs, as `say` does."""
    for paragraph in paragraphs:
        say(paragraph, indent)
