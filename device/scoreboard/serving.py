"""Puts the scoreboard on the network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from device.scoreboard.api import build_api
from device.scoreboard.care_interface import Care
from device.scoreboard.one_time_code import Codes
from device.scoreboard.publisher import Publisher
from device.scoreboard.tray_interface import Tray
from device.table import Table
from web.access import Access
from web.addresses import urls_for
from web.app import create_app
from web.proof import Proofs
from web.server import WebServer, free_address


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
    tray: Tray,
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
