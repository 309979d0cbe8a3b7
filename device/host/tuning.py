"""Tunes the process for months of running on a small computer."""

import ctypes
import gc
import platform
import sys

_TURN_S = 0.001  # a move waits this long for a busy thread at each write to the disk or a socket
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


def stay_responsive() -> None:
    """Call it once all is imported. No collection of garbage, which stops every thread, then goes over that again."""
    gc.freeze()
    sys.setswitchinterval(_TURN_S)


def stay_small() -> None:
    """glibc would give each thread its own heap, and keep freed pictures there.

    Blocks as large as a picture now go straight back to the system. 2 MB stay spare, so that the heap does not shrink
    with every frame.
    """
    if platform.libc_ver()[0] == "glibc":
        for setting, value in {_M_ARENA_MAX: 1, _M_MMAP_THRESHOLD: 600_000, _M_TRIM_THRESHOLD: 2_000_000}.items():
            ctypes.CDLL(None).mallopt(setting, value)
