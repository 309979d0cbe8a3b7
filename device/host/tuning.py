"""Tunes the process for a small computer: its memory, and how long one thread may hold up the others."""

import ctypes
import gc
import platform
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_SPARE_BYTES = 2_000_000  # or the heap would shrink and grow again with every frame
_PICTURE_BYTES = 600_000  # whole pictures are larger, and the watcher's small copies, made for every frame, are not
_TURN_S = 0.001  # a move waits this long for a busy thread at each write to the disk or a socket
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_small() -> None:
    """Call it before any thread starts, or glibc gives each its own heap and hoards freed pictures there."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _PICTURE_BYTES)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, _SPARE_BYTES)


def stay_responsive() -> None:
    """Call it once all is imported. No collection of garbage, which stops every thread, then goes over that again."""
    gc.freeze()
    sys.setswitchinterval(_TURN_S)


def give_back() -> None:
    """Returns the gaps that a reading leaves between longer-lived things."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
