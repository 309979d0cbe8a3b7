"""Runs the app under waitress, on threads of its own."""

import errno
import logging
import socket
import sys
import threading
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server

from web import limits
from web.connections import Connection, make_room
from web.workers import Workers

log = logging.getLogger(__name__)

_LOOP_SECONDS = 1  # how often overdue connections are looked for when nothing else happens
_CLOSE_SECONDS = 0.5
_BUFFER_BYTES = 256 * 1024  # of an answer, held in memory for a slow reader


class ListenError(Exception):
    """The address cannot be listened on. The message says why, and what to do."""


def listen(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        return socket.create_server(address[:2], family=family, dualstack_ipv6=address[0] == "::")
    except (socket.gaierror, UnicodeError):
        raise ListenError(f"Cannot listen on {host!r}: no such host.") from None
    except OSError as error:
        reason = {
            errno.EADDRINUSE: "the port is already in use. Stop the other program, or choose another with --port",
            errno.EACCES: "this user may not use that port. Choose one above 1023 with --port",
            errno.EADDRNOTAVAIL: "that is not an address of this computer",
        }.get(error.errno or 0, error.strerror)
        raise ListenError(f"Cannot listen on {host} port {port}: {reason}.") from None


class WebServer:
    """Serves from the moment it is made until it is closed."""

    def __init__(self, app: Flask, listening: socket.socket) -> None:
        self._sockets: dict[int, Any] = {}
        waitress: Any = create_server(
            app,
            map=self._sockets,
            sockets=[listening],
            ident="cargotray",
            threads=0,  # `Workers` has them
            max_request_body_size=limits.BODY_BYTES + 1,
            max_request_header_size=limits.HEADER_BYTES,
            outbuf_high_watermark=_BUFFER_BYTES,
            channel_request_lookahead=1,  # keeps reading during a stream, which is how a closed page is noticed
            clear_untrusted_proxy_headers=False,  # the guards look for them
            log_socket_errors=False,
            connection_limit=sys.maxsize,  # `make_room` sees to these two
            channel_timeout=sys.maxsize,
        )
        waitress.channel_class = Connection
        waitress.task_dispatcher = self._workers = Workers(limits.THREADS)
        self._waitress = waitress
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="web", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Returns promptly, whatever the clients are doing."""
        if not self._closing.is_set():
            self._closing.set()
            self._waitress.pull_trigger()
            self._thread.join(2 * _CLOSE_SECONDS)
            wasyncore.close_all(self._sockets)

    def _run(self) -> None:
        connections = self._waitress.active_channels.values()
        while not self._closing.is_set():
            try:
                wasyncore.loop(_LOOP_SECONDS, use_poll=True, map=self._sockets, count=1)
                make_room(connections)
            except Exception:
                log.exception("The web server's loop failed, and carries on")
                self._closing.wait(_LOOP_SECONDS)
        for connection in list(connections):
            connection.handle_close()
        self._workers.close(_CLOSE_SECONDS)
