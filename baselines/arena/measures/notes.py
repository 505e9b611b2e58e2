"""Whether a run has met a member of a suite's field, which flatters its score."""

from collections.abc import Iterator, Sequence

from florentine.baselines.arena.measures.suite import Part
from florentine.baselines.bots.base import as_list
from florentine.baselines.bots.packaged import names_packaged
from florentine.baselines.bots.registry import made_of
from florentine.baselines.stored_runs import StoredRun, name_in_format_1
from florentine.envs import FlorentineError, Game
from florentine.envs.util.checks import quote

TEACHER = "heuristic-v0"  # whose moves the setting `imitate` copies


def field_notes(part: Part, names: Sequence[str], runs: Sequence[StoredRun | None]) -> list[str]:
    """A note for each way in which some of the runs met members. Another bot over the same weights counts too."""
    sources = {member: made_of(loaded, part.game) for member, loaded in part.field.items()}
    met: dict[tuple[str, str], list[str]] = {}
    for name, run in zip(names, runs, strict=True):
        if run is None:
            continue
        for how, known in _met_by(run, part.game).items():
            if members := [member for member, source in sources.items() if source in known]:
                met.setdefault((how, ", ".join(members)), []).append(quote(name))
    return [f"{', '.join(own)} {how} what plays in the field as {members}" for (how, members), own in met.items()]


def _met_by(run: StoredRun, game: Game) -> dict[str, set[str | None]]:
    return {
        "trained against": {*_sources(run, "against", game), *_sources(run, "earlier_against", game)},
        "started from": set(_sources(run, "start_from", game)),
        "imitated": {TEACHER} if run.settings.get("imitate") else set(),
    }


def _sources(run: StoredRun, setting: str, game: Game) -> Iterator[str | None]:
    """No file that the run names is opened: its pins hold their digests."""
    pins = run.pins.get(setting, [])
    yield from (pin.sha256 for pin in pins if pin.kind in ("file", "object"))
    names = [pin.name for pin in pins if pin.kind == "packaged"]
    if run.format == 1:
        names = [name_in_format_1(str(name)) for name in as_list(run.settings.get(setting) or [])]
    for name in names:
        try:
            if names_packaged(name, game):
                yield made_of(name, game)
        except FlorentineError:  # a bot of a later release
            continue
