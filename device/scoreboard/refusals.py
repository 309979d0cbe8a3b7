"""Turns the device's ways of saying no into the web layer's."""

from collections.abc import Iterator
from contextlib import contextmanager

from device.rules import BadInput, IllegalMove
from device.table import NoSuchThing, StaleVersion, StorageError, WouldDrop
from web.board import Code, RefusalError

_CODES = (
    (BadInput, Code.BAD_INPUT),
    (NoSuchThing, Code.NOT_FOUND),
    (StaleVersion, Code.STALE),
    (IllegalMove, Code.ILLEGAL),
    (StorageError, Code.STORAGE),
)


@contextmanager
def refusals() -> Iterator[None]:
    try:
        yield
    except WouldDrop as error:
        raise RefusalError(Code.WOULD_DROP, str(error), dropped=error.dropped) from error
    except (BadInput, IllegalMove, StorageError) as error:
        raise RefusalError(next(code for kind, code in _CODES if isinstance(error, kind)), str(error)) from error
