"""One agent against its rivals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import Any

from florentine.baselines.arena.measures.intervals import share_interval
from florentine.baselines.arena.measures.notes import component_notes
from florentine.baselines.arena.measures.results import RESULT_FORMAT, game_fields, game_label
from florentine.baselines.arena.measures.tables import Table, html_lines, share_cell
from florentine.baselines.arena.play.chunks import Outcome, agents_part
from florentine.baselines.arena.play.league import Rivals
from florentine.baselines.arena.play.matches import PlayOptions
from florentine.baselines.arena.play.setups import Setup
from florentine.baselines.bots.registry import BotLike
from florentine.envs import Game, State
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import printable
from florentine.envs.util.files import PathLike

MOST_NAMED = 8  # entries of a weighted league


@dataclass(frozen=True)
class Evaluation:
    """How an agent did in `evaluate`. `print` shows a summary, and a notebook shows a table.

    Attributes:
        game: The game's name.
        version: The game's version.
        players: The seats at the table.
        agent: The agent's name.
        opponent: The opponent's name; with several rivals, all their names, and their weights if those differ.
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
        by_deal: The agent's win share on each deal, or from each start position. Where each seat is dealt afresh,
            a deal stands for the games of one line-up.
        format: Of the result as JSON. One in format 1 lacks the fields below.
        options: The rule options that were on.
        components: A checksum of corrected components; empty for the packaged ones.
        seating: `copies` of the opponent, rivals `drawn` for each deal, one `lineup`, or `lineups` drawn whole.
        rivals: Their names, unless they were copies. Of `lineups`, each is written as `(a, a, b)`.
        starts: How many positions the games started from; 0 for new deals.
        score_by_deal: The agent's mean score on each deal.
        weights: Each of the `rivals`' share of the draws, if they were drawn. Formats 1 and 2 lack this and `notes`.
        notes: What else a reader should know, such as that a network learnt with other components.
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
    weights: tuple[float, ...] = ()
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        low, high = self.interval
        lines = [
            printable(self._title()),
            f"win share {self.win_share:.1%} (95% interval {low:.1%} to {high:.1%}; even is {1 / self.players:.1%})",
            f"mean score {self.mean_score:.1f} against {self.opponent_mean_score:.1f}",
        ]
        return "\n".join([*lines, *map(printable, self._remarks())])

    def _repr_html_(self) -> str:
        rows = [
            ["win share (95% interval)", share_cell(self.win_share, self.interval)],
            ["even share", f"{1 / self.players:.1%}"],
            ["win share by seat", ", ".join(f"{share:.1%}" for share in self.win_share_by_seat)],
            ["mean score", f"{self.mean_score:.1f} against {self.opponent_mean_score:.1f}"],
        ]
        page = Table(self._title(), [], rows).html()
        return page + html_lines("\n".join(self._remarks())) if self._remarks() else page

    def describe_rivals(self) -> str:
        """Return who sat against the agent, as in `3 x heuristic-v0`."""
        if self.seating == "lineup":
            return f"{self.opponent} in that order"
        if self.seating == "lineups":
            return self.opponent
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

    def _remarks(self) -> list[str]:
        failed = (
            f"{self.errors:,} failed moves were replaced at random, {self.opponent_errors:,} of them the opponent's"
        )
        return [*self.notes, failed] if self.errors else list(self.notes)


