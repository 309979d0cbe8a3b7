"""Watches frames cheaply, and calls the reader when the dice have stopped.

There is a look when everything has been still for a moment, and also when dice that were rolling have stopped
though a hand still moves: it may be on its way to scoop them up. A look that leaves a new die in doubt is repeated
on a later frame before anyone hears of it, and stands as it was if a hand gets to the dice first.
"""

import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from vision.frame import Frame, Image, Outline
from vision.reading import Die, Reading, Reason
from vision.watch.cover import differs, floor_behind, in_shade, large_things, standing_cover, view_of, without_dice
from vision.watch.events import Activity, Arrival, Lying, Rest
from vision.watch.gate import MotionGate
from vision.watch.hindsight import Hindsight
from vision.watch.history import History, Moment
from vision.watch.leftovers import leftovers
from vision.watch.thumbs import disc, grey, shrink, tray_mask, window
from vision.watch.tracker import Track, Tracker, distance

_STILL_S = 0.18  # longer than a die teeters, and well short of the 0.4 s after which it may be scooped up
_REPEATS_S = 0.45  # a camera that sends one picture for this long has nothing new to show
_STIRRED_S = 0.4  # a hand shows its outline in this much of its last motion
_REFRESH_S = 0.5  # how often a still tray's look is learned again, to follow the light
_SECOND_LOOKS = 2
_SECOND_LOOK_S = 0.06
_SHADOW_S, _ALL_SHADE = 2.5, 0.9  # a cover that stays this long and has the tray's own colour is a shadow
_FURNITURE_S = 20.0  # and one that stays this long is part of the scene
_LOOSE_PIXELS = 8
_BESIDE_HAND = 0.15  # share of the ground about a die that is covered
_SAME_DIE = 0.6  # die widths
_DICE_ACROSS = 12  # the picture's short side in dice, until a die has been measured
_BLIND_GUESS = 1  # the face that is most easily missed


class Read(Protocol):
    def __call__(
        self, picture: Image, *, outline: Outline | None, die_size: float | None, known: Sequence[Die]
    ) -> Reading: ...


@dataclass(frozen=True, eq=False)
class _Look:
    frame: Frame
    tracks: list[Track]
    floor: Image
    cover: Image
    withheld: bool
    """Some dice are left out, because they still move or a hand may be holding them."""

    @property
    def new(self) -> list[Die]:
        return [track.lying.die for track in self.tracks if track.lying.arrival is not Arrival.STAYED]

    def has_lost(self, earlier: "_Look") -> bool:
        dice = [track.lying.die for track in self.tracks]
        return any(all(distance(was, die) > _SAME_DIE for die in dice) for was in earlier.new if not was.doubt)


