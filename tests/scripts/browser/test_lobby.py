"""The first page, the games' files and the way to the server, in a real browser."""

import gzip
import json
import shutil
import subprocess
import sys
import types

import pytest
from clicking import SETTLED, TURN
from support import mid_game, random_game

from florentine import baselines, envs
from florentine.baselines.bots.packaged import PACKAGED
from florentine.scripts.terminal.keyboard import Keyboard
from florentine.scripts.web.catalogue import Catalogue, _packaged_rungs

TABLE = {"people": [0], "bots": ["random-v0"], "seed": 0}


def test_a_users_bot_plays_hints_and_reviews_whatever_it_calls_itself(visitor, open_page, monkeypatch):
    asked = []

    def make(game, seed):
        return baselines.PolicyBot(lambda _, masks: asked.append(1) or masks.argmax(axis=1), name="heuristic")

    monkeypatch.setitem(sys.modules, "mine", types.SimpleNamespace(make=make))
    vars(visitor.folder.catalogue).update(vars(Catalogue(["mine:make"])))
    page = open_page()
    for colour in ("Orange", "Green", "Pink"):
        menu = page.get_by_label(colour, exact=True)
        assert menu.input_value().startswith("heuristic-v")  # nothing says that the user's code plays this game
        menu.select_option("mine:make")
    page.get_by_role("button", name="Start").click()
    page.get_by_label("Hints from").select_option("mine:make")
    page.get_by_role("button", name="Hint").click()
    page.wait_for_selector('.advice:has-text("Hint from mine:make")')
    assert asked
    page.get_by_role("button", name="Play it").click()
    page.wait_for_selector(TURN)
    page.get_by_role("link", name="Review").click()
    page.get_by_label("Advice from").select_option("mine:make")
    page.wait_for_selector('.progress:has-text("agrees with 1 of 1")')
    assert visitor.record(visitor.folder.summaries()[0]["name"])["table"]["bots"] == ["mine:make"] * 3


def test_the_bots_come_in_order_of_strength_each_with_its_line(open_page):
    page = open_page()
    menu = page.get_by_label("Orange", exact=True)
    menu.select_option(label="Novice")
    titles = ["Another person", "Random", "Novice", "Steady", "Planner", "Trained", "Expert"]
    assert menu.locator("option").all_text_contents()[:7] == titles
    assert "often slips" in page.inner_text("form .seating")
    assert not page.get_by_label("Seed").is_visible()


def test_a_packaged_bot_that_has_no_line_is_offered_among_the_others(visitor, open_page, monkeypatch, request):
    monkeypatch.setitem(PACKAGED, "newcomer", PACKAGED["random"])
    _packaged_rungs.cache_clear()
    request.addfinalizer(_packaged_rungs.cache_clear)
    vars(visitor.folder.catalogue).update(vars(Catalogue()))
    page = open_page()
    menu = page.get_by_label("Orange", exact=True)
    menu.select_option(label="Newcomer")
    assert "Newcomer" in menu.locator('[label="Other bots"] option').all_text_contents()
    assert "Another bot" in page.inner_text("form .seating")
    with page.expect_request("**/api/games") as sent:
        page.get_by_role("button", name="Start").click()
    page.wait_for_selector(TURN)
    assert sent.value.post_data_json["bots"][0] == "newcomer-v0"


def test_every_file_is_listed_with_how_it_stands_or_why_it_cannot_be_opened(visitor, open_page):
    folder, game = visitor.folder.path, envs.load("medici", 3)
    state, (*_, final) = mid_game(game), random_game(game, 0)
    saved = json.dumps({**state.to_record(), "table": {**TABLE, "people": [state.player]}})
    for name in ("game (1).json", "my 100% #1 partie é.json"):
        (folder / name).write_text(saved, "utf-8")
    (folder / "packed.json.gz").write_bytes(gzip.compress(saved.encode()))
    (folder / "done.json").write_text(json.dumps(final.to_record()))
    (folder / "cut.json").write_text(saved[:-40])
    (folder / "wrong.json").write_text(json.dumps({**state.to_record(), "moves": [[0, "bid 240"]]}))
    page = open_page()
    assert "cut off" in page.inner_text('.unreadable li:has-text("cut.json")')
    assert "moves[0]" in page.inner_text('.unreadable li:has-text("wrong.json")')
    done = page.locator('.games li:has-text("done.json")')
    assert done.inner_text().count(f"{['Blue', 'Orange', 'Green'][final.winners[0]]} won") == 1
    assert done.locator(".scores b").all_inner_texts() == [str(score) for score in final.scores]
    for name in ("game (1).json", "my 100% #1 partie é.json", "packed.json.gz"):
        row = page.locator(".games li", has_text=name)
        assert f"Day {state.data[0].day + 1} of 3" in row.inner_text()
        row.get_by_role("link", name="Continue").click()
        page.locator("button[data-pick]").first.click()
        page.wait_for_selector(SETTLED)
        page.click(".home")
        assert len(next(envs.read_records(folder / name))["moves"]) > len(state.moves)
    assert len(list(folder.iterdir())) == 6


