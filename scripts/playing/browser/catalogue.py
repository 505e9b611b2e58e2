"""The games and the bots that a server offers. A request can only choose among these."""

import sys
from collections.abc import Sequence
from typing import Any

from florentine import envs
from florentine.baselines.bots.packaged import PACKAGED, packaged_bots, versions_of
from florentine.baselines.bots.registry import seat_bot
from florentine.envs import FlorentineError, Game
from florentine.envs.core.checks import printable, quote
from florentine.envs.core.registry import INSTALLED, REGISTERED, find_rules
from florentine.envs.core.rules import Rules, usual_players


class Catalogue:
    def __init__(self, named: Sequence[str] = ()) -> None:
        """`named` are the bots on the command line. Each is offered in the games that it can play."""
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
        """The names of the bots that play a game, those of the command line first."""
        if game.rules not in self._bots:
            names = []
            for name in self._refusals:
                try:
                    names.append(seat_bot(name, game, 0).name)
                except FlorentineError as error:
                    self._refusals[name].append(str(error))
            self._bots[game.rules] = list(dict.fromkeys([*names, *packaged_bots(game)]))
        return self._bots[game.rules]

    def check_bot(self, game: Game, name: str) -> str:
        """The offered name that a request means. A packaged bot's needs no version."""
        offered = self.bots(game)
        if name in offered:
            return name
        if name in PACKAGED and (versions := versions_of(name, game)):
            return versions[-1]
        if (bot := name.partition(":")[0]) in packaged_bots(game) and seat_bot(bot, game, 0).name == name:
            return bot  # a saved game spells out a bot's usual budget
        raise FlorentineError(
            f"the bot {quote(name)} is not offered here; choose from {', '.join(offered)}, "
            "or start the server with --against and its name"
        )

    def describe(self, game: Game) -> dict[str, Any]:
        """What the page needs to start a game of this kind."""
        rules, first = game.rules, self.bots(game)[0]
        named = [first] * (first not in packaged_bots(game))
        heuristic, network = (versions_of(bot, game)[-1:] for bot in ("heuristic", "pretrained"))
        return {
            "title": title_of(rules),
            "goal": rules.words("GOAL", ""),
            "caveat": "" if game.custom_components else rules.words("CAVEAT", ""),
            "has_secrets": rules.words("HAS_SECRETS", True),
            "players": game.players,
            "player_counts": list(rules.player_counts),
            "options": dict(rules.options),
            "bots": self.bots(game),
            "rival": [*named, *heuristic, first][0],
            "adviser": [*named, *network, *heuristic, first][0],
        }


def title_of(rules: Rules) -> str:
    return f"{rules.title} (v{rules.version})" if rules.version else rules.title
