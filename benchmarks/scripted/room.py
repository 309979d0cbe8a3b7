"""What goes on apart from the game: light, shadows, the panel's LEDs and the camera's stand."""

import math
from dataclasses import replace

from benchmarks.scripted.clutter import Clutter
from device.virtual.appearance import Appearance, Light
from device.virtual.floor import step
from device.virtual.timeline import Timeline, between, eased
from vision.frame import Point

SHAKE_S = 0.45
SHAKE_PX = 9
BLINK_S = 0.5
DARK = 0.015
"""The share of the light that is left in a blackout."""


class Room:
    def __init__(self, appearance: Appearance) -> None:
        self._appearance = appearance
        self.light = Timeline(appearance.light)
        self.dark = Timeline(False)
        self.exposure_swing = Timeline(0.0)
        self.shove = Timeline((0, 0))
        self.clutter: Timeline[Clutter | None] = Timeline(None)
        self.shadow: Timeline[Point | None] = Timeline(None)
        self.leds_lit = Timeline(False)
        self.shift = Timeline((0, 0))

    def change_light(self, t: float, level: float, warmth: float, seconds: float) -> None:
        old = self.light.at(t)

        def fading(share: float) -> Light:
            now = between((old.level, old.warmth), (level, warmth), share)
            return replace(old, level=now[0], warmth=now[1])

        self.light.change(t, seconds, fading, then=fading(1))

    def pass_shadow(self, t: float, heading: float, seconds: float) -> None:
        centre, width = self._appearance.middle, self._appearance.picture_size[0]
        start, end = step(centre, heading, -width), step(centre, heading, width)
        self.shadow.change(t, seconds, lambda share: between(start, end, share), then=None)

    def lean(self, t: float, seat: float, seconds: float, phase: float) -> None:
        width = self._appearance.picture_size[0]

        def wandering(share: float) -> Point:
            s, inside = share * seconds, eased(min(1.0, min(share, 1 - share) * seconds))
            away = width * (1 - inside * (0.7 + 0.12 * math.sin(1.1 * s + phase)))
            return step(self._appearance.middle, seat + 0.6 * math.sin(0.7 * s + 2 * phase), away)

        self.shadow.change(t, seconds, wandering, then=None)

    def light_seen(self, t: float, hand_in_view: float) -> Light:
        """The light, after a blackout and the camera's own exposure have had their say."""
        light, swing = self.light.at(t), round(self.exposure_swing.at(t) * hand_in_view, 2)
        level = light.level * (DARK if self.dark.at(t) else 1 - swing)
        return replace(light, level=level, warmth=light.warmth - abs(swing))

    def blink_leds(self, t: float, seconds: float) -> None:
        self.leds_lit.change(t, seconds, lambda share: share * seconds % BLINK_S < BLINK_S / 2, then=False)

    def bump(self, t: float, dx: int, dy: int) -> None:
        x, y = self.shift.at(math.inf)

        def shaking(share: float) -> tuple[int, int]:
            swing = SHAKE_PX * (1 - share)
            return round(x + dx + swing * math.cos(share * 19)), round(y + dy + swing * math.sin(share * 14))

        self.shift.change(t, SHAKE_S, shaking, then=(x + dx, y + dy))

    def forget(self, before: float) -> None:
        for timeline in (self.light, self.dark, self.shadow, self.leds_lit, self.shift, self.shove, self.clutter):
            timeline.forget(before)
