"""The `Words` that a game fills in, with a `Verb` for each kind of move."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from florentine.envs.engine.jit import Record
from florentine.envs.util.errors import FlorentineError
from florentine.envs.words.events import COMMON_KINDS, PLAIN_KINDS, Event, Kind
from florentine.envs.words.final_scores import ScoreSheet
from florentine.envs.words.reader import Reader


class Choice(NamedTuple):
    """A move that is to be put into words before it is made.

    Attributes:
        state: The engine's record of the position. Use only what the mover knows of it.
        components: The record of the cards and numbers.
        action: The move's id.
        rest: Its name after the verb, such as `5` for `bid 5`.
        reader: Who reads the words.
    """

    state: Record
    components: Record
    action: int
    rest: str
    reader: Reader

    @property
    def seat(self) -> int:
        """The mover."""
        return int(self.state.player)

    def say(self, template: str, **fields: Any) -> str:
        """Return a template about the mover, filled in by `Reader.say`.

        Args:
            template: It may also name `{rest}`.
            **fields: Its other fields.
        """
        return self.reader.say(template, self.seat, rest=self.rest, **fields)


Text: TypeAlias = str | Callable[[Choice], str]
MoveEvents: TypeAlias = Callable[[Record, Record, Record, int], Iterable[Event]]
TieBreaks: TypeAlias = Mapping[str, Sequence[int]]
Sentence: TypeAlias = str | Callable[[Event, list[Event], Reader], str]


@dataclass(frozen=True, kw_only=True)
class Verb:
    """All that is said of the moves whose names start with one word. Every part is optional.

    The label, the cost, the explanation and the refusal are each a template for `Choice.say`, or a function of a
    `Choice`.

    Attributes:
        forms: What the moves do in general, by how they are typed, as in `bid N`. Each meaning is a template like the
            `rules` of `Words`.
        button: The label of the browser's button that starts such a move, if the verb will not do.
        label: Names one move in the imperative, such as "Start the auction". By default it is the action's name.
        cost: The price of a legal move, such as "600 florins and 1 PP".
        explanation: What a legal move would do, in sentences.
        refusal: Why a move is illegal, as a clause. It is empty for a legal one.
        sentence: Tells of a move that was made, as the `sentences` of `Words` do, from the first of its events.
        gives_up: Whether the move loses what is picked, which the browser marks.
    """

    forms: Mapping[str, str] = field(default_factory=dict)
    button: str = ""
    label: Text = ""
    cost: Text = ""
    explanation: Text = ""
    refusal: Text = ""
    sentence: Sentence = ""
    gives_up: bool = False


class Payday(NamedTuple):
    """What the browser shows at the end of a round, beside its points.

    Attributes:
        position: A record of the position as it was paid, before anything is cleared for the next round.
        notes: Rows that explain the points, each a label and a number for each seat.
    """

    position: Record
    notes: Sequence[tuple[str, list[int]]] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Words:
    """All that a game says to people, for `Rules.story`. Every part is optional.

    Below, `s` stands for a state's record, `c` for the components', and `reader` for a `Reader`.

    Attributes:
        verbs: A `Verb` for each word that starts the name of an action.
        goal: How to win.
        caveat: A warning of made-up numbers.
        unit: What the scores count, in the plural.
        options: A sentence for a player on each rule option.
        has_secrets: False says that all players know the same, so that people who share a screen need not look away.
        how_to: A few lines of Markdown on how to play in the browser.
        rules: The rules in Markdown, without the title. It is a template over the `numbers`, in which `{moves}` lists
            the verbs' forms and `{seat}` is the reader's `seat_word`. The browser leaves out its backticks, its notes
            in square brackets, and each block whose first line is `<!-- typed -->`.
        terms: The glossary, in which each meaning is such a template too.
        numbers: `numbers(c, reader)` gives the value of each field of those templates.
        pieces: `pieces(c, reader)` gives more of the glossary, which is worked out from the components.
        question: `question(s, c)` says in the third person what the mover is deciding, above a picture.
        task: `task(s, c, reader)` tells the mover in the browser what to decide.
        purse: `purse(s, c, seat)` says what a seat has to spend, which stays in view beside the browser's controls.
        summary: `summary(s, c, seat)` stands in for the terminal's view where little has changed. It is empty where the
            whole view is wanted.
        preview: `preview(s, c, action)` gives the lines with which the terminal shows the result of a legal move.
        event_kinds: The `Kind` of each event, by name.
        opening_events: `opening_events(s, c)` yields the events before the first move, with their secrets.
        move_events: `move_events(before, after, c, action)` yields those of one move, its own first. Without it, a move
            is a `move` with its `action`. Points that the events leave out get an event with the source `other`.
        round_number: `round_number(s)` counts from 1. An event of the next round gives its own `round`.
        sources: The events' sources of points, in the order in which the browser lists them.
        payday: `payday(before, after, c, action)` gives the `Payday` of a move that ends a round. Without it, the
            browser shows the position that follows.
        sentences: Tells the events that are not a move's own, by kind. Each is a template for `Reader.say` over the
            event's fields, or a function of the event, the awards, payments and changes that follow it, and the reader.
            A field that the reader may not know is None.
        score_sheet: `score_sheet(s, c)` gives each source of a finished game's points, with what it gave each seat.
        tie_breaks: `tie_breaks(s, c)` gives each seat's amount of all that breaks a tie, by name. More is better.
        final_cards: `final_cards(s, c, reader)` yields sentences on the secret cards that scored at the end.

    Raises:
        FlorentineError: One of the `sentences` is for no kind of event.
    """

    verbs: Mapping[str, Verb] = field(default_factory=dict)

    goal: str = ""
    caveat: str = ""
    unit: str = "points"
    options: Mapping[str, str] = field(default_factory=dict)
    has_secrets: bool = True

    how_to: str = ""
    rules: str = ""
    terms: Mapping[str, str] = field(default_factory=dict)
    numbers: Callable[[Record, Reader], Mapping[str, object]] | None = None
    pieces: Callable[[Record, Reader], Mapping[str, str]] | None = None

    question: Callable[[Record, Record], str] | None = None
    task: Callable[[Record, Record, Reader], str] | None = None
    purse: Callable[[Record, Record, int], str] | None = None
    summary: Callable[[Record, Record, int], str] | None = None
    preview: Callable[[Record, Record, int], list[str]] | None = None

    event_kinds: Mapping[str, Kind] = field(default_factory=PLAIN_KINDS.copy)
    opening_events: Callable[[Record, Record], Iterable[Event]] | None = None
    move_events: MoveEvents | None = None
    round_number: Callable[[Record], int] | None = None
    sources: Sequence[str] = ()
    payday: Callable[[Record, Record, Record, int], Payday] | None = None
    sentences: Mapping[str, Sentence] = field(default_factory=dict)

    score_sheet: Callable[[Record, Record], ScoreSheet] | None = None
    tie_breaks: Callable[[Record, Record], TieBreaks] | None = None
    final_cards: Callable[[Record, Record, Reader], Iterable[str]] | None = None

    def __post_init__(self) -> None:
        if unknown := [kind for kind in self.sentences if kind not in self.all_kinds]:
            raise FlorentineError(f"there is a sentence for {unknown[0]!r}, which is not among the event_kinds")

    @property
    def all_kinds(self) -> dict[str, Kind]:
        """The `event_kinds`, and then those that every game has."""
        common = {name: kind for name, kind in COMMON_KINDS.items() if name not in self.event_kinds}
        return {**self.event_kinds, **common}