@pytest.mark.parametrize("seating", [{"people": [7]}, {"bots": []}, {"bots": ["random-v0"] * 5}], ids=str)
def test_an_upload_with_an_impossible_seating_is_refused_with_advice(seating, visitor, open_page, tmp_path):
    record = {**mid_game(envs.load("medici")).to_record(), "table": TABLE | seating}
    (tmp_path / "game.json").write_text(json.dumps(record))
    page = open_page()
    page.set_input_files('[type="file"]', tmp_path / "game.json")
    page.get_by_role("button", name="Open", exact=True).click()
    page.wait_for_selector('.problem:has-text("does not fit its 4 seats"):has-text("Take its entry")')
    assert not list(visitor.folder.path.iterdir())


@pytest.mark.parametrize("typed", [["quit"], ["stop", "quit"]])
def test_a_terminal_that_was_left_open_overwrites_nothing(typed, visitor, open_page, florentine, monkeypatch):
    name, lines, played = visitor.start(players=4, seed=1), iter(typed), []
    file = visitor.folder.path / f"{name}.json"

    def play_in_the_page_first(*_):
        if not played:
            page = open_page(f"play/{name}")
            page.click('[data-pick="draw"]')
            page.wait_for_selector(TURN)
            played.append(file.read_bytes())
        return next(lines)

    monkeypatch.setattr(Keyboard, "ask", play_in_the_page_first)
    status, out, _ = florentine("play", "--resume", file, "--hint", "random")
    assert (status, file.read_bytes()) == (0, played[0])
    firsts = {game["name"]: visitor.record(game["name"])["moves"][0][1] for game in visitor.folder.summaries()}
    assert firsts == {name: "draw"} | ({f"{name}-2": "stop"} if "stop" in typed else {})
    assert ("played on elsewhere" in out) == ("stop" in typed)


@pytest.fixture
def proxy(listen, tmp_path):
    """Starts a proxy on 127.0.0.1. It returns its address, and a function that gives it the port to pass to."""
    from werkzeug.exceptions import NotFound
    from werkzeug.middleware.http_proxy import ProxyMiddleware

    def start(scheme, **settings):
        files = None
        if scheme == "https":
            if not shutil.which("openssl"):
                pytest.skip("there is no openssl to make a certificate with")
            files = str(tmp_path / "certificate.pem"), str(tmp_path / "key.pem")
            command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
            subprocess.run([*command.split(), "-out", files[0], "-keyout", files[1]], check=True, capture_output=True)
        server = listen(NotFound(), ssl_context=files)

        def pass_to(port):
            target = {"target": f"http://127.0.0.1:{port}/", **settings}
            server.app = ProxyMiddleware(NotFound(), {"/user/ann/": target}, timeout=180)

        return f"{scheme}://127.0.0.1:{server.port}/user/ann/", pass_to

    return start


@pytest.mark.parametrize(
    ("scheme", "settings"),
    [("https", {"remove_prefix": True, "host": None}), ("http", {"remove_prefix": False, "host": "<auto>"})],
    ids=["https, with the proxy's host", "with the prefix left on, and the server's host"],
)
def test_the_command_serves_a_game_behind_a_proxy(scheme, settings, proxy, open_page, tmp_path):
    pytest.importorskip("waitress")
    public, pass_to = proxy(scheme, **settings)
    command = [sys.executable, "-m", "florentine.scripts", "serve", "--port", "0", "--public-url", public[:-1]]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            opening, _, port = (server.stdout.readline().split()[-1] for _ in range(3))
            pass_to(port.removesuffix("."))
            assert "needs its token" in open_page(address=public).inner_text("body")
            page = open_page(address=opening)
            page.get_by_role("button", name="Start").click()
            page.locator("button[data-pick]").first.click()
            page.wait_for_selector(TURN)
            page.reload()
            page.wait_for_selector(TURN)
            assert page.url.startswith(f"{public}#play/")
            (cookie,) = page.context.cookies()
            assert (cookie["path"], cookie["secure"]) == ("/user/ann", scheme == "https")
        finally:
            server.terminate()


def test_a_page_whose_scripts_do_not_load_says_why(open_page):
    page = open_page()
    page.route("**/*.js", lambda route: route.abort())
    page.reload()
    assert "--public-url" in page.text_content("#unloaded")
