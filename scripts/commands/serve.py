"""`florentine serve`: play and review the games in a browser.

Who is let in:

- Every request needs the token in the address that the server prints, which a cookie then keeps. Each start makes a new
  token.
- On a loopback address, the server answers only to `localhost` and to loopback addresses. Anywhere else it also answers
  to its `--host`, the machine's name and bare addresses, and the connection is not encrypted.
- With `--public-url` it also answers to that address. The proxy may use HTTPS, may pass on its own host name or the
  server's, and may strip its path or leave it on.
- Requests from other sites are refused, and no page can frame this one.

What a request can do:

- During play, no response holds what the viewing seat may not know: neither another hand, nor the seed, nor which of a
  rival's moves were forced, although a slow bot's thinking can be timed. A download or a review shows everything to
  whoever asks.
- A request or an uploaded record can name only the bots on offer and the games in the folder, and never a path or a
  module. Names from a record are shown as text.
- Each move says which position it was chosen in. One from a double click or a stale tab is refused with a message, and
  changes nothing.

The folder holds at most 200 games. The first page lists each `.json` and `.jsonl` file in it, compressed or not. One
that holds no game, or several, is listed apart with the cause, and is never changed.

An upload may have 16 MiB, and 67,108,864 characters once unpacked, and its game must be among its first 10,000. Any
other request may have 16 KiB.
"""

import contextlib
import gc
import logging
import socket
from argparse import ArgumentParser, Namespace
from pathlib import Path

from threadpoolctl import threadpool_limits

from florentine.envs import FlorentineError
from florentine.envs.util.checks import check_integer, quote
from florentine.envs.util.extras import needs_extra
from florentine.scripts.commands.arguments import BOT_HELP
from florentine.scripts.web.catalogue import Catalogue
from florentine.scripts.web.folder import GameFolder
from florentine.scripts.web.uploads import MOST_UPLOAD_BYTES

THREADS = 8  # so that a game that is compiling or thinking holds up no other


def add_arguments(parser: ArgumentParser) -> None:
    """Give the command's parser its flags."""
    parser.add_argument("--host", default="127.0.0.1", help="where to listen (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, default=8000, help="0 takes any free one (default: 8000)")
    parser.add_argument(
        "--public-url", metavar="URL", help="the page's address behind a proxy, such as https://hub.example/proxy/8000/"
    )
    parser.add_argument("--against", nargs="+", default=[], metavar="BOT", help=f"more bots to offer, each {BOT_HELP}")
    parser.add_argument(
        "--folder", type=Path, default="florentine-games", help="where games are kept (default: florentine-games)"
    )
    parser.add_argument("--seed", type=int, help="the same seed deals the same series of games (default: new deals)")


def run(arguments: Namespace) -> None:
    """Serve the page until Ctrl-C.

    Args:
        arguments: The parsed flags.

    Raises:
        FlorentineError: A flag is wrong, a bot can play no game, or the folder or the port cannot be used.
    """
    with needs_extra("web"):
        import waitress

        from florentine.scripts.web.app import create_app
        from florentine.scripts.web.guard import Guard

    port, guard = check_integer("port", arguments.port, 0, 65535), Guard(arguments.host, arguments.public_url)
    folder = GameFolder(arguments.folder, Catalogue(arguments.against))
    app = create_app(folder, guard, arguments.seed)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's scripts all arrive at once
    try:
        sockets = _listen(guard.host, port)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise FlorentineError(
            f"cannot listen on {quote(guard.host)}, port {port}: {cause}; choose another --host or --port"
        ) from error
    server = waitress.create_server(
        app, sockets=sockets, url_prefix=guard.prefix, threads=THREADS, max_request_body_size=2 * MOST_UPLOAD_BYTES
    )
    port = sockets[0].getsockname()[1]
    print(f"Open {guard.address(port)}", flush=True)
    print("Whoever has that token can play, read and delete the games.")
    if guard.public:
        print(f"The proxy must pass it to port {port}.")
    elif not guard.is_local:
        print("The connection is not encrypted.")
    print(f"Games are kept in {folder.path}. Ctrl-C stops the server.", flush=True)
    gc.freeze()  # or a click would now and then wait while all of Numba is searched for garbage
    # On a busy machine, more threads make the small products of a network ten times slower.
    with contextlib.closing(server), threadpool_limits(1, "blas"):
        server.run()


def _listen(host: str, port: int) -> list[socket.socket]:
    """Waitress would bind with SO_REUSEADDR, which on Windows shares a busy port in place of refusing it."""
    places = socket.getaddrinfo(None if host == "*" else host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    return [socket.create_server(address, family=family) for family, *_, address in dict.fromkeys(places)]
