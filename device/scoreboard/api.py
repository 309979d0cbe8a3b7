"""Everything that the web layer may ask of the device, with the device's errors turned into refusals."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from device.rules import BadInput, IllegalMove
from device.scoreboard.bodies import call_with_body
from device.scoreboard.care_interface import Care
from device.scoreboard.games import Games
from device.scoreboard.publisher import Publisher
from device.scoreboard.tray_interface import Tray
from device.scoreboard.writes import Writes
from device.table import NoSuchThing, StaleVersion, StorageError, Table, WouldDrop
from web.api import Api, Code, Json, RefusalError
from web.proof import Proofs

_CODES = (
    (BadInput, Code.BAD_INPUT),
    (NoSuchThing, Code.NOT_FOUND),
    (StaleVersion, Code.STALE),
    (IllegalMove, Code.ILLEGAL),
    (StorageError, Code.STORAGE),
)


def build_api(table: Table, tray: Tray, publisher: Publisher, proofs: Proofs, care: Care | None = None) -> Api:
    games = Games(table)
    reads: dict[str, Callable[..., Any]] = {
        "state": publisher.state,
        "picture": tray.picture,
        "question_picture": tray.question_picture,
        "throw_picture": games.throw_picture,
        "proposal": lambda: {"corners": tray.propose_outline()},
        "remembered": games.remembered,
        "logbook": games.overview,
        "games": games.games,
        "game": games.game,
        "export_csv": games.export_csv,
        "export_json": games.export_json,
    }
    writes = Writes(table, tray, proofs).by_path()
    handlers = {path: partial(call_with_body, write) for path, write in writes.items()}
    if care:
        reads |= {
            "care": partial(care.describe, table, tray),
            "backup": partial(care.backup, table),
            "report": partial(care.report, table, tray),
            "receive": care.receive,
            "upload": partial(care.check_upload, table),
        }
        handlers |= {
            "care/upload": partial(_at_any_version, care.receive_piece),
            "care/restore": partial(_at_any_version, partial(care.restore, table)),
            "care/undo-restore": partial(_at_any_version, partial(care.undo_restore, table)),
            "care/camera": partial(_at_any_version, care.choose_camera),
            "care/restart": partial(_at_any_version, care.restart),
            "care/shut-down": partial(_at_any_version, care.shut_down),
        }
    return Api(
        publisher.feed,
        {name: _refusals()(read) for name, read in reads.items()},
        {path: _refusals()(handler) for path, handler in handlers.items()},
        table.hear_time,
    )


def _at_any_version(write: Callable[..., object], body: Json) -> None:
    call_with_body(write, {key: value for key, value in body.items() if key != "version"})


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except WouldDrop as error:
        raise RefusalError(Code.WOULD_DROP, str(error), dropped=error.dropped) from error
    except (BadInput, IllegalMove, StorageError) as error:
        raise RefusalError(next(code for kind, code in _CODES if isinstance(error, kind)), str(error)) from error
