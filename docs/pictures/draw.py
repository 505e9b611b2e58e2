"""Draws the README's pictures: `make pictures`."""

import shutil
import tempfile
import threading
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright
from werkzeug.serving import make_server

from florentine import baselines, envs
from florentine.scripts.playing.live_game import LiveGame
from florentine.scripts.web.app import create_app
from florentine.scripts.web.catalogue import Catalogue
from florentine.scripts.web.folder import GameFolder
from florentine.scripts.web.guard import Guard

SEED = 0
SHARE_PLAYED = 0.6


def midgame(name: str, verb: str = "") -> envs.State:
    """A position from a game between four heuristics, at which the move starts with `verb`."""
    game = envs.load(name, players=4)
    state, bot, states = game.new_state(seed=SEED), baselines.load_bot("heuristic-v0", game), []
    while not state.is_over:
        states.append(state.clone())
        state.apply(bot.act(state))
    start = int(SHARE_PLAYED * len(states))
    return next(at for at, (_, move) in zip(states[start:], state.moves[start:], strict=True) if move.startswith(verb))


def photograph_browser(path: Path, state: envs.State) -> None:
    """The page in Chromium, after a person has asked for a hint."""
    with tempfile.TemporaryDirectory() as games, sync_playwright() as playwright:
        folder = GameFolder(Path(games), Catalogue())
        name = folder.add(LiveGame(state, [state.player or 0], ["heuristic-v0"], SEED).to_record())
        guard = Guard()
        server = make_server("127.0.0.1", 0, create_app(folder, guard), threaded=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        arguments = ["--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(300_000)
        page.goto(f"{guard.address(server.port)}#play/{name}")
        page.get_by_role("button", name="Hint").click()
        page.wait_for_selector(".outline.best")
        page.screenshot(path=path)
        server.shutdown()


if __name__ == "__main__":
    for name in envs.GAMES:
        path = Path(__file__).with_name(f"{name}.png")
        Image.fromarray(envs.picture(midgame(name))).save(path, optimize=True)
        print(path)
    photograph_browser(path := Path(__file__).with_name("browser.png"), midgame("florence", "move"))
    print(path)
