"""The routes of the API. Each view calls one of the device's reads or writes. See docs/api.md."""

import io
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from datetime import date
from functools import partial

import segno
from flask import Blueprint, Response, jsonify, request

from web import limits
from web.access import Access
from web.api import Api, Code, RefusalError
from web.camera import may_film
from web.feed import stream
from web.guards import json_body
from web.proof import Level
from web.server import is_local_only

Urls = Callable[[bool], Sequence[str]]
"""Where the page can be opened, by HTTPS or not, the best first."""

MAX_ID = 2**31
_PLAYERS_WRITES = (
    "game rematch throw stand skip end last-round rebuy sit-out starter hand-turn join leave undo redo correct pause "
    "coach unsaved notices/dismiss question/answer question/dismiss reread virtual/throw virtual/press"
)
"""Any other needs the host."""


class Views:
    def __init__(self, api: Api, access: Access, urls: Urls) -> None:
        self._api, self._access, self._urls = api, access, urls
        self._streams = limits.ConcurrencyLimit("pages", limits.STREAMS, limits.STREAMS_PER_DEVICE)
        self._pictures = limits.ConcurrencyLimit("pictures", limits.PICTURES, limits.PICTURES_PER_DEVICE)
        self._exports = limits.ConcurrencyLimit("exports", limits.EXPORTS, limits.EXPORTS_PER_DEVICE)

    def routes(self) -> Blueprint:
        reads: dict[str, Callable[..., Response]] = {
            "state": self._state,
            "events": self._events,
            "picture": self._live_picture,
            "question/picture": partial(self._jpeg, "question_picture"),
            f"throws/<int(max={MAX_ID}):throw>/picture": partial(self._jpeg, "throw_picture"),
            "tray/proposal": self._proposal,
            "remembered": partial(self._json, "remembered"),
            "logbook": lambda: self._json("logbook", period=request.args.get("period", "all"), player=_player()),
            "games": lambda: self._json("games", before=_game_id("before"), player=_player()),
            f"games/<int(max={MAX_ID}):game_id>": partial(self._json, "game"),
            "seasons": partial(self._json, "seasons"),
            "seasons.csv": partial(self._download, "seasons_csv", "cargotray-seasons.csv", "text/csv"),
            "export.csv": partial(self._download, "export_csv", "cargotray.csv", "text/csv"),
            "export.json": partial(self._download, "export_json", "cargotray.json", "application/json"),
            "address": self._address,
            "address.svg": lambda: _qr_code(self._urls(False)[0]),
            "camera/invitation": lambda: jsonify(url=self._invitation()),
            "camera/invitation.svg": lambda: _qr_code(self._invitation()),
            "care": partial(self._json, "care"),
            "care/backup": partial(self._private_download, "backup"),
            "care/report": lambda: self._private_download("report", recordings=_flag("recordings")),
            "care/upload": self._upload,
        }
        routes = Blueprint("api", __name__, url_prefix="/api")
        for path, view in reads.items():
            routes.add_url_rule(f"/{path}", path.replace(".", "_"), view)
        for path in self._api.writes:
            routes.add_url_rule(f"/{path}", f"POST {path}", partial(self._write, path), methods=["POST"])
        return routes

    def _write(self, path: str) -> Response:
        self._access.require(Level.PLAYER if path in _PLAYERS_WRITES.split() else Level.HOST)
        if path == "care/upload" and request.mimetype == "application/zip":  # which a form cannot send either
            self._api.reads["receive"](request.args.get("upload", ""), request.content_length or 0, request.stream)
        else:
            self._api.writes[path](json_body())
        return Response(self._api.reads["state"](after_write=True), mimetype="application/json")

    def _state(self) -> Response:
        return Response(self._api.reads["state"](after_write=False), mimetype="application/json")

    def _json(self, read: str, **arguments: object) -> Response:
        return jsonify(self._api.reads[read](**arguments))

    def _events(self) -> Response:
        if (clock := request.args.get("clock", type=int)) and self._access.allows(Level.PLAYER):
            self._api.set_time(clock)
        response, slot = Response(stream(self._api.feed), mimetype="text/event-stream"), ExitStack()
        slot.enter_context(self._streams.held(self._access.device()))
        response.call_on_close(slot.close)
        return response

    def _jpeg(self, read: str, **arguments: object) -> Response:
        with self._pictures.held(self._access.device()):
            picture = self._api.reads[read](**arguments)
        if picture is None:
            raise RefusalError(Code.NOT_FOUND, "There is no such picture.")
        return Response(picture, mimetype="image/jpeg")

    def _live_picture(self) -> Response:
        whole, annotated = _flag("whole"), _flag("annotated")
        if whole or (self._api.is_filmed_by_browser and not may_film(self._api, self._access)):
            self._access.require(Level.HOST)
        return self._jpeg("picture", whole=whole, annotated=annotated)

    def _proposal(self) -> Response:
        self._access.require(Level.HOST)
        return self._json("proposal")

    def _upload(self) -> Response:
        self._access.require(Level.HOST)
        with self._exports.held(self._access.device()):
            return jsonify(self._api.reads["upload"](request.args.get("upload", "")))

    def _private_download(self, read: str, **arguments: object) -> Response:
        """The log may name devices, and the small picture that is saved with the outline shows the room."""
        self._access.require(Level.HOST)
        return self._download(read, f"cargotray-{read}-{date.today()}.zip", "application/zip", **arguments)

    def _download(self, read: str, name: str, mimetype: str, **arguments: object) -> Response:
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        with ExitStack() as slot:
            slot.enter_context(self._exports.held(self._access.device()))
            response = Response(self._api.reads[read](**arguments), mimetype=mimetype, headers=headers)
            response.call_on_close(slot.pop_all().close)
        return response

    def _address(self) -> Response:
        urls = self._urls(False)
        return jsonify(urls=urls, secure_urls=self._urls(True), local_only=is_local_only(urls))

    def _invitation(self) -> str:
        """The token follows the #, so that it is in no log and no other page's address."""
        self._access.require(Level.HOST)
        if not (urls := self._urls(True)):
            raise RefusalError(Code.ILLEGAL, "The tray could not start HTTPS, which a phone needs. Its log says why.")
        return f"{urls[0]}camera#{self._api.reads['token']()}"


def _qr_code(url: str) -> Response:
    drawing = io.BytesIO()
    segno.make_qr(url).save(drawing, kind="svg", light="white", omitsize=True)
    return Response(drawing.getvalue(), mimetype="image/svg+xml")


def _player() -> str | None:
    return request.args.get("player") or None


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
