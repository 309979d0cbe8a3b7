"""The routes by which a browser films the tray. See docs/api.md."""

import math
from contextlib import suppress

from flask import Blueprint, Response, jsonify, request

from web import limits
from web.access import Access
from web.api import Api, Code, RefusalError
from web.guards import json_body
from web.proof import Level

TOKEN_HEADER = "X-Camera-Token"
FRAME_PATH = "/api/camera/frame"


def may_film(api: Api, access: Access) -> bool:
    return access.allows(Level.HOST) or bool(api.reads["admits"](request.headers.get(TOKEN_HEADER, "")))


def camera_routes(api: Api, access: Access) -> Blueprint:
    routes = Blueprint("camera", __name__)
    frames = limits.ConcurrencyLimit("frames", limits.FRAMES, limits.FRAMES)

    def sender() -> str:
        return f"{access.device()} {request.args.get('sender', '')}"

    @routes.before_request
    def check_token() -> None:
        if not may_film(api, access):
            raise RefusalError(Code.FORBIDDEN, "To film the tray, scan the code on the host's Tray screen.")

    @routes.post("/api/camera/start")
    def start() -> Response:
        json_body()
        api.reads["start_filming"](is_host=access.allows(Level.HOST))
        return jsonify({})

    @routes.post("/api/camera/stop")
    def stop() -> Response:
        json_body()
        api.reads["stop_filming"](sender())
        return jsonify({})

    @routes.post(FRAME_PATH)
    def frame() -> Response:
        if request.mimetype != "image/jpeg":  # which a form cannot send
            raise RefusalError(Code.BAD_INPUT, "Send a frame with Content-Type: image/jpeg.")
        if (request.content_length or math.inf) > limits.FRAME_BYTES:
            raise RefusalError(
                Code.TOO_LARGE, f"A frame must state a length of at most {limits.FRAME_BYTES // 1000} kB."
            )
        t = _number("t", 0, 1e13) / 1000
        after = _number("after", 0, 1e13, "0") / 1000
        scale = _number("scale", 0.25, 1, "1")
        jpeg = request.get_data()
        with frames.held(None):
            return jsonify(api.reads["frame"](jpeg, sender(), t, after, scale))

    return routes


def _number(name: str, least: float, most: float, default: str = "") -> float:
    with suppress(ValueError):
        if least <= (value := float(request.args.get(name, default))) <= most:
            return value
    raise RefusalError(Code.BAD_INPUT, f"{name} must be a number from {least:g} to {most:g}.")
