"""What a reader of a result should know of how its networks were trained."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from florentine.baselines.arena.measures.runs import read_run
from florentine.baselines.arena.measures.suite import Part
from florentine.baselines.bots.base import Bot, as_list
from florentine.baselines.bots.packaged import PRETRAINED, names_packaged
from florentine.baselines.bots.registry import made_of
from florentine.baselines.stored_runs import EARLIER, StoredRun, name_in_format_1
from florentine.envs import FlorentineError, Game
from florentine.envs.util.checks import quote

TEACHER = "heuristic-v0"  # whose moves the setting `imitate` copies


def component_notes(game: Game, bots: Iterable[Bot]) -> list[str]:
    """A note on the networks that are known to have learnt with other components than the game's."""
    names = dict.fromkeys(quote(bot.name) for bot in bots if _learnt_otherwise(bot.network_path, game))
    return [f"{', '.join(names)} learnt with other components than these, and may play far worse here"] if names else []


def _learnt_otherwise(network: Path | None, game: Game) -> bool:
    run = read_run(network)
    if run is None and (network is None or not network.is_relative_to(PRETRAINED.absolute())):
        return False
    components = run.components if run and isinstance(run.components, dict) else None  # never a path to open
    try:
        return not game.plays_like(Game(game.rules, game.players, game.options, components))
    except FlorentineError:
        return True


def field_notes(part: Part, bots: Sequence[Bot]) -> list[str]:
    """A note for each way in which runs met members of the field, or other bots over the same weights."""
    sources = {member: made_of(loaded, part.game) for member, loaded in part.field.items()}
    met: dict[tuple[str, str], list[str]] = {}
    for bot in bots:
        if (run := read_run(bot.network_path)) is None:
            continue
        for how, known in _met_by(run, part.game).items():
            if members := [member for member, source in sources.items() if source in known]:
                met.setdefault((how, ", ".join(members)), []).append(quote(bot.name))
    return [f"{', '.join(own)} {how} what plays in the field as {members}" for (how, members), own in met.items()]


def _met_by(run: StoredRun, game: Game) -> dict[str, set[str | None]]:
    return {
        "trained against": {*_sources(run, "against", game), *_sources(run, EARLIER, game)},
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
