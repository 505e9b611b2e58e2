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
import time
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

# Each is a module in `commands`, with `add_arguments(parser)` and `run(arguments)`. Only the chosen one is imported.
COMMANDS = {
    "bench": "measure speed beside Pgx, OpenSpiel, PettingZoo and stock MaskablePPO",
    "compare": "measure two bots, or two sets of training runs, on the same deals",
    "compile": "compile the games now, so that no later run has to wait",
    "evaluate": "measure one bot against others",
    "exploit": "train an agent against one bot, to see how exploitable it is",
    "export": "write a trained network as one ONNX file",
    "play": "take a seat against bots or other people",
    "record": "play games between bots, and write their records as JSON Lines",
    "replay": "check a recorded game, and show it move by move, or write the events of many",
    "results": "write the tables of a Markdown page from stored JSON results",
    "rules": "print a game's rules, or explain one of its words",
    "score": "measure a bot against a fixed field of rivals, as one number",
    "serve": "play and review the games in a browser",
    "tournament": "rate several bots against each other",
    "train": "train an agent with PPO",
    "tune": "search for better weights for a game's heuristic",
}


def main(words: Sequence[str] | None = None) -> int:
    received: list[tuple[int, float]] = []  # each stopping signal, and its time
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a user's text may not fit the terminal's encoding
    try:
        try:
            arguments = _parse(_command_line() if words is None else list(words))
            sys.path.append(str(Path.cwd()))  # so that a `module:attribute` bot is found beside the user
            with _interrupted_by_signals(received):
                arguments.run(arguments)
        finally:
            if sys.stdout is not None:
                sys.stdout.flush()  # or a closed pipe or a full disk would show only as Python exits
    except KeyboardInterrupt:
        print("florentine: interrupted", file=sys.stderr)
        return 128 + (received[0][0] if received else signal.SIGINT)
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


def _interrupted_by_signals(received: list[tuple[int, float]]) -> AbstractContextManager[None]:
    """SIGTERM and a scheduler's warnings act as Ctrl-C does, and are noted in `received`."""
    from florentine.envs.util.signals import handling_stops  # not sooner, or `florentine --help` would wait for Numba

    def interrupt(number: int, frame: object) -> None:
        # `timeout` sends two at once, and the second must not cut the saving short.
        if not received or time.monotonic() > received[-1][1] + 1:
            received.append((number, time.monotonic()))
            raise KeyboardInterrupt

    return handling_stops(interrupt)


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
    """The paragraphs after a command's first line, and their lists, as wide as argparse writes the rest of its help."""
    width = max(shutil.get_terminal_size().columns - 2, 20)

    def wrap(text: str) -> str:
        indent = "  " if text.startswith("- ") else ""
        return textwrap.fill(" ".join(text.split()), width, subsequent_indent=indent, break_on_hyphens=False)

    paragraphs = docstring.split("\n\n")[1:]
    return "\n\n".join("\n".join(map(wrap, re.split(r"\n(?=- )", each))) for each in paragraphs)


def _suggestion(word: str, choices: Iterable[str]) -> str:
    from florentine.envs.util.checks import suggestion  # not sooner, or `florentine --help` would wait for Numba

    return suggestion(word, choices)


def _parse(words: list[str]) -> argparse.Namespace:
    command = None
    if words and not words[0].startswith("-"):
        command = words[0] = words[0].strip().lower()
    if not words:
        parser = build_parser(None)
        parser.exit(2, parser.format_help())
    return build_parser(command).parse_args(words)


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
