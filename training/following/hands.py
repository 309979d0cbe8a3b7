"""What a hand does with dice other than throwing them: reaching, sliding, picking up and putting down."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot

from training.following.world import Die, World
from training.randomness import RandomGenerator
from vision.watch.detection import Colour


@dataclass(frozen=True)
class Person:
    seat: float
    """The angle from the tray's middle."""
    hand: float
    pace: float
    darts: float
    """How often the hand is lifted out of the picture all at once."""
    strength: float
    die_size: float
    colours: Sequence[Colour]
    """Of the five dice that they throw."""
    styles: dict[str, float]
    keeps: str
    corner: tuple[float, float]
    gathers: tuple[float, ...]
    """How often they scoop dice up, pick them singly, sweep them together first, or rake them in."""
    mismatch: float = 0.0
    """The share by which one of their dice may be larger or smaller than `die_size`."""


class Hands:
    def __init__(self, world: World, person: Person) -> None:
        self.world, self.rng = world, world.rng
        self.person = person
        self.pass_to(person)

    def pass_to(self, person: Person) -> None:
        hand, self.person = self.world.hand, person
        hand.radius, hand.shoulder = person.hand, self.off_tray(18)
        hand.x, hand.y = self.off_tray(9)
        self.world.send_hand(hand.x, hand.y, 0)

    def off_tray(self, beyond: float, seat: float | None = None) -> tuple[float, float]:
        """A place that far outside the rim, on the player's side."""
        room, angle = self.world.room, self.person.seat if seat is None else seat
        dx, dy = math.cos(angle), math.sin(angle)
        out = min(room.width / 2 / max(abs(dx), 1e-6), room.height / 2 / max(abs(dy), 1e-6)) + beyond
        return room.width / 2 + dx * out, room.height / 2 + dy * out

    def pause(self, shortest: float, longest: float) -> None:
        self.world.wait(self.rng.scale(shortest, longest) * self.person.pace)

    def time_to(self, x: float, y: float) -> float:
        far = hypot(x - self.world.hand.x, y - self.world.hand.y)
        return (0.14 + far / 45) * self.person.pace * self.rng.uniform(0.75, 1.3)

    def go(self, x: float, y: float, slower: float = 1.0) -> None:
        self.world.move_hand(x, y, self.time_to(x, y) * slower)

    def leave(self, *, wait: bool = True) -> None:
        x, y = self.off_tray(4 + self.world.room.margin)
        self.world.hand.finger = self.world.hand.tremor = 0.0
        seconds = self.time_to(x, y) * (self.rng.uniform(0.15, 0.6) if self.rng.happens(self.person.darts) else 1)
        (self.world.move_hand if wait else self.world.send_hand)(x, y, seconds)

    def behind(self, x: float, y: float, distance: float) -> tuple[float, float]:
        """Where the hand is when that place is this far in front of its middle."""
        dx, dy = self.world.hand.shoulder[0] - x, self.world.hand.shoulder[1] - y
        return x + dx * distance / hypot(dx, dy), y + dy * distance / hypot(dx, dy)

    def grip(self) -> float:
        """How far from the hand's middle a die is held: hidden under it, half hidden or in full view."""
        radius = self.world.hand.radius
        return self.rng.choice([self.rng.uniform(0, radius), radius + self.rng.uniform(-0.4, 0.9)])

    def touch(self, die: Die, grip: float | None = None) -> None:
        self.go(*self.behind(die.x, die.y, self.grip() if grip is None else grip))

    def slide(self, die: Die, x: float, y: float) -> None:
        world, hand = self.world, self.world.hand
        self.touch(die)
        self.pause(0.03, 0.25)
        world.hold(die)
        self.go(hand.x + x - die.x, hand.y + y - die.y, self.rng.scale(0.9, 3))
        self.pause(0.02, 0.25)
        hand.carried = []

    def shift(self, die: Die, x: float, y: float) -> None:
        """Moves a die, by sliding or by lifting it."""
        if self.rng.happens(0.55):
            self.slide(die, x, y)
        else:
            self.pick(die)
            self.put_down([die], x, y)

    def sweep(self, dice: Sequence[Die]) -> None:
        """Drags the dice into a heap."""
        world, rng = self.world, self.rng
        x, y = world.spot() if rng.happens(0.5) else middle(dice)
        if rng.happens(0.3):
            for die in dice:
                self.slide(die, *world.free_spot(x, y, 0.3, but=die))
            return
        self.touch(dice[0], world.hand.radius * rng.uniform(0, 1.3))
        starts = [(die.x, die.y) for die in dice]
        for die in dice:
            (die.x, die.y), die.handled = world.free_spot(x, y, 0.4, but=die), True
        ends, seconds = [(die.x, die.y) for die in dice], rng.scale(0.3, 1.2)
        world.send_hand(*self.behind(x, y, self.grip() + rng.uniform(0, 1)), seconds)
        steps, lags = round(seconds / 0.03), [rng.choice([0, rng.uniform(0, 0.6)]) for _ in dice]
        for step in range(steps + 1):
            for die, (x0, y0), (x1, y1), lag in zip(dice, starts, ends, lags, strict=True):
                share = max(0, (step / steps - lag) / (1 - lag))
                die.x, die.y = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
            world.wait(0.03)

    def pick(self, die: Die) -> None:
        self.touch(die)
        self._lift([die])

    def gather(self, dice: Sequence[Die], seconds: float | None = None) -> None:
        """Picks the dice up. With `seconds`, the hand is on them that soon."""
        world, rng = self.world, self.rng
        dice = [die for die in dice if die in world.dice]
        way = "scoop" if seconds else rng.choices(["scoop", "singly", "sweep", "rake"], self.person.gathers)[0]
        if way == "sweep" and len(dice) > 1:
            self.sweep(dice)
            if rng.happens(0.4):
                self.go(*self.behind(*middle(dice), rng.uniform(3, 9)))
            self.pause(0.05, 1.2)
        while dice:
            first = min(dice, key=lambda die: hypot(die.x - world.hand.x, die.y - world.hand.y))
            reach = 0.1 if way == "singly" else world.hand.radius * rng.uniform(1, 3)
            handful = [die for die in dice if hypot(die.x - first.x, die.y - first.y) < reach]
            if seconds:
                world.move_hand(*middle(handful), seconds)
            else:
                self.go(*self.behind(*middle(handful), self.grip() if len(handful) == 1 else rng.uniform(0, 1)))
            if way == "rake":
                self._rake(handful)
            self._lift(handful)
            dice, seconds = [die for die in dice if die not in handful], None

    def put_down(self, dice: Sequence[Die], x: float, y: float, spread: float = 0.5, on: Die | None = None) -> None:
        """A lone die goes just there, perhaps `on` another, and several near there."""
        world, rng, hand = self.world, self.rng, self.world.hand
        there = self.behind(x, y, self.grip())
        if len(dice) == 1 and rng.happens(0.4):
            dice[0].x, dice[0].y, dice[0].raised = hand.x + x - there[0], hand.y + y - there[1], rng.uniform(0.05, 0.25)
            world.dice.append(dice[0])
            world.hold(dice[0])
        self.go(*there)
        self._drop_carried()
        for die in dice:
            (die.x, die.y), die.handled = (x, y) if len(dice) == 1 else world.free_spot(x, y, spread), True
            die.raised, die.lie = 0.0 if world.inside(x, y, 0) == (x, y) else rng.uniform(0, 0.2), "flat"
            world.dice.append(die)
        if on:
            world.stack(dice[0], on)
        self.pause(0.04, 0.35)

    def lay_out(self, dice: Sequence[Die], near: tuple[float, float] | None = None) -> None:
        """Puts dice down, together or singly."""
        x, y = near or self.world.spot()
        for handful in [dice] if self.rng.happens(0.6) else [[die] for die in dice]:
            self.put_down(handful, *self.world.free_spot(x, y, 2), self.rng.uniform(0.5, 1.2))

    def _rake(self, dice: Sequence[Die]) -> None:
        """The fingers tumble the dice towards the palm."""
        hand = self.world.hand
        for die in dice:
            far, die.handled = hypot(hand.x - die.x, hand.y - die.y), True
            speed = math.sqrt(self.world.room.friction * far) + 2
            face = self.world.beside(die.face) if self.rng.happens(0.4) else die.face
            self.world.roll(die, math.atan2(hand.y - die.y, hand.x - die.x), speed, face)
        self.pause(0.1, 0.35)

    def _lift(self, dice: Sequence[Die]) -> None:
        world, rng, hand = self.world, self.rng, self.world.hand
        self.pause(0.03, 0.25)
        for other in world.dice:
            if other not in dice and hypot(other.x - hand.x, other.y - hand.y) < hand.radius and rng.happens(0.06):
                (other.x, other.y), other.handled = world.free_spot(other.x, other.y, 0.3, but=other), True
        for die in dice:
            die.vx, die.vy, die.fate = 0.0, 0.0, 0
            die.raised = rng.uniform(0.03, 0.2)
            world.hold(die)
        if rng.happens(0.3):
            self.go(*self.behind(hand.x, hand.y, rng.uniform(0.5, 4)))
        self._drop_carried()

    def _drop_carried(self) -> None:
        """They are out of sight, in the closed hand."""
        for die, _, _ in self.world.hand.carried:
            self.world.dice.remove(die)
        self.world.hand.carried = []


def middle(dice: Sequence[Die]) -> tuple[float, float]:
    return sum(die.x for die in dice) / len(dice), sum(die.y for die in dice) / len(dice)


def choose_person(
    rng: RandomGenerator, styles: dict[str, float], die_size: float, mismatch: float, colours: Sequence[Colour]
) -> Person:
    favourite = rng.choices(list(styles), list(styles.values()))[0]
    loyalty = rng.choice([0, 0, 0.5, 3, 20, 100]) * sum(styles.values())
    return Person(
        seat=rng.angle(),
        hand=rng.uniform(1.8, 3.3),
        pace=rng.scale(0.6, 1.7),
        darts=rng.random() ** 2,
        strength=rng.scale(0.6, 1.5),
        die_size=die_size,
        colours=colours,
        styles=styles | {favourite: styles[favourite] + loyalty},
        keeps=rng.choice(["out", "out", "corner", "corner", "row", "leave", "leave", "leave", "rim"]),
        corner=(rng.choice([0, 1, rng.random()]), rng.choice([0, 1])),
        gathers=tuple(weight * rng.scale(0.1, 3) for weight in (6, 2, 1.5, 0.7)),
        mismatch=mismatch,
    )
