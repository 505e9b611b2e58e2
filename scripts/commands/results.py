"""`florentine results`: write the tables of a Markdown page from stored JSON results.

It reads every `.json` result in a folder, and rewrites each block of a page from a line
`<!-- results: KIND GAME PLAYERS -->` to a line `<!-- end -->`. `PLAYERS` is 4 if left out. These are the kinds:

`table`: each bot against each other, from the game's tournaments and evaluations at that table size. Of two results
for a cell, it takes the one with more games.

`seats`: the win share by seat in each of the game's tournaments, and in each evaluation of a bot against itself.

`sizes`: each pair of bots that was measured at another table size, at all sizes.

`score`: each stored score beside the packaged bots'. It needs no `GAME`, and without `PLAYERS` it takes the scores
over all table sizes.

A table never mixes rules. Beside results under a game's standard rules, those with options or corrected components are
left out, with a notice. If all of a game's results have the same other rules, the caption names them. Evaluations with
drawn rivals, a line-up or start positions are left out too.
"""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean

from florentine.baselines import Evaluation, Tournament
from florentine.baselines.arena.measures.intervals import flips_interval
from florentine.baselines.arena.measures.results import changed_rules, game_label
from florentine.baselines.arena.measures.scores import Score, score_cell
from florentine.baselines.arena.measures.tables import Table, share_cell
from florentine.baselines.arena.measures.tournaments import duel_table
from florentine.baselines.arena.reports.pages import changed_pages, write_page
from florentine.baselines.arena.reports.stored_results import read_result
from florentine.baselines.notices import notice
from florentine.envs import FlorentineError
from florentine.envs.util.checks import check_name, printable
from florentine.envs.util.files import user_path


def add_arguments(parser: ArgumentParser) -> None:
    doc = "each block from <!-- results: KIND GAME PLAYERS --> to <!-- end --> is rewritten (default: docs/results.md)"
    parser.add_argument("pages", nargs="*", default=["docs/results.md"], metavar="PAGE", help=doc)
    doc = "the --json outputs of evaluate, tournament and score (default: docs/results)"
    parser.add_argument("--from", dest="folder", default="docs/results", metavar="FOLDER", help=doc)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a page is out of date")


def run(arguments: Namespace) -> None:
    if not (files := sorted(user_path(arguments.folder).glob("[!.]*.json"))):
        raise FlorentineError(f"{arguments.folder}: is no folder with .json results")
    results = _comparable({file: read_result(file) for file in files})
    for page, text in changed_pages(arguments.pages, "results", lambda words: [_table(words, results)]).items():
        if arguments.check:
            raise FlorentineError(f"{page}: its tables are out of date; run this without --check")
        write_page(page, text)
        print(f"wrote {printable(str(page))}")


def _comparable(results: dict[Path, object]) -> list[object]:
    """Those that may share a table: under one set of rules for each game, and from new deals against copies."""
    played = {file: each for file, each in results.items() if isinstance(each, Evaluation | Tournament)}
    left_out = set()
    for file, each in played.items():
        rules = {changed_rules(other) for other in played.values() if _game_of(other) == _game_of(each)}
        if len(rules) > 1 and "" not in rules:
            raise FlorentineError(
                f"{file.parent}: holds results of {each.game} under {len(rules)} sets of rules, none of them the "
                "standard one; keep each set in a folder of its own"
            )
        if len(rules) > 1 and changed_rules(each):
            notice(f"{file} is left out: it is of {game_label(each)}, and other results have the standard rules")
            left_out.add(file)
        elif isinstance(each, Evaluation) and (each.seating != "copies" or each.starts):
            notice(f"{file} is left out: the tables hold only games from new deals against copies of one bot")
            left_out.add(file)
    return [each for file, each in results.items() if file not in left_out]


def _game_of(result: Evaluation | Tournament) -> str:
    return f"{result.game}-v{result.version}"


def _table(words: str, results: Sequence[object]) -> Table:
    if not (asked := re.fullmatch(r"(\S+)(?: (\D\S*))?(?: ([0-9]{1,3}))?", words)):
        raise FlorentineError("it must name a kind of table, then a game, and optionally the players")
    kind, game, players = check_name("kind of table", asked[1], [*KINDS, "score"]), asked[2], int(asked[3] or 4)
    if kind == "score":
        return _scores([each for each in results if isinstance(each, Score)], game, int(asked[3] or 0))
    if game is None:
        raise FlorentineError(f"it must name a game after {kind}")
    own = [each for each in results if isinstance(each, Evaluation | Tournament)]
    own = [each for each in own if game in (each.game, _game_of(each))]
    if len({each.version for each in own}) > 1:
        raise FlorentineError(
            f"there are results of several versions of {game}, so it must name one, as in {_game_of(own[0])}"
        )
    table = KINDS[kind](own, players)
    if variants := list(dict.fromkeys(game_label(each) for each in own if changed_rules(each))):
        return table._replace(caption=f"{table.caption}; played as {', '.join(variants)}")
    return table


