"""A bot that plays through any function from text to text, such as a language model."""

import copy
import itertools
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from florentine.baselines.bots.answers import read_move
from florentine.baselines.bots.base import Bot
from florentine.envs import FlorentineError, State
from florentine.envs.core.checks import check_integer, quote
from florentine.envs.core.parsed import Parsed
from florentine.envs.render.words import words_of

MOST_TRIES = 100
MOST_EXPLAINED = 12  # more moves than this of one verb are only named
QUOTED = 500  # characters of a refused answer that the next prompt repeats
REQUEST = (
    "Choose one legal move. You may reason first. End your answer with a line of the form\nMove: <the move's name>"
)


def prompt(state: State) -> str:
    """The rules, the story and the view of the seat to move, and its legal moves. It holds no secret.

    What does not change comes first, so that a server can reuse the start of the seat's last prompt.
    """
    if not isinstance(state, State):
        raise FlorentineError(f"a prompt is made from a State, not {quote(state)}")
    game, seat = state.game, state.player
    if seat is None:
        raise FlorentineError("there is no prompt, since the game is over")
    sections = [
        f"You are playing {game.rules.title} as seat {seat} of {game.players}. Play to win.",
        game.rules_text.strip(),
        "# What you have seen so far",
        "\n".join(state.story(seat)) or "Nothing has happened yet.",
        "# The table now",
        f"```text\n{state.view(seat)}\n```",
        "# Your legal moves",
        "\n".join(_legal_moves(state)),
        REQUEST,
    ]
    return "\n\n".join(sections)


def _legal_moves(state: State) -> Iterator[str]:
    name = state.game.action_name
    for _, run in itertools.groupby(state.legal_actions(), lambda action: name(action).split()[0]):
        actions = list(run)
        if len(actions) > MOST_EXPLAINED:
            yield f"- {', '.join(map(name, actions))}"
            continue
        for action in actions:
            cost, meaning = words_of(state, "cost", "", action), words_of(state, "explain", "", action)
            yield f"- {name(action)}{f' (costs {cost})' if cost else ''}{f': {meaning}' if meaning else ''}"


class TextBot(Bot):
    """Plays the move in what `ask(prompt)` returns, and asks up to `tries` times in all, saying what was wrong.

    With `keep_exchanges`, `play_records` puts what was asked and answered into each record.
    """

    deals_at_once = 1  # so that an executor's threads each wait for a game of their own

    def __init__(
        self, ask: Callable[[str], str], name: str = "text", *, tries: int = 3, keep_exchanges: bool = False
    ) -> None:
        super().__init__()
        if not callable(ask):
            raise FlorentineError(f"ask must be a function from a prompt to an answer, not {quote(ask)}")
        self.ask, self.name = ask, name
        self.tries = check_integer("tries", tries, 1, MOST_TRIES)
        self.keep_exchanges = keep_exchanges
        self._kept: list[dict[str, Any]] | None = None
        self._last_prompt = ""

    def writing_to(self, exchanges: list[dict[str, Any]]) -> "TextBot":
        """The bot for one seat of one game, which adds its exchanges to a list if it was asked to keep them."""
        seated = copy.copy(self)
        seated._kept, seated._last_prompt = exchanges if self.keep_exchanges else None, ""
        return seated

    def choose(self, state: State) -> int:
        question = prompt(state)
        for _ in range(self.tries):
            answer = self.ask(question)
            if not isinstance(answer, str):
                raise FlorentineError(f"ask must return text, not {quote(answer)}")
            self._keep(state, question, answer)
            try:
                return read_move(state, answer)
            except FlorentineError as error:
                refusal = error
            question += f"\n\nYour answer ended:\n{answer[-QUOTED:]}\n\nIt was refused: {refusal}.\n{REQUEST}"
        raise type(refusal)(
            f"no legal move in {self.tries} tries; the last answer, {quote(answer)}, was refused: {refusal}"
        )

    def _keep(self, state: State, question: str, answer: str) -> None:
        """Prompts repeat the rules and the story, and written out in full would pass the size limit of a record."""
        if self._kept is not None:
            repeats = len(os.path.commonprefix([self._last_prompt, question]))  # noqa: RUF071 (these are no paths)
            where = {"move": len(state.moves), "seat": state.player}
            self._kept.append({**where, "repeats": repeats, "adds": question[repeats:], "answer": answer})
            self._last_prompt = question

    @staticmethod
    def exchanges(record: Mapping[str, Any]) -> list[dict[str, Any]]:
        """The `move`, `seat`, whole `prompt` and `answer` of each exchange that is kept in a record."""
        kept, prompts, whole = Parsed(record, "record").fields().get("exchanges"), dict[int, str](), []
        for entry in [] if kept is None else kept.items(0, 2**31):
            fields = entry.mapping(["move", "seat", "repeats", "adds", "answer"], strict=False)
            move, seat = fields["move"].integer(0, 2**31), fields["seat"].integer(0, 2**31)
            last = prompts.get(seat, "")
            prompts[seat] = last[: fields["repeats"].integer(0, len(last))] + fields["adds"].text()
            whole.append({"move": move, "seat": seat, "prompt": prompts[seat], "answer": fields["answer"].text()})
        return whole
