"""What the web layer is handed. Everything it knows of the game and the tray comes through here."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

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
class Command:
    """One write. `run` takes the request's body, and either does all of it or raises `RefusalError`."""

    run: Callable[[Json], None]
    needs_proof: bool = False


class Board(Protocol):
    """The game and the tray. Any method may raise `RefusalError`."""

    @property
    def feed(self) -> Feed: ...

    @property
    def commands(self) -> Mapping[str, Command]:
        """The writes, by their path under /api/."""

    def state(self, *, after_write: bool) -> bytes:
        """The state as JSON, with its advice if that is at hand."""

    def picture(self, *, whole: bool, annotated: bool) -> bytes | None: ...

    def question_picture(self) -> bytes | None: ...

    def throw_picture(self, throw: int) -> bytes | None: ...

    def proposal(self) -> Json: ...


class Logbook(Protocol):
    """Past games. Any method may raise `RefusalError`."""

    def overview(self) -> Json: ...

    def games(self, before: int | None) -> Json: ...

    def game(self, game_id: int) -> Json: ...

    def remembered(self) -> Json: ...

    def export_csv(self) -> Iterator[str]: ...

    def export_json(self) -> Iterator[str]: ...


class Witness(Protocol):
    """Vouches that someone is at the table."""

    @property
    def has_button(self) -> bool: ...

    def await_press(self, on_press: Callable[[], None], seconds: float) -> None:
        """Calls back if Stand is pressed in time. That press is not a move."""

    def redeem(self, code: str) -> bool:
        """Whether this is the one-time code, which is then used up."""
