"""The shapes of a hand that points, shows dice on its palm or holds a cup. Lengths are as in `device.virtual.hand`."""

from dataclasses import replace

from device.virtual.hand import CLOSED, OPEN
from device.virtual.timeline import Grip, Pose

PALM_SCALE = 1.33
"""How much larger things look on a hand held over the tray, being nearer the lens."""
CUP_RADIUS = 2.8
POINTING_TIP = 2.9
"""From the grip to the middle of a pointing finger's tip."""

PALM = replace(OPEN, scale=PALM_SCALE)
CUP = replace(CLOSED, holds=([(0, 0, CUP_RADIUS)], (38, 58, 96)))
POINTING = Grip(
    [
        [(0.9, 0.7, 0.5), (1.1, -0.1, 0.44)],
        [(1.5, 1.1, 0.46), (1.7, 0.4, 0.4)],
        [(-0.1, 0.2, 0.5), (-0.05, -1.5, 0.42), (0.0, -POINTING_TIP, 0.33)],
        [(-1.0, 2.6, 0.8), (-1.5, 1.2, 0.56), (-1.0, 0.0, 0.42)],
    ]
)


class OnPalm(Pose):
    """Of a die that lies on the hand."""
