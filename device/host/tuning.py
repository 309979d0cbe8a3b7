"""Limits how long one thread may hold up the others. The service's unit tunes the memory allocator."""

import gc
import sys

_TURN_S = 0.001  # a move waits this long for a busy thread at each write to the disk or a socket


def stay_responsive() -> None:
    """Call it once all is imported. No collection of garbage, which stops every thread, then goes over that again."""
    gc.freeze()
    sys.setswitchinterval(_TURN_S)
