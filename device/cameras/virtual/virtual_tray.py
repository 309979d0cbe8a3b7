"""The virtual tray: a script of what people do at a table, and the film of it.

Each verb happens at `now` and moves `now` on to its end. Nothing is drawn until frames are asked for.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from random import Random
from typing import Literal, TypeAlias

from device.cameras.virtual.arm import Arm
from device.cameras.virtual.die import Die
from device.cameras.virtual.floor import Floor, NoRoomError, distance_to, step
from device.cameras.virtual.hand_sprite import CUP_RADIUS
from device.cameras.virtual.look import DEFAULT_LOOK, Look
from device.cameras.virtual.painter import Painter
from device.cameras.virtual.places import anywhere, beside, cock, in_the_corner, on_the_table, stack
from device.cameras.virtual.room import Room
from device.cameras.virtual.shutter import Shutter
from device.cameras.virtual.throwing import MOST_DICE, out_of_the_tray, plan_throw
from device.cameras.virtual.timeline import Grip, Scene
from vision.frame import Frame, Image, Outline, Point

Which: TypeAlias = int | Die
"""A die, or the face that it shows. Of several with that face, the one thrown last is meant."""

GRASP_S = 0.08
SHAKE_S = 0.25
SCOOP_S = 0.16
WITHIN_GRASP = 0.9
"""Die sides from the grip within which a die is wholly under the hand."""
FINGERTIP = 2.1
"""Die sides from the grip to a die that a fingertip pushes, leaving half of it in view."""


class VirtualTray:
    """The same seed and script give the same film. `repeats` and `drops` are shares of the frames."""

    def __init__(
        self, seed: int = 0, look: Look = DEFAULT_LOOK, *, fps: float = 15, repeats: float = 0, drops: float = 0
    ) -> None:
        self.look = look
        self.fps = fps
        self.now = 0.0
        self.rested_at = 0.0
        """When the latest throw lay still with no hand over it."""
        self.dice: list[Die] = []
        """Those in the tray, oldest first."""
        self.outside: list[Die] = []
        """Those set aside on the table."""
        self._rng = Random(seed)
        self._floor = Floor(look.floor)
        self._dice_set = look.dice
        self._arm = Arm(self._floor, look.players[0], look.dice.size)
        self._room = Room(look.light)
        self._filmed: list[Die] = []
        self._seed = seed
        self._shutter = Shutter(fps, repeats, drops, Random(f"shutter {seed}"))

    # The film

    @property
    def outline(self) -> Outline:
        """The inner rim, as it was before any bump."""
        return self.look.outline

    @property
    def shift(self) -> tuple[int, int]:
        """How far bumps have moved the picture."""
        return self._room.shift.at(math.inf)

    @property
    def two_frames_s(self) -> float:
        """The time within which the camera is sure to take two fresh frames."""
        return self._shutter.two_frames_s

    def frames(self, until: float | None = None) -> Iterator[Frame]:
        """The frames not yet taken, up to `until` or else to `now`."""
        return self._shutter.frames(self.picture, self.now if until is None else until)

    def picture(self, t: float | None = None) -> Image:
        """What the camera sees at `t`, or `now`. It must not be written to."""
        t, room = self.now if t is None else t, self._room
        poses = tuple(pose for die in self._filmed if (pose := die.track.at(t)))
        hand = self._arm.track.at(t)
        scene = Scene(poses, hand, room.light.at(t), room.shadow.at(t), room.leds_lit.at(t), room.shift.at(t))
        return self._painter.paint(scene, t)

    def forget(self, before: float) -> None:
        """Frees what only earlier pictures need."""
        self._filmed = [die for die in self._filmed if not die.track.is_over(before)]
        for die in self._filmed:
            die.track.forget(before)
        self._arm.track.forget(before)
        self._room.forget(before)

    # Throwing

    def throw(
        self,
        *faces: int,
        count: int = 0,
        quick: bool = False,
        lands: Literal["flat", "cocked", "stacked"] = "flat",
        spins: float = 0.0,
        lost: int = 0,
        knocks: Which | None = None,
        over_to: int | None = None,
        glancing: bool = True,
    ) -> list[Die]:
        """Throws dice that will show `faces`, and `count` more at random. Ends as they come to rest.

        When `quick`, the hand leaves the picture neither before nor after. The last die `lands` as told, or first
        `spins` on a corner for some seconds. Another `lost` dice bounce out on to the floor. The throw `knocks` a
        lying die along, perhaps `over_to` another face. A `glancing` blow leaves it the nearest die to its old place.
        """
        dice = self._new_dice(faces, count)
        target = None if knocks is None else self._find([knocks], self.dice)[0]
        seat, size = self._arm.player.seat, self._dice_set.size
        plan = plan_throw(self._floor, seat, len(dice), size, self.dice, target, self._rng, glancing=glancing)
        journeys = plan.journeys
        for die, journey in zip(dice, journeys, strict=True):
            die.place = journey.path[-1]
        if lands == "cocked":
            cock(dice[-1], self.dice + dice, self._floor, self._rng)
            journeys[-1] = journeys[-1].diverted(dice[-1].place)
        elif lands == "stacked":
            stack(dice[-1], dice[:-1] or self.dice, self._rng)
            journeys[-1] = max(journeys, key=lambda way: way.seconds).diverted(dice[-1].place)

        released = self._release(plan.release, quick)
        rests = [die.roll(released, way.path, way.seconds, self._rng) for die, way in zip(dice, journeys, strict=True)]
        if spins:
            rests.append(dice[-1].spin(rests[-1] - 0.2, spins))
        if target and plan.knock:
            target.place, target.face = plan.knock.path[-1], over_to or target.face
            target.yaw += self._rng.uniform(-0.7, 0.7)
            rests.append(target.skid(released + plan.knock.delay, plan.knock.path, plan.knock.seconds))
        rests += [self._lose_a_die(released, plan.release) for _ in range(lost)]
        self._add(dice)
        self.now = self.rested_at = max(*rests, self._arm.free_at)
        return dice

    def throw_from_cup(self, *faces: int, count: int = 0) -> list[Die]:
        """Sets a cup down and lifts it off dice that were never seen to move."""
        dice, unit = self._new_dice(faces, count), self.look.dice.size
        radius, taken = CUP_RADIUS * unit, [die.place for die in self.dice]
        centre = self._floor.roomy_place(self._rng, radius, taken, radius + unit)
        if distance_to(centre, taken) < radius + 0.8 * unit:
            raise NoRoomError("There is no room in the tray to set a cup down")
        ring, turned = min(1.35 * self._dice_set.size, radius - 0.75 * self._dice_set.size), self._any_angle()
        self.wait(SHAKE_S)
        self.now = self._arm.move(self.now, centre, Grip.CUP)
        for index, die in enumerate(dice):
            angle = turned + math.tau * index / max(5, len(dice)) + self._rng.uniform(-0.06, 0.06)
            die.place = step(centre, angle, ring)
            die.appear(self.now)
        self._add(dice)
        self.now = self.rested_at = self._arm.withdraw(self.now + self._rng.uniform(0.2, 0.8))
        return dice

    # Handling dice. The hand stays where these leave it until the next `wait` or `throw`.

    def pick_up(self, *which: Which) -> None:
        """Takes those dice in hand, or with none named, every die in the tray and beside it."""
        self._gather(self._find(which, self.outside + self.dice) if which else self.dice + self.outside)

    def scoop(self, *which: Which, after: float = 0.4) -> None:
        """Picks dice up in a hurry: the hand edges along the rim, and darts in `after` seconds from their rest."""
        dice = self._find(which, self.dice) if which else list(self.dice)
        rim, start = self._arm.at_the_rim, self.rested_at + after
        if start > self.now:
            along = step(rim, self._arm.player.seat + math.pi / 2, 0.4 * self.look.dice.size)
            self.now = self._arm.move(self.now, along, Grip.OPEN, start - self.now)
        self.now = self._arm.move(self.now, min(dice, key=lambda d: math.dist(d.place, rim)).place, Grip.OPEN, SCOOP_S)
        self._gather(dice)

    def set_aside(self, *which: Which, where: Literal["corner", "out"] = "corner") -> None:
        """Moves dice, the same way up, to a row in the tray's far corner or on the table beside it."""
        dice = self._find(which, self.dice)
        self._gather(dice)
        for die in dice:
            if where == "corner":
                die.place = in_the_corner(die, self.dice, self._floor, self._arm.player.seat)
            else:
                die.place = on_the_table(die, self.outside, Floor(self.look.ring(self.look.rim_width)))
            wall = self._floor.nearest_wall(die.place)
            die.yaw = math.atan2(wall[1], wall[0]) + self._rng.uniform(-0.06, 0.06)
            self._put_down(die)
            (self.dice if where == "corner" else self.outside).append(die)

    def put_back(self, *faces: int) -> list[Die]:
        """Lays dice in the tray by hand, one after another."""
        dice = self._new_dice(faces, 0)
        for die in dice:
            die.place = anywhere(die, self.dice, self._floor, self._rng)
            self._put_down(die)
            self._add([die])
        return dice

    def nudge(self, which: Which) -> None:
        """Slides a die a little way with a fingertip."""
        [die] = self._find([which], self.dice)
        self._push(die, beside(die, self._rng.uniform(1, 3), self.dice, self._floor, self._rng))

    def flatten(self) -> None:
        """Lets each cocked die down, and slides each stacked one off, the same way up."""
        for die in [die for die in self.dice if not die.is_flat]:
            place = beside(die, 1.8 if die.on_top_of else 0.5, self.dice, self._floor, self._rng)
            die.lean, die.on_top_of = (0.0, 0.0), None
            self._push(die, place)

    def hover(self, seconds: float = 1.0, *, still: bool = False, over: Which | None = None) -> None:
        """A hand comes over the tray, or `over` one die, touches nothing, and goes."""
        unit = self.look.dice.size
        place = self._floor.anywhere(self._rng, 2 * unit) if over is None else self._find([over], self.dice)[0].place
        self.now = self._arm.move(self.now, place, Grip.OPEN)
        end = self.now + seconds
        while not still and self.now < end - 0.1:
            drift = step(place, self._any_angle(), self._rng.uniform(0.1, 1.2) * unit)
            self.now = self._arm.move(self.now, drift, Grip.OPEN, min(0.45, end - self.now))
        self.now = self._arm.withdraw(end)

    def wait(self, seconds: float = 1.0, *, hand_stays: bool = False) -> None:
        """The hand leaves, and then nobody does anything."""
        self.now = (self.now if hand_stays else self._arm.withdraw(self.now)) + seconds

    def pass_to(self, player: int, *, own_dice: bool = False) -> None:
        """From now on the hand is that player's, counting from 0; with `own_dice`, so are the dice thrown."""
        self.wait(0)
        self._arm.player = self.look.players[player % len(self.look.players)]
        self._dice_set = self._arm.player.dice if own_dice else self.look.dice

    # The room. These begin now and take none of the script's time: they go on during the verbs that follow.

    def change_light(self, level: float, warmth: float = 0.0, seconds: float = 0.1) -> None:
        """Level 1 is a well lit room; warmth runs from -1, daylight, to 1, a filament lamp."""
        self._room.change_light(self.now, level, warmth, seconds)

    def bump_camera(self, dx: int = 4, dy: int = -3) -> None:
        """The picture shakes, and settles that many pixels further off."""
        self._room.bump(self.now, dx, dy)

    def pass_shadow(self, seconds: float = 2.0) -> None:
        """Someone walks between the lamp and the table."""
        self._room.pass_shadow(self.now, self._any_angle(), seconds)

    def blink_leds(self, seconds: float = 3.0) -> None:
        """The panel's lights blink beside the tray, and their glow spills into it."""
        self._room.blink_leds(self.now, seconds)

    @cached_property
    def _painter(self) -> Painter:
        return Painter(self.look, self._seed)

    def _new_dice(self, faces: Sequence[int], count: int) -> list[Die]:
        faces = [*faces, *(self._rng.randint(1, 6) for _ in range(count))]
        if not 1 <= len(faces) <= MOST_DICE or not set(faces) <= set(range(1, 7)):
            raise ValueError(f"A hand holds 1 to {MOST_DICE} dice with faces from 1 to 6, not {faces}")
        return [Die(self._dice_set, face, self._floor.centre, self._any_angle()) for face in faces]

    def _add(self, dice: Sequence[Die]) -> None:
        self.dice += dice
        self._filmed += dice

    def _find(self, which: Sequence[Which], among: Sequence[Die]) -> list[Die]:
        found: list[Die] = []
        for wanted in which:
            matches = [die for die in among if wanted in (die, die.face) and die not in found]
            if not matches:
                raise ValueError(f"There is no {wanted} to take among {list(among)}")
            found.append(matches[-1])
        return found

    def _any_angle(self) -> float:
        return self._rng.uniform(0, math.tau)

    def _release(self, place: Point, quick: bool) -> float:
        """Brings the closed hand to `place`, opens it and draws it back. Returns when the dice leave it."""
        if quick:
            self.now = self._arm.move(self.now, self._arm.at_the_rim, Grip.CLOSED)
        else:
            self.wait(SHAKE_S if self._arm.place else 0)
        released = self._arm.move(self.now, place, Grip.CLOSED)
        self._arm.move(released + GRASP_S, self._arm.at_the_rim, Grip.OPEN)
        if not quick:
            self._arm.withdraw(released)
        return released

    def _lose_a_die(self, released: float, place: Point) -> float:
        [die] = self._new_dice([], 1)
        way = out_of_the_tray(place, self._arm.player.seat, die.size, self._rng)
        die.place = way.path[-1]
        gone = die.roll(released, way.path, way.seconds, self._rng)
        die.vanish(gone)
        self._filmed.append(die)
        return gone

    def _gather(self, dice: Sequence[Die]) -> None:
        """Goes from die to nearest die, and closes on all those under the hand."""
        left = list(dice)
        while left:
            start = self._arm.place or self._arm.at_the_rim
            place = min((die.place for die in left), key=lambda place: math.dist(place, start))
            self.now = self._arm.move(self.now, place, Grip.OPEN if len(left) == len(dice) else Grip.CLOSED)
            for die in [die for die in left if math.dist(die.place, place) <= WITHIN_GRASP * die.size]:
                die.vanish(self.now)
                die.lean, die.on_top_of = (0.0, 0.0), None
                left.remove(die)
                (self.dice if die in self.dice else self.outside).remove(die)
        self.now += GRASP_S

    def _put_down(self, die: Die) -> None:
        self.now = self._arm.move(self.now, die.place, Grip.CLOSED)
        die.appear(self.now)
        self.now += GRASP_S

    def _push(self, die: Die, place: Point) -> None:
        seat, reach, seconds = self._arm.player.seat, FINGERTIP * self.look.dice.size, self._rng.uniform(0.25, 0.6)
        self.now = self._arm.move(self.now, step(die.place, seat, reach), Grip.CLOSED)
        die.yaw += self._rng.uniform(-0.3, 0.3)
        die.slide(self.now, place, seconds)
        self.now = self._arm.move(self.now, step(place, seat, reach), Grip.CLOSED, seconds)
