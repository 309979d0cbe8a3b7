"""The one seam between the web layer and the device. All it knows of the game and the tray comes through `Api`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from web.feed import Feed

Json = dict[str, Any]


class Code(StrEnum):
    """Why a request was refused, for a program."""

    BAD_INPUT = "bad_input"
    NEEDS_PROOF = "needs_proof"
    FORBIDDEN = "forbidden"
    NOT_FOUND = "not_found"
    BAD_METHOD = "bad_method"
    ILLEGAL = "illegal"
    STALE = "stale"
    WOULD_DROP = "would_drop"
    TOO_LARGE = "too_large"
    TOO_FAST = "too_fast"
    BUSY = "busy"
    STORAGE = "storage"
    FAULT = "fault"


STATUS = {
    Code.BAD_INPUT: 400,
    Code.NEEDS_PROOF: 403,
    Code.FORBIDDEN: 403,
    Code.NOT_FOUND: 404,
    Code.BAD_METHOD: 405,
    Code.ILLEGAL: 409,
    Code.STALE: 409,
    Code.WOULD_DROP: 409,
    Code.TOO_LARGE: 413,
    Code.TOO_FAST: 429,
    Code.FAULT: 500,
    Code.BUSY: 503,
    Code.STORAGE: 507,
}


class RefusalError(Exception):
    """A request that changed nothing, with a sentence for a player."""

    def __init__(self, code: Code, sentence: str, **details: object) -> None:
        super().__init__(sentence)
        self.status = STATUS[code]
        self.body: Json = {"error": sentence, "code": code, **details}


@dataclass(frozen=True)
class Api:
    """Any of its functions may raise `RefusalError`."""

    feed: Feed
    reads: Mapping[str, Callable[..., Any]]
    """By the names that `web.routes` uses."""
    writes: Mapping[str, Callable[[Json], None]]
    """By their path under /api/. Each takes the request's body."""
    set_time: Callable[[int], None]
    """Takes a page's clock, in milliseconds since 1970."""
    is_filmed_by_browser: bool = False
    """A phone can be carried anywhere, so its live picture is not for everyone."""
