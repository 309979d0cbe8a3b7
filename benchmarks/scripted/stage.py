"""The table, the room and the camera of a virtual tray, and the film of them."""

import math
from collections.abc import Iterator
from functools import cached_property
from random import Random

from benchmarks.scripted.appearance import DEFAULT_APPEARANCE, Appearance
from benchmarks.scripted.renderer import RoomRenderer, RoomScene
from benchmarks.scripted.room import Room
from benchmarks.scripted.shutter import Shutter
from device.virtual.die import Die
from device.virtual.tray import VirtualTray
from vision.frame import Frame

EXPOSURE_LAGS_S = (0.1, 0.2, 0.3, 0.45, 0.6, 0.8)
"""A webcam's exposure follows what it saw this long ago."""


class Stage(VirtualTray):
    """`repeats` and `drops` are shares of the frames."""

    appearance: Appearance

    def __init__(
        self,
        seed: int = 0,
        appearance: Appearance = DEFAULT_APPEARANCE,
        *,
        fps: float = 15,
        repeats: float = 0,
        drops: float = 0,
    ) -> None:
        super().__init__(seed, appearance, fps=fps)
        self._arm.player = appearance.players[0]
        self.outside: list[Die] = []
        """The dice that are set aside on the table."""
        self._room = Room(appearance)
        self._shutter = Shutter(fps, repeats, drops, Random(f"shutter {seed}"))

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

    def scene(self, t: float) -> RoomScene:
        room, plain = self._room, super().scene(t)
        lags = EXPOSURE_LAGS_S if room.exposure_swing.at(t) else ()
        in_view = sum(self._share_of_view(t - lag) / len(lags) for lag in lags)
        light, shadow, lit = room.light_seen(t, in_view), room.shadow.at(t), room.leds_lit.at(t)
        moved = room.shift.at(t), room.shove.at(t)
        return RoomScene(plain.dice, plain.hand, light, shadow, lit, *moved, room.clutter.at(t))

    def forget(self, before: float) -> None:
        super().forget(before - EXPOSURE_LAGS_S[-1])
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
    def _renderer(self) -> RoomRenderer:
        return RoomRenderer(self.appearance, self._seed)

    def _share_of_view(self, t: float) -> float:
        """From 0 when the hand is out of the picture to 1 when it is in the middle."""
        hand = self._arm.timeline.at(t)
        return (
            max(0.0, 1 - math.dist(hand.place, self.appearance.middle) / self.appearance.picture_size[0] * 1.5)
            if hand
            else 0
        )
