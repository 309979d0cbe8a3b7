"""Runs the app under cheroot, on threads of its own."""

import errno
import socket
import threading
from concurrent.futures import Future

from cheroot import wsgi
from flask import Flask

from web import limits

_CLOSE_SECONDS = 0.5
_LISTEN_ERRORS = {
    errno.EADDRINUSE: "the port is already in use. Stop the other program, or choose another with --port",
    errno.EACCES: "this user may not use that port. Choose one above 1023 with --port",
    errno.EADDRNOTAVAIL: "that is not an address of this computer",
}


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


class WebServer:
    """Serves from the moment it is made until it is closed."""

    def __init__(self, app: Flask, address: tuple[str, int]) -> None:
        self._server = server = wsgi.Server(
            address, app, limits.THREADS, "cargotray", request_queue_size=limits.THREADS, timeout=limits.STALLED_SECONDS
        )
        server.max_request_header_size, server.max_request_body_size = limits.HEADER_BYTES, limits.UPLOAD_BYTES
        server.keep_alive_conn_limit, server.shutdown_timeout = limits.THREADS, 0
        listening = Future[None]()
        # Its workers are daemons if the thread that starts them is one, so no client can keep the tray from stopping.
        threading.Thread(target=self._run, args=(listening,), name="web", daemon=True).start()
        listening.result()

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
