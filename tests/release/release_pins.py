"""What a release promises, as data. `python tests/release/release_pins.py FOLDER` writes it for the installed one."""

import importlib
import inspect
import json
import re
import sys
import zlib
from pathlib import Path
from unittest.mock import Mock

from florentine import baselines, envs
from florentine.scripts.main import COMMANDS, build_parser

PACKAGES = [f"florentine.{name}" for name in ("envs", "baselines", "training")]
TOOLKIT = "florentine.envs.toolkit"
BOTS = ["random-v0", "heuristic-v0", "search-v0:4", "pretrained-v0"]
DOCUMENTED = [
    "florentine.envs.aec:GameEnv",
    "florentine.envs.medici_v0:env",
    "florentine.envs.princes_v0:raw_env",
    "florentine.baselines.single_seat:SingleSeatEnv",
    "florentine.baselines.vector:SingleSeatVectorEnv",
    "florentine.baselines.reports:write_csv",
    "florentine.baselines.reports:write_plot",
    "florentine.training.exploit:exploit",
    "florentine.scripts.recipes:RecipeParser",
    "florentine.baselines.arena.reports:write_csv",
    "florentine.baselines.arena.reports:write_plot",
    "florentine.baselines.bots.registry:HEURISTIC",
    "florentine.training.export:export",
    "florentine.training.adapters.open_spiel:SpielState",
    "florentine.training.adapters.open_spiel:register",
    "florentine.training.adapters.open_spiel:wrap",
]


def find(path):
    module, _, attributes = path.partition(":")
    found = importlib.import_module(module)
    for attribute in attributes.split("."):
        found = getattr(found, attribute)
    return found


def parameters(thing):
    """The name, kind and default of each parameter; None for what has no signature."""
    try:
        listed = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return None
    return [[each.name, each.kind.name, None if each.default is each.empty else repr(each.default)] for each in listed]


def exports():
    modules = [*PACKAGES, TOOLKIT]
    paths = [f"{module}:{name}" for module in modules for name in importlib.import_module(module).__all__]
    paths += DOCUMENTED
    for path in [path for path in paths if inspect.isclass(find(path))]:
        paths += [f"{path}.{name}" for name in vars(find(path)) if not name.startswith("_")]
    return {path: parameters(find(path)) for path in paths}


def flags(command):
    (commands,) = (action for action in build_parser(command)._actions if action.dest == "command")
    actions = commands.choices[command]._actions
    return {(action.option_strings or [action.dest])[-1]: [action.dest, action.nargs] for action in actions}


def bot_moves(name, bot):
    """Checksums of a bot's games, played one at a time and in a batch."""
    game = envs.load(name, version=0)
    records = baselines.play_records(game, [bot, "random-v0"], 2, seed=1)
    result = baselines.evaluate(game, bot, "heuristic-v0", 8, seed=1)
    return [[zlib.crc32(json.dumps(record["moves"]).encode()) for record in records], result.mean_score]


def observations(name):
    """A checksum of all that a batch of random games shows."""
    batch, checksum = envs.Batch(envs.load(name, version=0), 16, seed=1, reward="lead"), 0
    step = batch.reset()
    for _ in range(400):
        for array in step:
            checksum = zlib.crc32(array.tobytes(), checksum)
        step = batch.step(batch.random_actions())
    return checksum


def manual(root):
    pages = [root / "README.md", *sorted((root / "docs").glob("*.md"))]
    blocks = {page.stem: re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.S | re.M) for page in pages}
    return {page: code for page, code in blocks.items() if code}


def routes():
    """The methods of each route of `florentine serve`."""
    from florentine.scripts.playing.browser.app import create_app

    rules = create_app(Mock(), Mock()).url_map.iter_rules()
    return {rule.rule: sorted(rule.methods) for rule in rules}


if __name__ == "__main__":
    root = Path(envs.__file__).resolve().parent.parent
    pins = {
        "exports": exports(),
        "flags": {command: flags(command) for command in COMMANDS},
        "manual": manual(root),
        "routes": routes(),
    }
    for name, pinned in pins.items():
        entries = (f"{json.dumps(key)}: {json.dumps(pinned[key])}" for key in pinned)
        Path(sys.argv[1], f"{name}.json").write_text("{\n" + ",\n".join(entries) + "\n}\n", "utf-8")
