"""`florentine export`: write a trained network as one ONNX file."""

from argparse import ArgumentParser, Namespace

from florentine.training.export import export, game_of


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bot", help="a training run, a checkpoint, a weights file, or a packaged network")
    parser.add_argument("out", metavar="FILE", help="the .onnx file to write")
    parser.add_argument("--game", help="needed for a packaged network; a file names its own")
    parser.add_argument("--encoder", default="features", metavar="NAME", help="module:attribute, if it is your own")


def run(arguments: Namespace) -> None:
    export(arguments.bot, arguments.out, game_of(arguments.bot, arguments.game, arguments.encoder))
    print(f"Wrote {arguments.out}")
