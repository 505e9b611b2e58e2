"""Filling the templates of a game's rules and glossary, which `Words` describes, and looking a word up."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence

from tabulate import tabulate

from florentine.envs.util.checks import quote, suggestion, tidy
from florentine.envs.util.errors import FlorentineError
from florentine.envs.words.reader import Reader

WIDTH = 100
# The marks in a template for what only a typist needs.
TYPED_BLOCK = "<!-- typed -->\n"
TYPED_NOTES = re.compile(r"\s?\[[^]]*\]|`")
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


def bullets(entries: Mapping[str, str], reader: Reader) -> str:
    """Return a Markdown list, in which the names of each entry stand before its text: as code, or in bold."""

    def marked(names: str) -> str:
        return f"**{names}**" if reader.in_browser else commas(f"`{name}`" for name in names.split(", "))

    return "\n".join(f"- {marked(names)}: {text}" for names, text in entries.items())


def fill_entry(template: str, numbers: Mapping[str, object], reader: Reader) -> str:
    """Return the meaning of a term or of a move, on one line."""
    return " ".join(_fill(template, numbers, reader).split())


def fill_rules(template: str, numbers: Mapping[str, object], reader: Reader) -> str:
    """Return the rules in Markdown."""
    blocks = template.strip().split("\n\n")
    if reader.in_browser:
        return _fill("\n\n".join(block for block in blocks if not block.startswith(TYPED_BLOCK)), numbers, reader)
    text = _fill("\n\n".join(block.removeprefix(TYPED_BLOCK) for block in blocks), numbers, reader)
    return "\n\n".join(map(_refill, text.split("\n\n")))


def _fill(template: str, numbers: Mapping[str, object], reader: Reader) -> str:
    if reader.in_browser:
        template = TYPED_NOTES.sub("", template)
    return template.format_map({"seat": reader.seat_word, **numbers})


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
