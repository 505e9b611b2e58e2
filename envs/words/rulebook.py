"""A game's rules and glossary: filling their templates with the numbers in use, and looking a word up.

The templates lie in the game's folder. `rules.md` is the rules, and `glossary.toml` has a table `moves`, by the form
in which a move is typed, a table `terms`, and a table `buttons` of the browser's labels, by a move's first word.
Both name their numbers as in `str.format`. The browser leaves out what stands in square brackets, and each block
of the rules whose first line is `TYPED`.
"""

import re
import textwrap
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tabulate import tabulate

from florentine.envs.util.checks import quote, suggestion, tidy
from florentine.envs.util.errors import FlorentineError

WIDTH = 100
TYPED = "<!-- typed -->\n"
# For a game's `REWORDINGS`: the name that starts an item of a list is bold, and notes and backticks go.
WITHOUT_NOTATION = {r"(?m)^- `(.*?)`:": r"- **\1**:", r"\s?\[[^]]*\]": "", "`": ""}
_ITEM = re.compile(r"(?:-|\d\.) ")


def commas(numbers: Iterable[object]) -> str:
    """Return the numbers with commas between them."""
    return ", ".join(map(str, numbers))


def pay_list(pay: Iterable[int]) -> str:
    """Return what the places pay, up to the last that pays anything."""
    return re.sub(r"(, 0)+$", "", commas(pay))


def markdown_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a table in Markdown, whose cells are written just as they are given."""
    return tabulate(rows, headers, "github", disable_numparse=True)


def bullets(entries: Mapping[str, str]) -> str:
    """Return a Markdown list, in which each name stands in backticks before its text."""
    return "\n".join(f"- `{name}`: {text}" for name, text in entries.items())


def fill_entries(folder: Path, section: str, numbers: Mapping[str, object]) -> dict[str, str]:
    """Return one table of a game's glossary, with its numbers filled in.

    Args:
        folder: The game's, which holds the templates.
        section: The table's name.
        numbers: The value of each name that the templates use.
    """
    entries = tomllib.loads((folder / "glossary.toml").read_text("utf-8"))[section]
    return {name: " ".join(text.format_map(numbers).split()) for name, text in entries.items()}


def fill_glossary(folder: Path, numbers: Mapping[str, object], pieces: Mapping[str, str]) -> dict[str, str]:
    """Return the meaning of each term and piece, in alphabetical order. Each move is added under its first word.

    Args:
        folder, numbers: As for `fill_entries`.
        pieces: More entries, which the game works out from its components.
    """
    entries = {**fill_entries(folder, "terms", numbers), **pieces}
    for form, text in fill_entries(folder, "moves", numbers).items():
        verb = form.split()[0]
        entries[verb] = f"{entries.get(verb, '')} `{form}`: {text}".lstrip()
    return dict(sorted(entries.items()))


def fill_buttons(folder: Path, numbers: Mapping[str, object]) -> dict[str, tuple[str, str]]:
    """Return the label and the meaning of each of the browser's buttons, by the first word of its moves.

    Args:
        folder, numbers: As for `fill_entries`.
    """
    meanings = {form.split()[0]: text for form, text in fill_entries(folder, "moves", numbers).items()}
    return {verb: (label, meanings[verb]) for verb, label in fill_entries(folder, "buttons", numbers).items()}


def fill_rules(folder: Path, numbers: Mapping[str, object]) -> str:
    """Return the rules in Markdown, for those who type their moves.

    Args:
        folder, numbers: As for `fill_entries`.
    """
    moves = bullets(fill_entries(folder, "moves", numbers))
    text = (folder / "rules.md").read_text("utf-8").replace(TYPED, "").format(moves=moves, **numbers)
    return "\n\n".join(map(_refill, text.strip().split("\n\n"))) + "\n"


def fill_browser_rules(folder: Path, numbers: Mapping[str, object]) -> str:
    """Return the rules with the buttons in place of the moves, and without the title and the blocks that are `TYPED`.

    Args:
        folder, numbers: As for `fill_entries`.
    """
    _title, *blocks = (folder / "rules.md").read_text("utf-8").split("\n\n")
    template = "\n\n".join(block for block in blocks if not block.startswith(TYPED))
    return template.format(moves=bullets(dict(fill_buttons(folder, numbers).values())), **numbers)


def _refill(block: str) -> str:
    """Break the lines of a paragraph or a list afresh, now that the numbers are in."""
    if block.startswith(("#", "|", "```")):
        return block
    lines = []
    for item in re.split(rf"\n(?={_ITEM.pattern})", block):
        indent = " " * (mark.end() if (mark := _ITEM.match(item)) else 0)
        # A line that began with "3." would start a list, so such a number stays with the word before it.
        glued = re.sub(r" (?=\d+\.)", "\0", " ".join(item.split()))
        lines.append(textwrap.fill(glued, WIDTH, subsequent_indent=indent, break_on_hyphens=False).replace("\0", " "))
    return "\n".join(lines)


def look_up(glossary: Mapping[str, str], words: str) -> list[str]:
    """Find what a person has asked about.

    Args:
        glossary: The meaning of each word.
        words: As they were typed.

    Returns:
        The entry for a word, in the singular or the plural, or else the entries for the words of a phrase.

    Raises:
        FlorentineError: There is no such entry.
    """

    def entries(word: str) -> list[str]:
        forms = (word, word.replace(" ", "-"), word.removesuffix("s"), f"{word}s", re.sub("ies$", "y", word))
        return [form for form in forms if form in glossary][:1]

    phrase = tidy(words).strip("`'\"?.")
    found = entries(phrase) or [entry for word in phrase.split() for entry in entries(word)]
    if not found:
        raise FlorentineError(
            f"the glossary has no {quote(words)}{suggestion(phrase, glossary)}; it has {', '.join(glossary)}"
        )
    return [f"{entry}: {glossary[entry]}" for entry in dict.fromkeys(found)]
