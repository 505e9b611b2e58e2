"""A game's `Words`, filled in for one reader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from florentine.envs.engine.jit import Record
from florentine.envs.words.events import Kind
from florentine.envs.words.final_scores import totals, verdict
from florentine.envs.words.reader import Reader, capitalised
from florentine.envs.words.rulebook import bullets, fill_entry, fill_rules
from florentine.envs.words.words import Choice, Text, Verb, Words

NO_VERB = Verb()


@dataclass(frozen=True, eq=False)
class Voice:
    """Says what a game's words say, and nothing where it has none. `game.voice` makes one.

    A `position` is the engine's record of a state, and an `action` is the id of a move there.

    Attributes:
        words: The game's.
        actions: The names of its actions.
        components: The record of its cards and tables.
        reader: Who reads the words.
    """

    words: Words
    actions: Sequence[str]
    components: Record
    reader: Reader

    def verb(self, name: str) -> Verb:
        """Return the entry for the moves that start as this name does."""
        return self.words.verbs.get(name.partition(" ")[0], NO_VERB)

    def label(self, position: Record, action: int) -> str:
        """Return what a move is called, as in "Start the auction". It need not be legal."""
        name = self.actions[action]
        return self._fill(self.verb(name).label, position, action) or capitalised(name)

    def cost(self, position: Record, action: int) -> str:
        """Return the price of a legal move."""
        return self._fill(self.verb(self.actions[action]).cost, position, action)

    def explanation(self, position: Record, action: int) -> str:
        """Return what a legal move would do."""
        return self._fill(self.verb(self.actions[action]).explanation, position, action)

    def refusal(self, position: Record, action: int) -> str:
        """Return why a move is illegal, as a clause. It is empty for a legal move."""
        return self._fill(self.verb(self.actions[action]).refusal, position, action)

    def question(self, position: Record) -> str:
        """Return what the mover is deciding, which everyone may know."""
        return self.words.question(position, self.components) if self.words.question else ""

    def task(self, position: Record) -> str:
        """Return what the mover is asked to do."""
        return self.words.task(position, self.components, self.reader) if self.words.task else ""

    def purse(self, position: Record) -> str:
        """Return what the mover has to spend, which may be a secret."""
        return self.words.purse(position, self.components, position.player) if self.words.purse else ""

    def summary(self, position: Record) -> str:
        """Return what stands in for the mover's view, or nothing if the whole view is wanted."""
        return self.words.summary(position, self.components, position.player) if self.words.summary else ""

    def preview(self, position: Record, action: int) -> list[str]:
        """Return the lines that show the result of a legal move."""
        return self.words.preview(position, self.components, action) if self.words.preview else []

    def final_scoring(self, position: Record, with_totals: bool = True) -> list[str]:
        """Explain the result of a finished game.

        Args:
            position: Its last.
            with_totals: Whether to say how each score is made up.

        Returns:
            The sentences, which name every seat's cards.
        """
        words, components, reader = self.words, self.components, self.reader
        lines = list(words.final_cards(position, components, reader)) if words.final_cards else []
        if words.score_sheet:
            if with_totals:
                lines += totals(words.score_sheet(position, components), words.unit, reader)
            tie_breaks = words.tie_breaks(position, components) if words.tie_breaks else {}
            lines += verdict({words.unit: position.scores[: position.players], **tie_breaks}, reader)
        return lines

    @cached_property
    def event_kinds(self) -> dict[str, Kind]:
        """Every kind of event that the game has, by name."""
        return self.words.all_kinds

    @cached_property
    def forms(self) -> dict[str, str]:
        """What the moves do, by how they are typed."""
        forms = (form for verb in self.words.verbs.values() for form in verb.forms.items())
        return {form: fill_entry(meaning, self._numbers, self.reader) for form, meaning in forms}

    @cached_property
    def buttons(self) -> dict[str, tuple[str, str]]:
        """The label and the meaning of each verb's button in the browser, for the verbs that have one."""
        return {
            name: (verb.button, " ".join(self.forms[form] for form in verb.forms))
            for name, verb in self.words.verbs.items()
            if verb.button
        }

    @cached_property
    def glossary(self) -> dict[str, str]:
        """The meaning of each term and piece, in alphabetical order. A typist also finds each move under its verb."""
        entries = {term: fill_entry(meaning, self._numbers, self.reader) for term, meaning in self.words.terms.items()}
        if self.words.pieces:
            entries.update(self.words.pieces(self.components, self.reader))
        if not self.reader.in_browser:
            for form, meaning in self.forms.items():
                verb = form.split()[0]
                entries[verb] = f"{entries.get(verb, '')} `{form}`: {meaning}".lstrip()
        return dict(sorted(entries.items()))

    def rules(self) -> str:
        """Return the rules in Markdown, without a title. The browser's list its buttons in place of typed moves."""
        moves = dict(self.buttons.values()) if self.reader.in_browser else self.forms
        return fill_rules(self.words.rules, {**self._numbers, "moves": bullets(moves, self.reader)}, self.reader)

    @cached_property
    def _numbers(self) -> Mapping[str, object]:
        return self.words.numbers(self.components, self.reader) if self.words.numbers else {}

    def _fill(self, text: Text, position: Record, action: int) -> str:
        choice = Choice(position, self.components, action, self.actions[action].partition(" ")[2], self.reader)
        return choice.say(text) if isinstance(text, str) else text(choice)
