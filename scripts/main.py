"""The entry point: picks the subcommand, and turns errors into messages."""

import argparse
import errno
import glob
import importlib
import importlib.metadata
import io
import os
import re
import shutil
import signal
import sys
import textwrap
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# A command is a module here with `add_arguments(parser)` and `run(arguments)`, whose first line says what it does.
# Only the chosen one is imported.
COMMANDS = {
    found[1]: found[2]
    for file in sorted(Path(__file__).with_name("commands").glob("*.py"))
    if (found := re.match(r'"""`florentine (\w+)`: (.*)\.', file.read_text("utf-8")))
}


def main(words: Sequence[str] | None = None) -> int:
    received: list[float] = []
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a user's text may not fit the terminal's encoding
    try:
        try:
            with _interrupted_by_sigterm(received):
                _dispatch(_command_line() if words is None else list(words))
        finally:
            if sys.stdout is not None:
                sys.stdout.flush()  # or a closed pipe or a full disk would show only as Python exits
    except KeyboardInterrupt:
        print("florentine: interrupted", file=sys.stderr)
        return 128 + (signal.SIGTERM if received else signal.SIGINT)
    except Exception as error:
        if (message := _explain(error)) is None:
            raise
        _drop_unwritten_output()
        if not _is_closed_pipe(error):  # the reader, such as `head`, has seen enough
            print(f"florentine: error: {message}", file=sys.stderr)
        return 1
    return 0


def _command_line() -> list[str]:
    """Windows' shells leave it to the program to expand `runs/a*`. A lone star is a value, as in `--host *`."""
    if sys.platform != "win32":
        return sys.argv[1:]
    words = []
    for word in sys.argv[1:]:
        is_pattern = "*" in word and word != "*"
        matches = glob.glob(word) if is_pattern else []  # noqa: PTH207 (Path.glob takes no absolute pattern)
        words += sorted(matches) or [word]
    return words


@contextmanager
def _interrupted_by_sigterm(received: list[float]) -> Iterator[None]:
    """SIGTERM, which SLURM and Docker send, acts as Ctrl-C does, and its time is noted in `received`."""

    def interrupt(*_: object) -> None:
        # `timeout` sends two at once, and the second must not cut the saving short.
        if not received or time.monotonic() > received[-1] + 1:
            received.append(time.monotonic())
            raise KeyboardInterrupt

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


class _Parser(argparse.ArgumentParser):
    """Refuses an unknown flag where it is met, so that the usage and the suggestion are the subcommand's."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        arguments, unknown = super().parse_known_args(args, namespace)
        if flags := [word.partition("=")[0] for word in unknown if word.startswith("--")]:
            known = re.findall(r"--[\w-]+", self.format_usage())
            self.error(f"unknown flag {flags[0]!r}{_suggestion(flags[0], known)}")
        return arguments, unknown


def build_parser(command: str | None) -> argparse.ArgumentParser:
    """The parser, with the flags of one subcommand."""
    parser = _Parser(
        prog="florentine",
        description="Reinforcement learning on Medici, The Princes of Florence and Florence.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {importlib.metadata.version('florentine')}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    commands = {name: subparsers.add_parser(name, help=doc, description=doc) for name, doc in COMMANDS.items()}
    if command in COMMANDS:
        module = importlib.import_module(f"florentine.scripts.commands.{command}")
        module.add_arguments(commands[command])
        commands[command].epilog = _details(module.__doc__ or "")
        commands[command].formatter_class = argparse.RawDescriptionHelpFormatter
        parser.set_defaults(run=module.run)
    elif command is not None:
        parser.error(f"unknown command {command!r}{_suggestion(command, COMMANDS)}; choose from {', '.join(COMMANDS)}")
    return parser


def _details(docstring: str) -> str:
    """The paragraphs after a command's first line, as wide as argparse writes the rest of its help."""
    width = shutil.get_terminal_size().columns - 2
    paragraphs = docstring.split("\n\n")[1:]
    return "\n\n".join(textwrap.fill(each, max(width, 20), break_on_hyphens=False) for each in paragraphs)


def _suggestion(word: str, choices: Iterable[str]) -> str:
    from florentine.envs.util.checks import suggestion  # not sooner, or `florentine --help` would wait for Numba

    return suggestion(word, choices)


def _dispatch(words: list[str]) -> None:
    command = None
    if words and not words[0].startswith("-"):
        command = words[0] = words[0].strip().lower()
    if not words:
        parser = build_parser(None)
        parser.exit(2, parser.format_help())
    arguments = build_parser(command).parse_args(words)
    sys.path.append(str(Path.cwd()))  # so that a `module:attribute` bot is found beside the user
    arguments.run(arguments)


def _is_closed_pipe(error: Exception) -> bool:
    """Windows reports one as an invalid argument that names no file."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def _drop_unwritten_output() -> None:
    """Python would try it again as it exits, and print the failure."""
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _explain(error: Exception) -> str | None:
    """What to tell the user; None for an error that is our own fault, and so keeps its traceback."""
    from florentine.envs import FlorentineError
    from florentine.envs.util.checks import printable
    from florentine.envs.util.extras import MissingExtraError

    if isinstance(error, MemoryError):
        return f"out of memory: {error}"
    is_expected = isinstance(error, FlorentineError | MissingExtraError | OSError)
    return printable(str(error), lines=True) if is_expected else None
