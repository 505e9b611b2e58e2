"""A game as people follow it: the events of every move, the forced ones too, and the sentences that tell them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from florentine.envs.engine.jit import Record
from florentine.envs.util.errors import FlorentineError
from florentine.envs.words.events import Event, event, with_details
from florentine.envs.words.final_scores import result
from florentine.envs.words.reader import TYPIST, Reader, listing
from florentine.envs.words.voice import Voice
from florentine.envs.words.words import Sentence

PLAIN_SENTENCES = {"move": "{Who} {plays|play} {action}."}


class Line(NamedTuple):
    """A sentence, and the seat that it is about, or None for the whole table."""

    seat: int | None
    text: str


@dataclass(frozen=True, eq=False)
class Move:
    """One move, with the engine's records on both sides of it, secrets included.

    A `viewer` is the seat that learns of it, or None for an onlooker who is told everything.

    Attributes:
        voice: Of the game in which it was made.
        before, after: The records.
        action: Its id.
        index: Its place in the record's `moves`, or None if it was forced. No game's words are told that.
        seen_as: The name under which the mover's rivals see it. It is empty if they do not.
        winners: The seats that have won, if it ends the game.
    """

    voice: Voice
    before: Record
    after: Record
    action: int
    index: int | None
    seen_as: str
    winners: tuple[int, ...]

    @property
    def seat(self) -> int:
        """The seat that made it."""
        return int(self.before.player)

    def name(self, viewer: int | None) -> str:
        """Return the action's name, as far as a viewer knows it."""
        return self.voice.actions[self.action] if viewer in (None, self.seat) else self.seen_as

    def events(self, viewer: int | None) -> list[Event]:
        """Return what a viewer learns of the move, which may be nothing."""
        if describe := self.voice.words.move_events:
            happened = list(describe(self.before, self.after, self.voice.components, self.action))
        else:
            happened = [event("move", self.seat, action=name)] if (name := self.name(viewer)) else []
        happened += self._unexplained_points(happened)
        if self.winners:
            happened += self._results()
        return _as_known(self.voice, self.before, happened, viewer)

    def lines(self, viewer: int | None, reader: Reader = TYPIST, mark_forced: bool = True) -> list[Line]:
        """Return the same as `events` does, in sentences.

        Args:
            viewer: Who learns of the move.
            reader: For whom the sentences are worded.
            mark_forced: Whether a forced move says "(no choice)". A rival's never does.
        """
        lines = _tell(self.voice, self.events(viewer), reader, self.voice.verb(self.name(viewer)).sentence)
        if lines and mark_forced and self.index is None and viewer in (None, self.seat):
            lines[0] = lines[0]._replace(text=f"{lines[0].text.removesuffix('.')} (no choice).")
        if self.winners:
            scores = listing(self.after.scores[: self.after.players])
            lines.append(Line(None, f"The game ends with the scores {scores}. {result(self.winners, reader)}."))
        return lines

    def words(self, viewer: int | None, mark_forced: bool = True) -> list[str]:
        """Return the text of the `lines` for a typist."""
        return [line.text for line in self.lines(viewer, TYPIST, mark_forced)]

    def _unexplained_points(self, happened: list[Event]) -> list[Event]:
        """So that points add up to the scores in every game, whatever its events leave out."""
        changes = (self.after.scores - self.before.scores)[: self.before.players].tolist()
        for each in happened:
            if "points" in each:
                changes[each["seat"]] -= each["points"]
        return [
            event("award" if points > 0 else "payment", seat, points=points, source="other")
            for seat, points in enumerate(changes)
            if points
        ]

    def _results(self) -> Iterator[Event]:
        for seat in range(self.after.players):
            share = 1 / len(self.winners) if seat in self.winners else 0.0
            yield event("result", seat, score=self.after.scores[seat], win_share=share)


def opening_events(voice: Voice, position: Record, viewer: int | None) -> list[Event]:
    """Return what a seat learns before the first move. None is told everything."""
    happened = [event("start", seat, points=position.scores[seat], source="start") for seat in range(position.players)]
    if describe := voice.words.opening_events:
        happened += describe(position, voice.components)
    return _as_known(voice, position, happened, viewer)


def opening_lines(voice: Voice, position: Record, viewer: int | None) -> list[Line]:
    """Return the same as `opening_events` does, in sentences for the voice's reader."""
    return _tell(voice, opening_events(voice, position, viewer), voice.reader)


def _tell(voice: Voice, events: list[Event], reader: Reader, first: Sentence = "") -> list[Line]:
    """`first` is the sentence for the first event, if it has one of its own."""
    by_kind, lines = {**PLAIN_SENTENCES, **voice.words.sentences}, []
    for place, (each, details) in enumerate(with_details(events)):
        sentence = first if first and place == 0 else by_kind.get(each["kind"], "")
        if text := reader.say(sentence, **each) if isinstance(sentence, str) else sentence(each, details, reader):
            lines.append(Line(each["seat"], text))
    return lines


def _as_known(voice: Voice, position: Record, happened: list[Event], viewer: int | None) -> list[Event]:
    """The events with their round, and with None in place of what is kept from the viewer."""
    round_ = int(voice.words.round_number(position)) if voice.words.round_number else None
    known: list[Event] = []
    for each in happened:
        kind = voice.event_kinds.get(each["kind"])
        if kind is None or not each.keys() <= {"round", "kind", "seat", *kind.fields}:
            raise FlorentineError(f"the game's event_kinds lack the kind or a field of the event {each}")
        secrets = () if viewer in (None, each["seat"]) else kind.secrets
        hidden = {name: None for name in secrets if name in each}
        each = {"round": round_, **each, **hidden}
        if hidden and "points" in each and known and {**known[-1], "points": each["points"]} == each:
            known[-1]["points"] += each["points"]  # the points of each secret card would give the card away
        else:
            known.append(each)
    return known
