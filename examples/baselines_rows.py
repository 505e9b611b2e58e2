"""A row of the baselines table, as its JSON file holds it."""

from dataclasses import dataclass, replace

from florentine import baselines, envs
from florentine.baselines.arena.measures.parsing import build
from florentine.envs.util.parsed import read_json

FORMAT = 1


@dataclass(frozen=True)
class Protocol:
    minutes: float
    seeds: int
    suite: str


@dataclass(frozen=True)
class Tried:
    rate: float
    lead: float | None  # None if the training diverged


@dataclass(frozen=True)
class Point:
    """A checkpoint against the field, on other deals than the suite's."""

    minutes: float
    steps: int
    score: float
    lead: float  # points more than the mean rival


@dataclass(frozen=True)
class Run:
    seed: int
    bot: str  # a path from the run's folder
    curve: tuple[Point, ...]


@dataclass(frozen=True)
class Row:
    format: int
    protocol: Protocol
    method: str
    game: str
    rate: float
    search: tuple[Tried, ...]  # best first
    runs: tuple[Run, ...]
    score: baselines.Score


def read_rows(folder, protocol):
    """By name, in the order of the games. All must have been made as `protocol` says, or they would not compare."""
    rows, games = {}, list(envs.GAMES)
    for path in sorted(folder.glob("[!.]*.json")):
        stored = read_json(path)
        entries = stored.mapping(["format", "game"], strict=False)
        entries["format"].check_format(FORMAT)
        game = games[entries["game"].choice("game", games)]
        row = rows[path.stem] = replace(build(Row, stored), game=game)
        if row.protocol != protocol:
            raise envs.FlorentineError(f"{path}: was made with {row.protocol}, not {protocol}; choose another folder")
    return dict(sorted(rows.items(), key=lambda item: games.index(item[1].game)))
