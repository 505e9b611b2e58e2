"""The four rewards, and the win shares that they rest on."""

from florentine.envs.engine.jit import Array, jit
from florentine.envs.util.checks import check_name

REWARDS = ("win", "rank", "score", "lead")
WIN, RANK, SCORE, LEAD = range(4)


def reward_mode(name: str) -> int:
    return REWARDS.index(check_name("reward", name, REWARDS))


def forfeit_penalty(mode: int) -> float:
    """What an illegal action costs."""
    return -1.0 if mode in (WIN, RANK) else -100.0


@jit
def share_wins(standings: Array, players: int, shares: Array) -> None:
    best, winners = standings[0], 0
    for seat in range(players):
        best = max(best, standings[seat])
    for seat in range(players):
        winners += standings[seat] == best
    for seat in range(players):
        shares[seat] = 1 / winners if standings[seat] == best else 0.0


@jit
def pay_move(mode: int, before: Array, after: Array, players: int, rewards: Array) -> None:
    """The rewards for a change of scores."""
    total = 0
    for seat in range(players):
        total += after[seat] - before[seat]
    for seat in range(players):
        change = after[seat] - before[seat]
        if mode == LEAD:
            rewards[seat] = change - (total - change) / (players - 1)
        else:
            rewards[seat] = change if mode == SCORE else 0


@jit
def pay_result(mode: int, standings: Array, shares: Array, players: int, rewards: Array) -> None:
    """The rewards for the end of the game."""
    for seat in range(players):
        if mode == WIN:
            rewards[seat] = (players * shares[seat] - 1) / (players - 1)
        elif mode == RANK:
            margin = 0
            for rival in range(players):
                margin += int(standings[seat] > standings[rival]) - int(standings[seat] < standings[rival])
            rewards[seat] = margin / (players - 1)