class Watcher:
    """Follows one camera's frames, which are all of one size, from `first` on."""

    def __init__(self, first: Frame, read: Read, outline: Outline | None = None) -> None:
        self._read, self._width = read, first.picture.shape[1]
        thumb = shrink(first.picture)
        self._scale: float = thumb.shape[1] / self._width
        self._floor = view_of(thumb)
        self._gate = MotionGate(_small(first)[0])
        self.set_outline(outline)
        self._last_cover: Image = np.zeros_like(self._tray)
        self._moved_when = np.full(self._tray.shape, -np.inf)
        self._history, self._tracker = History(), Tracker()
        self._history.add(Moment(first.t, thumb, self._floor, 0), first.t)
        self._sizes: deque[float] = deque(maxlen=5)
        self._usual_size: float = min(first.picture.shape[:2]) / _DICE_ACROSS
        self._t = self._moved_at = self._refreshed_at = first.t
        self._rolled_at: float | None = None
        self._covered_since: float | None = None
        self._next_look: float | None = first.t
        self._second_looks = 0
        self._doubted: _Look | None = None
        self.rested = first
        """The frame in which the last rest was seen."""
        self._confirmed = self._afresh = self._hand_moves = self._rolled_in_the_open = False

    @property
    def activity(self) -> Activity:
        if self._rolled_at is not None or self._second_looks:
            return Activity.ROLLING
        return Activity.HAND if self._hand_moves or self._covered_since is not None else Activity.STILL

    def set_outline(self, outline: Outline | None) -> None:
        """Only what is inside is watched and read."""
        self._outline = outline
        self._tray = tray_mask(outline, self._floor.shape, self._width)
        self._gate.watched = tray_mask(outline, self._gate.watched.shape, self._width)

    def read_afresh(self) -> None:
        """The next still frame is read again, trusting nothing that was read before."""
        self._afresh, self._next_look = True, self._t

    def see(self, frame: Frame) -> Rest | None:
        """Takes the next frame, and returns the tray's contents if they have just come to rest."""
        small, thumb = _small(frame)
        motion = self._gate.see(frame.t, small)
        interval, self._t = frame.t - self._t, frame.t
        self._confirmed |= not motion.repeated
        if motion.mask is not None:
            self._note_motion(frame.t, shrink(frame.picture) if thumb is None else thumb, motion.mask)
        if self._look_is_due(interval):
            return self._look(frame)
        if self._next_look is None and frame.t - self._refreshed_at >= _REFRESH_S:
            self._refresh(frame)
        return None

    @property
    def _die_size(self) -> float:
        return statistics.median(self._sizes) if self._sizes else self._usual_size

    @property
    def _die_in_view(self) -> float:
        return self._die_size * self._scale / 2

    def _note_motion(self, t: float, thumb: Image, moved: Image) -> None:
        self._history.add(Moment(t, thumb, self._floor, cv2.countNonZero(moved)), self.rested.t)
        view = view_of(thumb)
        cover = large_things(differs(view, self._floor), self._die_in_view)
        in_the_open = self._is_apart(moved, cv2.bitwise_or(cover, self._last_cover) if self._hand_moves else cover)
        self._rolled_in_the_open |= in_the_open
        if in_the_open or (not self._rolled_in_the_open and self._rolls_in_shade(view, cover, moved)):
            self._rolled_at, self._confirmed, self._second_looks = t, False, 0
        elif self._rolled_at is None:
            self._confirmed = False
        self._last_cover = cover
        self._moved_when[cv2.resize(cv2.dilate(moved, disc(3)), cover.shape[::-1]) > 0] = t
        self._moved_at = self._next_look = t
        self._hand_moves = True

    def _is_apart(self, moved: Image, hand: Image) -> bool:
        near_hand = cv2.resize(cv2.dilate(hand, disc(self._die_in_view)), moved.shape[::-1])
        return bool(np.count_nonzero(moved > near_hand) >= _LOOSE_PIXELS)

    def _rolls_in_shade(self, view: Image, cover: Image, moved: Image) -> bool:
        """A shadow is as large as a hand, but dice show in it. The moving edge of the shadow itself does not count."""
        things = (cover > in_shade(view, self._floor)).view(np.uint8)
        moved = cv2.copyTo(moved, cv2.resize(things, moved.shape[::-1]))
        return self._is_apart(moved, cv2.dilate(large_things(things, self._die_in_view), disc(3 * self._die_in_view)))

    def _look_is_due(self, interval: float) -> bool:
        if self._next_look is None or self._t < self._next_look:
            return False
        quiet = self._t - (self._moved_at if self._rolled_at is None else self._rolled_at)
        # The dice stopped, on average, half a frame before the first frame that shows them still.
        return quiet >= _REPEATS_S or (self._confirmed and quiet > 0 and quiet + interval / 2 >= _STILL_S)

    def _look(self, frame: Frame) -> Rest | None:
        look, doubted = self._examine(frame), self._doubted
        if doubted and look.has_lost(doubted):
            look = doubted
        elif self._second_looks < _SECOND_LOOKS and any(die.doubt for die in look.new):
            self._second_looks += 1
            self._doubted, self._next_look = look, frame.t + _SECOND_LOOK_S
            return None
        self._accept(look)
        return Rest(
            frame.t, tuple(track.lying for track in look.tracks), look.withheld or self._covered_since is not None
        )

    def _examine(self, frame: Frame) -> _Look:
        reading, thumb = self._read_tray(frame.picture), shrink(frame.picture)
        view, sure = view_of(thumb), [die for die in reading.dice if not die.doubt]
        # Without this, a huddle of dice is as large as a hand.
        changed = without_dice(differs(view, self._floor), sure, self._scale / 2)
        cover = self._cover(changed, view)
        floor = floor_behind(view, cover, self._floor)
        self._history.add(Moment(frame.t, thumb, self._floor, view.size), self.rested.t)
        past = Hindsight(self._history.moments, floor, self._scale, self._die_size)
        suspects = self._suspects(frame.picture, reading, view, cover)
        tracks = self._tracker.identify(frame.picture, reading.dice, suspects, past)
        solid = cover > in_shade(view, self._floor)
        free = [track for track in tracks if not self._in_hand(track.lying, cover, solid)]
        return _Look(frame, free, floor, cover, withheld=len(free) < len(tracks))

    def _cover(self, changed: Image, view: Image) -> Image:
        stirred, moving = self._moved_when > self._moved_at - _STIRRED_S, self._moved_when > self._t - _STILL_S / 2
        return standing_cover(large_things(changed, self._die_in_view), view, self._floor, stirred, moving)

    def _read_tray(self, picture: Image) -> Reading:
        thorough = self._afresh or self._second_looks == _SECOND_LOOKS or not self._sizes
        known = () if self._afresh else self._tracker.unchanged(picture)
        return self._read(picture, outline=self._outline, die_size=None if thorough else self._die_size, known=known)

    def _suspects(self, picture: Image, reading: Reading, view: Image, cover: Image) -> list[Die]:
        """The places where a die may lie unread."""
        open_tray = (self._tray > 0) & (cv2.dilate(cover, disc(self._die_in_view)) == 0)
        places = leftovers(picture, view, self._floor, open_tray, reading.dice, self._die_size)
        suspects: list[Die] = []
        for x, y in (*places, *((doubt.x, doubt.y) for doubt in reading.doubts)):
            suspect = Die(_BLIND_GUESS, x, y, self._die_size, 0.0, doubt=Reason.UNCLEAR)
            if all(distance(suspect, die) > _SAME_DIE for die in (*reading.dice, *suspects)):
                suspects.append(suspect)
        return suspects

    def _in_hand(self, lying: Lying, cover: Image, solid: Image) -> bool:
        """Whether a die may be held, or half hidden, by a hand that is still there. It is judged when that goes."""
        die, scale = lying.die, self._scale / 2
        moves = (self._moved_when[window(die.x * scale, die.y * scale, die.size * scale)] == self._t).any()
        if lying.arrival is not Arrival.STAYED and lying.since == self._t and moves:
            return True
        if not die.doubt and lying.arrival is not Arrival.UNCOVERED:
            return False
        around = window(die.x * scale, die.y * scale, 2 * die.size * scale)
        return float((cover if die.doubt else solid)[around].mean()) > _BESIDE_HAND

    def _accept(self, look: _Look) -> None:
        self._sizes.extend(
            track.lying.die.size
            for track in look.tracks
            if not track.lying.die.doubt and (track.lying.arrival is not Arrival.STAYED or not self._sizes)
        )
        self._learn(look.floor, look.cover)
        self._tracker.accept(look.tracks, covered=look.withheld or self._covered_since is not None)
        self.rested = look.frame
        self._hand_moves = self._t - self._moved_at < _STILL_S / 2
        self._next_look = self._t if self._hand_moves or look is self._doubted else None
        self._rolled_at, self._doubted, self._second_looks = None, None, 0
        self._afresh = self._rolled_in_the_open = False

    def _learn(self, floor: Image, cover: Image) -> None:
        self._floor, self._refreshed_at = floor, self._t
        if cv2.countNonZero(cv2.bitwise_and(cover, self._tray)) < self._die_in_view**2:
            self._covered_since = None
        elif self._covered_since is None:
            self._covered_since = self._t

    def _refresh(self, frame: Frame) -> None:
        view = view_of(shrink(frame.picture))
        stood = 0.0 if self._covered_since is None else frame.t - self._covered_since
        cover = self._cover(differs(view, self._floor), view)
        shadow = stood >= _SHADOW_S and cover.any() and in_shade(view, self._floor)[cover > 0].mean() > _ALL_SHADE
        if shadow or stood >= _FURNITURE_S:
            cover = np.zeros_like(cover)
        was_covered = self._covered_since is not None
        self._learn(floor_behind(view, cover, self._floor), cover)
        # A shadow goes without any motion that the gate notices.
        if was_covered and self._covered_since is None:
            self._next_look = frame.t


def _small(frame: Frame) -> tuple[Image, Image | None]:
    """The frame small and grey, and its colour thumbnail if that had to be made on the way."""
    if frame.small is not None:
        return shrink(frame.small), None
    thumb = shrink(frame.picture)
    return grey(thumb), thumb
