"""The API: each view turns a request into a call on the board or the logbook. See docs/api.md."""

import io
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import segno
from flask import Blueprint, Response, jsonify, request

from web import limits
from web.access import Access
from web.addresses import is_local_only
from web.board import Board, Code, Command, Logbook, RefusalError
from web.events import stream
from web.guards import json_body

MAX_ID = 2**31


def game_routes(board: Board, access: Access) -> Blueprint:
    routes = Blueprint("game", __name__, url_prefix="/api")
    streams = limits.Slots("pages", limits.STREAMS, limits.STREAMS_PER_DEVICE)

    @routes.get("/state")
    def state() -> Response:
        return Response(board.state(after_write=False), mimetype="application/json")

    @routes.get("/events")
    def events() -> Response:
        is_gone = request.environ.get("waitress.client_disconnected", lambda: False)
        response = Response(stream(board.feed, is_gone), mimetype="text/event-stream")
        response.call_on_close(streams.take(access.device()))
        return response

    def write(command: Command) -> Response:
        body = json_body()
        if command.needs_proof or access.guard_all_writes:
            access.require_proof()
        command.run(body)
        return Response(board.state(after_write=True), mimetype="application/json")

    for path, command in board.commands.items():
        routes.add_url_rule(f"/{path}", path, partial(write, command), methods=["POST"])
    return routes


def picture_routes(board: Board, access: Access) -> Blueprint:
    routes = Blueprint("pictures", __name__, url_prefix="/api")
    pictures = limits.Slots("pictures", limits.PICTURES, limits.PICTURES_PER_DEVICE)

    def jpeg(take: Callable[[], bytes | None]) -> Response:
        give_back = pictures.take(access.device())
        try:
            picture = take()
        finally:
            give_back()
        if picture is None:
            raise RefusalError(Code.NOT_FOUND, "There is no such picture.")
        return Response(picture, mimetype="image/jpeg")

    @routes.get("/picture")
    def live() -> Response:
        whole, annotated = _flag("whole"), _flag("annotated")
        if whole:
            access.require_proof()
        return jpeg(partial(board.picture, whole=whole, annotated=annotated))

    @routes.get("/question/picture")
    def question() -> Response:
        return jpeg(board.question_picture)

    @routes.get(f"/throws/<int(max={MAX_ID}):throw>/picture")
    def of_throw(throw: int) -> Response:
        return jpeg(partial(board.throw_picture, throw))

    @routes.get("/tray/proposal")
    def proposal() -> Response:
        access.require_proof()
        return jsonify(board.proposal())

    return routes


def logbook_routes(logbook: Logbook, access: Access) -> Blueprint:
    routes = Blueprint("logbook", __name__, url_prefix="/api")
    exports = limits.Slots("exports", limits.EXPORTS, limits.EXPORTS_PER_DEVICE)

    @routes.get("/remembered")
    def remembered() -> Response:
        return jsonify(logbook.remembered())

    @routes.get("/logbook")
    def overview() -> Response:
        return jsonify(logbook.overview())

    @routes.get("/games")
    def games() -> Response:
        return jsonify(logbook.games(_game_id("before")))

    @routes.get(f"/games/<int(max={MAX_ID}):game_id>")
    def game(game_id: int) -> Response:
        return jsonify(logbook.game(game_id))

    def download(text: Iterator[str], name: str, mimetype: str) -> Response:
        response = Response(text, mimetype=mimetype, headers={"Content-Disposition": f'attachment; filename="{name}"'})
        response.call_on_close(exports.take(access.device()))
        return response

    @routes.get("/export.csv")
    def export_csv() -> Response:
        return download(logbook.export_csv(), "cargotray.csv", "text/csv")

    @routes.get("/export.json")
    def export_json() -> Response:
        return download(logbook.export_json(), "cargotray.json", "application/json")

    return routes


def address_routes(urls: Callable[[], Sequence[str]]) -> Blueprint:
    routes = Blueprint("address", __name__, url_prefix="/api")

    @routes.get("/address")
    def address() -> Response:
        found = urls()
        return jsonify(urls=found, local_only=is_local_only(found))

    @routes.get("/address.svg")
    def qr_code() -> Response:
        drawing = io.BytesIO()
        segno.make_qr(urls()[0]).save(drawing, kind="svg", light="white", omitsize=True)
        return Response(drawing.getvalue(), mimetype="image/svg+xml")

    return routes


def _flag(name: str) -> bool:
    value = request.args.get(name, "0")
    if value not in ("0", "1"):
        raise RefusalError(Code.BAD_INPUT, f"{name} must be 0 or 1.")
    return value == "1"


def _game_id(name: str) -> int | None:
    value = request.args.get(name)
    if value is None:
        return None
    if not (value.isascii() and value.isdigit() and len(value) <= len(str(MAX_ID))):
        raise RefusalError(Code.BAD_INPUT, f"{name} must be the number of a game.")
    return int(value)
