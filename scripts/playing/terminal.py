"""A game in progress, played in the terminal."""

import itertools
import shutil
import textwrap
from collections.abc import Callable
from pathlib import Path

from florentine.baselines.arena.seating import Seating
from florentine.baselines.bots.base import Bot
from florentine.envs import FlorentineError, State
from florentine.envs.core.checks import quote, suggestion, tidy
from florentine.envs.render.story import Story, game_module
from florentine.scripts.playing.keyboard import Keyboard
from florentine.scripts.playing.live_game import LiveGame
from florentine.scripts.playing.review import advise

COMMANDS = {
    "hint": "what a bot would play",
    "undo": "take back your last move",
    "show": "show the table again; `show MOVE` shows a piece as it would lie",
    "save": "`save FILE` goes on saving the game under that name",
    "help": "this list",
    "quit": "stop; the game is saved after every move",
}


def grouped_moves(state: State) -> list[str]:
    """The legal moves, a line for each kind, as in `bid 3..40` and `move donna 1-2 | 1-4`."""
    parts = [group.rpartition(" ") for group in state.game.group_actions(state.legal_actions())]
    return [
        f"{kind} {' | '.join(last for *_, last in run)}".strip()
        for kind, run in itertools.groupby(parts, lambda part: part[0])
    ]


