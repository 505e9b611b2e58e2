"""The entry point: picks the subcommand, and turns errors into messages."""

import argparse
import difflib
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

# Each is a module here with `add_arguments(parser)` and `run(arguments)`. Only the chosen one is imported.
COMMANDS = {
    "train": "train an agent with PPO",
    "evaluate": "measure one bot against copies of another",
    "record": "play games between bots, and write their records as JSON Lines",
    "tournament": "rate several bots against each other",
    "exploit": "train an agent against one bot, to see how exploitable it is",
    "play": "take a seat against bots or other people",
    "replay": "check a recorded game, and show it move by move",
    "tune": "search for better weights for a game's heuristic",
    "bench": "measure speed beside Pgx, OpenSpiel, PettingZoo and stock MaskablePPO",
}

# The extra that brings each optional import.
EXTRAS = {
    "train": ("torch", "stable_baselines3", "sb3_contrib", "tensorboard", "matplotlib"),
    "render": ("pygame", "PIL"),
    "tournament": ("choix",),
    "tune": ("cmaes",),
}


def main(words: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a user's text may not fit the terminal's encoding
    try:
        _dispatch(list(sys.argv[1:] if words is None else words))
    except KeyboardInterrupt:
        print("florentine: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if (message := _explain(error)) is None:
            raise
        print(f"florentine: error: {message}", file=sys.stderr)
        return 1
    return 0


def build_parser(command: str | None) -> argparse.ArgumentParser:
    """The parser, with the flags of one subcommand."""
    parser = argparse.ArgumentParser(
        prog="florentine",
        description="Reinforcement learning on Medici, The Princes of Florence and Florence.",
    )
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    commands = {name: subparsers.add_parser(name, help=doc, description=doc) for name, doc in COMMANDS.items()}
    if command in COMMANDS:
        module = importlib.import_module(f"florentine.scripts.{command}")
        module.add_arguments(commands[command])
        parser.set_defaults(run=module.run)
    elif command is not None:
        hints = [f" (did you mean {near!r}?)" for near in difflib.get_close_matches(command, COMMANDS, n=1)]
        parser.error(f"unknown command {command!r}{''.join(hints)}; choose from {', '.join(COMMANDS)}")
    return parser


def _dispatch(words: list[str]) -> None:
    command = None
    if words and not words[0].startswith("-"):
        command = words[0] = words[0].strip().lower()
    arguments = build_parser(command).parse_args(words)
    sys.path.append(str(Path.cwd()))  # so that a `module:attribute` bot is found beside the user
    arguments.run(arguments)


def _explain(error: Exception) -> str | None:
    """What to tell the user; None for an error that is our own fault, and so keeps its traceback."""
    from florentine.envs import FlorentineError

    if isinstance(error, ModuleNotFoundError):
        for extra, modules in EXTRAS.items():
            if (error.name or "").partition(".")[0] in modules:
                return (
                    f"this needs {error.name}, which comes with the '{extra}' extra: install florentine[{extra}], "
                    f'for example with pip install ".[{extra}]" in a checkout'
                )
    if isinstance(error, MemoryError):
        return f"out of memory: {error}"
    return str(error) if isinstance(error, FlorentineError | OSError) else None
