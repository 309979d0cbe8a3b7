"""The application factory."""

import gzip
import mimetypes
from functools import partial

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from web import guards, limits
from web.access import Access, proof_routes
from web.api import Api, Code, RefusalError
from web.camera import FRAME_PATH, camera_routes
from web.proof import Level
from web.routes import Urls, Views

_PAGES = {"/": "index.html", "/tv": "tv.html", "/camera": "camera.html"}
_COMPRESSIBLE = ("text/html", "text/css", "text/javascript", "image/svg+xml")
_GZIP_LEVEL = 5  # higher levels cost a Pi much more time for a few bytes

_HTTP_REFUSALS = {
    404: (Code.NOT_FOUND, "There is nothing at that address."),
    405: (Code.BAD_METHOD, "That address does not take this method. Reads are GET and writes are POST."),
    500: (Code.FAULT, "Something went wrong inside the tray. Its log has the details."),
}


def create_app(api: Api, access: Access, urls: Urls) -> Flask:
    # Browsers run a module only under this type, and some systems list another.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask("web")
    app.url_map.merge_slashes = False
    names = guards.own_names(access.host_names)
    rates = limits.RateLimit()

    @app.before_request
    def check_sender() -> None:
        # First, because the server reads the rest of a body after any other refusal.
        is_upload = request.path == "/api/care/upload" and access.allows(Level.HOST)
        is_frame = request.path == FRAME_PATH
        if (request.content_length or 0) > limits.BODY_BYTES and not (is_upload or is_frame):
            raise guards.too_large()
        guards.check_host(names)
        guards.check_origin()
        rates.count(access.device(), "frames" if is_frame else "writes" if request.method == "POST" else "reads")

    for path, page in _PAGES.items():
        app.add_url_rule(path, path, partial(app.send_static_file, page))
    app.register_blueprint(Views(api, access, urls).routes())
    app.register_blueprint(camera_routes(api, access))
    app.register_blueprint(proof_routes(access))
    app.register_error_handler(RefusalError, _refuse)
    app.register_error_handler(HTTPException, _refuse_http)
    app.after_request(guards.add_headers)
    app.after_request(_compress)
    return app


def _refuse(refusal: RefusalError) -> tuple[Response, int]:
    response = jsonify(refusal.body)
    if refusal.status == 429:
        response.headers["Retry-After"] = "1"
    return response, refusal.status


def _refuse_http(error: HTTPException) -> tuple[Response, int]:
    status = error.code or 500
    code, sentence = _HTTP_REFUSALS.get(status, (Code.BAD_INPUT, "That request makes no sense to the tray."))
    response, _ = _refuse(RefusalError(code, sentence))
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response, status


def _compress(response: Response) -> Response:
    if response.status_code != 200 or response.mimetype not in _COMPRESSIBLE:
        return response
    response.vary.add("Accept-Encoding")
    if request.accept_encodings["gzip"]:
        response.direct_passthrough = False
        response.set_data(gzip.compress(response.get_data(), _GZIP_LEVEL))
        response.content_encoding = "gzip"
        if tag := response.get_etag()[0]:
            response.set_etag(tag, weak=True)
    return response
