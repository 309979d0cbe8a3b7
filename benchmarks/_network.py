"""A second host in a network namespace, and a slow link to reach the tray by. Needs root, on Linux."""

import asyncio
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

NAMESPACE = "cargotray-phone"
TRAY, PHONE = "198.18.23.1", "198.18.23.2"  # from the range that is set aside for benchmarks
_PACKET_BYTES = 8192


@contextmanager
def second_host() -> Iterator[None]:
    commands = (
        f"link add tray0 type veth peer name phone0 netns {NAMESPACE}",
        f"address add {TRAY}/30 dev tray0",
        "link set tray0 up",
        f"-n {NAMESPACE} address add {PHONE}/30 dev phone0",
        f"-n {NAMESPACE} link set phone0 up",
    )
    subprocess.run(["ip", "netns", "add", NAMESPACE], check=True)
    try:
        for command in commands:
            subprocess.run(["ip", *command.split()], check=True)
        yield
    finally:
        subprocess.run(["ip", "link", "delete", "tray0"], check=False)
        subprocess.run(["ip", "netns", "delete", NAMESPACE], check=True)


def set_link(*, up: bool) -> None:
    subprocess.run(["ip", "link", "set", "tray0", "up" if up else "down"], check=True)


class SlowLink:
    """Relays TCP to the tray's port. All connections share the rate, and each way has the delay."""

    def __init__(self, port: int, bits_a_second: float, delay: float) -> None:
        self._port, self._rate, self._delay = port, bits_a_second / 8, delay
        self._free_at = [0.0, 0.0]
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, daemon=True).start()
        server = asyncio.run_coroutine_threadsafe(asyncio.start_server(self._relay, TRAY), loop).result()
        self.port: int = server.sockets[0].getsockname()[1]

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            theirs = await asyncio.open_connection(TRAY, self._port)
            await asyncio.gather(self._carry(reader, theirs[1], 0), self._carry(theirs[0], writer, 1))

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, way: int) -> None:
        later = asyncio.get_running_loop().call_later
        while packet := await reader.read(_PACKET_BYTES):
            self._free_at[way] = max(self._free_at[way], time.monotonic()) + len(packet) / self._rate
            later(self._free_at[way] + self._delay - time.monotonic(), writer.write, packet)
        later(max(0, self._free_at[way] - time.monotonic()) + 2 * self._delay, writer.close)
