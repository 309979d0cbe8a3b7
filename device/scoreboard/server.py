"""Puts the scoreboard on the network, with the device's errors turned into refusals."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from flask import Flask

from device.cameras.browser import BrowserCamera, CameraTaken
from device.care.care import Care
from device.live.live_tray import LiveTray
from device.logbook.export import export_csv, export_json, seasons_csv
from device.rules.errors import BadInput, IllegalMove
from device.scoreboard.bodies import call_with_body
from device.scoreboard.certificate import FILE, renew_certificate
from device.scoreboard.filming import Filming
from device.scoreboard.games import Games
from device.scoreboard.one_time_code import Codes
from device.scoreboard.publisher import Publisher
from device.scoreboard.writes import Writes
from device.storage.failures import NotFound, StaleVersion, StorageError, WouldDrop
from device.table.table import Table
from web.access import Access
from web.api import Api, Code, RefusalError
from web.app import create_app
from web.proof import Proofs
from web.server import HTTP_PORT, HTTPS_PORT, ListenError, WebServer, free_address, urls_for

log = logging.getLogger(__name__)

_CODES = (
    (BadInput, Code.BAD_INPUT),
    (NotFound, Code.NOT_FOUND),
    (StaleVersion, Code.STALE),
    (CameraTaken, Code.TAKEN),
    (IllegalMove, Code.ILLEGAL),
    (StorageError, Code.STORAGE),
)


class Server:
    """The page over HTTP and, if it can be, over HTTPS."""

    def __init__(self, address: str, port: int, publisher: Publisher, certificate: Path) -> None:
        self.address, self.port, self._publisher, self._certificate = address, port, publisher, certificate
        self._plain: WebServer | None = None
        self._secure: WebServer | None = None
        self._renewing = threading.Lock()

    @property
    def urls(self) -> list[str]:
        """Where the page can be opened, the best for another device first."""
        return urls_for(self.address, self.port)

    def secure_urls(self) -> list[str]:
        """The Wi-Fi may have come up since the start, with an address that the certificate lacks."""
        with suppress(OSError), self._renewing:
            if self._secure and self._renew():
                self._secure.use(self._certificate)
        return urls_for(self.address, self._secure.port, secure=True) if self._secure else []

    @property
    def secure_port(self) -> int | None:
        return self._secure.port if self._secure else None

    def listen(self, app: Flask, secure_ports: Sequence[int]) -> None:
        """HTTPS takes the first of those that it can."""
        for port in secure_ports:
            try:
                self._renew()
                self._secure = WebServer(app, free_address(self.address, port), self._certificate)
                break
            except (ListenError, OSError) as error:
                log.warning("HTTPS could not be started. %s", error)
        self._plain = WebServer(app, (self.address, self.port))

    def close(self) -> None:
        """Ends every stream and returns promptly. The table and the tray stay open."""
        self._publisher.close()
        for server in filter(None, (self._plain, self._secure)):
            server.close()

    def _renew(self) -> bool:
        hosts = [urlsplit(url).hostname or "" for url in self.urls]
        return renew_certificate(self._certificate, [host for host in hosts if not host.endswith(".local")])


def serve(
    table: Table, tray: LiveTray, care: Care, *, browser: BrowserCamera | None = None, https: bool = False
) -> Server:
    """Listens at once and serves on threads of its own. Raises ListenError, for example if the port is busy."""
    settings = care.settings
    address, port = free_address(settings.host, settings.port)
    proofs = Proofs(tray, Codes(care.data_dir).redeem)
    publisher = Publisher(table, tray, proofs, is_camera_unchosen=care.is_camera_unchosen)
    access = Access(proofs, (settings.host, *settings.host_names), settings.guard_all_writes)
    server = Server(address, port, publisher, care.data_dir / FILE)
    api = build_api(table, tray, publisher, proofs, Filming(tray, browser, care), care)
    app = create_app(api, access, lambda secure: server.secure_urls() if secure else server.urls)
    server.listen(app, (care.secure_port or (port + HTTPS_PORT - HTTP_PORT) % 2**16, 0) if https else ())
    care.secure_port = server.secure_port
    return server


def build_api(table: Table, tray: LiveTray, publisher: Publisher, proofs: Proofs, filming: Filming, care: Care) -> Api:
    games = Games(table)
    reads: dict[str, Callable[..., Any]] = {
        "state": publisher.state,
        "picture": tray.picture,
        "question_picture": tray.question_picture,
        "throw_picture": games.throw_picture,
        "proposal": lambda: {"corners": tray.propose_outline()},
        "token": filming.token,
        "admits": filming.admits,
        "start_filming": filming.start,
        "stop_filming": filming.stop,
        "frame": filming.receive,
        "remembered": games.remembered,
        "logbook": games.overview,
        "games": games.games,
        "game": games.game,
        "seasons": games.seasons,
        "seasons_csv": lambda: seasons_csv(games.seasons()["seasons"]),
        "export_csv": lambda: export_csv(games.every_game()),
        "export_json": lambda: export_json(games.every_game()),
        "care": partial(care.describe, table, tray),
        "backup": partial(care.backup, table),
        "report": partial(care.report, table, tray),
        "receive": care.receive,
        "upload": partial(care.check_upload, table),
    }
    writes: dict[str, Callable[..., object]] = {
        **Writes(table, tray, proofs).by_path(),
        "camera/new-token": filming.new_token,
        "care/upload": care.receive_piece,
        "care/restore": partial(care.restore, table),
        "care/undo-restore": partial(care.undo_restore, table),
        "care/camera": care.choose_camera,
        "care/settings": care.choose_settings,
        "care/restart": care.restart,
        "care/shut-down": care.shut_down,
    }
    return Api(
        publisher.feed,
        {name: _refusals()(read) for name, read in reads.items()},
        {path: _refusals()(partial(call_with_body, write)) for path, write in writes.items()},
        table.set_time,
        tray.camera == "browser",
    )


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except WouldDrop as error:
        raise RefusalError(Code.WOULD_DROP, str(error), dropped=error.dropped) from error
    except (BadInput, IllegalMove, StorageError) as error:
        raise RefusalError(next(code for kind, code in _CODES if isinstance(error, kind)), str(error)) from error
