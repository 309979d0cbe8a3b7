"""Runs the app under cheroot, on threads of its own, and says where it can be reached."""

import errno
import ipaddress
import logging
import socket
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from urllib.parse import urlsplit

import ifaddr
from cheroot import wsgi
from cheroot.ssl.builtin import BuiltinSSLAdapter
from flask import Flask

from web import limits

_log = logging.getLogger(__name__)
_CLOSE_SECONDS = 0.5
_LISTEN_ERRORS = {
    errno.EADDRINUSE: "the port is already in use. Stop the other program, or choose another with --port",
    errno.EACCES: "this user may not use that port. Choose one above 1023 with --port",
    errno.EADDRNOTAVAIL: "that is not an address of this computer",
}
HTTP_PORT, HTTPS_PORT = 80, 443
_WIFI_AND_ETHERNET = ("wl", "en", "eth")  # likelier to reach a tablet than a bridge or a tunnel


class ListenError(Exception):
    """The address cannot be listened on. The message says why, and what to do."""


def free_address(host: str, port: int) -> tuple[str, int]:
    """Tries the address, because cheroot's own error does not keep the cause. Port 0 gives any that is free."""
    try:
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        with socket.create_server(address[:2], family=family) as trial:
            return trial.getsockname()[0], trial.getsockname()[1]
    except (socket.gaierror, UnicodeError):
        raise ListenError(f"Cannot listen on {host!r}: no such host.") from None
    except OSError as error:
        reason = _LISTEN_ERRORS.get(error.errno or 0, error.strerror)
        raise ListenError(f"Cannot listen on {host} port {port}: {reason}.") from None


def _log_error(msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
    """Below a warning is only a client that went away, as each does that stops at the certificate's warning."""
    _log.log(level if level >= logging.WARNING else logging.DEBUG, msg, exc_info=traceback)


class WebServer:
    """Serves from the moment it is made until it is closed."""

    def __init__(self, app: Flask, address: tuple[str, int], certificate: Path | None = None) -> None:
        self._server = server = wsgi.Server(
            address, app, limits.THREADS, "cargotray", request_queue_size=limits.THREADS, timeout=limits.STALLED_SECONDS
        )
        server.max_request_header_size, server.max_request_body_size = limits.HEADER_BYTES, limits.UPLOAD_BYTES
        server.keep_alive_conn_limit, server.shutdown_timeout = limits.THREADS, 0
        server.ssl_adapter = BuiltinSSLAdapter(str(certificate), str(certificate)) if certificate else None
        server.error_log = _log_error  # type: ignore[method-assign]
        vars(logging)["statistics"].clear()  # cheroot lists each server there for good, and with it the whole tray
        self.port = address[1]
        listening = Future[None]()
        # Its workers are daemons if the thread that starts them is one, so no client can keep the tray from stopping.
        threading.Thread(target=self._run, args=(listening,), name="web", daemon=True).start()
        listening.result()

    def use(self, certificate: Path) -> None:
        self._server.ssl_adapter = BuiltinSSLAdapter(str(certificate), str(certificate))

    def close(self) -> None:
        """Returns promptly, whatever the clients are doing."""
        stopping = threading.Thread(target=self._server.stop, name="web-stop", daemon=True)
        stopping.start()
        stopping.join(2 * _CLOSE_SECONDS)

    def _run(self, listening: Future[None]) -> None:
        try:
            self._server.prepare()
        except OSError as error:
            listening.set_exception(ListenError(f"Cannot listen: {error}."))
        else:
            listening.set_result(None)
            self._server.serve()


def urls_for(host: str, port: int, *, secure: bool = False) -> list[str]:
    """The best address first. Asked afresh each time, because Wi-Fi may come up after the tray does."""
    if not ipaddress.ip_address(host).is_unspecified:
        hosts = [f"[{host}]" if ":" in host else host]
    elif outward := [address for address in _own_addresses() if not ipaddress.ip_address(address).is_loopback]:
        hosts = [*outward, f"{socket.gethostname().partition('.')[0]}.local"]
    else:
        hosts = ["127.0.0.1"]
    scheme, usual = ("https", HTTPS_PORT) if secure else ("http", HTTP_PORT)
    return [f"{scheme}://{name}/" if port == usual else f"{scheme}://{name}:{port}/" for name in hosts]


def is_local_only(urls: Sequence[str]) -> bool:
    return ipaddress.ip_address(urlsplit(urls[0]).hostname or "").is_loopback


def _own_addresses() -> list[str]:
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: not adapter.name.startswith(_WIFI_AND_ETHERNET))
    return [str(address.ip) for adapter in adapters for address in adapter.ips if address.is_IPv4]