def _scores(results: Sequence[Score], game: str | None, players: int) -> Table:
    """Each stored score and the packaged bots', best first. Without `players`, those over several table sizes."""
    found = [each for result in results for each in (result, *result.by_game)]
    found = [each for each in found if game in (None, each.game, each.game.rpartition("-v")[0])]
    found = [each for each in found if (each.players == (players,) if players else len(each.players) > 1)]
    sizes = f"{players} players" if players else "all table sizes"
    if not found:
        raise FlorentineError(f"it needs a stored score at {sizes}")
    games = sorted(dict.fromkeys(each.game for each in found), key=lambda name: name == "all")
    if len({each.suite for each in found}) > 1 or len({(each.game, each.checksum) for each in found}) > len(games):
        raise FlorentineError("the stored scores come from different suites; keep each suite's in a folder of its own")
    cells: dict[str, dict[str, Score]] = {}
    for each in [*(packaged for result in found for packaged in result.packaged), *found]:
        cells.setdefault(each.label(), {})[each.game] = each
    rows = [
        [bot, *(score_cell(own[name].score, own[name].interval) if name in own else "-" for name in games)]
        for bot, own in sorted(cells.items(), key=lambda item: -mean(each.score for each in item[1].values()))
    ]
    caption = f"Score at {sizes} in {found[0].suite_label()}, with 95% intervals; 1 is an even share"
    return Table(caption, ["", *games], rows)


def _duels(results: Sequence[Evaluation | Tournament]) -> dict[tuple[str, str, int], Evaluation]:
    """Each bot against each other, by agent, opponent and table size. Of two results, the one with more games."""
    played = [cell for each in results if isinstance(each, Tournament) for cell in each.table]
    played += [each for each in results if isinstance(each, Evaluation) and each.agent != each.opponent]
    duels: dict[tuple[str, str, int], Evaluation] = {}
    for each in played:
        key = each.agent, each.opponent, each.players
        duels[key] = max(duels.get(key, each), each, key=lambda duel: duel.games)
    return duels


def _whole_table(results: Sequence[Evaluation | Tournament], players: int) -> Table:
    """Evaluations add to the tournaments' cells, so that a slow bot can be measured one rival at a time."""
    cells = [each for each in _duels(results).values() if each.players == players]
    if not cells:
        raise FlorentineError(f"it needs a stored tournament or evaluation of the game at {players} players")
    return duel_table(list(dict.fromkeys(bot for each in cells for bot in (each.agent, each.opponent))), cells)


def _seats(results: Sequence[Evaluation | Tournament], players: int) -> Table:
    """The mixed tables of each tournament, and each evaluation of a bot against itself."""
    rows = []
    for each in sorted(results, key=lambda each: each.players):
        if isinstance(each, Tournament):
            shares = [share_cell(seat.win_share, seat.interval) for seat in each.seats]
            rows.append([f"{len(each.bots)} bots mixed", str(each.players), f"{each.mixed_games:,}", *shares])
        elif each.agent == each.opponent:
            deals = max(each.games // each.players, 1)  # a bot without chance plays the same game from every seat
            shares = [
                share_cell(share, flips_interval(min(max(share, 0), 1), deals)) for share in each.win_share_by_seat
            ]
            rows.append([f"only {each.agent}", str(each.players), f"{deals:,} deals", *shares])
    if not rows:
        raise FlorentineError("it needs a stored tournament of this game, or an evaluation of a bot against itself")
    most = max(map(len, rows))
    header = ["", "players", "games", *(f"seat {seat}" for seat in range(most - 3))]
    return Table("Win share by seat", header, [row + [""] * (most - len(row)) for row in rows])


def _sizes(results: Sequence[Evaluation | Tournament], players: int) -> Table:
    """Each bot alone against a rival, at each table size."""
    cells = _duels(results)
    pairs = sorted({(opponent, agent) for agent, opponent, size in cells if size != players})
    if not pairs:
        raise FlorentineError(f"it needs stored evaluations at other than {players} players")
    sizes = sorted({size for *_, size in cells})
    rows = [["even", "", *(f"{1 / size:.1%}" for size in sizes)]]
    shown = []
    for opponent, agent in pairs:
        found = [cells.get((agent, opponent, size)) for size in sizes]
        rows.append([agent, opponent, *(share_cell(each.win_share, each.interval) if each else "-" for each in found)])
        shown += [each.games for each in found if each]
    caption = f"Win share alone against copies of the rival, with at least {min(shown):,} games each"
    return Table(caption, ["", "rival", *(f"{size} players" for size in sizes)], rows)


KINDS: dict[str, Callable[[Sequence[Evaluation | Tournament], int], Table]] = {
    "table": _whole_table,
    "seats": _seats,
    "sizes": _sizes,
}
