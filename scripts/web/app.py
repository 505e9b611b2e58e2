"""The requests that the page makes. They are no public interface, and may change with it."""

import io
import json
import mimetypes
from pathlib import PurePath
from typing import Any

import markdown
import numpy as np
from flask import Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException

from florentine.envs import FlorentineError, Game, State
from florentine.envs.engine.rng import MAX_SEED
from florentine.envs.records.replaying import MOST_MOVES
from florentine.envs.render.guide import guide
from florentine.envs.render.pictures import LAYOUTS, check_viewer
from florentine.envs.util.checks import check_integer, check_name, check_seed
from florentine.envs.util.parsed import Parsed
from florentine.scripts.playing.live_game import LiveGame
from florentine.scripts.web import forecast
from florentine.scripts.web.analysis import analyse, hint
from florentine.scripts.web.folder import MOST_GAMES, GameFolder, NoSuchGameError
from florentine.scripts.web.frames import play_frame, review_frame
from florentine.scripts.web.guard import Guard
from florentine.scripts.web.moments import first_payday
from florentine.scripts.web.open_game import OpenGame, StaleError
from florentine.scripts.web.seats import describe_seats
from florentine.scripts.web.uploads import LONGEST_NAME, MOST_INDEX, MOST_UPLOAD_BYTES, read_upload

MOST_REQUEST_BYTES = 16 * 2**10
STATUSES = {NoSuchGameError: 404, StaleError: 409}


def create_app(folder: GameFolder, guard: Guard, seed: int | None = None) -> Flask:
    """Return the WSGI application that serves the page and answers its requests.

    Args:
        folder: The games, and the bots on offer.
        guard: Checks every request.
        seed: Makes the series of new deals repeatable.

    Raises:
        FlorentineError: The seed is out of range.
    """
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text, which a browser will not run
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MOST_REQUEST_BYTES
    app.before_request(lambda: guard.check(request))
    app.after_request(lambda response: guard.finish(request, response))
    app.register_error_handler(FlorentineError, lambda error: ({"error": str(error)}, STATUSES.get(type(error), 400)))
    app.register_error_handler(HTTPException, _refusal)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    _add_lobby(app, folder, None if seed is None else np.random.default_rng(check_seed(seed)))
    _add_records(app, folder)
    _add_play(app, folder)
    _add_review(app, folder)
    _add_forecasts(app, folder)
    return app


def _add_lobby(app: Flask, folder: GameFolder, deals: np.random.Generator | None) -> None:
    catalogue = folder.catalogue

    @app.get("/api/lobby")
    def lobby() -> Any:
        kinds = [{**catalogue.describe(game), "game": name} for name, game in catalogue.games.items()]
        limits = {"games": MOST_GAMES, "upload_bytes": MOST_UPLOAD_BYTES, "index": MOST_INDEX}
        return {"kinds": kinds, "games": folder.summaries(), "unreadable": folder.unreadable(), "limits": limits}

    @app.get("/api/rules/<kind>")
    def rules(kind: str) -> Any:
        return _rules(catalogue.games[check_name("game", kind, catalogue.games)])

    @app.post("/api/games")
    def start() -> Any:
        body = _body(["game", "players", "people", "bots"], ["options", "seed"])
        kind = catalogue.games[check_name("game", body["game"].value, catalogue.games)]
        options = [item.text() for item in body["options"].items(0, len(kind.options))] if "options" in body else []
        game = Game(kind.rules, body["players"].value, dict.fromkeys(options, True))
        people, bots = _seating(body, game, folder)
        seed = body["seed"].integer(0, MAX_SEED) if "seed" in body else None
        if seed is None and deals is not None:
            seed = int(deals.integers(MAX_SEED))
        return {"name": folder.add(LiveGame.deal(game, people, bots, seed).to_record())}


def _add_records(app: Flask, folder: GameFolder) -> None:
    @app.get("/api/games/<name>")
    def about(name: str) -> Any:
        with folder.open(name) as opened:
            seats = describe_seats(opened.game, opened.sitters)
            sitters = {"seats": seats, "people": opened.people, "is_over": opened.state.is_over}
            return {**folder.catalogue.describe(opened.game), **sitters}

    @app.get("/api/games/<name>/rules")
    def rules_in_use(name: str) -> Any:
        with folder.open(name) as opened:
            return _rules(opened.game)

    @app.get("/api/games/<name>/record")
    def download(name: str) -> Response:
        contents = io.BytesIO(json.dumps(folder.record(name)).encode() + b"\n")
        return send_file(contents, "application/json", as_attachment=True, download_name=f"{name}.json")

    @app.post("/api/games/<name>/delete")
    def delete(name: str) -> Any:
        _body([])
        folder.delete(name)
        return {}

    @app.post("/api/uploads")
    def upload() -> Any:
        if request.mimetype != "application/octet-stream":  # which another site's form cannot send
            abort(415, "send the file as application/octet-stream")
        request.max_content_length = MOST_UPLOAD_BYTES
        index = request.args.get("index", None, lambda text: int(text) if text.isdecimal() else text)
        index = None if index is None else check_integer("the game's index", index, 0, MOST_INDEX)
        file_name = request.args.get("name", "")[-LONGEST_NAME:]
        record, has_more = read_upload(request.get_data(), PurePath(file_name).suffix, index)
        is_live = "table" in record and "scores" not in record
        return {"name": folder.add(record, file_name), "has_more": has_more, "is_live": is_live}


