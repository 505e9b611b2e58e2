"""One agent against its rivals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace

from florentine.baselines.arena.measures.intervals import share_interval
from florentine.baselines.arena.measures.results import RESULT_FORMAT, game_fields, game_label
from florentine.baselines.arena.measures.tables import Table, html_lines, share_cell
from florentine.baselines.arena.play.chunks import Outcome, agents_part
from florentine.baselines.arena.play.matches import PlayOptions
from florentine.baselines.arena.play.setups import MOST_GAMES, USUAL_GAMES, Setup
from florentine.baselines.bots.registry import HEURISTIC, BotLike
from florentine.envs import Game, State
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import printable
from florentine.envs.util.files import PathLike

__all__ = ["MOST_GAMES", "Evaluation", "evaluate", "summarize", "summarize_setup"]


@dataclass(frozen=True)
class Evaluation:
    """How an agent did in `evaluate`. `print` shows a summary, and a notebook shows a table.

    Attributes:
        game: The game's name.
        version: The game's version.
        players: The seats at the table.
        agent: The agent's name.
        opponent: The opponent's name; with several rivals, all their names.
        games: How many were played.
        seed: As it was given.
        win_share: The agent's mean share of the win. A shared win counts as its fraction, and equal players get
            `1 / players`.
        interval: Its 95% interval, which covers the luck of the deals and not that of a training seed. The games of a
            deal are not independent, so the unit is the deal. It is Wilson's interval for the number of coin flips that
            the deals are worth, with a Poisson bound where there are only a few wins or losses. It is never of zero
            width.
        mean_score: The agent's mean final score.
        opponent_mean_score: That of one rival.
        win_share_by_seat: The agent's win share in each seat.
        errors: The moves of all the bots that failed, and were replaced.
        opponent_errors: How many of those were the rivals'.
        by_deal: The agent's win share on each deal, or from each start position.
        format: Of the result as JSON. One in format 1 lacks the fields below.
        options: The rule options that were on.
        components: A checksum of corrected components; empty for the packaged ones.
        seating: `copies` of the opponent, rivals `drawn` for each deal, or a `lineup`.
        rivals: Their names, unless they were copies.
        starts: How many positions the games started from; 0 for new deals.
        score_by_deal: The agent's mean score on each deal.
    """

    game: str
    version: int
    players: int
    agent: str
    opponent: str
    games: int
    seed: int
    win_share: float
    interval: tuple[float, float]
    mean_score: float
    opponent_mean_score: float
    win_share_by_seat: tuple[float, ...]
    errors: int = 0
    opponent_errors: int = 0
    by_deal: tuple[float, ...] = field(default=(), repr=False)
    format: int = 1
    options: tuple[str, ...] = ()
    components: str = ""
    seating: str = "copies"
    rivals: tuple[str, ...] = ()
    starts: int = 0
    score_by_deal: tuple[float, ...] = field(default=(), repr=False)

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
        """Return who sat against the agent, as in `3 x heuristic-v0`."""
        if self.seating == "lineup":
            return f"{self.opponent} in that order"
        if self.seating == "drawn":
            return f"{self.players - 1} x ({self.opponent})"
        return f"{self.players - 1} x {self.opponent}"

    def describe_games(self) -> str:
        """Return what was played, as in `2,000 games of medici-v0`."""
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

    The deals are cut into fixed chunks with their own seeds, so the result does not depend on who plays which.

    With `keep`, the same call after Ctrl-C, a crash or a bot's error gives the result that an unbroken one would. One
    folder can serve many calls. With more `games` it reuses whole chunks, but the games of `search` and of a bot that
    has only `act` are cut anew and played again. The folder refuses another game, table size, options, components or
    seed, and anything that has changed under the same name:

    - The rules and the encoder are known by all that 64 random games show.
    - A packaged bot is known by its versioned name, and a run, weights or an ONNX file by its bytes.
    - Your own bot is known by the source of its class or policy, and by its moves in a few trial games, which it plays
      at each call. A change that shows in neither goes unnoticed. If it does not repeat those moves, it gets a warning,
      and all its games are played anew.
    - To decide for yourself, give your bot a `fingerprint` attribute: a string that you change whenever its play
      changes. It then plays no trial games.

    Args:
        game: The game, from `envs.load`.
        agent: A bot, or anything that `load_bot` takes.
        opponent: The bot in the other seats; by default the game's newest heuristic, or `random` if it has none. From a
            list, each rival is drawn for each deal, and a bot that is listed twice is drawn twice as often.
        games: How many to play, rounded up to whole deals. With `starts` it is rounded up to whole rounds of all the
            positions, and is by default one round.
        seed: Decides the deals, the drawn rivals and the bots' chance.
        lineup: In place of `opponent`, a bot for each other seat, clockwise from the agent.
        starts: Unfinished games to play on from every seat, in place of new deals. They need the game's players,
            options and components. Each keeps its secrets and the order of its decks; to vary those, pass several
            `state.resample(seed)`. The interval takes a position as its unit, so more rounds of a few positions leave
            it wide. A bot with a memory is first shown its seat's earlier decisions, so it cannot start from a
            resampled state.
        workers: How many processes play, each with one thread for NumPy's products. They end when their parent does.
        progress: Whether a terminal shows a progress bar.
        executor: Any `concurrent.futures.Executor` to play on in place of `workers`, such as a Dask client's
            `get_executor()`. It is left running. Its workers need florentine and the module of any `module:attribute`
            bot; weights are read once and sent to them.
        on_error: `raise` stops at a bot's failed move. `random` replaces the move, and counts it in `errors`.
        move_seconds: A move that takes longer on the clock fails, so a result may not repeat. Importing and compiling
            are not counted. A bot that is asked for many games at once gets the time of all those moves, up to a
            minute, and if it fails is asked again for each alone. A slow move is interrupted when it next runs Python
            code; on Windows and in an executor's threads it is left running in the background.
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
    shares, scores, errors = map(agents_part, outcome)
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
