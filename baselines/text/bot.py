"""A bot that plays through any function from text to text, such as a language model."""

from __future__ import annotations

import copy
import inspect
import os
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from florentine.baselines.bots.base import Bot
from florentine.baselines.text.answers import read_move
from florentine.baselines.text.prompts import REQUEST, check_form, prompt
from florentine.baselines.text.waiting import wait_for
from florentine.envs import FlorentineError, State
from florentine.envs.util.checks import check_integer, quote
from florentine.envs.util.parsed import Parsed

MOST_TRIES = 100
QUOTED = 500  # characters of a refused answer that the next prompt repeats
FROM_ASK = "This came from the ask function of a TextBot."  # a note, so that the error keeps its type


def is_from_ask(error: BaseException | None) -> bool:
    """Whether a model could not be asked. That says nothing of its play, so no random move may stand in for it."""
    return FROM_ASK in getattr(error, "__notes__", ())


class TextBot(Bot):
    """Seats any function from text to text, such as a language model. It plays the move that `read_move` finds.

    With an executor of threads, each thread plays one game in every seat, so `ask` is called from several threads at
    once. To resume a measurement with `keep`, set `bot.fingerprint` to a string that names the model and the prompt.

    Args:
        ask: A function from a prompt to an answer. An exception from it stops a measurement, whatever its `on_error`,
            so retry network errors inside it. It may be async: all its calls then run in one event loop of
            florentine's, also in a notebook.
        name: What results call the bot.
        tries: How often to ask in all. Each further prompt adds the end of the last answer, and why it was refused.
        keep_exchanges: Whether `play_records` puts every prompt and answer into the record, for `exchanges` to read.
        rules, last: As for `prompt`.

    Raises:
        FlorentineError: An argument is of the wrong kind; or, at a move, no try gave a legal one. In a measurement that
            is a `BotError`, or under `on_error="random"` a move that is counted in `errors`.
    """

    deals_at_once = 1  # so that an executor's threads each wait for a game of their own

    def __init__(
        self,
        ask: Callable[[str], str | Awaitable[str]],
        name: str = "text",
        *,
        tries: int = 3,
        keep_exchanges: bool = False,
        rules: bool = True,
        last: int | None = None,
    ) -> None:
        super().__init__()
        if not callable(ask):
            raise FlorentineError(f"ask must be a function from a prompt to an answer, not {quote(ask)}")
        check_form(rules, last)
        self.ask, self.name, self.rules, self.last = ask, name, rules, last
        self.tries = check_integer("tries", tries, 1, MOST_TRIES)
        self.keep_exchanges = keep_exchanges
        self._kept: list[dict[str, Any]] | None = None
        self._last_prompt = ""

    def writing_to(self, exchanges: list[dict[str, Any]]) -> TextBot:
        """The bot for one seat of one game, which adds its exchanges to a list if it was asked to keep them.

        :meta private:
        """
        seated = copy.copy(self)
        seated._kept, seated._last_prompt = exchanges if self.keep_exchanges else None, ""
        return seated

    def choose(self, state: State) -> int:
        question = prompt(state, self.rules, self.last)
        for _ in range(self.tries):
            answer = self._answer(question)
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

    def _answer(self, question: str) -> object:
        try:
            answer = self.ask(question)
            return wait_for(answer) if inspect.isawaitable(answer) else answer
        except (Exception, SystemExit) as error:
            error.add_note(FROM_ASK)
            raise

    def _keep(self, state: State, question: str, answer: str) -> None:
        """Prompts repeat the rules and the story, and written out in full would pass the size limit of a record."""
        if self._kept is not None:
            repeats = len(os.path.commonprefix([self._last_prompt, question]))  # noqa: RUF071 (these are no paths)
            where = {"move": len(state.moves), "seat": state.player}
            self._kept.append({**where, "repeats": repeats, "adds": question[repeats:], "answer": answer})
            self._last_prompt = question

    @staticmethod
    def exchanges(record: Mapping[str, Any]) -> list[dict[str, Any]]:
        """Read what was asked and answered in a game, refused answers included.

        In the record, each prompt is the number of characters that it `repeats` from the same seat's previous prompt,
        and the text that it `adds`. That keeps a long game within the size limit of a record.

        Args:
            record: From `play_records`, with a bot that has `keep_exchanges`.

        Returns:
            A dict for each exchange, with the `seat`, the whole `prompt`, the `answer`, and the `move`, which is the
            place of the decision in the record's `moves`. The list is empty if none were kept.

        Raises:
            FlorentineError: The record's `exchanges` are malformed.
        """
        kept = Parsed(record, "record").fields().get("exchanges")
        if kept is None:
            return []
        prompts: dict[int, str] = {}  # each seat's last
        whole = []
        for entry in kept.items(0, 2**31):
            fields = entry.mapping(["move", "seat", "repeats", "adds", "answer"], strict=False)
            move, seat = fields["move"].integer(0, 2**31), fields["seat"].integer(0, 2**31)
            last = prompts.get(seat, "")
            prompts[seat] = last[: fields["repeats"].integer(0, len(last))] + fields["adds"].text()
            whole.append({"move": move, "seat": seat, "prompt": prompts[seat], "answer": fields["answer"].text()})
        return whole
