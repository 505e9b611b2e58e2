"""A game in progress, played in the terminal."""

import itertools
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from florentine.baselines.bots.base import Bot
from florentine.envs import FlorentineError
from florentine.envs.core.story import Story
from florentine.envs.util.checks import quote, suggestion, tidy
from florentine.envs.words.reader import listing
from florentine.envs.words.rulebook import look_up
from florentine.scripts.playing.live_game import LiveGame
from florentine.scripts.playing.review import advise
from florentine.scripts.terminal.keyboard import Keyboard
from florentine.scripts.terminal.move_list import explained, forms_of, grouped_moves, move_lines
from florentine.scripts.terminal.printing import say, say_all
from florentine.scripts.terminal.save_file import SaveFile

COMMANDS = {
    "help": "list the moves and these commands; `help WORD` explains any card, piece, move or term",
    "rules": "the whole rules",
    "show": "show the whole table; `show MOVE` says what that move would do",
    "hint": "what a bot would play",
    "undo": "take back your last move",
    "save": "`save FILE` goes on saving the game under that name",
    "quit": "stop; the game is saved after every move",
}


class Terminal:
    """Shows each person their own seat, and asks for their moves.

    Args:
        live: The game.
        adviser: The bot that gives hints.
        file: Where the game is saved after every move.

    Attributes:
        is_saved: Whether the last attempt to save it worked.
    """

    def __init__(self, live: LiveGame, adviser: Bot, file: SaveFile) -> None:
        self.live, self.adviser, self.file = live, adviser, file
        self.is_saved = False
        self._game = live.state.game
        self._words, self._voice = self._game.rules.words, self._game.voice()
        self._keyboard, self._story = Keyboard(), Story()
        self._seat: int | None = None  # of the person at the keyboard
        self._heard = {seat: self._moves_up_to_own(seat) for seat in live.people}
        self._oriented: set[int] = set()  # the seats that have seen the whole table since it was last taken back
        self._taught: dict[int, set[str]] = {seat: set() for seat in live.people}
        self._commands: dict[str, Callable[[str], None]] = {name: getattr(self, f"_{name}") for name in COMMANDS}

    def run(self) -> None:
        """Play until the game ends or the people leave. Either way it is saved in `file`.

        Raises:
            FlorentineError: The file cannot be written at the start, or a bot failed.
        """
        self.file.save(self.live)  # so that a wrong path shows before anyone has played
        self._welcome()
        try:
            while self._play_on():
                self._take_turn()
            self._tell(self.live.people[0] if len(self.live.people) == 1 else None)
            print(f"\n{self.live.state.view(None)}\n")
            say_all(self._voice.final_scoring(self.live.state.data[0]))
        except (EOFError, KeyboardInterrupt):
            print()
        finally:
            self._keep()

    def _welcome(self) -> None:
        game, names = self._game, self.live.names
        person = "you" if len(self.live.people) == 1 else "a person"
        say(f"Seats: {', '.join(f'{seat} {names.get(seat, person)}' for seat in range(game.players))}.")
        say(f"The game is kept in {self.file.path}.")
        if goal := self._words.goal:
            say(f"How to win: {goal}")
        if (caveat := self._words.caveat) and not game.custom_components:
            say(f"{caveat} The rules mark them.")
        completion = " Tab completes." if self._keyboard.is_terminal else ""
        say(
            "Type a move. `rules` explains the game, `help WORD` any word that you see, and `show MOVE` what a move "
            f"would do. There are also hint, undo, save and quit.{completion}"
        )

    def _play_on(self) -> bool:
        self._keep()
        self.live.play_bots()
        return not self.live.state.is_over

    def _take_turn(self) -> None:
        """Ask until the position changes."""
        state = self.live.state
        seat = state.player or 0
        if self._seat not in (None, seat) and self._words.has_secrets:
            self._keyboard.hand_over(f"Seat {seat} is to move. Press Enter when only they can see the screen. ")
        self._seat = seat
        self._tell(seat)
        self._present(self._voice.summary(state.data[0]) if seat in self._oriented else "")
        self._oriented.add(seat)
        count, names = len(state.moves), self._legal_names()
        blank = "\n" * len(self._preview(names[0]))
        preview = (lambda line: self._previews([tidy(line)]) if tidy(line) in names else blank) if blank else None
        while len(self.live.state.moves) == count:
            try:
                self._obey(self._keyboard.ask(f"seat {seat}> ", [*names, *COMMANDS], preview))
            except FlorentineError as error:
                say(str(error))

    def _present(self, summary: str) -> None:
        """The summary, or without one the whole table, and then the legal moves."""
        state = self.live.state
        print(f"\n{summary or state.view(state.player)}")
        if previews := self._previews(self._legal_names()):
            print(f"{previews}\n`show MOVE` shows any other.")
        print("Your moves:")
        say_all(move_lines(state, self._taught[state.player or 0]), "  ")

    def _legal_names(self) -> list[str]:
        return [self._game.action_name(action) for action in self.live.state.legal_actions()]

    def _obey(self, line: str) -> None:
        word, rest = [*line.split(maxsplit=1), "", ""][:2]
        word = "help" if word == "?" else word.lower()
        if word in COMMANDS and tidy(line) not in self._legal_names():
            self._commands[word](rest.strip())
        elif word:
            self.live.play(self._legal_move(line))

    def _legal_move(self, line: str) -> str:
        state, name, names = self.live.state, tidy(line), self._legal_names()
        if name in names:
            return name
        if name in self._game.rules.actions:
            reason = self._voice.refusal(state.data[0], self._game.action_id(name))
            cause = f"is not legal now{f': {reason}' if reason else ''}."
        else:
            forms = forms_of(self._game, name.partition(" ")[0])
            cause = " ".join([f"is no move{suggestion(line, [*names, *COMMANDS])}.", *forms])
        say(f"{quote(line.strip())} {cause}")
        raise FlorentineError(f"Your moves: {', '.join(grouped_moves(state))}")

    def _moves_up_to_own(self, seat: int) -> int:
        """How many moves came before the seat's last decision."""
        moves = self._story.follow(self.live.state)
        return max(
            (count for count, move in enumerate(moves) if move.seat == seat and move.index is not None), default=0
        )

    def _tell(self, seat: int | None) -> None:
        """All that has happened since the seat last heard."""
        moves = self._story.follow(self.live.state)
        news = moves[min(self._heard.values()) if seat is None else self._heard[seat] :]
        print()
        for line, run in itertools.groupby(line for move in news for line in move.words(seat)):
            times = len(list(run))
            say(line if times == 1 else f"{line.removesuffix('.')} ({times} times).", "  ")
        if seat is not None:
            self._heard[seat] = len(moves)

    def _keep(self) -> None:
        path = self.file.path
        try:
            self.file.save(self.live)
            self.is_saved = True
        except FlorentineError as error:
            self.is_saved = False
            say(f"The game is not saved: {error}. Try `save FILE`.")
        if self.file.path != path:
            say(f"{path} has been played on elsewhere, and stays as it is. This game goes on in {self.file.path}.")

    def _preview(self, name: str) -> list[str]:
        return self._voice.preview(self.live.state.data[0], self._game.action_id(name))

    def _previews(self, names: list[str]) -> str:
        """As many as fit side by side."""
        blocks = [[name, *lines] for name in names if (lines := self._preview(name))]
        width = max((len(line) for block in blocks for line in block), default=0) + 4
        fitting = blocks[: max(shutil.get_terminal_size((100, 24)).columns // width, 1)]
        return "\n".join("".join(line.ljust(width) for line in row).rstrip() for row in zip(*fitting, strict=True))

    def _show(self, move: str) -> None:
        if not move:
            self._present("")
            return
        name = self._legal_move(move)
        say(explained(self.live.state, self._game.action_id(name)))
        if preview := self._previews([name]):
            print(preview)

    def _hint(self, _: str) -> None:
        state, choice = self.live.state, self.live.choice_of(self.adviser)
        advice = advise(self.adviser, state, choice)
        say(f"{self.adviser.name} would play: {advice.choice}{advice.remarks()}")
        if meaning := self._voice.explanation(state.data[0], choice):
            say(meaning, "  ")

    def _undo(self, _: str) -> None:
        seat = self._seat or 0
        others = self.live.people_since(seat, self._story.follow(self.live.state))
        also = f"all that {listing(f'seat {other}' for other in others)} played since" if others else ""
        if also and self._keyboard.is_terminal:
            answer = self._keyboard.ask(f"That also takes back {also}. Go on? ", ["yes", "no"])
            if tidy(answer) not in ("y", "yes"):
                return
        say(f"You take back {self.live.undo(seat)}{f', and {also}' if also else ''}.")
        count = len(self._story.follow(self.live.state))
        self._heard = {seat: min(heard, count) for seat, heard in self._heard.items()}
        self._oriented.clear()

    def _save(self, name: str) -> None:
        own = self.file.path
        path = Path(name.strip("\"'")) if name else own
        try:
            path = path.expanduser()
            is_own = own.exists() and path.exists() and path.samefile(own)
            if os.path.lexists(path) and not is_own:
                raise FlorentineError(f"{path} exists already; choose another name")
            file = self.file if is_own else SaveFile(path)
            file.save(self.live, even_unchanged=True)
        except FlorentineError:
            raise
        except (OSError, ValueError, RuntimeError) as error:  # too long a name, a null in it, or no such home
            raise FlorentineError(f"{quote(name)} cannot be a file's name") from error
        self.file = file
        say(f"Saved in {file.path}.")

    def _rules(self, word: str) -> None:
        if word:
            self._help(word)
        else:
            print(self._game.rules_text)

    def _help(self, word: str) -> None:
        if word:
            say_all(look_up(COMMANDS | self._voice.glossary, word))
            return
        if goal := self._words.goal:
            say(f"How to win: {goal}")
        for title, entries in (("Moves", self._voice.forms), ("Commands", COMMANDS)):
            if entries:
                say(f"{title}:")
            say_all((f"{name}: {meaning}" for name, meaning in entries.items()), "  ")

    def _quit(self, _: str) -> None:
        raise EOFError
