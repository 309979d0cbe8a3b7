"""Discs that roll in a tray, and a hand that hides and carries them. Lengths are in sides of a die."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import hypot
from typing import Literal

from training.following.room import Room
from training.randomness import RandomGenerator
from vision.watch.detection import Colour

_STEP_S = 0.025
_STOPS_AT, _SLIDES_AT = 1.2, 8.0  # sides a second


@dataclass(slots=True, eq=False)
class Die:
    """One die from when it is thrown until it is thrown again, or a thing that looks like one."""

    face: int
    size: float = 1.0
    x: float = 0.0
    y: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    fate: int = 0
    """While it tumbles, the face that it will end on."""
    tumbles_above: float = 0.0
    spins_until: float = 0.0
    raised: float = 0.0
    """How much larger it looks for being off the floor."""
    lie: Literal["flat", "cocked", "stacked", "unclear"] = "flat"
    covered: float = 0.0
    """The share of it that another die hides."""
    on_hand: bool = False
    flying: bool = False
    """It keeps its speed, and passes over the rim and other dice."""
    handled: bool = False
    out_of_turn: bool = False
    """It was thrown by a player whose turn was over."""
    turned_at: float = -1.0
    likeness: float = 1.0
    """To a die: less for a button or a coin."""
    colour: Colour = (0, 0, 0)

    def showing(self, face: int) -> "Die":
        """The same piece of plastic, with no history."""
        return Die(face, self.size, colour=self.colour)

    def stop(self) -> None:
        self.vx, self.vy, self.face, self.fate, self.flying = 0.0, 0.0, self.fate or self.face, 0, False

    @property
    def moving(self) -> bool:
        return bool(self.vx or self.vy or self.spins_until)

    @property
    def unsettled(self) -> bool:
        """It may yet show another face. The last of a slide does not count."""
        return bool(self.fate or self.spins_until) or abs(self.vx) + abs(self.vy) > _SLIDES_AT


@dataclass(slots=True)
class Hand:
    x: float = -50.0
    y: float = -50.0
    radius: float = 2.5
    shoulder: tuple[float, float] = (-60.0, -60.0)
    finger: float = 0.0
    """How far one sticks out beyond the hand."""
    tremor: float = 0.0
    carried: list[tuple[Die, float, float]] = field(default_factory=list)
    path: tuple[float, float, float, float, float, float] = (0, 0, -50, -50, -50, -50)
    """When it set out and arrives, from where, and to where."""


@dataclass(slots=True)
class Cover:
    """A head, a cup or a resting hand. It slides in from `home`, stays, and slides back."""

    x: float
    y: float
    radius: float
    home: tuple[float, float]
    start: float
    end: float
    sliding: float = 0.5
    """Seconds."""

    def place(self, t: float) -> tuple[float, float, bool]:
        away = max(0.0, 1 - min(t - self.start, self.end - t) / self.sliding)
        return self.x + (self.home[0] - self.x) * away, self.y + (self.home[1] - self.y) * away, away > 0


class World:
    def __init__(self, room: Room, rng: RandomGenerator) -> None:
        self.room, self.rng, self.t = room, rng, 0.0
        self.dice: list[Die] = []
        """Those that are in the picture, unless something hides them."""
        self.hand = Hand()
        self.covers: list[Cover] = []
        self.stacks: list[tuple[Die, Die]] = []
        """Each is a die, and the one that it lies on."""
        self.shift = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
        """The picture's offset, as a path like the hand's."""
        self.shaken = (-9.0, 0.0)
        """When the camera was, and how hard."""
        self.blurred_until = self.relit_until = self.blind_until = -1.0
        self.next_frame = 0.0
        self.hurry = 1.0
        """How many times sooner than usual the players do things."""
        self.film: Callable[[], float] = lambda: math.inf
        """Called for each frame. It gives the time until the next."""

    def wait(self, seconds: float) -> None:
        end = self.t + seconds / self.hurry
        while self.next_frame <= end:
            self._advance(self.next_frame)
            self.next_frame += self.film()
        self._advance(end)
        self.next_frame = min(self.next_frame, end + self.room.interval)

    def settle(self) -> None:
        while any(die.moving for die in self.dice):
            self.wait(0.04)

    def send_hand(self, x: float, y: float, seconds: float) -> None:
        self.hand.path = (self.t, self.t + seconds / self.hurry, self.hand.x, self.hand.y, x, y)

    def move_hand(self, x: float, y: float, seconds: float) -> None:
        self.send_hand(x, y, seconds)
        self.wait(seconds)

    def bump(self) -> None:
        """The picture shifts for good, and may shake."""
        rng, far = self.rng, self.rng.scale(0.1, self.rng.choice([0.9, 0.9, 0.9, 5]))
        ends, there = self.t + rng.scale(0.05, 0.6), (rng.gauss(0, far), rng.gauss(0, far))
        self.shift = (self.t, ends, *along(self.shift, self.t), *there)
        if rng.happens(0.5):
            self.shaken = self.t, rng.scale(0.05, 0.5)

    def hold(self, die: Die) -> None:
        self.hand.carried.append((die, die.x - self.hand.x, die.y - self.hand.y))
        die.handled = True

    def roll(self, die: Die, angle: float, speed: float, face: int) -> None:
        """It will end on `face`, unless something hits it."""
        die.vx, die.vy, die.fate = math.cos(angle) * speed, math.sin(angle) * speed, face
        die.tumbles_above, die.on_hand = self.room.slides_at * self.rng.scale(0.6, 1.7), False
        if die not in self.dice:
            self.dice.append(die)

    def fly(self, die: Die, x: float, y: float, speed: float) -> None:
        """Waits while a rolling die hops to that place."""
        far, die.flying = math.dist((x, y), (die.x, die.y)) + 0.01, True
        self.roll(die, math.atan2(y - die.y, x - die.x), speed, die.fate or die.face)
        self.wait(far / speed)
        die.x, die.y = x, y
        die.stop()

    def stack(self, top: Die, under: Die) -> None:
        top.lie, top.raised = "stacked", 0.01
        self.stacks.append((top, under))
        self._unstack(top, under)

    def inside(self, x: float, y: float, border: float = 0.6) -> tuple[float, float]:
        return min(max(x, border), self.room.width - border), min(max(y, border), self.room.height - border)

    def spot(self, border: float = 2.0) -> tuple[float, float]:
        return self.rng.uniform(border, self.room.width - border), self.rng.uniform(border, self.room.height - border)

    def free_spot(self, x: float, y: float, spread: float, but: Die | None = None) -> tuple[float, float]:
        while True:
            there = self.inside(x + self.rng.gauss(0, spread), y + self.rng.gauss(0, spread))
            if all(die is but or hypot(die.x - there[0], die.y - there[1]) > 1.08 for die in self.dice):
                return there
            spread += 0.05

    def huddle(self, dice: Sequence[Die], x: float, y: float) -> None:
        """Brings dice into the world close together: in a ring, in rows or in a heap, wherever they lie."""
        rng = self.rng
        shape, turn, gap = rng.choice(["ring", "rows", "heap"]), cmath.rect(1, rng.angle()), rng.uniform(1.1, 1.7)
        spread, places = rng.uniform(0.3, 0.9) if shape == "heap" else rng.scale(0.02, 0.25), rng.choice([len(dice), 5])
        for number, die in enumerate(dice):
            ring, row = cmath.rect(1, number * math.tau / places), complex(number % 2 - 0.5, number // 2 - 1)
            offset = {"ring": ring, "rows": row, "heap": 0}[shape] * turn * gap
            die.x, die.y = self.free_spot(x + offset.real, y + offset.imag, spread)
            self.dice.append(die)

    def beside(self, face: int) -> int:
        return self.rng.choice([other for other in range(1, 7) if other not in (face, 7 - face)])

    def _advance(self, t: float) -> None:
        while self.t < t:
            rolling = [die for die in self.dice if die.vx or die.vy or die.spins_until]
            step = min(t - self.t, _STEP_S) if rolling or self.hand.carried else t - self.t
            self.t = t if step == t - self.t else self.t + step
            self._carry()
            for die in rolling:
                self._roll_on(die, step)
            for top, under in self.stacks[:]:
                self._unstack(top, under)

    def _unstack(self, top: Die, under: Die) -> None:
        """The lower die comes to light as the two part."""
        together = top in self.dice and under in self.dice
        under.covered = max(0.0, 1 - hypot(top.x - under.x, top.y - under.y)) if together else 0.0
        if not under.covered:
            self.stacks.remove((top, under))
            top.lie = "flat"
            top.raised = top.raised if any(top is each[0] for each in self.hand.carried) else 0.0

    def _carry(self) -> None:
        hand = self.hand
        hand.x, hand.y = along(hand.path, self.t)
        if hand.tremor:
            hand.x, hand.y = hand.x + hand.tremor * math.sin(5 * self.t), hand.y + hand.tremor * math.sin(3.3 * self.t)
        for die, dx, dy in hand.carried:
            die.x, die.y = hand.x + dx, hand.y + dy
            for other in () if die.raised else self.dice:
                far = hypot(other.x - die.x, other.y - die.y)
                if 0 < far < 1 and not other.raised and all(other is not each[0] for each in hand.carried):
                    other.x, other.y = self.inside(die.x + (other.x - die.x) / far, die.y + (other.y - die.y) / far)
                    other.handled = True

    def _roll_on(self, die: Die, step: float) -> None:
        room, rng, speed = self.room, self.rng, hypot(die.vx, die.vy)
        slower = speed - room.friction * (1 if die.fate else room.grip) * step * (0.5 + min(speed, 30) / 30)
        if die.fate and (speed > die.tumbles_above or die.spins_until):
            if rng.random() < min(speed + 3 * bool(die.spins_until), 25) * step * 0.7:
                die.face = self.beside(die.face)
        elif die.fate:
            die.face, die.fate = die.fate, 0
        if die.flying:
            die.x, die.y = die.x + die.vx * step, die.y + die.vy * step
            return
        die.raised *= 1 - 8 * step
        if slower < _STOPS_AT or (die.fate and slower < room.stops_at and rng.happens(10 * step)):
            die.vx = die.vy = die.raised = 0.0
            if self.t >= die.spins_until:
                die.face, die.fate, die.spins_until = die.fate or die.face, 0, 0.0
            return
        die.vx, die.vy = die.vx * slower / speed, die.vy * slower / speed
        die.x, die.y = die.x + die.vx * step, die.y + die.vy * step
        if (die.x < 0.5 and die.vx < 0) or (die.x > room.width - 0.5 and die.vx > 0):
            die.vx *= -room.bounce
        if (die.y < 0.5 and die.vy < 0) or (die.y > room.height - 0.5 and die.vy > 0):
            die.vy *= -room.bounce
        for other in self.dice:
            if abs(other.x - die.x) < 1.1 and abs(other.y - die.y) < 1.1 and other is not die:
                self._collide(die, other)
        if not (0.4 < die.x < room.width - 0.4 and 0.4 < die.y < room.height - 0.4):
            die.x, die.y = self.inside(die.x, die.y, 0.45)

    def _collide(self, die: Die, other: Die) -> None:
        far = hypot(other.x - die.x, other.y - die.y)
        if (
            not 0 < far < 1.1
            or other.on_hand
            or other.flying
            or other.likeness < 1
            or (other.raised and not other.moving)
        ):
            return
        nx, ny = (other.x - die.x) / far, (other.y - die.y) / far
        push = ((die.vx - other.vx) * nx + (die.vy - other.vy) * ny) * self.rng.uniform(0.5, 0.95)
        die.x, die.y = other.x - nx * 1.1, other.y - ny * 1.1
        if push <= 0:
            return
        share = 1.0
        if not other.moving:
            share, hard = self.room.gives, min(push / 14, 1)
            tipped = self.rng.happens(hard * self.room.tips)
            if tipped or self.rng.happens(hard / 4):  # it may rock, or roll right round, and keep its face
                other.fate = self.beside(other.face) if tipped else other.face
                other.tumbles_above = push * share * self.rng.uniform(0.3, 1.2)
            other.raised = hard * self.rng.uniform(0, 0.3) * self.rng.happens(0.5)  # it hops
        die.vx, die.vy = die.vx - nx * push, die.vy - ny * push
        other.vx, other.vy = other.vx + nx * push * share, other.vy + ny * push * share


def along(path: tuple[float, float, float, float, float, float], t: float) -> tuple[float, float]:
    start, end, x0, y0, x1, y1 = path
    if t >= end:
        return x1, y1
    share = (t - start) / (end - start)
    share *= share * (3 - 2 * share)
    return x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
