"""The one seam between the web layer and the device. All it knows of the game and the tray comes through `Api`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from web.feed import Feed

Json = dict[str, Any]


class Code(Enum):
    """Why a request was refused: the word for a program, and the HTTP status."""

    BAD_INPUT = "bad_input", 400
    NEEDS_PROOF = "needs_proof", 403
    FORBIDDEN = "forbidden", 403
    NOT_FOUND = "not_found", 404
    BAD_METHOD = "bad_method", 405
    ILLEGAL = "illegal", 409
    STALE = "stale", 409
    WOULD_DROP = "would_drop", 409
    TAKEN = "taken", 409
    TOO_LARGE = "too_large", 413
    TOO_FAST = "too_fast", 429
    FAULT = "fault", 500
    BUSY = "busy", 503
    STORAGE = "storage", 507


class RefusalError(Exception):
    """A request that changed nothing, with a sentence for a player."""

    def __init__(self, code: Code, sentence: str, **details: object) -> None:
        super().__init__(sentence)
        word, self.status = code.value
        self.body: Json = {"error": sentence, "code": word, **details}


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
