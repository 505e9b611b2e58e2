"""A table of figures, as text, as HTML and as Markdown. A name in it stays text in all three."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from tabulate import tabulate

from florentine.envs.util.checks import printable


class Table(NamedTuple):
    caption: str
    header: Sequence[str]  # empty for none
    rows: Sequence[Sequence[str]]

    def text(self) -> str:
        rows = [[printable(cell) for cell in row] for row in [self.header, *self.rows] if row]
        return f"{printable(self.caption)}\n{_lay_out(rows, [], 'plain')}"

    def html(self) -> str:
        header, *rows = ([_escape_html(cell) for cell in row] for row in [self.header, *self.rows])
        return html_lines(self.caption) + _lay_out(rows, header, "unsafehtml")

    def markdown(self) -> str:
        header, *rows = ([_escape_markdown(cell) for cell in row] for row in [self.header, *self.rows])
        return f"{_escape_markdown(self.caption)}.\n\n{_lay_out(rows, header, 'pipe')}"


def html_lines(text: str) -> str:
    return f"<p>{'<br>'.join(_escape_html(line) for line in text.splitlines())}</p>"


def share_cell(share: float, interval: tuple[float, float]) -> str:
    return f"{share:.1%} ({100 * interval[0]:.1f}-{100 * interval[1]:.1f})"


def _lay_out(rows: Sequence[Sequence[str]], header: Sequence[str], style: str) -> str:
    return str(tabulate(rows, header, style, disable_numparse=True, stralign="right", colalign=["left"]))


def _escape_html(text: str) -> str:
    """A notebook takes text between dollars for a formula, unless they are in elements of their own."""
    return html.escape(printable(text)).replace("$", "<span>$</span>")


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$@]|(?<=\w):(?=//)", r"\\\g<0>", printable(text))
