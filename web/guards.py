"""Checks on every request and headers on every answer, which keep other web sites out of a device with no login."""

import ipaddress
import json
import re
import socket
from collections.abc import Collection
from typing import Any

from flask import Response, request

from web import limits
from web.api import Code, Json, RefusalError

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; media-src 'self' data: blob:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}

_HOST = re.compile(r"(?:\[(?P<bracketed>[^\]]+)\]|(?P<plain>[^:]+))(?::\d{1,5})?")
_PRIVATE_DOMAINS = r"local|lan|home|home\.arpa|internal|localdomain"  # nobody can register a name under these
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")


def own_names(extra: Collection[str]) -> re.Pattern[str]:
    """The host names that mean this device. After a clash, avahi adds a number to its name."""
    full = socket.gethostname().lower()
    given = (re.escape(name.lower().rstrip(".")) for name in ("localhost", full, *extra))
    return re.compile("|".join([*given, rf"{re.escape(full.partition('.')[0])}(-[0-9]+)?(\.({_PRIVATE_DOMAINS}))?"]))


def check_host(names: re.Pattern[str]) -> None:
    """Refuses a name that is not ours: another site can point its own name at this device (DNS rebinding)."""
    found = _HOST.fullmatch(request.headers.get("Host", "localhost"))
    name = (found["bracketed"] or found["plain"]).lower().rstrip(".") if found else ""
    if not names.fullmatch(name) and _address(name) is None:
        raise RefusalError(
            Code.FORBIDDEN,
            "The tray does not answer to that host name. Use its number, or add the name to its settings.",
        )


def check_origin() -> None:
    """Refuses what a browser sends on behalf of another site. Other clients send no Origin."""
    origin = request.headers.get("Origin")
    host = request.headers.get("Host", "").lower()
    if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
        raise RefusalError(Code.FORBIDDEN, "That request came from another web site.")


def is_loopback() -> bool:
    """Whether the request was made on this very computer, and not just passed on by a proxy there."""
    address = _address(request.remote_addr or "")
    if isinstance(address, ipaddress.IPv6Address):
        address = address.ipv4_mapped or address
    proxied = any(header in request.headers for header in _PROXY_HEADERS)
    return address is not None and address.is_loopback and not proxied


def json_body() -> Json:
    """The request's JSON object. A form on another site cannot send this content type."""
    if request.mimetype != "application/json":
        raise RefusalError(Code.BAD_INPUT, "Send the request as JSON, with Content-Type: application/json.")
    if len(data := request.stream.read(limits.BODY_BYTES + 1)) > limits.BODY_BYTES:
        raise too_large()
    too_deep = RefusalError(Code.BAD_INPUT, f"The request is nested more than {limits.NESTING} deep.")
    try:
        body = json.loads(data.decode(), parse_constant=int)  # which refuses NaN and Infinity
        # An escaped half of a surrogate pair parses, but is not text and could never be stored.
        json.dumps(body, ensure_ascii=False).encode()
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise RefusalError(Code.BAD_INPUT, "The request is not valid JSON. With nothing to say, send {}.") from None
    if not _fits(body, limits.NESTING):
        raise too_deep
    if not isinstance(body, dict):
        raise RefusalError(Code.BAD_INPUT, "The request must be a JSON object, such as {}.")
    return body


def too_large() -> RefusalError:
    return RefusalError(Code.TOO_LARGE, f"The request is larger than {limits.BODY_BYTES // 1024} kB.")


def add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return None


def _fits(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    return depth > 0 and all(_fits(item, depth - 1) for item in (value.values() if isinstance(value, dict) else value))
