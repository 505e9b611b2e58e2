"""A batched Monte Carlo tree search for Medici, guided by a network as in AlphaZero, on the public interface alone.

The tree holds the searcher's own decisions. Each descent is played in a world of its own, with the secrets dealt
afresh, and the network moves for the rivals. A wave of descents is one `Batch`, and one call of the network a step.
"""

from argparse import ArgumentParser
from collections import defaultdict

import numpy as np

from florentine import baselines, envs

LEAD_WEIGHT = 1 / 30  # the value of Medici's pretrained-v0 is the win share to come, and this for each point of lead
EXPLORATION = 1.5


class Node:
    """A decision of the searcher's, reached by one sequence of its own actions in any world."""

    def __init__(self, actions: int) -> None:
        self.tries = np.zeros(actions)  # counted on the way down, so that the descents of a wave spread out
        self.results = np.zeros(actions)  # how many of those have come back
        self.totals = np.zeros(actions)
        self.children: dict[int, Node] = defaultdict(lambda: Node(actions))

    def select(self, probabilities: np.ndarray, mask: np.ndarray) -> int:
        """The PUCT rule. An action with no result yet is taken to be as good as the node's mean."""
        usual = self.totals.sum() / max(self.results.sum(), 1)
        means = (self.totals + usual) / (self.results + 1)
        bonus = EXPLORATION * probabilities * np.sqrt(self.tries.sum() + 1) / (self.tries + 1)
        action = int(np.where(mask, means + bonus, -np.inf).argmax())
        self.tries[action] += 1
        return action


class TreeSearch:
    """On the command line it is `tree_search:TreeSearch`."""

    name = "tree-search"

    def __init__(self, game: envs.Game, seed: int = 0, waves: int = 6, width: int = 16) -> None:
        self.network = baselines.load_bot("pretrained-v0", game)
        self.rng, self.waves, self.width = np.random.default_rng(seed), waves, width

    def act(self, state: envs.State) -> int:
        start, root = envs.Batch.from_states([state], reward="lead"), Node(state.game.num_actions)
        for _ in range(self.waves):
            self.descend(start.take([0] * self.width), root, state.player)
        return int(root.tries.argmax())

    def descend(self, forks: envs.Batch, root: Node, seat: int | None) -> None:
        """Play each fork down the tree to a new node or the game's end, and add its return along its path."""
        step = forks.resample(int(self.rng.integers(2**31)))
        nodes, returns = [root] * forks.size, np.zeros(forks.size)
        paths: list[list[tuple[Node, int]]] = [[] for _ in nodes]
        rows = np.arange(forks.size)
        while len(rows):
            probabilities, values = self.network.assess_many(step.observation[rows], step.action_mask[rows])
            actions, going = probabilities.argmax(axis=1), np.ones(len(rows), bool)
            for index in np.flatnonzero(step.player[rows] == seat):
                row = rows[index]
                node = nodes[row]
                if paths[row] and not paths[row][-1][0].results[paths[row][-1][1]]:  # nobody has been here yet
                    returns[row] += values[index]
                    going[index] = False
                else:
                    actions[index] = action = node.select(probabilities[index], step.action_mask[row])
                    paths[row].append((node, action))
                    nodes[row] = node.children[action]
            rows = rows[going]
            step = forks.step(actions[going], rows)
            returns += LEAD_WEIGHT * step.rewards[:, seat] + step.win_shares[:, seat]
            rows = rows[~step.done[rows]]
        for path, result in zip(paths, returns, strict=True):
            for node, action in path:
                node.results[action] += 1
                node.totals[action] += result


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--waves", type=int, default=6)
    options, game = parser.parse_args(), envs.load("medici", players=4)
    print(baselines.evaluate(game, TreeSearch(game, waves=options.waves), "pretrained-v0", options.games))