def _add_play(app: Flask, folder: GameFolder) -> None:
    @app.post("/api/games/<name>/view")
    def view(name: str) -> Any:
        body = _body([], ["seat", "at", "heard", "layout"])
        with folder.open(name) as opened:
            seat, layout, people = _seat(body, opened), _layout(body), opened.live.people
            if people and seat is None:  # nobody has said who is at the screen, so a game in play shows nothing
                opened.reach(None)
                if not opened.state.is_over:
                    return {"next": "hand over", "player": opened.state.player}
            elif people and seat not in people:
                abort(403, f"a bot has seat {seat}, and its secrets are shown only in a review")
            at = opened.reach(body["at"].integer(0, MOST_MOVES) if "at" in body else None)
            if "heard" in body:
                at = first_payday(opened, body["heard"].integer(0, MOST_MOVES), at)
            return play_frame(opened, seat, at, layout)

    @app.post("/api/games/<name>/move")
    def move(name: str) -> Any:
        body = _body(["seat", "position", "moves"], ["layout"])
        with folder.open(name) as opened:
            seat, layout = _person(body, opened), _layout(body)
            at = opened.play(seat, [item.text() for item in body["moves"].items(1, 2)])
            return play_frame(opened, seat, at, layout)

    @app.post("/api/games/<name>/undo")
    def undo(name: str) -> Any:
        body = _body(["seat", "position"], ["layout"])
        with folder.open(name) as opened:
            seat, layout = _person(body, opened), _layout(body)
            opened.undo(seat)
            return play_frame(opened, seat, len(opened.moves), layout)

    @app.post("/api/games/<name>/hint")
    def give_hint(name: str) -> Any:
        body = _body(["seat", "position", "bot"])
        with folder.open(name) as opened:
            if _person(body, opened) != opened.state.player:
                raise FlorentineError("a hint is only for the seat to move")
            return hint(opened, body["bot"].text())


def _add_review(app: Flask, folder: GameFolder) -> None:
    @app.post("/api/games/<name>/review")
    def review(name: str) -> Any:
        body = _body(["at"], ["seat", "layout"])
        with folder.open(name) as opened:
            at = min(body["at"].integer(0, MOST_MOVES), len(opened.moves))
            return review_frame(opened, _seat(body, opened), at, _layout(body))

    @app.post("/api/games/<name>/analysis")
    def analysis(name: str) -> Any:
        body = _body(["bot", "start"], ["seat"])
        with folder.open(name) as opened:
            return analyse(opened, body["bot"].text(), _seat(body, opened), body["start"].integer(0, MOST_MOVES))

    @app.post("/api/games/<name>/branch")
    def play_on(name: str) -> Any:
        body = _body(["at", "people", "bots"])
        with folder.open(name) as opened:
            state = opened.state_at(body["at"].integer(0, len(opened.moves)))
            people, bots = _seating(body, opened.game, folder)
            live = LiveGame.from_record(state.to_record(), people, bots)
        return {"name": folder.add(live.to_record())}


def _add_forecasts(app: Flask, folder: GameFolder) -> None:
    """These are slow, so they work on a copy and leave the game to other requests."""

    def state_at(name: str, at: Parsed) -> State:
        with folder.open(name) as opened:
            return opened.state_at(at.integer(0, len(opened.moves)))

    @app.post("/api/games/<name>/chances")
    def chances(name: str) -> Any:
        return {"chances": forecast.chances(state_at(name, _body(["at"])["at"]))}

    @app.post("/api/games/<name>/cost")
    def cost(name: str) -> Any:
        body = _body(["at", "played", "advised"])
        state = state_at(name, body["at"])
        played, advised = (state.game.action_id(body[key].text()) for key in ("played", "advised"))
        return {"cost": forecast.cost(state, played, advised)}


def _refusal(error: HTTPException) -> tuple[Any, int]:
    causes = {
        413: f"the request is over the limit of {request.max_content_length:,} bytes",
        500: "the server met a fault of its own, which its terminal shows",
    }
    cause = causes.get(error.code or 500, error.description or "")
    return Response(cause, mimetype="text/plain") if request.path == "/" else {"error": cause}, error.code or 500


def _body(keys: list[str], optional: list[str] | None = None) -> dict[str, Parsed]:
    """The entries of a JSON request. One that is null counts as left out."""
    try:
        entries = Parsed(request.get_json(), "request").fields()
    except RecursionError:
        raise FlorentineError("the request nests too deeply") from None
    given = {key: entry.value for key, entry in entries.items() if entry.value is not None}
    return Parsed(given, "request").mapping(keys, optional or ())


def _layout(body: dict[str, Parsed]) -> str:
    return check_name("layout", body["layout"].value, LAYOUTS) if "layout" in body else "laptop"


def _seat(body: dict[str, Parsed], opened: OpenGame) -> int | None:
    return check_viewer(opened.game, body["seat"].value if "seat" in body else None)


def _person(body: dict[str, Parsed], opened: OpenGame) -> int:
    """The seat of a person who has seen the game as it now stands."""
    seat = body["seat"].integer(0, opened.game.players - 1)
    if seat not in opened.live.people:
        abort(403, f"a bot has seat {seat}")
    opened.check_current(seat, body["position"].text())
    return seat


def _seating(body: dict[str, Parsed], game: Game, folder: GameFolder) -> tuple[list[int], list[str]]:
    people = body["people"].integers(0, game.players - 1, 0, game.players)
    return people, [folder.catalogue.check_bot(game, item.text()) for item in body["bots"].items(0, game.players)]


def _rules(game: Game) -> dict[str, str]:
    how_to, picture, rules = guide(game)
    return {"title": game.rules.title, "how_to": _html(how_to), "picture": picture, "rules": _html(rules)}


def _html(text: str) -> str:
    converter = markdown.Markdown(extensions=["tables", "fenced_code"])
    converter.preprocessors.deregister("html_block")  # so that `<rank>` stays text
    converter.inlinePatterns.deregister("html")
    return converter.convert(text)
