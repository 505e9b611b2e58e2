"""The command line that the recipes in examples/ share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from florentine import baselines, envs
from florentine.baselines.arena.play.setups import MOST_GAMES
from florentine.baselines.bots.packaged import default_bot
from florentine.envs.core.rewards import REWARDS
from florentine.envs.games import find_encoder
from florentine.envs.util.checks import check_integer, check_name
from florentine.scripts.commands.arguments import BOT_HELP, add_seed

POINTS = 30  # to one unit of reward, which keeps value targets near 1


class RecipeParser(ArgumentParser):
    """Checks its arguments before any training is spent on them."""

    def __init__(self, description: str | None, steps: int, *, single_seat: bool = False) -> None:
        super().__init__(description=description)
        self.add_argument("game", help=f"{', '.join(envs.game_names())}; NAME-v1 is its version 1")
        self.add_argument("--players", type=int, default=4, help="seats at the table (default: 4)")
        self.add_argument("--steps", type=int, default=steps, help=f"decisions to learn from (default: {steps:,})")
        self.add_argument("--reward", default="lead", help=f"{', '.join(REWARDS)} (default: lead)")
        self.add_argument("--encoder", default="features", help="features, raw or module:attribute (default: features)")
        self.add_argument("--history", type=int, default=0, help="recent moves in the observation (default: 0)")
        if single_seat:
            self.add_argument("--opponent", help="the rivals in training (default: heuristic)")
        self.add_argument("--against", nargs="+", metavar="BOT", help=BOT_HELP)
        self.add_argument("--games", type=int, default=2000, help="to evaluate on, for each bot (default: 2000)")
        add_seed(self)

    def read(self, words: Sequence[str] | None = None) -> Namespace:
        """The options, with `game` loaded, its `env_id` and `env_keywords`, and the `scale` to multiply rewards by."""
        options = self.parse_args(words)
        try:
            observed: dict[str, Any] = {"encoder": find_encoder(options.encoder), "history": options.history}
            options.game = game = envs.load(options.game, options.players, **observed)
            options.reward = check_name("reward", options.reward, REWARDS)
            check_integer("steps", options.steps, 0, 10**12)
            check_integer("games", options.games, 1, MOST_GAMES)
            check_integer("seed", options.seed, 0, 2**31 - 1)
            options.against = options.against or ["random-v0", default_bot(game)]
            if "opponent" in options:
                options.opponent = options.opponent or default_bot(game)
            for bot in [*options.against, getattr(options, "opponent", "random-v0")]:
                baselines.load_bot(bot, game)
        except envs.FlorentineError as error:
            self.error(str(error))
        # With the module in front, a new process imports it and so registers the id.
        options.env_id = f"florentine.envs:florentine/{game.name.title()}-v{game.version}"
        options.env_keywords = {"players": options.players, "reward": options.reward, **observed}
        options.scale = 1 / POINTS if options.reward in ("score", "lead") else 1.0
        return options
