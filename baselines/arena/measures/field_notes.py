"""Whether a run has met a member of a suite's field, which flatters its score."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from florentine.baselines.arena.measures.runs import Run
from florentine.baselines.arena.measures.suite import Part
from florentine.baselines.arena.play.fingerprints import file_digest
from florentine.baselines.bots.packaged import names_packaged, read_name, weights_of
from florentine.baselines.bots.registry import existing_path
from florentine.baselines.networks.network import bot_file
from florentine.envs import FlorentineError, Game
from florentine.envs.util.checks import quote

TEACHER = "heuristic-v0"  # whose moves the setting `imitate` copies


def field_notes(part: Part, names: Sequence[str], runs: Sequence[Run | None]) -> list[str]:
    """A note for each way in which some of the runs met members. Another bot over the same weights counts too."""
    sources = {member: _source(loaded, part.game) for member, loaded in part.field.items()}
    met: dict[tuple[str, str], list[str]] = {}
    for name, run in zip(names, runs, strict=True):
        if run is None:
            continue
        for how, known in _met_by(run, part.game).items():
            if members := [member for member, source in sources.items() if source in known]:
                met.setdefault((how, ", ".join(members)), []).append(quote(name))
    return [f"{', '.join(own)} {how} what plays in the field as {members}" for (how, members), own in met.items()]


def _met_by(run: Run, game: Game) -> dict[str, set[str]]:
    return {
        "trained against": set(_sources(run, "against", game)),
        "started from": set(_sources(run, "start_from", game)),
        "imitated": {TEACHER} if run.settings.get("imitate") else set(),
    }


def _sources(run: Run, setting: str, game: Game) -> Iterator[str]:
    """No file that the run names is opened: its pins hold their digests."""
    pins = [pin for pin in _listed(run.pins.get(setting)) if isinstance(pin, dict)]
    yield from (str(pin.get("sha256")) for pin in pins if pin.get("kind") == "file")
    names = [str(pin.get("name")) for pin in pins if pin.get("kind") == "packaged"]
    if not pins:  # a run of format 1, when each packaged bot had only its version 0
        typed = (str(name).strip().lower() for name in _listed(run.settings.get(setting)))
        names = [re.sub(r"^([a-z]+)(?= ?:|$)", r"\1-v0", name) for name in typed]
    for name in names:
        try:
            if names_packaged(name, game):
                yield _source(name, game)
        except FlorentineError:  # a bot of a later release
            continue


def _source(name: str, game: Game) -> str:
    """The digest of a bot's weights, or else its name."""
    parts = read_name(name, game)
    path = weights_of(name, game) if parts else existing_path(name)
    if path:
        return file_digest(bot_file(path))
    return f"{parts.bot}-v{parts.version}" if parts else name


def _listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]
