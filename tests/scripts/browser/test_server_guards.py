"""Who is let in, and what a request may ask for. Only the last tests listen, and they on 127.0.0.1."""

import gzip
import json
import re
import socket
import subprocess
import sys
import urllib.request

import pytest
from support import ROOT, mid_game, needs_links

from florentine import envs


@pytest.mark.parametrize("host", ["localhost", "localhost:9000", "127.0.0.1:8000", "[::1]:8000", "LOCALHOST"])
def test_the_machines_own_names_are_answered(host, visitor):
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert visitor.client.get(f"/api/lobby?token={visitor.guard.token}", headers=headers).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        *({"Host": host} for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test", "192.0.2.1", "")),
        *({"Host": host} for host in ("other.test@localhost", "localhost:x", "localhost/other.test", "[")),
        *({"Origin": origin} for origin in ("http://other.test", "null", "http://localhost:9", "https://localhost")),
        *({"Sec-Fetch-Site": site} for site in ("cross-site", "same-site")),
        {"Referer": "http://localhost.other.test/"},
    ],
    ids=str,
)
def test_other_hosts_names_and_other_sites_are_refused(headers, visitor):
    name, sent = visitor.start(), {"headers": headers, "query_string": {"token": visitor.guard.token}}
    for path in ("/api/lobby", f"/api/games/{name}/record", "/static/main.js"):
        assert visitor.client.get(path, **sent).status_code == 403
    assert visitor.client.post(f"/api/games/{name}/delete", json={}, **sent).status_code == 403
    assert len(visitor.folder.summaries()) == 1


def test_another_site_may_link_to_the_page_but_not_frame_it_or_send_a_form(visitor):
    linked = visitor.client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert linked.status_code == 200
    assert "default-src 'self'" in linked.headers["Content-Security-Policy"]
    framed = visitor.client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"})
    assert framed.status_code == 403
    for path in (f"games/{visitor.start()}/delete", "uploads"):
        assert visitor.client.post(f"/api/{path}", data="{}", content_type="text/plain").status_code == 415


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0", "::", "192.0.2.1", "workstation.test"])
def test_everything_needs_the_token(host, new_visitor):
    visitor = new_visitor(host=host)
    get, token = visitor.app.test_client().get, visitor.guard.address(8000).partition("?token=")[2]
    assert len(token) >= 32
    assert token != new_visitor(host=host).guard.token
    for path in ("/", "/static/main.js", "/api/lobby", "/?token=", "/?token=é", f"/?token={token[:-1]}"):
        assert (get(path).status_code, "Set-Cookie" in get(path).headers) == (403, False)
    assert get(f"/?token={token}", headers={"Host": "other.test"}).status_code == 403
    assert "HttpOnly; SameSite=Lax" in get(f"/?token={token}").headers["Set-Cookie"]
    assert get("/api/lobby").status_code == 200
    assert get("/api/lobby", headers={"Origin": "http://other.test"}).status_code == 403


def test_a_public_address_keeps_the_token_and_the_checks_of_origin(new_visitor):
    visitor = new_visitor(public_url=" HTTPS://Hub.test:443/user/ann ")
    page, _, token = visitor.guard.address(8000).partition("?token=")
    assert page == "https://hub.test/user/ann/"

    def status(token=token, **headers):
        return visitor.app.test_client().get(f"/api/lobby?token={token}", headers=headers).status_code

    for host in ("hub.test", "localhost:8000"):
        assert status(Host=host, Origin="https://hub.test", Referer=page) == 200
        assert status("", Host=host) == 403
        for origin in ("http://hub.test", "https://hub.test.other.test", "https://hub.test:8443"):
            assert status(Host=host, Origin=origin) == status(Host=host, Referer=f"{origin}/") == 403
    assert status(Host="other.test") == 403


@pytest.mark.parametrize("host", ["space-8000.test", "localhost:8000"])
def test_a_move_is_taken_from_behind_a_proxy_that_rewrites_the_origin(host, new_visitor):
    visitor = new_visitor(public_url="https://space-8000.test/")
    path = f"/api/games/{visitor.start(people=[])}/view?token={visitor.guard.token}"
    for site, status in (("same-origin", 200), ("same-site", 403)):
        headers = {"Host": host, "Origin": "https://localhost:8000", "Sec-Fetch-Site": site}
        assert visitor.client.post(path, json={}, headers=headers).status_code == status


def test_neither_a_request_nor_a_record_can_name_a_path_or_a_module(visitor, tmp_path, monkeypatch):
    (tmp_path / "unasked.py").write_text("raise AssertionError")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("florentine.baselines.bots.registry.load_bot", pytest.fail, raising=True)
    state = envs.load("medici", 3).new_state(seed=0)
    name = visitor.add(state, [0, 1, 2], [])
    frame = visitor.view(name, state.player)
    weights = str(ROOT / "baselines/networks/pretrained/medici-v0.npz")
    for bot in ("unasked:Bot", weights, "search:999999999", "../games", ""):
        seating = {"people": [0], "bots": [bot]}
        saved = visitor.upload(json.dumps({**state.to_record(), "table": {**seating, "seed": 0}})).json["name"]
        for refusal in (
            visitor.post("games", 400, game="medici", players=3, **seating),
            visitor.post(f"games/{name}/branch", 400, at=0, **seating),
            visitor.post(f"games/{name}/analysis", 400, bot=bot, start=0),
            visitor.act(name, "hint", frame, 400, bot=bot),
            visitor.post(f"games/{saved}/view", 400, seat=0),
        ):
            assert "is not offered here" in refusal["error"]
        assert visitor.post(f"games/{saved}/review", at=0)["moves"] == 0
    seating = {"players": 3, "people": [0], "bots": ["random"]}
    assert "unknown game" in visitor.post("games", 400, game="unasked:RULES", **seating)["error"]
    for key in ("components", "encoder"):
        assert "unknown entry" in visitor.post("games", 400, game="medici", **seating, **{key: "x"})["error"]
    for key, value in {"components": str(state.game.packaged_components), "game": "unasked:RULES"}.items():
        assert visitor.upload(json.dumps({**state.to_record(), key: value})).status_code == 400
    assert "unasked" not in sys.modules


