"""The tray's own certificate. A browser warns of it once, and then lets the page use a camera."""

import socket
from collections.abc import Sequence
from pathlib import Path

from device.host.files import write_whole

FILE = "certificate.pem"
_HOTSPOT_ADDRESS = "10.42.0.1"


def renew_certificate(path: Path, addresses: Sequence[str]) -> bool:
    """Makes one unless the file's already names these, which iOS insists on. Says whether it did. Raises OSError.

    Its authority's key is thrown away, so nobody can ever make another that a device would trust.
    """
    text = path.read_text(errors="replace") if path.exists() else ""
    named = text.partition("\n")[0].split()[1:] if text.endswith("-----END CERTIFICATE-----\n") else []
    if named and {*addresses} <= {*named}:
        return False
    import trustme  # most starts never need its memory

    own = f"{socket.gethostname().partition('.')[0].lower()}.local"
    is_valid = own.replace("-", "").replace(".", "").isalnum()
    names = sorted({*addresses, "localhost", "127.0.0.1", _HOTSPOT_ADDRESS, *([own] if is_valid else [])})
    made = trustme.CA(organization_name="Cargo Tray").issue_cert(*names, organization_name="Cargo Tray")
    write_whole(path, [f"For: {' '.join(names)}\n".encode(), made.private_key_and_cert_chain_pem.bytes()], secret=True)
    return True
