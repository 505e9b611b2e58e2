"""A Princes bot that reads the auctions so far, and drives up the price for a rival who has paid much more before.

It shows `sit` and `state.history`. The idea does not make it stronger than the heuristic that it is built on.
"""

from argparse import ArgumentParser
from collections import Counter

from florentine import baselines, envs

OPENING_BID, RAISE = 200, 100
MARGIN = 600  # a rival's limit falls as the game goes on, so stop this far below what they once bid


class PriceDriver:
    """Plays as `heuristic-v0` does, but for some raises. On the command line it is `price_driver:PriceDriver`."""

    name = "price-driver"

    def __init__(self, game: envs.Game, seed: int = 0) -> None:
        self.heuristic = baselines.load_bot("heuristic-v0", game)

    def sit(self, seat: int) -> "Seat":
        return Seat(self)


class Seat:
    """What one seat remembers of one game."""

    def __init__(self, bot: PriceDriver) -> None:
        self.heuristic = bot.heuristic
        self.moves_read = 0
        self.item, self.price, self.leader = "", 0, 0  # of the latest auction
        self.highest_bids: Counter[tuple[int, str]] = Counter()  # by seat and item

    def read(self, history: list[tuple[int, str]]) -> None:
        for mover, move in history[self.moves_read :]:
            if move.startswith("open "):
                self.item, self.price = move.removeprefix("open "), OPENING_BID
            elif move == "raise":
                self.price += RAISE
            else:
                continue
            self.leader = mover
            self.highest_bids[mover, self.item] = max(self.highest_bids[mover, self.item], self.price)
        self.moves_read = len(history)

    def act(self, state: envs.State) -> int | str:
        action = self.heuristic.act(state)
        if state.game.action_name(action) != "pass" or not state.is_legal("raise"):
            return action
        self.read(state.history())
        return "raise" if self.price + MARGIN <= self.highest_bids[self.leader, self.item] else action


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    game = envs.load("princes", players=4)
    print(baselines.evaluate(game, PriceDriver(game), "heuristic-v0", parser.parse_args().games))
