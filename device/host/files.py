"""Small files that only the tray's user may read."""

import os
import tempfile
from pathlib import Path


def write_secret(path: Path, content: bytes) -> None:
    """In one step. Raises OSError."""
    with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".partial", delete=False) as file:
        try:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
            file.close()
            Path(file.name).replace(path)
        finally:
            Path(file.name).unlink(missing_ok=True)
