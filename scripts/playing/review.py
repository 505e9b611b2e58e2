"""Going through a recorded game: checking it, telling it, and asking a bot about each decision."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from florentine.baselines.arena.seating import BotError, Seating
from florentine.baselines.bots.base import Bot
from florentine.baselines.networks.network import NetworkBot
from florentine.envs import FlorentineError, State, read_placed_records, replay
from florentine.envs.core.checks import check_integer
from florentine.envs.core.files import PathLike
from florentine.envs.records.replaying import positions
from florentine.envs.render.story import Story, counted

LIKELIEST_SHOWN = 3


@dataclass(frozen=True)
class Advice:
    """What a bot makes of a position. Only a network has probabilities and a value."""

    choice: str
    probabilities: dict[str, float] | None = None  # of the legal actions, the likeliest first
    value: float | None = None

    def remarks(self, played: str | None = None) -> str:
        if self.probabilities is None:
            return ""
        likeliest = [name for name, chance in self.probabilities.items() if chance >= 0.005][:LIKELIEST_SHOWN]
        names = [name for name in self.probabilities if name in likeliest or name == played]
        value = "" if self.value is None else f"; value {self.value:+.2f}"
        return f" ({', '.join(f'{name} {self.probabilities[name]:.0%}' for name in names)}{value})"


@dataclass(frozen=True)
class Review:
    """The result of a recorded game. `winners` is empty if it is not over."""

    game: str
    players: int
    index: int
    is_over: bool
    scores: list[int]
    winners: list[int]
    bot: str | None
    advice: dict[int, Advice]  # by the place of the decision in the record's `moves`

    @classmethod
    def of(cls, state: State, index: int, seat: int | None, bot: Bot | None) -> "Review":
        """With a seat, the bot is asked only about that seat's decisions."""
        advice = {} if bot is None else dict(advise_each(bot, state.to_record(), seat))
        game, name = state.game, None if bot is None else bot.name
        return cls(game.name, game.players, index, state.is_over, state.scores, state.winners, name, advice)


def advise_each(bot: Bot, record: Mapping[str, Any], seat: int | None) -> Iterator[tuple[int, Advice]]:
    """A bot's advice at each decision of a seat, or with None of every seat, by its place in the record's `moves`."""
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
    name = state.game.action_name
    if not isinstance(bot, NetworkBot):
        return Advice(name(choice))
    odds, value = bot.assess(state)
    likeliest = sorted(state.legal_actions(), key=lambda action: -odds[action])
    chances = {name(action): float(odds[action]) for action in likeliest}
    return Advice(name(choice), chances, value if math.isfinite(value) else None)  # an ONNX network may have no value


def find_record(path: PathLike, index: int | None) -> tuple[dict[str, Any], State, bool]:
    """One record of a file, and its last state. With no index it is the first, and the flag says if others follow."""
    wanted = check_integer("index", index or 0, 0, 2**62)
    records = read_placed_records(path)
    for place, record in records:
        if place.game == wanted:
            try:
                state = replay(record)
            except FlorentineError as error:
                raise FlorentineError(f"{place}: {error}") from error
            return record, state, index is None and next(records, None) is not None
    raise FlorentineError(f"{path}: holds {counted(place.game + 1, 'game')}, counted from 0, so none has index {index}")


def load_recorded(path: PathLike, index: int | None) -> tuple[State, bool]:
    return find_record(path, index)[1:]


def transcript(state: State, seat: int | None, review: Review, tables: bool = False) -> Iterator[str]:
    """The game as a seat saw it, or with None everything. With `tables`, each of its decisions shows the table."""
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
        for row, line in enumerate(move.words(seat)):
            yield f"{'' if row else label:>4}  {line}"
        if number in review.advice:
            advice, played = review.advice[number], game.action_name(move.action)
            agreed += advice.choice == played
            verdict = "agrees" if advice.choice == played else f"would play {advice.choice}"
            yield f"{'':8}{review.bot} {verdict}{advice.remarks(played)}"
    yield from ("", state.view(seat))
    if review.advice:
        yield f"{review.bot} agrees with {agreed} of {counted(len(review.advice), 'decision')}."
    yield f"Scores {review.scores}; " + (f"winners {review.winners}." if review.is_over else "the game is not over.")
