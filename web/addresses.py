"""The addresses at which a listening socket can be reached."""

import contextlib
import ipaddress
import socket
import struct
import sys
from collections.abc import Sequence
from urllib.parse import urlsplit

HTTP_PORT = 80
_SIOCGIFADDR = 0x8915  # Linux: the IPv4 address of an interface
_ADDRESS_IN_IFREQ = slice(20, 24)
_WIFI_AND_ETHERNET = ("wl", "en", "eth")  # likelier to reach a tablet than a bridge or a tunnel


def urls_for(host: str, port: int) -> list[str]:
    """The best address first. Asked afresh each time, because Wi-Fi may come up after the tray does."""
    if not ipaddress.ip_address(host).is_unspecified:
        hosts = [f"[{host}]" if ":" in host else host]
    elif outward := [address for address in _own_addresses() if not ipaddress.ip_address(address).is_loopback]:
        hosts = [*outward, f"{socket.gethostname().partition('.')[0]}.local"]
    else:
        hosts = ["127.0.0.1"]
    return [f"http://{name}/" if port == HTTP_PORT else f"http://{name}:{port}/" for name in hosts]


def is_local_only(urls: Sequence[str]) -> bool:
    return ipaddress.ip_address(urlsplit(urls[0]).hostname or "").is_loopback


def _own_addresses() -> list[str]:
    found: list[str] = []
    if sys.platform == "linux":
        # Debian resolves its own name to loopback, so the interfaces have to be asked.
        import fcntl

        names = sorted((name for _, name in socket.if_nameindex()), key=lambda n: not n.startswith(_WIFI_AND_ETHERNET))
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
            for name in names:
                with contextlib.suppress(OSError):  # it has no address
                    answer = fcntl.ioctl(handle, _SIOCGIFADDR, struct.pack("256s", name.encode()))
                    found.append(socket.inet_ntoa(answer[_ADDRESS_IN_IFREQ]))
    else:
        with contextlib.suppress(OSError):
            found = socket.gethostbyname_ex(socket.gethostname())[2]
    return found
