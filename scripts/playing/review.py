"""Going through a recorded game: checking it, telling it, and asking a bot about each decision."""

import math
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from florentine.baselines.arena.play.seating import BotError, Seating
from florentine.baselines.bots.base import Bot
from florentine.baselines.networks.network import NetworkBot
from florentine.envs import FlorentineError, State, read_placed_records, replay
from florentine.envs.core.story import Story
from florentine.envs.records.replaying import positions
from florentine.envs.util.checks import check_integer
from florentine.envs.util.files import PathLike
from florentine.envs.words.reader import counted

LIKELIEST_SHOWN = 3


@dataclass(frozen=True)
class Advice:
    """What a bot makes of a position.

    Attributes:
        choice: The name of the action that it would play.
        probabilities: A network's, by the name of each legal action, the likeliest first.
        value: A network's estimate of the mover's coming reward, if it has one.
    """

    choice: str
    probabilities: dict[str, float] | None = None
    value: float | None = None

    def remarks(self, played: str | None = None) -> str:
        """Return a network's likeliest moves and its value, in brackets, or nothing for any other bot.

        Args:
            played: A move to list however unlikely it is.
        """
        if self.probabilities is None:
            return ""
        likeliest = [name for name, chance in self.probabilities.items() if chance >= 0.005][:LIKELIEST_SHOWN]
        names = [name for name in self.probabilities if name in likeliest or name == played]
        value = "" if self.value is None else f"; value {self.value:+.2f}"
        return f" ({', '.join(f'{name} {self.probabilities[name]:.0%}' for name in names)}{value})"


@dataclass(frozen=True)
class Review:
    """The result of a recorded game.

    Attributes:
        game: Its name.
        players: The size of its table.
        index: Its place in its file, from 0.
        is_over: Whether it was played to the end.
        scores: Each seat's.
        winners: The seats that won, or none if it is not over.
        bot: The name of the bot that was asked, if one was.
        advice: That bot's, by the place of the decision in the record's `moves`.
    """

    game: str
    players: int
    index: int
    is_over: bool
    scores: list[int]
    winners: list[int]
    bot: str | None
    advice: dict[int, Advice]

    @classmethod
    def of(cls, state: State, index: int, seat: int | None, bot: Bot | None) -> "Review":
        """Return the review of a game.

        Args:
            state: Its last position, with its record.
            index: Its place in its file.
            seat: Ask the bot only about this seat's decisions, or with None about all.
            bot: Whom to ask, if anyone.

        Raises:
            FlorentineError: The bot failed.
        """
        advice = {} if bot is None else dict(advise_each(bot, state.to_record(), seat))
        game, name = state.game, None if bot is None else bot.name
        return cls(game.name, game.players, index, state.is_over, state.scores, state.winners, name, advice)


def advise_each(bot: Bot, record: Mapping[str, Any], seat: int | None) -> Iterator[tuple[int, Advice]]:
    """Ask a bot about the decisions of a recorded game.

    Args:
        bot: Whom to ask.
        record: The game.
        seat: Ask only about this seat's decisions, or with None about all.

    Yields:
        The place of each decision in the record's `moves`, and the advice.

    Raises:
        FlorentineError: The bot failed.
    """
    seats = range(record["players"])
    seating = Seating(dict.fromkeys(seats, bot))
    # A network with a memory is assessed by a twin at each seat, or it would replay the game for each decision.
    twins = [bot.sit(each) if isinstance(bot, NetworkBot) else bot for each in seats]
    for number, position in zip(range(len(record["moves"])), positions(record), strict=False):
        if seat in (None, position.player):
            twin = twins[position.player or 0]
            try:
                choice = seating.choose(position)
            except BotError as error:  # its own message would show the deal
                raise FlorentineError(f"the bot {error.bot} failed: {error.cause}") from error
            yield number, advise(twin, position, choice)
            if twin is not bot:
                twin.choose(position)


def advise(bot: Bot, state: State, choice: int) -> Advice:
    """Return a bot's choice as advice, with its probabilities and its value if it is a network.

    Args:
        bot: Who chose.
        state: The position.
        choice: The id of the action that it chose there.
    """
    name = state.game.action_name
    if not isinstance(bot, NetworkBot):
        return Advice(name(choice))
    odds, value = bot.assess(state)
    likeliest = sorted(state.legal_actions(), key=lambda action: -odds[action])
    chances = {name(action): float(odds[action]) for action in likeliest}
    return Advice(name(choice), chances, value if math.isfinite(value) else None)  # an ONNX network may have no value


def find_record(path: PathLike, index: int | None) -> tuple[dict[str, Any], State, bool]:
    """Read one game of a file of records.

    Args:
        path: The file.
        index: The game's place, from 0. None takes the first.

    Returns:
        The record, its last state, and whether more games follow. That is only looked into if `index` is None.

    Raises:
        FlorentineError: The file cannot be read, has no such game, or that game is damaged.
    """
    wanted = check_integer("index", index or 0, 0, 2**62)
    with closing(read_placed_records(path)) as records:  # Windows cannot delete a file that is still open
        for place, record in records:
            if place.game == wanted:
                try:
                    state = replay(record)
                except FlorentineError as error:
                    raise FlorentineError(f"{place}: {error}") from error
                return record, state, index is None and next(records, None) is not None
    raise FlorentineError(f"{path}: holds {counted(place.game + 1, 'game')}, counted from 0, so none has index {index}")


def load_recorded(path: PathLike, index: int | None) -> tuple[State, bool]:
    """Return what `find_record` does, without the record."""
    return find_record(path, index)[1:]


def transcript(state: State, seat: int | None, review: Review, tables: bool = False) -> Iterator[str]:
    """Tell a recorded game.

    Args:
        state: Its last position, with its record.
        seat: Tell what this seat saw, or with None everything.
        review: Whose advice stands under each decision.
        tables: Whether each of the seat's decisions also shows the table.

    Yields:
        The lines to print.
    """
    game, moves, agreed = state.game, Story().follow(state), 0
    first = moves[0].before if moves else state.data[0]
    if moves:
        yield from (game.rules.view(first, game.components[0], seat), "")
    for move in moves:
        number = move.index if seat in (None, move.seat) else None
        if tables and number:
            yield from ("", game.rules.view(move.before, game.components[0], seat), "")
        # The numbers count decisions, so they would show a seat which of its rivals' moves were forced.
        label = number if seat is None and number is not None else ""
        lines = [f"{'' if row else label:>4}  {line}" for row, line in enumerate(move.words(seat))]
        if number in review.advice:
            advice, played = review.advice[number], game.action_name(move.action)
            agreed += advice.choice == played
            verdict = "agrees" if advice.choice == played else f"would play {advice.choice}"
            # Under the move itself, and not under all that followed from it.
            lines.insert(1, f"{'':8}{review.bot} {verdict}{advice.remarks(played)}")
        yield from lines
    yield from ("", state.view(seat))
    if review.advice:
        yield f"{review.bot} agrees with {agreed} of {counted(len(review.advice), 'decision')}."
    yield f"Scores {review.scores}; " + (f"winners {review.winners}." if review.is_over else "the game is not over.")
