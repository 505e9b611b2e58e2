"""`florentine rules`: print a game's rules, or explain one of its words."""

from argparse import ArgumentParser, Namespace

from florentine.envs.games import find_rules
from florentine.envs.words.rulebook import look_up
from florentine.scripts.commands.arguments import add_game, load_game
from florentine.scripts.terminal.printing import say


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser, players=False)
    word = parser.add_argument("word", nargs="+", help="a card, piece, move or term (default: the whole rules)")
    word.required = False  # with nargs="*", Python 3.11 would refuse a word that follows a flag


def run(arguments: Namespace) -> None:
    game = load_game(arguments, find_rules(arguments.game).player_counts[0])  # the rules cover every size
    if arguments.word:
        for entry in look_up(game.voice().glossary, " ".join(arguments.word)):
            say(entry)
    else:
        print(game.rules_text, end="")
