"""Puts the scoreboard on the network, with the device's errors turned into refusals."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from device.care.care import Care
from device.live.live_tray import LiveTray
from device.rules.errors import BadInput, IllegalMove
from device.scoreboard.bodies import call_with_body
from device.scoreboard.games import Games
from device.scoreboard.one_time_code import Codes
from device.scoreboard.publisher import Publisher
from device.scoreboard.writes import Writes
from device.storage.failures import NotFound, StaleVersion, StorageError, WouldDrop
from device.table.table import Table
from web.access import Access
from web.api import Api, Code, Json, RefusalError
from web.app import create_app
from web.proof import Proofs
from web.server import WebServer, free_address, urls_for

_CODES = (
    (BadInput, Code.BAD_INPUT),
    (NotFound, Code.NOT_FOUND),
    (StaleVersion, Code.STALE),
    (IllegalMove, Code.ILLEGAL),
    (StorageError, Code.STORAGE),
)


@dataclass(frozen=True)
class Server:
    address: str
    port: int
    _publisher: Publisher
    _web: WebServer

    @property
    def urls(self) -> list[str]:
        """Where the page can be opened, the best for another device first."""
        return urls_for(self.address, self.port)

    def close(self) -> None:
        """Ends every stream and returns promptly. The table and the tray stay open."""
        self._publisher.close()
        self._web.close()


def serve(
    table: Table,
    tray: LiveTray,
    *,
    host: str,
    port: int,
    data_dir: Path,
    host_names: Sequence[str] = (),
    guard_all_writes: bool = False,
    trust_loopback: bool = True,
    care: Care | None = None,
) -> Server:
    """Listens at once and serves on threads of its own. Raises ListenError, for example if the port is busy."""
    address, port = free_address(host, port)
    proofs = Proofs(tray, Codes(Path(data_dir)).redeem)
    publisher = Publisher(table, tray, proofs)
    access = Access(proofs, (host, *host_names), guard_all_writes, trust_loopback)
    app = create_app(build_api(table, tray, publisher, proofs, care), access, partial(urls_for, address, port))
    return Server(address, port, publisher, WebServer(app, (address, port)))


def build_api(table: Table, tray: LiveTray, publisher: Publisher, proofs: Proofs, care: Care | None = None) -> Api:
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
        table.set_time,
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