class Terminal:
    """Shows each person their own seat, and asks for their moves."""

    def __init__(self, live: LiveGame, adviser: Bot, path: Path) -> None:
        self.live, self.adviser, self.path = live, adviser, path
        self._narration = game_module(live.state.game, "narration")
        self._keyboard, self._story = Keyboard(), Story()
        self._seat: int | None = None  # of the person at the keyboard
        self._heard = {seat: self._moves_up_to_own(seat) for seat in live.people}
        self.is_saved = False
        self._commands: dict[str, Callable[[str], None]] = {name: getattr(self, f"_{name}") for name in COMMANDS}

    def run(self) -> None:
        """Play until the game ends or the people leave. Either way it is saved in `path`."""
        live = self.live
        live.save(self.path)  # so that a wrong path shows before anyone has played
        seats = [live.bots[seat].name if seat in live.bots else "a person" for seat in range(live.state.game.players)]
        self._say("Seats: " + ", ".join(f"{seat} {name}" for seat, name in enumerate(seats)) + ".")
        self._say(f"The game is kept in {self.path}.")
        if self._narration.CAVEAT and not live.state.game.custom_components:
            self._say(self._narration.CAVEAT)
        self._say(f"Type a move, or one of: {', '.join(COMMANDS)}.{' Tab completes.' * self._keyboard.is_terminal}")
        try:
            while self._play_on():
                self._take_turn()
            self._tell(live.people[0] if len(live.people) == 1 else None)
            print(f"\n{live.state.view(None)}")
        except (EOFError, KeyboardInterrupt):
            print()
        finally:
            self._keep()

    def _play_on(self) -> bool:
        self._keep()
        self.live.play_bots()
        return not self.live.state.is_over

    def _take_turn(self) -> None:
        """Ask until the position changes."""
        state = self.live.state
        seat = state.player
        if self._seat not in (None, seat) and self._narration.HAS_SECRETS:
            self._keyboard.hand_over(f"Seat {seat} is to move. Press Enter when only they can see the screen. ")
        self._seat = seat
        self._tell(seat)
        self._show("")
        count, names = len(state.moves), [state.game.action_name(action) for action in state.legal_actions()]
        blank = "\n" * len(self._preview(names[0]))
        preview = (lambda line: self._previews([tidy(line)]) if tidy(line) in names else blank) if blank else None
        while len(self.live.state.moves) == count:
            try:
                self._obey(self._keyboard.ask(f"seat {seat}> ", [*names, *COMMANDS], preview))
            except FlorentineError as error:
                self._say(str(error))

    def _obey(self, line: str) -> None:
        word, rest = [*line.split(maxsplit=1), "", ""][:2]
        word = "help" if word == "?" else word.lower()
        if word in COMMANDS:
            self._commands[word](rest.strip())
        elif word:
            self.live.state.apply(self._legal_move(line))

    def _legal_move(self, line: str) -> str:
        state = self.live.state
        names = [state.game.action_name(action) for action in state.legal_actions()]
        if tidy(line) in names:
            return tidy(line)
        if tidy(line) in state.game.rules.actions:
            cause = "is not legal now"
        else:
            cause = f"is no move{suggestion(line, [*names, *COMMANDS])}"
        raise FlorentineError(f"{quote(line.strip())} {cause}. Your moves: {', '.join(grouped_moves(state))}")

    def _moves_up_to_own(self, seat: int) -> int:
        """How many moves came before the seat's last decision."""
        moves = self._story.follow(self.live.state)
        return max(
            (count for count, move in enumerate(moves) if move.seat == seat and move.index is not None), default=0
        )

    def _tell(self, seat: int | None) -> None:
        """All that has happened since the seat last heard."""
        moves = self._story.follow(self.live.state)
        print()
        for move in moves[min(self._heard.values()) if seat is None else self._heard[seat] :]:
            for line in move.words(seat):
                self._say(line, "  ")
        if seat is not None:
            self._heard[seat] = len(moves)

    def _keep(self) -> None:
        try:
            self.live.save(self.path)
            self.is_saved = True
        except FlorentineError as error:
            self.is_saved = False
            self._say(f"The game is not saved: {error}. Try `save FILE`.")

    def _say(self, text: str, indent: str = "") -> None:
        width = max(shutil.get_terminal_size((100, 24)).columns - 1, 40)
        wrap = {"initial_indent": indent, "subsequent_indent": indent + "    ", "break_on_hyphens": False}
        print(textwrap.fill(text, width, break_long_words=False, **wrap))  # type: ignore[arg-type]

    def _preview(self, name: str) -> list[str]:
        state, preview = self.live.state, getattr(self._narration, "preview", None)
        return preview(state.data[0], state.game.components[0], state.game.action_id(name)) if preview else []

    def _previews(self, names: list[str]) -> str:
        """As many as fit side by side."""
        blocks = [[name, *lines] for name in names if (lines := self._preview(name))]
        width = max((len(line) for block in blocks for line in block), default=0) + 4
        fitting = blocks[: max(shutil.get_terminal_size((100, 24)).columns // width, 1)]
        return "\n".join("".join(line.ljust(width) for line in row).rstrip() for row in zip(*fitting, strict=True))

    def _show(self, move: str) -> None:
        state = self.live.state
        if move:
            print(self._previews([self._legal_move(move)]) or "That move places no piece.")
            return
        print(f"\n{state.view(state.player)}")
        if previews := self._previews([state.game.action_name(action) for action in state.legal_actions()]):
            print(f"{previews}\n`show MOVE` shows any other.")
        print("Your moves:")
        for line in grouped_moves(state):
            self._say(line, "  ")

    def _hint(self, _: str) -> None:
        advice = advise(self.adviser, self.live.state, self.live.choice_of(Seating({self._seat or 0: self.adviser})))
        self._say(f"{self.adviser.name} would play: {advice.choice}{advice.remarks()}")

    def _undo(self, _: str) -> None:
        assert self._seat is not None
        self._say(f"You take back {self.live.undo(self._seat)}.")
        count = len(self._story.follow(self.live.state))
        self._heard = {seat: min(heard, count) for seat, heard in self._heard.items()}

    def _save(self, name: str) -> None:
        path = Path(name.strip("\"'")) if name else self.path
        try:
            path = path.expanduser()
            if path.exists() and not (self.path.exists() and path.samefile(self.path)):
                raise FlorentineError(f"{path} exists already; choose another name")
            self.live.save(path)
        except FlorentineError:
            raise
        except (OSError, ValueError, RuntimeError) as error:  # too long a name, a null in it, or no such home
            raise FlorentineError(f"{quote(name)} cannot be a file's name") from error
        self.path = path
        self._say(f"Saved in {path}.")

    def _help(self, _: str) -> None:
        for title, entries in (("Moves", self._narration.VERBS), ("Commands", COMMANDS)):
            print(f"{title}:")
            for name, meaning in entries.items():
                self._say(f"{name:<19}{meaning}", "  ")

    def _quit(self, _: str) -> None:
        raise EOFError
