"""What goes on apart from the game: light, shadows, the panel's LEDs and the camera's stand."""

import math
from dataclasses import replace

from device.cameras.virtual.floor import step
from device.cameras.virtual.look import HEIGHT, WIDTH, Light
from device.cameras.virtual.timeline import Track, between
from vision.frame import Point

SHAKE_S = 0.45
SHAKE_PX = 9
BLINK_S = 0.5


class Room:
    def __init__(self, light: Light) -> None:
        self.light = Track(light)
        self.shadow: Track[Point | None] = Track(None)
        self.leds_lit = Track(False)
        self.shift = Track((0, 0))

    def change_light(self, t: float, level: float, warmth: float, seconds: float) -> None:
        old = self.light.at(t)

        def fading(share: float) -> Light:
            now = between((old.level, old.warmth), (level, warmth), share)
            return replace(old, level=now[0], warmth=now[1])

        self.light.change(t, seconds, fading, then=fading(1))

    def pass_shadow(self, t: float, heading: float, seconds: float) -> None:
        centre = (WIDTH / 2, HEIGHT / 2)
        start, end = step(centre, heading, -WIDTH), step(centre, heading, WIDTH)
        self.shadow.change(t, seconds, lambda share: between(start, end, share), then=None)

    def blink_leds(self, t: float, seconds: float) -> None:
        self.leds_lit.change(t, seconds, lambda share: share * seconds % BLINK_S < BLINK_S / 2, then=False)

    def bump(self, t: float, dx: int, dy: int) -> None:
        x, y = self.shift.at(math.inf)

        def shaking(share: float) -> tuple[int, int]:
            swing = SHAKE_PX * (1 - share)
            return round(x + dx + swing * math.cos(share * 19)), round(y + dy + swing * math.sin(share * 14))

        self.shift.change(t, SHAKE_S, shaking, then=(x + dx, y + dy))

    def forget(self, before: float) -> None:
        for track in (self.light, self.shadow, self.leds_lit, self.shift):
            track.forget(before)
