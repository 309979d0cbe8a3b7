"""Where thrown dice travel: discs that slow on the felt and bounce off the walls and each other."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from device.virtual.floor import APART, OFF_WALL, Floor
from vision.frame import Point

STEP_S = 1 / 90
"""Short enough that the fastest die moves under half its side in a step, and so passes through nothing."""
FRICTION = 24.0
"""Die sides a second lost each second: a throw rolls for half a second to a second."""
STOPPING_SPEED = 1.5
"""Die sides a second. A cube does not creep to a halt; below this it drops on to a face."""
BOUNCE = 0.55
LONGEST_S = 3.0


@dataclass(eq=False)
class Puck:
    """A die seen as a disc. One that is `fixed` is only an obstacle."""

    x: float
    y: float
    size: float
    vx: float = 0.0
    vy: float = 0.0
    fixed: bool = False
    path: list[Point] = field(default_factory=list)
    """Its place at each step."""

    @property
    def place(self) -> Point:
        return self.x, self.y


def roll(pucks: Sequence[Puck], floor: Floor) -> bool:
    """Runs until all are at rest and fills in their paths. False if they jammed or ended up overlapping."""
    loose = [puck for puck in pucks if not puck.fixed]
    reach = APART * max(puck.size for puck in pucks)
    open_floor = floor.clearance(floor.centre) - reach
    for puck in loose:
        puck.path.append(puck.place)
    for _ in range(round(LONGEST_S / STEP_S)):
        moving = [puck for puck in loose if puck.vx or puck.vy]
        if not moving:
            return _lie_apart(loose, pucks)
        for puck in moving:
            _advance(puck)
            for other in pucks:
                if other is not puck and abs(other.x - puck.x) < reach and abs(other.y - puck.y) < reach:
                    _collide(puck, other)
            if math.dist(puck.place, floor.centre) > open_floor:
                _rebound(puck, floor)
        for puck in loose:
            puck.path.append(puck.place)
    return False


def _lie_apart(loose: Sequence[Puck], pucks: Sequence[Puck]) -> bool:
    return all(math.dist(a.place, b.place) > _contact(a, b) - 1 for a in loose for b in pucks if a is not b)


def _contact(a: Puck, b: Puck) -> float:
    return APART * (a.size + b.size) / 2


def _advance(puck: Puck) -> None:
    speed = math.hypot(puck.vx, puck.vy)
    left = 1 - FRICTION * puck.size * STEP_S / speed if speed > STOPPING_SPEED * puck.size else 0.0
    puck.vx *= left
    puck.vy *= left
    puck.x += puck.vx * STEP_S
    puck.y += puck.vy * STEP_S


def _collide(puck: Puck, other: Puck) -> None:
    dx, dy = puck.x - other.x, puck.y - other.y
    distance = math.hypot(dx, dy)
    overlap = _contact(puck, other) - distance
    if overlap <= 0 or distance == 0:
        return
    nx, ny = dx / distance, dy / distance
    puck.x += nx * overlap
    puck.y += ny * overlap
    closing = (other.vx - puck.vx) * nx + (other.vy - puck.vy) * ny
    if closing > 0:
        kick = closing * (1 + BOUNCE) / (1 if other.fixed else 2)
        puck.vx += nx * kick
        puck.vy += ny * kick
        if not other.fixed:
            other.vx -= nx * kick
            other.vy -= ny * kick


def _rebound(puck: Puck, floor: Floor) -> None:
    for nx, ny, offset in floor.walls:
        depth = OFF_WALL * puck.size - (nx * puck.x + ny * puck.y + offset)
        if depth > 0:
            puck.x += nx * depth
            puck.y += ny * depth
            kick = max(0.0, -(puck.vx * nx + puck.vy * ny)) * (1 + BOUNCE)
            puck.vx += nx * kick
            puck.vy += ny * kick