def evaluate(
    game: Game,
    agent: BotLike,
    opponent: Rivals | None = None,
    games: int | None = None,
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
    """Measure an agent in every seat equally often.

    Each deal is played once from every seat. If a bot at the table runs your code and is no `PolicyBot`, each seat gets
    a fresh deal instead, so that nothing it remembers shows it a secret. The deals are cut into fixed chunks with their
    own seeds, so the result does not depend on who plays which.

    With `keep`, the same call after Ctrl-C, a crash or a bot's error gives the result that an unbroken one would. One
    folder can serve many calls. With more `games` it reuses whole chunks, but the games of `search` and of a bot that
    has only `act` are cut anew and played again. The folder refuses another game, table size, options, components or
    seed, and anything that has changed under the same name:

    - A packaged bot or game is known by its versioned name.
    - A run, weights or an ONNX file is known by its bytes, and a game of your own by its compiled code.
    - Any other bot, and an `Encoder`, needs a `fingerprint` attribute: a string that you change whenever its code or
      its weights change. Without one it is refused before any game.

    Args:
        game: The game, from `envs.load`.
        agent: A bot, anything that `load_bot` takes, or a class or function that makes a bot from `(game, seed)`.
        opponent: The bot in the other seats; by default the game's newest heuristic, or `random` if it has none. From a
            list, each rival is drawn for each deal, and a bot that is listed twice is drawn twice as often. A dict
            gives each bot a weight, and a key that is a tuple is a whole line-up, clockwise from the agent.
        games: How many to play, rounded up to whole deals; by default 2,000. With `starts` it is rounded up to whole
            rounds of all the positions, and is by default one round.
        seed: Decides the deals, the drawn rivals and the bots' chance.
        lineup: In place of `opponent`, a bot for each other seat, clockwise from the agent.
        starts: Unfinished games to play on from every seat, in place of new deals. They need the game's players,
            options and components. Each keeps its secrets and the order of its decks; to vary those, pass several
            `state.resample(seed)`. Every seat meets the same secrets, so a factory makes a bot for each seat, and an
            object that changes as it plays is refused unless it is a `PolicyBot`.
            The interval takes a position as its unit, so more rounds of a few positions leave it wide. A bot with a
            memory is first shown its seat's earlier decisions, so it cannot start from a resampled state.
        workers: How many processes play, each with one thread for NumPy's products. They end when their parent does.
            They play with copies, so an object that changes as it plays is refused; pass its factory.
        progress: Whether a terminal shows a progress bar.
        executor: Any `concurrent.futures.Executor` to play on in place of `workers`, such as a Dask client's
            `get_executor()`. It is left running. Its workers need florentine and the module of any `module:attribute`
            bot; weights are read once and sent to them. Threads share the bots, so they too refuse an object that
            changes as it plays.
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
    result = summarize(setup.game, name, "", setup.seed, outcome, starts)
    notes = component_notes(setup.game, [setup.entrants.seated[index] for index in (agent, *setup.rivals)])
    return replace(result, notes=tuple(notes), **_rival_fields(setup))


def _rival_fields(setup: Setup) -> dict[str, Any]:
    names, shares = [setup.entrants.names[index] for index in setup.league.bots], setup.league.shares()
    entries = [entry if isinstance(entry, tuple) else (entry,) for entry in shares]
    if len({bot for entry in entries for bot in entry}) == 1:
        return {"opponent": names[entries[0][0]]}
    if len(entries) == 1:
        rivals = tuple(names[bot] for bot in entries[0])
        return {"opponent": ", ".join(rivals), "seating": "lineup", "rivals": rivals}
    labels = [", ".join(names[bot] for bot in entry) for entry in entries]
    rivals = tuple(f"({label})" if len(entry) > 1 else label for label, entry in zip(labels, entries, strict=True))
    seating, weights = "lineups" if max(map(len, entries)) > 1 else "drawn", tuple(shares.values())
    return {"opponent": _mixture(rivals, weights), "seating": seating, "rivals": rivals, "weights": weights}


def _mixture(names: Sequence[str], weights: Sequence[float]) -> str:
    """As in `a or b`, or `75% a or 25% b`. Of many, only the heaviest are named."""
    if len(set(weights)) == 1 and len(names) <= MOST_NAMED:
        return " or ".join(names)
    heaviest = sorted(zip(weights, names, strict=True), key=lambda pair: -pair[0])[:MOST_NAMED]
    text = " or ".join(f"{100 * weight:.3g}% {name}" for weight, name in heaviest)
    return f"{text} or {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else text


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
