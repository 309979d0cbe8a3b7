"""Watches frames cheaply, and calls the reader when dice have stopped.

There is a look when everything has been still for a moment. There is also one while a hand still moves, if dice have
stopped rolling or have just been uncovered: it may be on its way to scoop them up. A look that leaves a new die in
doubt is repeated on a later frame before anyone hears of it.
"""

import inspect
import math
import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

import cv2
import numpy as np

from vision.frame import Frame, Image, Outline
from vision.reading import Die, Reading, Reason
from vision.watch import cover as hands
from vision.watch.evidence import Activity, Arrival, Departure, Lying, Rest, distance
from vision.watch.gate import Motion, MotionGate
from vision.watch.leftovers import leftovers
from vision.watch.thumbs import disc, grey, shrink, tray_mask, window
from vision.watch.traces import Moment, Traces, remember
from vision.watch.tracker import BESIDE_HAND, Tracker

_STILL_S = 0.18  # longer than a die teeters, and well short of the 0.4 s after which it may be scooped up
_REPEATS_S = 0.45  # a camera that sends one picture for this long has nothing new to show
_BLIND_S = 1.5  # and one that sends nothing new for this long can miss a whole throw
_DARK = 10  # mean grey level
_REFRESH_S = 0.5  # how often a still tray's look is learned again, to follow the light
_SECOND_LOOKS = 2
_SHADOW_S, _ALL_SHADE = 2.5, 0.9  # a cover that stays this long and has the tray's own colour is a shadow
_FURNITURE_S = 20.0  # and one that stays this long is part of the scene
_WHOLE_TRAY = 0.85  # so is one that fills this much of the tray: the floor was learned in quite another light
_LOOSE_PIXELS = 8
_SMALLEST = 0.83
_DICE_ACROSS = 12  # the picture's short side in dice, until a die has been measured


class Read(Protocol):
    """As `vision.reader.read`. One that also takes `floor` and `changed` is given them."""

    def __call__(
        self, picture: Image, *, outline: Outline | None, die_size: float | None, known: Sequence[Die]
    ) -> Reading: ...


