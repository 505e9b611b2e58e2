"""The `settings.json` of a training run, in any format. It is read without torch, and nothing in it is imported."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from florentine.baselines.bots.packaged import PACKAGED
from florentine.envs.util.checks import tidy
from florentine.envs.util.parsed import Parsed, read_json

FORMAT = 4  # of all the JSON files of a run
SETTINGS = "settings.json"
# The pins of no setting: the suite's field, if the run is measured against it, and the leagues that it has had before.
FIELD, EARLIER = "field", "earlier_against"
# What a run of an older format has, where it does not say.
UNSAID: dict[int, dict[str, Any]] = {3: {"weights": [], "sample_share": 1.0}}
UNSAID[2] = UNSAID[3] | {"norm": "none", "checkpoints": 0, "version": 0, "early": 0, "quirks": 0.0}
UNSAID[1] = UNSAID[2] | {"network": "mlp", "optimizer": "adam", "workers": 1}


class Pin(NamedTuple):
    """What a setting named when the run began."""

    kind: str  # packaged, file, code or object
    name: str  # for a packaged bot, with its version
    path: str = ""  # of the file, or of the code's module
    sha256: str = ""  # of that; for an object, what `made_of` says of it
    searcher: str = ""  # the packaged bot, with its version, that plays through the file, as in expert@PATH


class StoredRun(NamedTuple):
    format: int
    settings: dict[str, Any]  # as JSON values, in which an object is {"object": its name}
    components: Any  # the contents of corrected components, or None
    pins: dict[str, list[Pin]]  # by setting; format 1 has none


def read_run_json(path: Path) -> Parsed:
    """One of a run's JSON files, once its format is known to be readable."""
    whole = read_json(path)
    whole.mapping(["format"], strict=False)["format"].check_format(FORMAT)
    return whole


def read_stored_run(folder: Path) -> StoredRun:
    """The names and the values of the settings are not checked."""
    parts = read_run_json(folder / SETTINGS).mapping(["format", "settings"], ["components", "pins"], strict=False)
    number, pinned = parts["format"].value, parts["pins"].fields() if "pins" in parts else {}
    settings = {name: entry.value for name, entry in parts["settings"].fields().items()}
    return StoredRun(
        format=number,
        settings=settings | {name: value for name, value in UNSAID.get(number, {}).items() if name not in settings},
        components=parts["components"].value if "components" in parts else None,
        pins={name: [_read_pin(each) for each in entry.items(0, 2**16)] for name, entry in pinned.items()},
    )


def name_in_format_1(name: str) -> str:
    """A rival's name with its version. When format 1 was written, each packaged bot had only its version 0."""
    versioned = re.sub(rf"^({'|'.join(PACKAGED)})(?= ?:|$)", r"\1-v0", tidy(name))
    return name if versioned == tidy(name) else versioned


def _read_pin(entry: Parsed) -> Pin:
    parts = entry.mapping(["kind", "name"], Pin._field_defaults, strict=False)
    return Pin(**{name: part.text() for name, part in parts.items()})
