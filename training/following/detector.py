"""Says what the real detector would have reported of the simulated world, with its misses, doubles and misreadings."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import hypot
from typing import TypeAlias

from training.following.colours import mixed, varied
from training.following.world import Die, World, along
from training.randomness import RandomGenerator
from vision.reader.choice import ASKEW
from vision.reader.evidence import HOPELESS, SURE
from vision.reading import Reason
from vision.watch.detection import BLIND_S, Colour, Detection, Observation

PIXELS = 40.0
"""To a side. Nothing that is learned depends on it."""
_LEANS_NOTICED = 0.85  # the share. It is 0.98 in rendered games, whose dice lean by 30 degrees or more
_NEW_VIEW = 2.0  # sides that a die slides, on average, before it is measured with other errors
_SURE = [tuple(float(face == shown) for face in range(1, 7)) for shown in range(7)]

Source: TypeAlias = tuple[Die | None, bool]
"""The die that a detection is of, if any, and whether it lay at rest."""
Watcher: TypeAlias = Callable[[Observation, Sequence[Source]], None]


@dataclass(slots=True)
class _Sight:
    """What was last made of one die."""

    bias: float
    flaw: float
    """From 1 down: it is faint, then slow to be found, then unreadable."""
    spinning: float
    """How often it is found while it spins, against how often a blurred die is."""
    unevenness: float
    pose: float
    """From 0 to 1: how well a lean, or a die under it, passes unnoticed."""
    soft_face: int
    """What it is mistaken for when out of focus. With 0 it is missed."""
    x: float = -99.0
    y: float = -99.0
    hidden: float = 0.0
    face: int = 0
    at_rest: bool = False
    examined: bool = False
    seen: Detection | None = None


class Detector:
    def __init__(self, world: World, watcher: Watcher, *, every_frame: bool = False) -> None:
        """Without `every_frame`, most of those in which nothing happens are left out."""
        self._every_frame = every_frame
        self._world, self._room, self._rng, self._watcher = world, world.room, world.rng, watcher
        self._views = RandomGenerator(f"views {world.room}")  # apart, so that new views use up none of the game's draws
        self._sights: dict[Die, _Sight] = {}
        face, size = world.rng.choice([1, 1, 1, 2, 3, 4, 6]), world.rng.uniform(0.55, 1.2)
        self._marks = [
            Die(face, size, *world.spot(0.3), likeness=world.rng.uniform(0.1, 0.55), colour=world.room.floor)
            for _ in range(world.room.marks)
        ]
        self._ghost: Detection | None = None
        self._skin = (world.rng.uniform(1.6, 2.1), world.rng.uniform(0.1, 0.5), world.rng.uniform(-0.35, 0))
        self._light: Colour = (0, 0, 0)
        self._hand = (0.0, 0.0, 0.0)
        self._moved_at = self._saw_at = 0.0
        self._still_frames = 0
        self._last: tuple[Detection, ...] = ()
        self._sources: list[Source] = []
        self._was_in_picture = self._measured = False

    def film(self) -> float:
        world, room, rng, t = self._world, self._room, self._rng, self._world.t
        if room.stalls and rng.happens(room.stalls * room.interval):
            world.blind_until = max(world.blind_until, t + rng.uniform(0.2, 0.9))
        if t < world.blind_until:
            self._watcher(Observation(t, blind=t - self._saw_at > BLIND_S), ())
            return 0.2
        self._saw_at = t
        if (
            room.echoes
            and t > 0
            and self._moved_at > t - 1.5 * room.interval
            and not self._still_frames
            and rng.happens(room.echoes)
        ):
            self._still_frames, echo = 1, tuple(each._replace(still=True, checked=True) for each in self._last)
            self._watcher(Observation(t, echo, moved=True), self._sources)
        else:
            self._see(t)
        quiet = t - self._moved_at
        if quiet > 0.6 and t >= world.hand.path[1] and not self._every_frame:
            return min(quiet / 3, 1.0)
        return room.interval * (rng.uniform(0.95, 1.05) + (rng.random() < room.drops))

    def _see(self, t: float) -> None:
        world, room, rng = self._world, self._room, self._rng
        capsules, moved = self._covers(t)
        shift_x, shift_y = self._shift(t)
        restless = t < world.relit_until or t < world.blurred_until + 0.2
        stirs = 1.0 if restless else 0.3 if room.restless and rng.happens(room.restless) else 0.0
        if t < world.relit_until:
            self._light = varied(mixed(self._light, (0, 0, 0), 0.05), 0.03, rng)
        changed = []
        for die in world.dice + self._marks:
            sight = self._sights.get(die) or self._meet(die)
            hidden, near = _hidden(die, capsules) if capsules and not die.on_hand else (0.0, False)
            hidden, x, y = (
                max(hidden, die.covered, room.rim and room.rim + 0.5 - abs(die.y)),
                die.x + shift_x,
                die.y + shift_y,
            )
            differs = abs(x - sight.x) + abs(y - sight.y) > 0.04 or die.face != sight.face or die.spins_until
            if (
                ((differs or die.turned_at >= t - room.interval) and min(hidden, sight.hidden) < 1)
                or abs(hidden - sight.hidden) > 0.03
                or ((stirs or (near and moved)) and rng.happens(stirs or 0.4))
            ):
                changed.append((die, sight, x, y, hidden))
            elif hidden < 1:
                sight.at_rest = not die.unsettled
        moved = moved or bool(changed or stirs) or len(self._sights) > len(world.dice) + len(self._marks)
        if moved:
            self._moved_at, self._still_frames = t, 0
        else:
            self._still_frames += 1
            if self._still_frames < 2 or t - self._moved_at < 0.12:
                self._watcher(Observation(t), ())
                return
        self._report(t, changed, moved=moved)

    def _report(self, t: float, changed: Sequence[tuple[Die, _Sight, float, float, float]], *, moved: bool) -> None:
        world, rng, fresh = self._world, self._rng, set()
        found: list[Detection] = []
        for die, sight, x, y, hidden in changed:
            step = hypot(x - sight.x, y - sight.y)
            speed = hypot(die.vx, die.vy) or (step / self._room.interval if step < 5 and hidden < 1 else 0)
            checked = sight.seen is not None and step < 0.1
            if sight.face and (die.face != sight.face or (step > 0.1 and self._views.happens(step / _NEW_VIEW))):
                self._view_anew(sight)
            sight.x, sight.y, sight.hidden, sight.face, sight.at_rest = x, y, hidden, die.face, not die.unsettled
            sight.seen, sight.examined = self._look(die, sight, speed, checked=checked), False
            fresh.add(die)
            if sight.seen and speed > 8 and rng.happens(self._room.blur * 0.7):
                found.append(
                    self._phantom(x - die.vx * 0.02 + rng.gauss(0, 0.6), y - die.vy * 0.02 + rng.gauss(0, 0.6), die)
                )
        present = world.dice + self._marks
        if len(self._sights) > len(present):
            self._sights = {die: self._sights[die] for die in present}
        sources: list[Source] = [(None, False)] * len(found)
        for die in present:
            sight = self._sights[die]
            if die not in fresh and not sight.examined:
                self._examine(die, sight, searching=t - self._moved_at >= 0.25)
            if sight.seen:
                found.append(sight.seen)
                sources.append((die, sight.at_rest and not die.on_hand))
        if self._ghost:
            found.append(self._ghost if moved else self._ghost._replace(still=True, checked=True))
            sources.append((None, False))
        self._last, self._sources = tuple(found), sources
        self._watcher(Observation(t, self._last, moved), sources)

    def _meet(self, die: Die) -> _Sight:
        rng, room = self._rng, self._room
        flaw = rng.random() if rng.happens(room.flaws * 4) else 9.0
        bias, unevenness = self._errors(rng)
        soft_face = rng.choice([0, 0, 0, 1, 1, 1, rng.randint(1, 6)])
        self._sights[die] = _Sight(bias, flaw, rng.choice([0.02, 0.02, 0.2, 1.0]), unevenness, rng.random(), soft_face)
        return self._sights[die]

    def _errors(self, rng: RandomGenerator) -> tuple[float, float]:
        """In a die's size, and in how evenly its pips lie."""
        return rng.gauss(0, self._room.size_error), min(self._room.unevenness * math.exp(rng.gauss(0, 1)), 0.45)

    def _view_anew(self, sight: _Sight) -> None:
        """These errors belong to a face and a place. If they went with the die, the model would know it by them."""
        sight.bias, sight.unevenness = self._errors(self._views)
        sight.pose = self._views.random()

    def _examine(self, die: Die, sight: _Sight, *, searching: bool) -> None:
        if sight.seen and not sight.seen.doubt:
            sight.seen, sight.examined = sight.seen._replace(still=True, checked=True), True
            self._measured = True
        elif sight.seen or searching or self._rng.happens(0.3):
            better = self._look(die, sight, 0, checked=True, searching=searching or sight.seen is not None)
            sight.seen = better and better._replace(still=True)
            sight.examined = searching or better is not None

    def _look(
        self, die: Die, sight: _Sight, speed: float, *, checked: bool, searching: bool = False
    ) -> Detection | None:
        world, room, rng, hidden = self._world, self._room, self._rng, sight.hidden
        tumbling = bool(die.fate)
        blur = min(speed * room.blur * (1.6 if tumbling else 0.9), 0.92)
        blur, soft = max(blur, 0.5 * bool(die.spins_until)), world.t < world.blurred_until
        spoilt = soft and rng.happens(room.softness)
        found = (1 - blur * 0.75) * (_sigmoid((room.nerve - hidden) * 12) if hidden > 0.05 else 1)
        found *= min(1.0, die.likeness * 1.5) * (0.3 if 0.1 < sight.flaw < 0.4 and not searching else 1)
        found *= sight.spinning if die.spins_until and not (die.vx or die.vy) else 1
        found *= 0 if spoilt and not sight.soft_face else 1 if searching else 0.996
        found *= 1 if self._measured or searching or not world.t else room.at_first  # the first frame is read whole
        if hidden > 0.9 or not room.shows(die.x, die.y) or rng.random() > found:
            return None
        face, sure, presence, whole, flat, doubt = die.face, 1.0, 1.0, 1.0, 1 - sight.unevenness, None
        size = sight.bias + rng.gauss(0, 0.018) + room.slant[0] * (die.x / room.width - 0.5)
        size += room.slant[1] * (die.y / room.height - 0.5)
        if blur and rng.happens(blur * 1.3):
            sure, presence = 0.25 + 0.75 * _chance(rng, 0.5, 2.2), _chance(rng, 1, 3)
            size += rng.gauss(0.04, 0.1)
            face = rng.randint(1, 6) if rng.happens(blur * (1.2 - sure)) else face
        if soft:
            face, sure = sight.soft_face if spoilt else face, min(sure, rng.uniform(0.4, 1.05), 1)
            presence, size = presence * (1 - 0.7 * rng.random() ** 3), size + rng.uniform(0, 0.1)
        if tumbling and rng.happens(room.on_edge * min(speed / 5 + bool(die.spins_until), 1)):
            flat = min(flat, 1 - 0.96 * rng.random() ** 2)
            presence *= _chance(rng, 2 + 5 * flat, 4)
        if hidden > 0.04 and rng.happens(_sigmoid((hidden - 0.22) * 14)):
            whole, doubt, size = 0.3 * rng.random() ** 2, Reason.HIDDEN, size + rng.gauss(-0.05, 0.08)
            sure, presence = min(sure, 1 - hidden * rng.random() ** 2), presence * _chance(rng, 9 - 14 * hidden, 3.5)
            face = rng.randint(1, 6) if rng.happens(hidden * 1.1) else face
        elif hidden > 0.04:
            whole, face = 1 - 0.45 * rng.random() ** 2, max(face - (hidden > 0.1 and rng.happens(room.lost_pips)), 1)
        if sight.flaw < 1 or die.likeness < 1:
            presence *= min(1.0, die.likeness + rng.gauss(0, 0.15)) if die.likeness < 1 else rng.uniform(0.83, 1)
            whole, flat = whole * (0.5 + sight.flaw if sight.flaw < 0.5 else 1), flat * min(1, 1.5 - sight.flaw % 1)
            sure = min(sure, rng.uniform(0.5, 1)) if sight.flaw < 0.1 or die.likeness < 0.6 else sure
        if die.lie == "unclear":
            doubt, sure = doubt or Reason.UNCLEAR, min(sure, rng.choice([1, rng.uniform(0.6, 1)]))
        elif pose := self._pose(die, sight):
            flat, doubt, size = min(flat, pose[0]), doubt or pose[1], size + pose[2]
        doubt = doubt or (Reason.COCKED if flat < 0.5 else Reason.UNCLEAR if sure * presence < SURE else None)
        jitter = room.jitter + 0.15 * blur * (sure < 1) + 0.15 * hidden
        x, y = (sight.x + rng.gauss(0, jitter)) * PIXELS, (sight.y + rng.gauss(0, jitter)) * PIXELS
        size = PIXELS * die.size * (1 + die.raised) * math.exp(size)
        if presence < (HOPELESS if speed or hidden else 0.1):
            return None
        chances, colour = self._chances(face, sure), self._colour(die, blur, hidden)
        askew = self._askew(die, sight)
        return Detection(x, y, size, presence, whole, flat, chances, checked, False, doubt, 0, colour, askew)

    def _askew(self, die: Die, sight: _Sight) -> float:
        """A flat die is further out where the inspector's view is poor."""
        if die.lie == "cocked":
            return ASKEW * math.pow((1 - sight.pose) / (1 - _LEANS_NOTICED), 0.4)
        return min(-math.log(1 - sight.pose) * 0.45 * math.sqrt(self._room.unevenness), ASKEW)

    def _colour(self, die: Die, blur: float, hidden: float) -> Colour:
        """Blur mixes in the floor, and a hand its skin and its shadow. Now and then glare or a large pip spoils it."""
        rng, room, light = self._rng, self._room, self._light
        colour = mixed(die.colour, room.floor, rng.random() * blur) if blur else die.colour
        colour = mixed(colour, self._skin, min(2 * hidden, 1) * rng.random()) if hidden > 0.15 else colour
        shade = 0.3 * rng.random() if self._was_in_picture and rng.happens(0.3) else 0
        colour = (colour[0] + light[0] - shade, colour[1] + light[1], colour[2] + light[2])
        return varied(colour, 0.5 if rng.happens(room.tints / 3) else room.tints, rng)

    def _pose(self, die: Die, sight: _Sight) -> tuple[float, Reason | None, float] | None:
        """Of a die that does not look flat: how flat it looks, the doubt, and how much larger it looks."""
        rng = self._rng
        if die.lie == "stacked" and not die.unsettled:
            flat = 1 - min(4e6 ** (0.67 - sight.pose), rng.uniform(0.85, 1))  # one in four looks flat
            return flat, Reason.STACKED if flat < 0.5 else None, 0.035
        if die.lie == "cocked" and not die.unsettled:
            flat = 1 - max(0.9 * (1 - sight.pose) ** 3, min(5 * sight.unevenness, 0.45))
            return flat, Reason.COCKED if sight.pose < _LEANS_NOTICED else None, 0
        if self._room.leans and not die.moving and rng.happens(self._room.leans * (25 if die.handled else 1)):
            return rng.uniform(0.3, 1), Reason.COCKED, 0
        return None

    def _chances(self, face: int, sure: float) -> tuple[float, ...]:
        if sure == 1:
            return _SURE[face]
        chances = [(1 - sure) / 12] * 6
        chances[face - 1] += sure
        chances[self._rng.randrange(6)] += (1 - sure) / 2
        return tuple(chances)

    def _phantom(self, x: float, y: float, *like: Die) -> Detection:
        rng = self._rng
        face, size = rng.choice((1, 1, 1, 1, 2, 2, 3, 4, 5, 6)), PIXELS * math.exp(rng.gauss(-0.05, 0.18))
        presence, whole, flat = HOPELESS + (1 - HOPELESS) * rng.random() ** 3, rng.random() ** 0.5, rng.random() ** 0.3
        chances, doubt = self._chances(face, rng.uniform(0.3, 1)), Reason.UNCLEAR if whole > 0.5 else Reason.HIDDEN
        colour = varied(rng.choice([self._skin, self._room.floor, *[die.colour for die in like]]), 0.1, rng)
        return Detection(x * PIXELS, y * PIXELS, size, presence, whole, flat, chances, doubt=doubt, colour=colour)

    def _covers(self, t: float) -> tuple[list[tuple[float, float, float, float, float]], bool]:
        """What hides dice, as capsules from one point to another, and whether any of it has moved."""
        world, room, rng, hand = self._world, self._room, self._rng, self._world.hand
        capsules, reach = [], hand.radius + hand.finger + room.margin
        in_picture = -reach < hand.x < room.width + reach and -reach < hand.y < room.height + reach
        moved = abs(hand.x - self._hand[0]) + abs(hand.y - self._hand[1]) + abs(hand.finger - self._hand[2]) > 0.04
        moved = moved and (in_picture or self._was_in_picture)
        if room.hunts and self._was_in_picture != in_picture and rng.happens(room.hunts):
            world.blurred_until = t + rng.scale(0.2, 3 if in_picture else 1.2)
        self._was_in_picture = in_picture
        if in_picture:
            dx, dy = hand.x - hand.shoulder[0], hand.y - hand.shoulder[1]
            out = (hand.radius + hand.finger - 0.5) / hypot(dx, dy)
            capsules = [(hand.x, hand.y, 0.0, 0.0, hand.radius), (hand.x, hand.y, -dx, -dy, hand.radius * 0.7)]
            capsules += [(hand.x, hand.y, dx * out, dy * out, 0.5)] if hand.finger else []
        if moved:
            self._hand, self._ghost = (hand.x, hand.y, hand.finger), None
            if in_picture and rng.happens(room.hand_ghosts):
                self._ghost = self._phantom(*world.inside(hand.x + rng.gauss(0, 1.5), hand.y + rng.gauss(0, 1.5)))
        for cover in world.covers:
            x, y, sliding = cover.place(t)
            capsules.append((x, y, 0.0, 0.0, cover.radius))
            moved = moved or sliding
        world.covers = [cover for cover in world.covers if t < cover.end]
        return capsules, moved and not rng.happens(room.unnoticed)

    def _shift(self, t: float) -> tuple[float, float]:
        x, y = along(self._world.shift, t)
        if drift := self._room.drift:
            x, y = x + drift * math.sin(0.9 * t) * math.cos(0.37 * t), y + drift * math.sin(0.7 * t + 1)
        since, strength = t - self._world.shaken[0], self._world.shaken[1]
        sway = strength * math.exp(-2.5 * since) if since < 2 else 0
        return (x + sway * math.sin(since * 21), y + sway * math.sin(since * 17)) if sway else (x, y)


def _chance(rng: RandomGenerator, logit: float, spread: float) -> float:
    """As a network gives them of a poor view: mostly near 0 or 1."""
    return _sigmoid(rng.gauss(logit, spread))


def _sigmoid(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))


def _hidden(die: Die, capsules: Sequence[tuple[float, float, float, float, float]]) -> tuple[float, bool]:
    """The share of the die that is, and whether anything is near enough to shade it."""
    clear = 9.0
    for x, y, dx, dy, radius in capsules:
        px, py = die.x - x, die.y - y
        if dx or dy:
            share = (px * dx + py * dy) / (dx * dx + dy * dy)
            share = 0 if share < 0 else 1 if share > 1 else share
            px, py = px - dx * share, py - dy * share
        if (far := hypot(px, py) - radius) < clear:
            clear = far
    return (0.0 if clear > 0.5 else 1.0 if clear < -0.5 else 0.5 - clear), -0.5 < clear < 1.5
