"""The games and the bots that a server offers. A request can only choose among these."""

import sys
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from florentine import envs
from florentine.baselines.bots.packaged import PACKAGED, packaged_bots, versions_of
from florentine.baselines.bots.registry import seat_bot
from florentine.envs import FlorentineError, Game
from florentine.envs.core.registry import INSTALLED, REGISTERED, find_rules
from florentine.envs.core.rules import Rules, usual_players
from florentine.envs.drawing.canvas import seat_colour, seat_initial, seat_name
from florentine.envs.util.checks import printable, quote
from florentine.envs.words.reader import capitalised
from florentine.scripts.playing.bot_names import identity, loadable_name, names_code

# Each kind of packaged bot, from the weakest to the strongest, with a title and a line for a player.
# A packaged bot that is missing here is offered all the same, among the other bots.
KINDS = {
    "random": ("Random", "Plays any legal move. Good for learning the rules."),
    "novice": ("Novice", "Follows rules of thumb, but often slips."),
    "heuristic": ("Steady", "Follows rules of thumb, and never slips."),
    "search": ("Planner", "Plays its best few ideas out to the end before it moves."),
    "pretrained": ("Trained", "A neural network that has learned the game by playing it."),
    "expert": ("Expert", "The neural network, looking ahead before it moves."),
}
GROUPS = RANKED, OTHERS, OLDER = "From weakest to strongest", "Other bots", "Older versions"


class Rung(NamedTuple):
    """A bot in the page's menus: the name that loads it, a title and a line for a player, and one of `GROUPS`."""

    name: str
    title: str
    about: str
    group: str


class Catalogue:
    """The installed games, and the bots that play each.

    Args:
        named: The bots on the command line. Each is offered in the games that it can play.

    Attributes:
        games: Each at its usual table size, by the name that a request gives.

    Raises:
        FlorentineError: A named bot can play no game.
    """

    def __init__(self, named: Sequence[str] = ()) -> None:
        self.games: dict[str, Game] = {}
        for name, version in dict.fromkeys([*INSTALLED, *REGISTERED]):
            try:
                rules = find_rules(name, version)
                self.games[rules.full_name if version else name] = envs.load(rules, usual_players(rules))
            except FlorentineError as error:  # another package's broken game should not stop the others
                print(f"florentine: {printable(str(error))}", file=sys.stderr)
        self._bots: dict[Rules, list[str]] = {}
        self._refusals: dict[str, list[str]] = {name: [] for name in named}  # why each cannot play a game
        for game in self.games.values():
            self.bots(game)
        for name, causes in self._refusals.items():
            if len(causes) == len(self._bots):
                raise FlorentineError(f"{quote(name)} can play no game: {'; '.join(dict.fromkeys(causes))}")

    def bots(self, game: Game) -> list[str]:
        """Return the names of the bots that play a game, those of the command line first."""
        if game.rules not in self._bots:
            names = []
            for name in self._refusals:
                try:
                    names.append(loadable_name(name, seat_bot(name, game, 0)))
                except FlorentineError as error:
                    self._refusals[name].append(str(error))
            self._bots[game.rules] = list({identity(name): name for name in [*names, *packaged_bots(game)]}.values())
        return self._bots[game.rules]

    def check_bot(self, game: Game, name: str) -> str:
        """Return the offered name that a request means.

        Args:
            game: That the bot is to play.
            name: From a request or a saved game. A packaged bot's needs no version, and a path may be spelled in any
                way.

        Raises:
            FlorentineError: No such bot is on offer.
        """
        offered = self.bots(game)
        if same := [each for each in offered if identity(each) == identity(name)]:
            return same[0]
        if name in PACKAGED and (versions := versions_of(name, game)):
            return versions[-1]
        if (bot := name.partition(":")[0]) in packaged_bots(game) and seat_bot(bot, game, 0).name == name:
            return bot  # a saved game spells out a bot's usual budget
        raise FlorentineError(
            f"the bot {quote(name)} is not offered here; choose from {', '.join(offered)}, "
            "or start the server with --against and its name"
        )

    def describe(self, game: Game) -> dict[str, Any]:
        """Return what the page needs to start a game of this kind: its words, table sizes, options and bots."""
        rules, words, packaged = game.rules, game.rules.words, packaged_bots(game)
        # Weights say which game they are for. Code does not, so it plays only where it is chosen.
        named = [name for name in self.bots(game) if name not in packaged and not names_code(name)]
        heuristic, network = (versions_of(bot, game)[-1:] for bot in ("heuristic", "pretrained"))
        return {
            "title": title_of(rules),
            "goal": words.goal,
            "unit": words.unit,
            "caveat": "" if game.custom_components else words.caveat,
            "has_secrets": words.has_secrets,
            "players": game.players,
            "player_counts": list(rules.player_counts),
            "colours": [describe_colour(seat) for seat in range(max(rules.player_counts))],
            "options": {name: words.options.get(name, capitalised(text)) for name, text in rules.options.items()},
            "ladder": self._ladder(game),
            "rival": [*named, *heuristic, *packaged][0],
            "adviser": [*network, *heuristic, *packaged][0],
        }

    def _ladder(self, game: Game) -> list[dict[str, str]]:
        """Every bot on offer, in the order of the page's menus."""
        packaged = _packaged_rungs(game)
        named = [name for name in self.bots(game) if name not in packaged]
        rungs = [
            *packaged.values(),
            *(Rung(name, name, "Named when the server was started.", OTHERS) for name in named),
        ]
        return [rung._asdict() for rung in sorted(rungs, key=lambda rung: GROUPS.index(rung.group))]


@lru_cache(maxsize=16)  # it looks at the disk, and every frame names the bots
def _packaged_rungs(game: Game) -> dict[str, Rung]:
    rungs = {}
    for kind in dict.fromkeys([*KINDS, *PACKAGED]):
        title, about = KINDS.get(kind, (kind.replace("-", " ").title(), "Another bot that comes with Florentine."))
        for age, name in enumerate(reversed(versions_of(kind, game))):
            if age:
                rungs[name] = Rung(name, f"{title} {name.rpartition('-')[2]}", f"An older version. {about}", OLDER)
            else:
                rungs[name] = Rung(name, title, about, RANKED if kind in KINDS else OTHERS)
    return rungs


def bot_title(name: str, game: Game) -> str:
    """Return what a player calls the bot of this name. One that is not packaged keeps its name."""
    rung = None if "@" in name else _packaged_rungs(game).get(name.partition(":")[0])
    return rung.title if rung else name


def describe_colour(seat: int) -> dict[str, str]:
    """Return how players tell a seat from the others: its `colour`, that colour's `label`, and its `initial`."""
    return {"colour": seat_colour(seat), "label": seat_name(seat), "initial": seat_initial(seat)}


def title_of(rules: Rules) -> str:
    """Return a game's title, with its version if that is not the first."""
    return f"{rules.title} (v{rules.version})" if rules.version else rules.title