@needs_links
def test_only_the_games_in_the_folder_can_be_read_or_deleted(visitor, tmp_path):
    (tmp_path / "outside.json").write_text(json.dumps(mid_game(envs.load("medici")).to_record()))
    (visitor.folder.path / "link.json").symlink_to(tmp_path / "outside.json")
    (visitor.folder.path / "notes.json").write_text('{"password": 1}')
    for name in ("..%2Foutside", "..%5Coutside", "link", "notes", "%00", "x" * 5000):
        assert visitor.client.get(f"/api/games/{name}/record").status_code == 404
        assert visitor.client.post(f"/api/games/{name}/delete", json={}).status_code == 404
    assert visitor.client.get("/static/..%2Fapp.py").status_code == 404
    assert visitor.folder.summaries() == []
    assert len(list(visitor.folder.path.iterdir())) == 2


def test_a_bad_file_is_refused_with_its_cause_and_leaves_nothing(visitor):
    record = mid_game(envs.load("medici")).to_record()
    text = json.dumps(record)
    for contents, query, cause in [
        ("", "", "the file: holds no game record"),
        (b"\x89PNG\r\n\x1a\n", "?name=a.png", "is no saved game"),
        (b"\xff\xd8\xff\xe0\x00\x10JFIF", "?name=a.jpg", "is no saved game"),
        (b"\x00\x00\x00\x20ftypheic", "?name=a.heic", "is no saved game"),
        (text[:-9], "", "cut off"),
        (json.dumps({**record, "moves": [[0, "bid 240"]]}), "", "record.moves[0]"),
        (json.dumps({**record, "table": {"people": "me"}}), "", "record.table"),
        (text, "?index=1", "holds 1 game"),
        (text, "?index=10000", "from 0 to 9999"),
        (text, "?index=-1", "from 0 to 9999"),
        (b"\x1f\x8b" + text.encode(), "?name=a.gz", "damaged"),
        (b" " * (16 * 2**20 + 1), "", "over the limit of 16,777,216 bytes"),
        (gzip.compress(b" " * (64 * 2**20 + 1), 1), "?name=a.gz", "unpacks to more than the limit"),
    ]:
        assert cause in visitor.upload(contents, query).json["error"]
    assert not list(visitor.folder.path.iterdir())


@pytest.mark.parametrize(
    "body",
    ["", "[]", "[" * 5000, '{"at": -1}', '{"at": 1.5}', '{"seat": true}', '{"seat": 9}', '{"layout": []}', " " * 20000],
    ids=lambda body: body[:20],
)
def test_a_bad_request_gets_a_message(body, visitor):
    response = visitor.client.post(
        f"/api/games/{visitor.start(people=[])}/view", data=body, mimetype="application/json"
    )
    assert response.status_code in (400, 413)
    assert response.json["error"]


def test_the_number_of_games_is_limited_until_one_is_deleted(visitor, monkeypatch):
    monkeypatch.setattr("florentine.scripts.web.folder.MOST_GAMES", 2)
    names = [visitor.start(), visitor.start()]
    assert "at most 2 games" in visitor.upload(json.dumps(visitor.record(names[0]))).json["error"]
    visitor.post(f"games/{names[0]}/delete")
    assert "may have been deleted" in visitor.post(f"games/{names[0]}/view", 404, seat=0)["error"]
    visitor.start()


def test_the_command_listens_on_loopback_and_stops_quietly(tmp_path):
    pytest.importorskip("waitress")
    command = [sys.executable, "-m", "florentine.scripts", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            printed = re.fullmatch(r"Open (http://127\.0\.0\.1:\d+/)(\?token=.+)\n", server.stdout.readline())
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"{printed[1]}api/lobby{printed[2]}") as response:
                assert {kind["game"] for kind in json.load(response)["kinds"]} >= set(envs.GAMES)
        finally:
            server.terminate()
        assert "Traceback" not in server.communicate()[1]
    assert (tmp_path / "florentine-games").is_dir()


def test_the_command_names_what_stops_it(florentine, tmp_path, monkeypatch):
    pytest.importorskip("waitress")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for words, cause in [
            ((), "choose another --host or --port"),
            (("--against", "runs/absent"), "no such training run"),
            (("--folder", "file"), "is a file"),
            (("--host", " "), "the host must be"),
            *((("--public-url", url), "the public address must be") for url in ("hub.test/a", "https://a:b", "")),
        ]:
            status, _, errors = florentine("serve", "--port", port, *words)
            assert (status, cause in errors) == (1, True), errors
        monkeypatch.setitem(sys.modules, "waitress", None)
        assert "florentine[web]" in florentine("serve", "--port", port)[2]
