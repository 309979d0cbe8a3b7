"""The table, the room and the camera of a virtual tray, and the film of them."""

import math
from collections.abc import Iterator
from functools import cached_property
from random import Random

from device.virtual.arm import Arm
from device.virtual.die import Die
from device.virtual.floor import Floor
from device.virtual.look import DEFAULT_LOOK, Look
from device.virtual.painter import Painter
from device.virtual.room import Room
from device.virtual.shutter import Shutter
from device.virtual.timeline import Scene
from vision.frame import Frame, Image, Outline

EXPOSURE_LAGS_S = (0.1, 0.2, 0.3, 0.45, 0.6, 0.8)
"""A webcam's exposure follows what it saw this long ago."""


class Stage:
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
        self._arm = Arm(self._floor, look)
        self._room = Room(look)
        self._filmed: list[Die] = []
        self._seed = seed
        self._shutter = Shutter(fps, repeats, drops, Random(f"shutter {seed}"))

    # The film

    @property
    def outline(self) -> Outline:
        """The inner rim, as it was before any bump or shove."""
        return self.look.outline

    @property
    def shift(self) -> tuple[int, int]:
        """How far bumps have moved the picture."""
        return self._room.shift.at(math.inf)

    @property
    def shoved(self) -> tuple[int, int]:
        """How far shoves have moved the tray."""
        return self._room.shove.at(math.inf)

    @property
    def two_frames_s(self) -> float:
        """The time within which the camera is sure to take two fresh frames."""
        return self._shutter.two_frames_s

    def frames(self, until: float | None = None) -> Iterator[Frame]:
        """The frames not yet taken, up to `until` or else to `now`."""
        return self._shutter.frames(self.picture, self.now if until is None else until)

    def picture(self, t: float | None = None) -> Image:
        """What the camera sees at `t`, or `now`. It must not be written to."""
        t = self.now if t is None else t
        return self._painter.paint(self.scene(t), t)

    def scene(self, t: float) -> Scene:
        room = self._room
        poses = tuple(pose for die in self._filmed if (pose := die.track.at(t)))
        hand = self._arm.track.at(t)
        lags = EXPOSURE_LAGS_S if room.exposure_swing.at(t) else ()
        in_view = sum(self._arm.share_of_view(t - lag) / len(lags) for lag in lags)
        light, shadow, lit = room.light_seen(t, in_view), room.shadow.at(t), room.leds_lit.at(t)
        return Scene(poses, hand, light, shadow, lit, room.shift.at(t), room.shove.at(t), room.clutter.at(t))

    def forget(self, before: float) -> None:
        """Frees what only earlier pictures need."""
        self._filmed = [die for die in self._filmed if not die.track.is_over(before)]
        for die in self._filmed:
            die.track.forget(before)
        self._arm.track.forget(before - EXPOSURE_LAGS_S[-1])
        self._room.forget(before)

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

    def lean_over(self, seconds: float = 6.0) -> None:
        """The player's shadow comes over the tray, wanders, and goes."""
        self._room.lean(self.now, self._arm.player.seat, seconds, self._any_angle())

    def auto_expose(self, swing: float = 0.3) -> None:
        """From now on a hand in view makes the picture bluer and darker by up to that share; brighter if negative."""
        self._room.exposure_swing.hold(self.now, swing)

    def black_out(self, seconds: float = 7.0) -> None:
        self._room.dark.change(self.now, seconds, lambda _: True, then=False)

    def lose_frames(self, seconds: float = 3.0) -> None:
        """`frames` has a gap."""
        self._shutter.stopped.change(self.now, seconds, lambda _: True, then=False)

    def freeze(self, seconds: float = 3.0) -> None:
        """`frames` repeats its last picture, with new times."""
        self._shutter.frozen.change(self.now, seconds, lambda _: True, then=False)

    @cached_property
    def _painter(self) -> Painter:
        return Painter(self.look, self._seed)

    def _any_angle(self) -> float:
        return self._rng.uniform(0, math.tau)
