"""The result of one check."""

from dataclasses import dataclass
from enum import StrEnum


class Grade(StrEnum):
    OK = "ok"
    SKIPPED = "skipped"
    WARNING = "warning"
    """The tray works, but less well than it could."""
    FAILED = "failed"


@dataclass(frozen=True)
class Finding:
    check: str
    grade: Grade
    text: str
    cure: str | None = None
    """What to do about a warning or a failure."""
