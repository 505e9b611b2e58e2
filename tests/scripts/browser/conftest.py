import os
import shutil
import threading

import pytest
from clicking import UNHURRIED

from florentine.scripts.web.catalogue import Catalogue
from florentine.scripts.web.folder import GameFolder

SIZES = {
    "laptop": {"width": 1280, "height": 800},
    "phone": {"width": 390, "height": 720},
    "sideways": {"width": 740, "height": 340},
}


class Visitor:
    """Makes the page's requests of a server that listens nowhere."""

    def __init__(self, path, bots=(), host="127.0.0.1", public_url=None):
        from florentine.scripts.web.app import create_app
        from florentine.scripts.web.guard import Guard

        self.folder, self.guard = GameFolder(path, Catalogue(bots)), Guard(host, public_url)
        self.app = create_app(self.folder, self.guard)
        self.client = self.new_client()
        self.heard = []

    def new_client(self):
        """One that has opened the printed address."""
        client = self.app.test_client()
        client.get(f"/?token={self.guard.token}")
        return client

    def post(self, path, status=200, **body):
        response = self.client.post(f"/api/{path}", json=body)
        assert response.status_code == status, response.text
        self.heard.append(response.text)
        return response.json

    def start(self, game="medici", players=3, people=(0,), bots=("random",), seed=0):
        return self.post("games", game=game, players=players, people=people, bots=bots, seed=seed)["name"]

    def add(self, state, people=(0,), bots=("random-v0",), seed=0):
        return self.folder.add({**state.to_record(), "table": {"people": people, "bots": bots, "seed": seed}})

    def view(self, name, seat=0, **body):
        return self.post(f"games/{name}/view", seat=seat, **body)

    def act(self, name, verb, frame, status=200, **body):
        return self.post(f"games/{name}/{verb}", status, seat=frame["seat"], position=frame["position"], **body)

    def upload(self, contents, query=""):
        return self.client.post(f"/api/uploads{query}", data=contents, content_type="application/octet-stream")

    def record(self, name):
        return self.client.get(f"/api/games/{name}/record").json


@pytest.fixture
def new_visitor(tmp_path):
    """Each call is like a new start of the server, on the same folder."""
    pytest.importorskip("flask")
    return lambda **settings: Visitor(tmp_path / "games", **settings)


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()


@pytest.fixture(scope="module")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("there is no chromium on the PATH, so nothing was tested by clicking")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])
        yield browser
        browser.close()


@pytest.fixture
def listen():
    """Serves a WSGI application on 127.0.0.1 until the test ends, and returns its server."""
    from werkzeug.serving import make_server

    servers = []

    def listen_(app, **settings):
        servers.append(make_server("127.0.0.1", 0, app, threaded=True, **settings))
        threading.Thread(target=servers[-1].serve_forever, args=[0.02], daemon=True).start()
        return servers[-1]

    yield listen_
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def open_page(chromium, visitor, listen):
    """Opens a tab, by default on the visitor's server. A script's error, or a request elsewhere, fails the test."""
    faults, contexts = [], []
    own = visitor.guard.address(listen(visitor.app).port)

    def open_(place="", size="laptop", pace=0, address=own):
        is_phone = size != "laptop"
        settings = {"has_touch": is_phone, "is_mobile": is_phone, "ignore_https_errors": True}
        contexts.append(chromium.new_context(viewport=SIZES[size], **settings))
        page = contexts[-1].new_page()
        page.set_default_timeout(180_000)  # a game may have to compile
        page.add_init_script(f"localStorage.pace = {pace}; {UNHURRIED}")
        page.frames_sent = []
        page.on("response", lambda sent: sent.url.endswith(("/view", "/move")) and page.frames_sent.append(sent))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(address.partition("?")[0]) or faults.append(sent.url))
        page.goto(f"{address}#{place}")
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not faults
