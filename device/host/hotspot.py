"""The tray's own Wi-Fi network, as `cargotray-hotspot` has set it up."""

from pathlib import Path

NETWORK = "Cargo Tray"
PASSWORD_FILE = Path("/etc/cargotray-hotspot.password")


def password() -> str | None:
    """None where there is no hotspot, or this user may not know."""
    try:
        return PASSWORD_FILE.read_text(errors="replace").rstrip("\n") or None
    except OSError:
        return None
