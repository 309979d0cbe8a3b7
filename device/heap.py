"""Keeps glibc's allocator from hoarding freed pictures, which would cost a Zero 2 W an eighth of its memory."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_SPARE_BYTES = 2_000_000  # or the heap would shrink and grow again with every frame
_PICTURE_BYTES = 600_000  # whole pictures are larger, and the watcher's small copies, made for every frame, are not
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_small() -> None:
    """Call it before any thread starts. Otherwise each thread gets a heap of its own, which never shrinks."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _PICTURE_BYTES)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, _SPARE_BYTES)


def give_back() -> None:
    """Returns the gaps that a reading leaves between longer-lived things."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
