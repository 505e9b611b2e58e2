"""Florence's rules and glossary, with the numbers of the components in use."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

from florentine.envs.engine.jit import Record
from florentine.envs.florence import state as game
from florentine.envs.florence import turns
from florentine.envs.florence.board import LOCATIONS
from florentine.envs.florence.components import scheme_names
from florentine.envs.florence.scoring import BRAGS, TIME_A_POINT
from florentine.envs.florence.words import descriptions
from florentine.envs.florence.words.descriptions import NOBLES, effect, noble_pay, weights_text
from florentine.envs.words.reader import Reader, counted, listing
from florentine.envs.words.rulebook import bullets, commas, markdown_table

FOLDER = Path(__file__).parent
RULES = (FOLDER / "rules.md").read_text("utf-8")
TERMS = tomllib.loads((FOLDER / "glossary.toml").read_text("utf-8"))
GOAL = (
    "Have the most points after nine rounds. You spend time to put your family in queues, and most points come from "
    "standing near the front where a noble's carriage stops, and from bragging."
)
ERAS = ("1 to 3", "4 to 6", "7 to 9")
HOW_TO = """\
- On your turn, choose an action such as **Dispatch a debutante**, and then its place on the board. Actions cost time.
- When you have spent enough, choose **Pass** and a location for your ring. The round ends when all have passed.
- Coloured arrows show where each noble's carriage will drive. A flag marks its stop, where the queue is paid.
- Point at anything on the board, or tap it, to have it explained."""


def _lists(components: Record, reader: Reader) -> dict[str, str]:
    """The lists and the table that the rules name."""
    pay = [
        [rounds, components.prime_pay[era], *(noble_pay(components, era, noble) for noble in range(game.NOBLES))]
        for era, rounds in enumerate(ERAS)
    ]
    scandals = {name: _scandal(components, scandal) for scandal, name in enumerate(game.SCANDAL_NAMES)}
    return {
        "pay": markdown_table(["rounds", "prime", *NOBLES], pay),
        "tiles": bullets({name: _tile(components, tile) for tile, name in enumerate(game.TILE_NAMES)}, reader),
        "scandals": bullets(scandals, reader),
        "schemes": "; ".join(map(listing, scheme_names(components))),
    }


def pieces(components: Record, reader: Reader) -> dict[str, str]:
    """The glossary's entries for the tiles and the scandals."""
    cards = {name: f"A brag tile. It {_tile(components, tile)}" for tile, name in enumerate(game.TILE_NAMES)}
    for scandal, name in enumerate(game.SCANDAL_NAMES):
        cards[name] = f"A scandal{reader.note('stand-in')}. {_scandal(components, scandal)}"
    return cards


def _tile(components: Record, tile: int) -> str:
    itself = ", counting this one" if components.weights[tile, BRAGS] else ""
    return f"scores {weights_text(components, tile)}{itself}."


def _scandal(components: Record, scandal: int) -> str:
    noble, copies = NOBLES[scandal // game.SCANDALS_A_NOBLE], components.scandal_copies[scandal]
    return f"For {components.scandal_time[scandal]} time, {effect(components, scandal)}. {noble}'s pile has {copies}."


def _by_era(amounts: Iterable[object]) -> str:
    return "; ".join(f"{amount} in rounds {rounds}" for amount, rounds in zip(amounts, ERAS, strict=True))


def _route(components: Record) -> str:
    route = [0]
    for _ in range(LOCATIONS):
        route.append(components.route_next[route[-1]])
    return commas(location + 1 for location in route)


def numbers(components: Record, reader: Reader) -> dict[str, object]:
    """The numbers and the phrases that the templates name."""
    pays = {
        f"{name}_pay": _by_era(noble_pay(components, era, noble) for era in range(game.ERAS))
        for noble, name in enumerate(game.NOBLE_NAMES)
    }
    sizes = [f"{components.queue_size[players]} figures with {players} players" for players in game.PLAYER_COUNTS]
    return {
        **pays,
        **_lists(components, reader),
        "goal": GOAL,
        "route": _route(components),
        "queue_sizes": listing(sizes),
        "family": listing(map(counted, game.FAMILY, game.RANK_NAMES)),
        "debutantes": game.FAMILY[game.DEBUTANTE],
        "donnas": game.FAMILY[game.DONNA],
        "most_time": game.MOST_TIME,
        "markers": game.MARKERS,
        "hand_limit": game.HAND_LIMIT,
        "first_gifts": game.GIFTS[0],
        "later_gifts": f"{game.GIFTS[1]} more gifts in round 4, and {game.GIFTS[2]} in round 7",
        "prime_pay": _by_era(components.prime_pay),
        "bands": listing(map(descriptions.band_text, range(game.BANDS))),
        "dispatch_time": turns.DISPATCH_TIME,
        "promote_time": turns.PROMOTE_TIME,
        "move_time": turns.MOVE_TIME,
        "rush_time": turns.RUSH_TIME,
        "brag_time": turns.BRAG_TIME,
        "gift_time": turns.GIFT_TIME,
        "first_pass_time": turns.FIRST_PASS_TIME,
        "time_a_point": TIME_A_POINT,
        "guard": descriptions.guard_text(reader),
        "spy": descriptions.spy_text(components, reader),
        "bouncer": descriptions.BOUNCER,
        "scheme": f"At the end it pays {descriptions.scheme_pay(components)}{reader.note('stand-in')}.",
    }
