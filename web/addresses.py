"""The addresses at which a listening socket can be reached."""

import ipaddress
import socket
from collections.abc import Sequence
from urllib.parse import urlsplit

import ifaddr

HTTP_PORT = 80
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
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: not adapter.name.startswith(_WIFI_AND_ETHERNET))
    return [str(address.ip) for adapter in adapters for address in adapter.ips if address.is_IPv4]
