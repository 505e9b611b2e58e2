"""Reading a person's lines: with completion on a terminal, and plainly from a pipe."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

LONGEST_LINE = 10_000


class Keyboard:
    """Reads what a person types.

    Attributes:
        is_terminal: Whether both the input and the output are a terminal.
    """

    def __init__(self) -> None:
        self.is_terminal = all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))
        self._session: Any = None
        if self.is_terminal and os.environ.get("TERM") != "dumb":
            from prompt_toolkit import PromptSession

            self._session = PromptSession(reserve_space_for_menu=4)
        elif isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding=None if sys.stdin.isatty() else "utf-8", errors="replace")

    def ask(self, prompt: str, choices: Sequence[str], preview: Callable[[str], str] | None = None) -> str:
        """Return the next line.

        Args:
            prompt: Stands before it.
            choices: What Tab completes it from, on a terminal.
            preview: Given the line so far, returns what a terminal shows below it.

        Raises:
            EOFError: The input has ended.
        """
        if self._session is None:
            return self._read(prompt)
        from prompt_toolkit.completion import WordCompleter

        session = self._session
        session.bottom_toolbar = None if preview is None else lambda: preview(session.default_buffer.text)
        return session.prompt(prompt, completer=WordCompleter(list(choices), ignore_case=True, sentence=True))

    def hand_over(self, prompt: str) -> None:
        """Wipe one person's secrets off a terminal's screen, and wait for the next person.

        Args:
            prompt: What stands on the screen meanwhile.

        Raises:
            EOFError: The input has ended.
        """
        if self._session is not None:
            from prompt_toolkit.shortcuts import clear

            clear()
            self.ask(prompt, [])

    def _read(self, prompt: str) -> str:
        print(prompt, end="", flush=True)
        line = "" if sys.stdin is None else sys.stdin.readline(LONGEST_LINE)
        if not line:
            raise EOFError
        line = line.removeprefix("\ufeff").strip()  # files that were joined keep their byte order marks
        if not self.is_terminal:
            print(line if line.isprintable() else ascii(line))
        return line
