"""A suite: the rivals, the table sizes, the deals and the numbers of games that a score comes from."""

import os
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from florentine.baselines.arena.play.fingerprints import checksum
from florentine.baselines.arena.play.setups import MOST_GAMES, MOST_RIVALS
from florentine.baselines.bots.packaged import names_packaged, read_name
from florentine.baselines.bots.registry import bot_path, seat_bot
from florentine.baselines.networks.network import network_digest
from florentine.envs import FlorentineError, Game
from florentine.envs.core.seeds import deal_seeds
from florentine.envs.engine.rng import MAX_SEED
from florentine.envs.games import find_rules
from florentine.envs.util.checks import check_integer, quote, suggestion, tidy
from florentine.envs.util.files import PathLike, read_text, user_path
from florentine.envs.util.parsed import Parsed

FORMAT = 1
FOLDER = Path(__file__).with_name("suites")
FROZEN = re.compile(r"v\d+")  # the name of a packaged suite that means the same in every release
MOST_CHARACTERS = 100_000


@dataclass(frozen=True)
class Part:
    """What a suite holds for one game."""

    game: Game  # at its smallest table size
    seed: int
    field: dict[str, str]  # each member's name in the results, and the name that loads it
    field_games: dict[int, int]  # by table size, at tables that are drawn from the field
    copy_games: int  # at each table size, against copies of each member
    shown: tuple[str, ...]  # the packaged bots whose stored rows stand beside a user's
    checksum: str  # of all that decides the games

    def seed_at(self, players: int) -> int:
        """Each table size has deals of its own."""
        return int(deal_seeds(self.seed, players + 1)[players])


@dataclass(frozen=True)
class Suite:
    name: str  # of a packaged suite, or else the path as it was given
    path: Path
    is_frozen: bool
    parts: tuple[Part, ...]

    def choose(self, game: str) -> tuple[Part, ...]:
        """The part for a game's name, or all of them for `all`."""
        if not isinstance(game, str):
            raise FlorentineError(
                f"score takes a game's name, or 'all', since the suite sets the rules and the tables; not {quote(game)}"
            )
        if tidy(game) == "all":
            return self.parts
        rules = find_rules(game)
        if not (found := tuple(part for part in self.parts if part.game.rules is rules)):
            names = ", ".join(part.game.rules.full_name for part in self.parts)
            raise FlorentineError(f"the suite {self.name} has no {rules.full_name}, only {names}")
        return found


def packaged_suites() -> list[str]:
    """Oldest first. Every frozen suite is newer than one that is not."""
    names = sorted(file.stem for file in FOLDER.glob("*.toml"))
    return sorted(names, key=lambda name: int(name[1:]) if FROZEN.fullmatch(name) else -1)


def load_suite(suite: PathLike | None = None) -> Suite:
    """A packaged suite by its name, by default the newest, or else a user's file."""
    names = packaged_suites()
    suite = names[-1] if suite is None else suite
    if isinstance(suite, str) and (name := tidy(suite)) in names:
        return _read(FOLDER / f"{name}.toml", name, is_frozen=bool(FROZEN.fullmatch(name)))
    if not (path := bot_path(suite)):
        given = os.fspath(suite) if isinstance(suite, os.PathLike) else suite
        raise FlorentineError(
            f"unknown suite {quote(given)}{suggestion(given, names)}; "
            f"choose from {', '.join(names)}, or give the path of a suite file"
        )
    return _read(user_path(path), f"./{path}" if tidy(path) in names else path, is_frozen=False)


def _read(path: Path, name: str, is_frozen: bool) -> Suite:
    text = read_text(path, MOST_CHARACTERS)
    try:
        whole = Parsed(tomllib.loads(text), f"{name}: suite")
    except (ValueError, RecursionError) as error:
        raise FlorentineError(f"{name}: is not a TOML suite file: {error}") from None
    whole.mapping(["format"], strict=False)["format"].check_format(FORMAT)
    entries = whole.mapping(["format", "seed", "games"])
    seed, games = entries["seed"].integer(0, MAX_SEED), entries["games"].fields()
    parts = tuple(_read_part(game, entry, seed, path.parent) for game, entry in games.items())
    if not parts or len({part.game.rules.full_name for part in parts}) < len(parts):
        entries["games"].fail("must name at least one game, and each only once")
    return Suite(name, path, is_frozen, parts)


def _read_part(name: str, entry: Parsed, seed: int, folder: Path) -> Part:
    entries = entry.mapping(["field", "field_games", "copy_games"], ["shown"])
    try:
        rules = find_rules(name)
    except FlorentineError as error:
        entry.fail(f"names no game: {error}")
    game, field_games = Game(rules, rules.player_counts[0], {}), {}
    for key, count in entries["field_games"].fields().items():
        size = int(key) if re.fullmatch("[0-9]{1,3}", key) else key
        players = check_integer(
            f"each key of {entries['field_games'].path}", size, game.players, rules.player_counts[-1]
        )
        field_games[players] = count.integer(1, MOST_GAMES)
    if not field_games:
        entries["field_games"].fail("must give the games for at least one table size, as in { 4 = 2000 }")
    copy_games = entries["copy_games"].integer(1, MOST_GAMES)
    members = [_read_member(each, game, folder) for each in entries["field"].items(1, MOST_RIVALS)]
    field = {label: loaded for label, loaded, _ in members}
    if len(field) < len(members):
        entries["field"].fail("must name each bot only once")
    shown = entries["shown"].items(0, MOST_RIVALS) if "shown" in entries else []
    decisive = [rules.full_name, seed, [mark for *_, mark in members], sorted(field_games.items()), copy_games]
    return Part(
        game=game,
        seed=seed,
        field=field,
        field_games=dict(sorted(field_games.items())),
        copy_games=copy_games,
        shown=tuple(_packaged_name(each, game) for each in shown),
        checksum=checksum(decisive)[:12],
    )


def _read_member(entry: Parsed, game: Game, folder: Path) -> tuple[str, str, str]:
    """Its name in the results, the name that loads it, and what identifies it. A suite never imports code."""
    name = entry.text().strip()
    try:
        parts = read_name(name, game)
    except FlorentineError as error:
        entry.fail(f"is wrong: {error}")
    if names_packaged(name, game):
        name = _packaged_name(entry, game)
        return name, name, name
    file = parts.network if parts else name
    if not file or not (path := bot_path(str(folder.absolute() / user_path(file)))):
        entry.fail(f"must be a packaged bot, or the path of a network from the suite's folder, not {quote(name)}")
    loaded = name.removesuffix(file) + path
    player = seat_bot(loaded, game, 0).name.removesuffix(path)  # such as sample:0.5@
    return player + file, loaded, player + network_digest(Path(path))


def _packaged_name(entry: Parsed, game: Game) -> str:
    """A bare name would mean another bot in a later release."""
    name = entry.text()
    if not names_packaged(name, game):
        entry.fail(f"must be a packaged bot, not {quote(name)}")
    full = seat_bot(name, game, 0).name
    if re.findall(r"-v\d+", tidy(name)) != re.findall(r"-v\d+", full):
        entry.fail(f"must give the bot's version, as in {full!r}, not {quote(name)}")
    return full