class Watcher:
    """Follows one camera's frames, which are all of one size, from `first` on."""

    def __init__(self, first: Frame, read: Read, outline: Outline | None = None) -> None:
        self._read, self._width = read, first.picture.shape[1]
        self._takes = inspect.signature(read).parameters
        self._empty: Image | None = None
        thumb = shrink(first.picture)
        self._scale: float = thumb.shape[1] / self._width / 2  # of a view
        self._floor = hands.view_of(thumb)
        self._gate = MotionGate(_small(first)[0])
        self.set_outline(outline)
        self._last_cover: Image = np.zeros_like(self._tray)
        self._moved_when = np.full(self._tray.shape, -np.inf)
        self._moments: list[Moment] = []
        self._tracker = Tracker()
        self._sizes: deque[float] = deque(maxlen=9)
        self._die_size: float = min(first.picture.shape[:2]) / _DICE_ACROSS
        self._t = self._moved_at = self._refreshed_at = self._saw_at = self._fresh_at = first.t
        self._clear_at = self._woke_at = -math.inf
        self._blind_for = 0.0
        self._rolled_at: float | None = None
        self._covered_since: float | None = None
        self._held_back: Rest | None = None
        self._second_looks = 0
        self.rested = self._last = first
        """The frame in which the last rest was seen."""
        self.logo: int | None = None
        """The face that a logo stands for, once a person has said."""
        self._wants_look = True
        self._confirmed = self._afresh = self._hand_moves = self._uncovered = False
        self._remember(self._moment(thumb, self._floor, 0))

    @property
    def activity(self) -> Activity:
        if self._rolled_at is not None or self._held_back:
            return Activity.ROLLING
        return Activity.HAND if self._hand_moves or self._covered_since is not None else Activity.STILL

    @property
    def is_blind(self) -> bool:
        """The picture is black, or has frozen."""
        return self._t - self._saw_at > _BLIND_S

    def set_outline(self, outline: Outline | None) -> None:
        """Only what is inside is watched and read."""
        self._outline = outline
        self._tray = tray_mask(outline, self._floor.shape, self._width)
        self._gate.watched = tray_mask(outline, self._gate.watched.shape, self._width)

    def read_afresh(self) -> None:
        """The next still frame is read again, trusting nothing that was read before."""
        self._afresh = self._wants_look = True
        self._tracker.forget_readings()

    def see(self, frame: Frame) -> Rest | None:
        """Takes the next frame, and returns the tray's contents if they have just come to rest."""
        small, thumb = _small(frame)
        interval, self._t = frame.t - self._t, frame.t
        if cv2.mean(small)[0] < _DARK and cv2.minMaxLoc(small[::4, ::4])[1] < 4 * _DARK:
            return None
        motion = self._gate.see(frame.t, small)
        if not motion.repeated:
            if self.is_blind and (motion.mask is not None or self._wants_look):
                self._blind_for, self._woke_at = self._blind_for + frame.t - self._saw_at, frame.t
            self._fresh_at, self._saw_at, self._confirmed = self._saw_at, frame.t, True
        last, self._last = self._last, frame
        if motion.mask is not None:
            thumb = shrink(frame.picture) if thumb is None else thumb
            view = hands.view_of(thumb)
            now = self._moment(thumb, view, cv2.countNonZero(motion.mask))
            cover = hands.large_things(now.changed, self._die_in_view)
            rest = self._last_look(last, cover, motion.mask)
            self._note_motion(self._moment(thumb, view, now.moved) if rest else now, view, cover, motion)
            if rest:
                return rest
        if self._look_is_due(interval):
            return self._look(frame, shrink(frame.picture) if thumb is None else thumb)
        if not self._wants_look and frame.t - self._refreshed_at >= _REFRESH_S:
            self._refresh(hands.view_of(shrink(frame.picture) if thumb is None else thumb))
        return None

    @property
    def _die_in_view(self) -> float:
        return self._die_size * self._scale

    def _moment(self, thumb: Image, view: Image, moved: int) -> Moment:
        self._floor, changed = hands.follow_light(self._floor, view)
        return Moment(self._t, thumb, self._floor, changed, moved)

    def _remember(self, moment: Moment) -> Moment:
        remember(self._moments, moment, self.rested.t)
        return moment

    def _last_look(self, last: Frame, cover: Image, moved: Image) -> Rest | None:
        """Reads the frame before this one, if it has unread dice at rest that a hand may be about to hide."""
        if not self._wants_look or last.t <= self.rested.t:
            return None
        lately = (self._moved_when > last.t - _STILL_S).view(np.uint8)
        elsewhere = self._rolled_at == self._moved_at < self._fresh_at and self._is_apart(moved, lately)
        if not elsewhere and not (cover.any() and (self._held_back or self._is_about_to_hide(cover, last.t))):
            return None
        now, self._t, self._second_looks = self._t, last.t, _SECOND_LOOKS + 1
        rest, self._t = self._look(last, shrink(last.picture)), now
        return rest

    def _is_about_to_hide(self, cover: Image, t: float) -> bool:
        """Whether something beside `cover` has come into the tray, is no hand, and lay still at `t`."""
        now = self._moments[-1]
        near = (now.changed & cv2.dilate(cover, disc(self._die_in_view)) & self._tray) > self._last_cover
        if np.count_nonzero(near) < self._die_in_view**2 / 3:
            return False
        before = next((each for each in reversed(self._moments) if each.t < t - _STILL_S / 3), now)
        view, earlier = hands.view_of(now.thumb), hands.view_of(before.thumb)
        return hands.has_come(near > hands.differs(view, earlier), view, self._floor, self._die_in_view)

    def _note_motion(self, now: Moment, view: Image, cover: Image, motion: Motion) -> None:
        assert motion.mask is not None
        self._remember(now)
        moved, self._wants_look = motion.mask, True
        if motion.crept:
            return
        if self._is_apart(moved, cv2.bitwise_or(cover, self._last_cover) if self._hand_moves else cover):
            self._rolled_at, self._confirmed, self._second_looks = now.t, False, 0
        elif self._rolled_at is None:
            self._confirmed = False
        self._moved_when[cv2.resize(cv2.dilate(moved, disc(3)), cover.shape[::-1]) > 0] = now.t
        settled = (now.changed > cover) & (self._moved_when < now.t - _STILL_S / 2) & (self._tray > 0)
        self._uncovered = hands.has_come(settled, view, self._floor, self._die_in_view)
        self._last_cover, self._moved_at, self._hand_moves = cover, now.t, True

    def _is_apart(self, moved: Image, hand: Image) -> bool:
        near_hand = cv2.resize(cv2.dilate(hand, disc(self._die_in_view)), moved.shape[::-1])
        return bool(np.count_nonzero(moved > near_hand) >= _LOOSE_PIXELS)

    def _look_is_due(self, interval: float) -> bool:
        if not self._wants_look or (self._rolled_at is None and (self._uncovered or self._held_back)):
            return self._wants_look
        quiet = self._t - (self._moved_at if self._rolled_at is None else self._rolled_at)
        # The dice stopped, on average, half a frame before the first frame that shows them still.
        enough = _STILL_S / 2 if self._rolled_at is not None and self._moved_at == self._t else _STILL_S  # a hand comes
        return quiet >= _REPEATS_S or (self._confirmed and quiet > 0 and quiet + interval / 2 >= enough)

    def _look(self, frame: Frame, thumb: Image) -> Rest | None:
        rest = _joined(self._held_back, self._examine(frame, thumb))
        new = [each for each in rest.dice if each.arrival is not Arrival.STAYED and each.hand <= BESIDE_HAND]
        self._hand_moves = self._t - self._moved_at < _STILL_S / 2
        self._held_back, self.rested = None, frame
        self._afresh = self._uncovered = False
        if self._second_looks < _SECOND_LOOKS and not self._hand_moves and any(each.die.doubt for each in new):
            self._second_looks, self._held_back = self._second_looks + 1, rest
            return None
        self._second_looks, self._blind_for, self._wants_look = 0, 0.0, self._hand_moves
        return rest

    def _examine(self, frame: Frame, thumb: Image) -> Rest:
        view = hands.view_of(thumb)
        now = self._remember(self._moment(thumb, view, thumb.size))
        reading = self._read_tray(frame.picture)
        sure = [die for die in reading.dice if not die.doubt]
        # Without this, a huddle of dice is as large as a hand.
        cover = self._cover(hands.without_dice(now.changed.copy(), sure, self._scale), view)
        cover |= cv2.dilate(cover, disc(2.5 * self._die_in_view)) & now.changed  # with what lies on it
        solid = cover > hands.in_shade(view, self._floor) if cover.any() else cover
        floor = hands.floor_behind(view, cover, self._floor)
        past = Traces(self._moments, floor, self._scale * 2, self._die_size)
        suspects = self._suspects(frame.picture, reading, view, cover)
        # A hesitant find that is smaller than the sure dice is as likely a crease or a knot.
        least = _SMALLEST * statistics.median([die.size for die in sure] or [0])
        specks = [die for die in reading.dice if die.doubt and die.size < least]
        found = [
            Lying(
                *(0, die, Arrival.STAYED, now.t, die in suspects or die in specks),
                hand=hands.share_round(solid, die, reading.dice, self._scale),
                raised=math.log(die.size / self._die_size) if self._sizes else 0.0,
                colour=tuple(past.colour(die).tolist()),
            )
            for die in (*reading.dice, *suspects)
            if not self._moves(die, past)
        ]
        self._rolled_at = now.t if len(found) < len(reading.dice) and self._rolled_at is not None else None
        departures = self._tracker.follow(frame.picture, found, past)
        dice = [track.lying for track in self._tracker.tracks]
        self._learn(floor, cover)
        covered = np.count_nonzero(solid & (self._tray > 0)) > self._die_in_view**2 or len(found) < len(reading.dice)
        if not covered:
            self._learn_size(dice)
            self._empty = self._empty if dice else frame.picture
        woke = self._woke_at + _STILL_S
        dice = [replace(each, unseen=self._woke_at <= each.since <= woke) for each in dice]
        return Rest(now.t, tuple(dice), bool(covered), tuple(departures), self._blind_for)

    def _moves(self, die: Die, past: Traces) -> bool:
        place = window(die.x * self._scale, die.y * self._scale, die.size * self._scale)
        return bool((self._moved_when[place] == self._t).any()) and past.arrival(die)[1] == self._t

    def _cover(self, changed: Image, view: Image) -> Image:
        large, moving = hands.large_things(changed, self._die_in_view), self._moved_when > self._t - _STILL_S / 2
        cover = hands.standing_cover(large, view, self._floor, moving, self._tray, self._die_in_view)
        if cv2.mean(cover, self._tray)[0] > _WHOLE_TRAY:
            solid = hands.solid_things(cover, view, self._floor, self._die_in_view)
            cover = hands.standing_cover(solid, view, self._floor, moving, self._tray, self._die_in_view)
        return np.zeros_like(cover) if cv2.mean(cover, self._tray)[0] > _WHOLE_TRAY and not moving.any() else cover

    def _read_tray(self, picture: Image) -> Reading:
        thorough = self._afresh or self._second_looks == _SECOND_LOOKS or not self._sizes
        known = self._tracker.unchanged(picture)
        hints = {} if thorough else {"floor": self._empty, "changed": self._unread(known)}
        taken: dict[str, Any] = {name: hint for name, hint in hints.items() if name in self._takes}
        size = None if thorough else self._die_size
        reading = self._read(picture, outline=self._outline, die_size=size, known=known, **taken)
        return reading.with_logo_as(self.logo) if self.logo else reading

    def _unread(self, known: Sequence[Die]) -> Image:
        """Where anything has moved since the tray was last clear, and where dice lay that must be read again."""
        unread: Image = (self._moved_when >= self._clear_at).view(np.uint8)
        for die in (die for die in self._tracker.remembered if die not in known):
            unread[window(die.x * self._scale, die.y * self._scale, die.size * self._scale)] = 1
        return unread

    def _suspects(self, picture: Image, reading: Reading, view: Image, cover: Image) -> list[Die]:
        """The places where a die may lie unread. The guess is a 1, the face that is most easily missed."""
        open_tray = (self._tray > 0) & (cv2.dilate(cover, disc(self._die_in_view)) == 0)
        places = leftovers(picture, view, self._floor, open_tray, reading.dice, self._die_size)
        suspects: list[Die] = []
        for x, y in (*places, *((doubt.x, doubt.y) for doubt in reading.doubts)):
            suspect = Die(1, x, y, self._die_size, 0.0, doubt=Reason.UNCLEAR)
            if all(distance(suspect, die) > 0.6 for die in (*reading.dice, *suspects)):
                suspects.append(suspect)
        return suspects

    def _learn_size(self, dice: Sequence[Lying]) -> None:
        sure = [each for each in dice if not each.die.doubt and (each.since > self._clear_at or not self._sizes)]
        self._sizes.extend(each.die.size for each in sure)
        self._die_size = statistics.median(self._sizes or [self._die_size])
        self._clear_at = self._t

    def _learn(self, floor: Image, cover: Image) -> None:
        self._floor, self._refreshed_at = floor, self._t
        if cv2.countNonZero(cv2.bitwise_and(cover, self._tray)) < self._die_in_view**2:
            self._covered_since = None
        elif self._covered_since is None:
            self._covered_since = self._t

    def _refresh(self, view: Image) -> None:
        stood = 0.0 if self._covered_since is None else self._t - self._covered_since
        self._floor, changed = hands.follow_light(self._floor, view)
        cover = self._cover(changed, view) if changed.any() else changed
        shadow = stood >= _SHADOW_S and cover.any() and hands.in_shade(view, self._floor)[cover > 0].mean() > _ALL_SHADE
        if shadow or stood >= _FURNITURE_S:
            cover = np.zeros_like(cover)
        was_covered = self._covered_since is not None
        self._learn(hands.floor_behind(view, cover, self._floor), cover)
        # A shadow goes without any motion that the gate notices.
        self._wants_look = was_covered and self._covered_since is None


def _joined(first: Rest | None, second: Rest) -> Rest:
    """Two looks as one rest, of which only the second is heard."""
    if first is None:
        return second
    arrivals = {each.id: each.arrival for each in first.dice}
    dice = tuple(replace(each, arrival=max(each.arrival, arrivals.get(each.id, each.arrival))) for each in second.dice)
    departures: dict[int, Departure] = {each.id: each for each in (*first.departures, *second.departures)}
    return replace(second, dice=dice, departures=tuple(departures.values()))


def _small(frame: Frame) -> tuple[Image, Image | None]:
    """The frame small and grey, and its colour thumbnail if that had to be made on the way."""
    if frame.small is not None:
        return shrink(frame.small), None
    thumb = shrink(frame.picture)
    return grey(thumb), thumb
