"""One agent against its rivals."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace

from florentine.baselines.arena.chunks import Outcome
from florentine.baselines.arena.intervals import share_interval
from florentine.baselines.arena.matches import RESULT_FORMAT, PlayOptions
from florentine.baselines.arena.setups import MOST_GAMES, USUAL_GAMES, Setup
from florentine.baselines.arena.tables import Table, html_lines, share_cell
from florentine.baselines.arena.variants import game_fields, game_label
from florentine.baselines.bots.registry import HEURISTIC, BotLike
from florentine.envs import Game, State
from florentine.envs.core.checks import printable
from florentine.envs.core.files import PathLike
from florentine.envs.engine.jit import Array

__all__ = ["MOST_GAMES", "Evaluation", "evaluate", "summarize", "summarize_setup"]


@dataclass(frozen=True)
class Evaluation:
    """How an agent did. Equal players get a `win_share` of 1 / players."""

    game: str
    version: int
    players: int
    agent: str
    opponent: str  # with several rivals, all their names
    games: int
    seed: int
    win_share: float
    interval: tuple[float, float]  # 95%, with a deal as the unit
    mean_score: float
    opponent_mean_score: float
    win_share_by_seat: tuple[float, ...]
    errors: int = 0  # moves that failed, and were replaced
    opponent_errors: int = 0  # how many of those were the opponent's
    by_deal: tuple[float, ...] = field(default=(), repr=False)  # the win share on each deal, or from each start
    format: int = 1  # a result in that format lacks the fields below
    options: tuple[str, ...] = ()  # the rule options that were on
    components: str = ""  # a checksum of corrected components
    seating: str = "copies"  # of the opponent; or the rivals were "drawn" for each deal, or sat as a "lineup"
    rivals: tuple[str, ...] = ()  # unless they were copies
    starts: int = 0  # how many positions the games started from, in place of new deals
    score_by_deal: tuple[float, ...] = field(default=(), repr=False)  # the agent's mean score on each deal

    def __str__(self) -> str:
        low, high = self.interval
        lines = [
            printable(self._title()),
            f"win share {self.win_share:.1%} (95% interval {low:.1%} to {high:.1%}; even is {1 / self.players:.1%})",
            f"mean score {self.mean_score:.1f} against {self.opponent_mean_score:.1f}",
        ]
        if self.errors:
            lines.append(self._failures())
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        rows = [
            ["win share (95% interval)", share_cell(self.win_share, self.interval)],
            ["even share", f"{1 / self.players:.1%}"],
            ["win share by seat", ", ".join(f"{share:.1%}" for share in self.win_share_by_seat)],
            ["mean score", f"{self.mean_score:.1f} against {self.opponent_mean_score:.1f}"],
        ]
        page = Table(self._title(), [], rows).html()
        return page + html_lines(self._failures()) if self.errors else page

    def describe_rivals(self) -> str:
        """Who sat against the agent, as in `3 x heuristic-v0`."""
        if self.seating == "lineup":
            return f"{self.opponent} in that order"
        if self.seating == "drawn":
            return f"{self.players - 1} x ({self.opponent})"
        return f"{self.players - 1} x {self.opponent}"

    def describe_games(self) -> str:
        """What was played, as in `2,000 games of medici-v0`."""
        games = f"{self.games:,} games of {game_label(self)}"
        if self.starts:
            games += f" from {self.starts:,} start position{'s' if self.starts > 1 else ''}"
        return games

    def _title(self) -> str:
        return f"{self.agent} against {self.describe_rivals()}, {self.describe_games()}"

    def _failures(self) -> str:
        return f"{self.errors:,} failed moves were replaced at random, {self.opponent_errors:,} of them the opponent's"


def evaluate(
    game: Game,
    agent: BotLike,
    opponent: BotLike | Sequence[BotLike] = HEURISTIC,
    games: int = USUAL_GAMES,
    seed: int = 0,
    *,
    lineup: Sequence[BotLike] | None = None,
    starts: Iterable[State] | None = None,
    workers: int = 1,
    progress: bool = False,
    executor: Executor | None = None,
    on_error: str = "raise",
    move_seconds: float | None = None,
    keep: PathLike | None = None,
) -> Evaluation:
    """Measure an agent, by playing each deal once from every seat.

    Args:
        game: The game, from `envs.load`.
        agent: A bot, its name, or the path of a training run.
        opponent: The bot in the other seats. From a list, each rival is drawn for each deal.
        games: It is rounded up to whole deals. With `starts`, it is rounded up to whole rounds of all the positions,
            and is by default one round.
        seed: It decides the deals, the drawn rivals and the bots' chance.
        lineup: In place of `opponent`, a bot for each other seat, clockwise from the agent.
        starts: States of unfinished games to play on from, in place of new deals.
        workers: How many processes play. The result does not depend on it.
        progress: Whether a terminal shows a progress bar.
        executor: Where to play, in place of `workers`.
        on_error: "raise" stops at a bot's failed move. "random" replaces the move, and counts it.
        move_seconds: A move that takes longer fails.
        keep: A folder that keeps finished games, from which a later call resumes.

    Returns:
        The win share with its 95% interval, and the mean scores.

    Raises:
        BotError: A bot raised, took too long or played an illegal move.
        FlorentineError: An argument is wrong, or `keep` holds the games of other rules or of a changed bot.
    """
    options = PlayOptions(workers, progress, executor, on_error, move_seconds, keep)
    setup = Setup(game, [agent], opponent, lineup, starts, games, seed)
    (outcome,) = setup.entrants.play([setup.match(0)], setup.seed, options)
    return summarize_setup(setup, 0, outcome)


def summarize_setup(setup: Setup, agent: int, outcome: Outcome) -> Evaluation:
    """The result of `setup.match(agent)`."""
    name, starts = setup.entrants.names[agent], len(setup.starts)
    result = summarize(setup.game, name, setup.rivals[0], setup.seed, outcome, starts)
    if setup.seating == "copies":
        return result
    opponent = (" or " if setup.seating == "drawn" else ", ").join(setup.rivals)
    return replace(result, opponent=opponent, seating=setup.seating, rivals=setup.rivals)


def summarize(game: Game, agent: str, opponent: str, seed: int, outcome: Outcome, starts: int = 0) -> Evaluation:
    """The result of a match in which the agent's seat is the number of the turn."""
    shares, scores, errors = (each.diagonal(axis1=1, axis2=2) for each in outcome)
    by_deal = _by_deal(shares, starts)
    return Evaluation(
        **game_fields(game),
        format=RESULT_FORMAT,
        agent=agent,
        opponent=opponent,
        games=shares.size,
        seed=seed,
        win_share=float(shares.mean()),
        interval=share_interval(by_deal),
        mean_score=float(scores.mean()),
        opponent_mean_score=float(outcome.scores.sum() - scores.sum()) / shares.size / (game.players - 1),
        win_share_by_seat=tuple(shares.mean(axis=0).tolist()),
        errors=int(outcome.errors.sum()),
        opponent_errors=int(outcome.errors.sum() - errors.sum()),
        by_deal=tuple(by_deal.tolist()),
        starts=starts,
        score_by_deal=tuple(_by_deal(scores, starts).tolist()),
    )


def _by_deal(values: Array, starts: int) -> Array:
    """All the rounds of one start position count as one deal, since bots without chance repeat themselves in them."""
    means = values.mean(axis=1)
    return means.reshape(-1, starts).mean(axis=0) if starts else means
