"""Markdown pages whose tables are rewritten, each from a line `<!-- MARK: WORDS -->` to a line `<!-- end -->`."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from florentine.baselines.arena.measures.tables import Table
from florentine.envs import FlorentineError
from florentine.envs.util.checks import quote, tidy
from florentine.envs.util.files import read_text, user_path, write_whole

# A block stops at any other mark, so that one without its end never takes the author's words with it.
BLOCK = re.compile(r"(<!-- *\w+:([^>\n]*)-->)(?:(?:(?!<!-- *\w+:).)*?\n)?(<!-- *end *-->)", re.DOTALL | re.IGNORECASE)
MOST_CHARACTERS = 10_000_000


def changed_pages(
    pages: Sequence[str | Path], mark: str, tables: Callable[[str], Sequence[Table]]
) -> dict[str | Path, str]:
    """The new text of each page that is out of date. `tables` is given the words after a block's mark."""
    texts = {page: read_text(page, MOST_CHARACTERS) for page in pages}
    filled = {page: _filled(page, text, mark, tables) for page, text in texts.items()}
    return {page: text for page, text in filled.items() if text != texts[page]}


def write_page(page: str | Path, text: str) -> None:
    """A page that is a link stays one."""
    with write_whole(user_path(page).resolve()) as file:
        file.write(text.encode())


def _filled(page: str | Path, text: str, mark: str, tables: Callable[[str], Sequence[Table]]) -> str:
    if "\N{REPLACEMENT CHARACTER}" in text:
        raise FlorentineError(f"{page}: has letters that are not UTF-8, which would be lost; save it as UTF-8")
    filled, *parts = re.split(rf"^(?=<!-- *{mark}:)", text, flags=re.MULTILINE | re.IGNORECASE)
    if not parts:
        raise FlorentineError(f"{page}: has no line that begins with <!-- {mark}:")
    for part in parts:
        try:
            if not (block := BLOCK.match(part)):
                raise FlorentineError("it needs a line <!-- end --> before the next block")
            inside = "".join(f"{table.markdown()}\n\n" for table in tables(tidy(block[2])))
        except FlorentineError as error:
            raise FlorentineError(f"{page}: {quote(part.splitlines()[0])}: {error}") from None
        filled += f"{block[1]}\n{inside}{block[3]}{part[block.end() :]}"
    return filled
